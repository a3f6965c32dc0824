/* The tracer of eval.c, for `plylab tune --tracer`. See docs/tracers.md. */
#include <stdio.h>

#include "board.h"
#include "trace.h"

Trace trace;

int main(void) {
    puts("curve danger max(x, 0)^2 / 256; max(x, 0) / 4\n"
         "term material 5\n"
         "term PawnSquare 48 of pawn\n"
         "term KnightSquare 32 of knight\n"
         "term KingSquare 32 of king\n"
         "term Mobility 4\n"
         "term KingAttack 4 in danger\n"
         "term Tempo 1");
    for (char fen[128]; fgets(fen, sizeof fen, stdin);) {
        Board board;
        read_fen(&board, fen);
        trace = (Trace){.phase = -1};
        int score = evaluate(&board);
        /* A special ending returns before the phases are blended. */
        if (trace.phase < 0) {
            puts("skip");
            continue;
        }
        printf("%d 0 scale=1,%g score=%d", trace.phase, trace.endgame_scale, score);
        for (int i = 0; i < WEIGHTS; i++) {
            if (trace.counts[i][WHITE] > 0) printf(" %d:%g", i, trace.counts[i][WHITE]);
            if (trace.counts[i][BLACK] > 0) printf(" -%d:%g", i, trace.counts[i][BLACK]);
        }
        puts("");
    }
    return 0;
}
