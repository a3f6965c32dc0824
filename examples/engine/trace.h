/* What the evaluation tells the tracer. In the engine itself this compiles to nothing. */
#pragma once

/* The index of each term's first weight: terms lie end to end, in the order of the header. */
enum {
    MATERIAL = 0,
    PAWN_SQUARE = MATERIAL + 5,
    KNIGHT_SQUARE = PAWN_SQUARE + 48,
    KING_SQUARE = KNIGHT_SQUARE + 32,
    MOBILITY = KING_SQUARE + 32,
    KING_ATTACK = MOBILITY + 4,
    TEMPO = KING_ATTACK + 4,
    WEIGHTS
};

#ifdef TRACE
typedef struct {
    double counts[WEIGHTS][2], endgame_scale;
    int phase;
} Trace;

extern Trace trace;

#define TRACE_COUNT(index, side, count) (trace.counts[index][side] += (count))
#define TRACE_BLEND(its_phase, scale) (trace.phase = (its_phase), trace.endgame_scale = (scale))
#else
#define TRACE_COUNT(index, side, count) ((void)0)
#define TRACE_BLEND(its_phase, scale) ((void)0)
#endif
