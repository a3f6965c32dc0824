/* Uses the header that `plylab tune` exports for tracer.c. See docs/tracers.md. */
#include <stdio.h>

#include "weights.h"

enum { KNIGHT = 1, D4 = 27, MIDDLEGAME = 0 };

int main(void) {
    printf("%d\n", MATERIAL[KNIGHT][MIDDLEGAME] + KNIGHT_SQUARE[D4][MIDDLEGAME]);
    return 0;
}
