/* A small evaluation, traced for `plylab tune --tracer`. See docs/tracers.md. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>

static const char PIECES[] = "pnbrqk";
static const int PHASE[] = {0, 1, 1, 2, 4, 0};

/* The index of each term's first weight: terms lie end to end, in the order declared. */
enum { MATERIAL = 0, KNIGHT_SQUARE = 5, TEMPO = 69 };

int main(void) {
    puts("term material 5\nterm knight_square 64 of knight\nterm tempo 1");
    for (char fen[128]; fgets(fen, sizeof fen, stdin);) {
        int phase = 0, square = 0;
        const char *c;
        for (c = fen; *c != ' '; c++)
            if (isalpha(*c)) phase += PHASE[strchr(PIECES, tolower(*c)) - PIECES];
        printf("%d 0", phase < 24 ? phase : 24);

        for (c = fen; *c != ' '; c++) {
            if (isdigit(*c)) square += *c - '0';
            if (!isalpha(*c)) continue;
            int piece = (int)(strchr(PIECES, tolower(*c)) - PIECES), sign = isupper(*c) ? 1 : -1;
            /* A FEN starts at a8, and a table at its own side's a1. */
            int own_square = sign > 0 ? square ^ 56 : square;
            if (piece < 5) printf(" %d:%d", MATERIAL + piece, sign);
            if (piece == 1) printf(" %d:%d", KNIGHT_SQUARE + own_square, sign);
            square++;
        }
        printf(" %d:%d\n", TEMPO, c[1] == 'w' ? 1 : -1);
    }
    return 0;
}
