#include "board.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char LETTERS[] = "pnbrqk";

/* Each list ends with a zero. A pawn's steps are White's. */
static const int STEPS[6][9] = {
    {15, 17},
    {14, 18, 31, 33, -14, -18, -31, -33},
    {15, 17, -15, -17},
    {1, 16, -1, -16},
    {1, 15, 16, 17, -1, -15, -16, -17},
    {1, 15, 16, 17, -1, -15, -16, -17},
};

static void put(Board *board, int square, int piece, int side) {
    board->piece[square] = (signed char)piece;
    board->side[square] = (signed char)side;
    if (piece == KING) board->king[side] = square;
}

void read_fen(Board *board, const char *fen) {
    memset(board, EMPTY, sizeof *board);
    for (int square = 112; *fen != ' '; fen++) {
        if (*fen == '/') square -= 24;
        else if (isdigit(*fen)) square += *fen - '0';
        else put(board, square++, (int)(strchr(LETTERS, tolower(*fen)) - LETTERS), !isupper(*fen));
    }
    board->turn = fen[1] == 'b';
    const char *target = strchr(fen + 3, ' ') + 1;
    if (*target != '-') board->en_passant = target[0] - 'a' + 16 * (target[1] - '1');
}

/* The squares that such a piece would attack from there. */
static int reach(const Board *board, int from, int piece, int side, int squares[28]) {
    int count = 0, slides = piece >= BISHOP && piece <= QUEEN;
    for (const int *step = STEPS[piece]; *step; step++) {
        int way = side == WHITE ? *step : -*step;
        for (int to = from + way; !OFF_BOARD(to); to += way) {
            squares[count++] = to;
            if (!slides || board->piece[to] != EMPTY) break;
        }
    }
    return count;
}

int attacks(const Board *board, int from, int squares[28]) {
    return reach(board, from, board->piece[from], board->side[from], squares);
}

int is_in_check(const Board *board, int side) {
    int squares[28];
    for (int piece = PAWN; piece <= KING; piece++)
        for (int i = reach(board, board->king[side], piece, side, squares); i--;)
            if (board->piece[squares[i]] == piece && board->side[squares[i]] == !side) return 1;
    return 0;
}

int generate(const Board *board, Move moves[256]) {
    int count = 0, us = board->turn, up = us == WHITE ? 16 : -16, squares[28];
    EACH_SQUARE(from) {
        if (board->side[from] != us) continue;
        int is_pawn = board->piece[from] == PAWN, rank = RANK_OF(us == WHITE ? from : from ^ 112);
        int promotion = is_pawn && rank == 6 ? QUEEN : EMPTY;
        for (int i = attacks(board, from, squares); i--;) {
            int to = squares[i];
            if (is_pawn ? board->side[to] == !us || to == board->en_passant : board->side[to] != us)
                moves[count++] = (Move){from, to, promotion};
        }
        if (!is_pawn || board->piece[from + up] != EMPTY) continue;
        moves[count++] = (Move){from, from + up, promotion};
        if (rank == 1 && board->piece[from + 2 * up] == EMPTY)
            moves[count++] = (Move){from, from + 2 * up, EMPTY};
    }
    return count;
}

void play(Board *board, Move move) {
    int piece = board->piece[move.from], us = board->turn, distance = abs(move.to - move.from);
    int passed = (move.from + move.to) / 2;
    if (piece == PAWN && move.to == board->en_passant) put(board, move.to ^ 16, EMPTY, EMPTY);
    if (piece == KING && distance == 2) {
        put(board, move.to > move.from ? move.to + 1 : move.to - 2, EMPTY, EMPTY);
        put(board, passed, ROOK, us);
    }
    put(board, move.from, EMPTY, EMPTY);
    put(board, move.to, move.promotion == EMPTY ? piece : move.promotion, us);
    board->en_passant = piece == PAWN && distance == 32 ? passed : EMPTY;
    board->turn = !us;
}
