/* An evaluation with what real ones have: a taper, a quadratic king danger, a scale for drawish
 * endgames and a special ending. Its weights are material alone, until plylab fits them. */
#include <stdlib.h>

#include "board.h"
#include "trace.h"

typedef struct {
    int mg, eg;
} Score;

#define S(mg, eg) {mg, eg}

/* The tracer calls this term `material`, so a marker says where it is. */
// plylab: material
static const Score PieceValue[5] = {S(100, 100), S(300, 300), S(300, 300), S(500, 500), S(900, 900)};

/* From a2 to h7. */
static const Score PawnSquare[48] = {
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
};

/* From a1 to d8. The files e to h mirror them. */
static const Score KnightSquare[32] = {
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
};

static const Score KingSquare[32] = {
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
    S(  0,   0), S(  0,   0), S(  0,   0), S(  0,   0),
};

/* For every four moves of a knight, bishop, rook or queen. */
static const Score Mobility[4] = {S(0, 0), S(0, 0), S(0, 0), S(0, 0)};

/* The danger to a king, for each square next to it that such a piece attacks. */
static const Score KingAttack[4] = {S(0, 0), S(0, 0), S(0, 0), S(0, 0)};

static const Score Tempo = S(0, 0);

enum { OPENING = 24, FULL_SCALE = 16, BARE_KING_BONUS = 500 };

static const int PHASE[6] = {0, 1, 1, 2, 4, 0};

/* One side's sums, in quarters of a centipawn. */
typedef struct {
    Score score, danger;
    int pieces, pawns;
} Side;

static void add(Score *sum, Score weight, int quarters) {
    sum->mg += weight.mg * quarters;
    sum->eg += weight.eg * quarters;
}

/* Every weight is used through this, so the trace cannot drift from the score. */
#define ADD(sum, weight, index, quarters) \
    (add(&side->sum, weight, quarters), TRACE_COUNT(index, us, (quarters) / 4.0))

static int distance(int a, int b) {
    int files = abs(FILE_OF(a) - FILE_OF(b)), ranks = abs(RANK_OF(a) - RANK_OF(b));
    return files > ranks ? files : ranks;
}

static void add_piece(const Board *board, int square, Side *side) {
    int piece = board->piece[square], us = board->side[square], squares[28];
    int file = FILE_OF(square), rank = RANK_OF(us == WHITE ? square : square ^ 112);
    int half = 4 * rank + (file < 4 ? file : 7 - file), pawn = 8 * (rank - 1) + file;
    side->pieces++;
    side->pawns += piece == PAWN;
    if (piece != KING) ADD(score, PieceValue[piece], MATERIAL + piece, 4);
    if (piece == PAWN) ADD(score, PawnSquare[pawn], PAWN_SQUARE + pawn, 4);
    if (piece == KNIGHT) ADD(score, KnightSquare[half], KNIGHT_SQUARE + half, 4);
    if (piece == KING) ADD(score, KingSquare[half], KING_SQUARE + half, 4);
    if (piece == PAWN || piece == KING) return;

    int moves = 0, near_king = 0, kind = piece - KNIGHT;
    for (int i = attacks(board, square, squares); i--;) {
        moves += board->side[squares[i]] != us;
        near_king += distance(squares[i], board->king[!us]) == 1;
    }
    ADD(score, Mobility[kind], MOBILITY + kind, moves);
    ADD(danger, KingAttack[kind], KING_ATTACK + kind, 4 * near_king);
}

/* The danger grows with its square in the middlegame, and never helps the king. */
static Score total(const Side *side) {
    int mg = side->danger.mg > 0 ? side->danger.mg / 4 : 0;
    int eg = side->danger.eg > 0 ? side->danger.eg / 4 : 0;
    return (Score){side->score.mg + mg * mg / 64, side->score.eg + eg};
}

/* Against a bare king, the other king walks up to it and drives it from the centre. */
static int mop_up(const Board *board, int strong) {
    int weak_king = board->king[!strong];
    int from_centre = abs(2 * FILE_OF(weak_king) - 7) + abs(2 * RANK_OF(weak_king) - 7);
    int score = BARE_KING_BONUS + 5 * from_centre - 10 * distance(board->king[strong], weak_king);
    return strong == WHITE ? score : -score;
}

int evaluate(const Board *board) {
    Side sides[2] = {0};
    int phase = 0;
    EACH_SQUARE(square) {
        if (board->piece[square] == EMPTY) continue;
        add_piece(board, square, &sides[board->side[square]]);
        phase += PHASE[board->piece[square]];
    }
    int us = board->turn;
    Side *side = &sides[us];
    ADD(score, Tempo, TEMPO, 4);

    Score white = total(&sides[WHITE]), black = total(&sides[BLACK]);
    int mg = white.mg - black.mg, eg = white.eg - black.eg;
    for (int strong = WHITE; strong <= BLACK; strong++)
        if (sides[!strong].pieces == 1 && phase >= 2) return eg / 4 + mop_up(board, strong);

    /* The fewer pawns are left, the harder it is to win. */
    int scale = FULL_SCALE / 2 + sides[WHITE].pawns + sides[BLACK].pawns;
    if (scale > FULL_SCALE) scale = FULL_SCALE;
    if (phase > OPENING) phase = OPENING;
    TRACE_BLEND(phase, (double)scale / FULL_SCALE);
    return (mg * phase + eg * scale / FULL_SCALE * (OPENING - phase)) / (4 * OPENING);
}
