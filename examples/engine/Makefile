EXE = engine
CFLAGS = -O2 -std=c99 -Wall -Wextra -Wpedantic -Werror
SHARED = board.c eval.c
HEADERS = board.h trace.h

$(EXE): search.c $(SHARED) $(HEADERS)
	$(CC) $(CFLAGS) -o $@ search.c $(SHARED)

tracer: tracer.c $(SHARED) $(HEADERS)
	$(CC) $(CFLAGS) -DTRACE -o $@ tracer.c $(SHARED)
