/* A 0x88 board, shared by the search, the evaluation and the tracer. */
#pragma once

enum { WHITE, BLACK };
enum { EMPTY = -1, PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };

typedef struct {
    signed char piece[128], side[128];
    int turn, en_passant, king[2];
} Board;

typedef struct {
    int from, to, promotion;
} Move;

#define OFF_BOARD(square) ((square) & 0x88)
#define FILE_OF(square) ((square) & 7)
#define RANK_OF(square) ((square) >> 4)
#define EACH_SQUARE(square) for (int square = 0; square < 120; square = (square + 9) & ~8)

void read_fen(Board *board, const char *fen);

/* The squares that the piece on `from` attacks. Returns how many there are. */
int attacks(const Board *board, int from, int squares[28]);

int is_in_check(const Board *board, int side);

/* All moves but castling and under-promotion, some of which may leave the king in check. */
int generate(const Board *board, Move moves[256]);

void play(Board *board, Move move);

/* White's score in centipawns. */
int evaluate(const Board *board);
