/* The least that plays: alpha-beta with quiescence, and the UCI of `go nodes` and `go depth`. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"

enum { MATE = 30000, MAX_DEPTH = 32, USUAL_NODES = 10000 };

static long nodes, max_nodes;

/* Brings the capture of the most valuable piece, by the least valuable, to the front. */
static void pick(const Board *board, Move *moves, int count) {
    for (int i = 1; i < count; i++) {
        Move first = moves[0], other = moves[i];
        int gain = board->piece[other.to] - board->piece[first.to];
        if (8 * gain + board->piece[first.from] - board->piece[other.from] > 0)
            moves[0] = other, moves[i] = first;
    }
}

static int search(const Board *board, int depth, int ply, int alpha, int beta, Move *best) {
    if (++nodes > max_nodes) return 0;
    if (depth <= 0) {
        int stand_pat = board->turn == WHITE ? evaluate(board) : -evaluate(board);
        if (stand_pat >= beta) return stand_pat;
        if (stand_pat > alpha) alpha = stand_pat;
    }
    Move moves[256];
    int count = generate(board, moves), has_move = 0;
    for (int i = 0; i < count && alpha < beta; i++) {
        pick(board, moves + i, count - i);
        if (depth <= 0 && board->piece[moves[i].to] == EMPTY) break;
        Board next = *board;
        play(&next, moves[i]);
        if (is_in_check(&next, board->turn)) continue;
        has_move = 1;
        int score = -search(&next, depth - 1, ply + 1, -beta, -alpha, NULL);
        if (score <= alpha) continue;
        alpha = score;
        if (best) *best = moves[i];
    }
    if (has_move || depth <= 0) return alpha;
    return is_in_check(board, board->turn) ? ply - MATE : 0;
}

static long limit(const char *line, const char *name, long otherwise) {
    const char *found = strstr(line, name);
    return found ? atol(found + strlen(name)) : otherwise;
}

static void go(const Board *board, const char *line) {
    long max_depth = limit(line, "depth", MAX_DEPTH);
    Move best = {0, 0, EMPTY}, found = best;
    nodes = 0;
    for (int depth = 1; depth <= max_depth; depth++) {
        /* The first iteration always ends, so that there is a move. */
        max_nodes = depth == 1 ? 1L << 30 : limit(line, "nodes", USUAL_NODES);
        int score = search(board, depth, 0, -MATE, MATE, &found);
        if (nodes > max_nodes) break;
        best = found;
        printf("info depth %d score cp %d nodes %ld\n", depth, score, nodes);
    }
    printf("info nodes %ld\n", nodes);
    printf("bestmove %c%d%c%d%s\n", 'a' + FILE_OF(best.from), 1 + RANK_OF(best.from),
           'a' + FILE_OF(best.to), 1 + RANK_OF(best.to), best.promotion == EMPTY ? "" : "q");
}

static void position(Board *board, char *line) {
    static const char LETTERS[] = "pnbrq";
    char *fen = strstr(line, "fen "), *moves = strstr(line, "moves");
    read_fen(board, fen ? fen + 4 : "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -");
    for (char *m = moves ? strtok(moves + 5, " \r\n") : NULL; m; m = strtok(NULL, " \r\n"))
        play(board, (Move){m[0] - 'a' + 16 * (m[1] - '1'), m[2] - 'a' + 16 * (m[3] - '1'),
                           m[4] ? (int)(strchr(LETTERS, m[4]) - LETTERS) : EMPTY});
}

int main(void) {
    static char line[1 << 16];
    Board board;
    position(&board, line);
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4)) {
        if (!strncmp(line, "isready", 7)) puts("readyok");
        else if (!strncmp(line, "position", 8)) position(&board, line);
        else if (!strncmp(line, "go", 2)) go(&board, line);
        else if (!strncmp(line, "uci", 3) && line[3] <= ' ') puts("id name Example\nuciok");
        fflush(stdout);
    }
    return 0;
}
