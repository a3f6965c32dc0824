//! What the board alone shows: a short search on material, and the captures, forks and mates that
//! stand up to it. It has no evaluation, so its answers never change with the engine.

use plylab_rules::{Bitboard, Move, Position, Role, attacks};

use crate::{exchange, threats};

/// In centipawns.
pub const PAWN: i32 = 100;
/// The least material that counts as a piece: a knight for a pawn.
pub const PIECE: i32 = 200;
const MATE: i32 = 100_000;
/// Captures are followed for this many half-moves, which bounds the work in a tangle.
const CAPTURE_PLIES: i32 = 8;

/// The lead of the side to move, in centipawns.
pub fn balance(position: &Position) -> i32 {
    let men = |color, role| position.pieces(color, role).count() as i32;
    let lead =
        |role| (men(position.turn(), role) - men(!position.turn(), role)) * exchange::value(role);
    Role::ALL.into_iter().map(lead).sum()
}

/// The same when the captures that pay have been made.
pub fn settled(position: &Position) -> i32 {
    search(position, 0, -MATE, MATE).0
}

/// The first of those captures.
pub fn next_capture(position: &Position) -> Option<Move> {
    search(position, 0, -MATE, MATE).1
}

/// What `mv` captures and promotes to.
pub fn taken(position: &Position, mv: Move) -> i32 {
    -balance(&position.after(mv)) - balance(position)
}

/// Whether the side to move has a move that gains `amount`, when the captures have been made.
fn can_gain(position: &Position, amount: i32) -> bool {
    let wanted = balance(position) + amount;
    search(position, 1, wanted - 1, wanted).0 >= wanted
}

/// Whether a move that costs `loss` hangs a piece: one that another move would have kept.
pub fn hangs_piece(position: &Position, loss: i32) -> bool {
    loss >= PIECE && can_gain(position, PIECE - loss)
}

/// Whether `mv` gains `amount` against any play for `depth` half-moves, and the captures after it.
pub fn gains(position: &Position, mv: Move, amount: i32, depth: i32) -> bool {
    let allowed = -(balance(position) + amount);
    search(&position.after(mv), depth, allowed, allowed + 1).0 <= allowed
}

/// Alpha-beta over all moves for `depth` half-moves, and then over captures and answers to check.
fn search(position: &Position, depth: i32, mut alpha: i32, beta: i32) -> (i32, Option<Move>) {
    let (standing, may_stand) = (balance(position), depth <= 0 && !position.is_check());
    if depth <= -CAPTURE_PLIES || (may_stand && standing >= beta) {
        return (standing, None);
    }
    let mut moves = plylab_rules::MoveList::new();
    if may_stand {
        position.each_noisy_move(|mv| {
            moves.extend(exchange::gains_at_least(position, mv, 0).then_some(mv))
        });
    } else {
        moves = position.legal_moves();
        if moves.is_empty() {
            return (if position.is_check() { -MATE } else { 0 }, None);
        }
    }
    // The greatest victim first, by the least attacker.
    moves.sort_by_key(|&mv| {
        position
            .captured(mv)
            .map_or(0, |role| position.mover(mv).index() as i32 - exchange::value(role))
    });
    let mut best = (if may_stand { standing } else { -MATE - 1 }, None);
    for mv in moves {
        alpha = alpha.max(best.0);
        if alpha >= beta {
            break;
        }
        let score = -search(&position.after(mv), depth - 1, -beta, -alpha).0;
        if score > best.0 {
            best = (score, Some(mv));
        }
    }
    best
}

/// What a capture of a knight or more wins on its square, if that is a piece.
pub fn piece_won(position: &Position, mv: Move) -> Option<i32> {
    position.captured(mv).filter(|&role| role != Role::Pawn)?;
    Some(exchange::gain(position, mv)).filter(|&gain| gain >= PIECE)
}

/// The capture that wins the greatest piece, and what it wins, if no reply takes that back.
pub fn winning_capture(position: &Position) -> Option<(Move, i32)> {
    let mut best: Option<(Move, i32)> = None;
    position.each_noisy_move(|mv| {
        let gain = piece_won(position, mv).filter(|&gain| best.is_none_or(|best| gain > best.1));
        // Two half-moves show a reply that mates or forks.
        best = gain.filter(|_| gains(position, mv, PIECE, 2)).map(|gain| (mv, gain)).or(best);
    });
    best
}

/// A fork that wins a piece against any reply, and the pieces that it attacks.
pub fn winning_fork(position: &Position) -> Option<(Move, Bitboard)> {
    // A quick look rules out nearly every move.
    let (us, pieces) =
        (position.turn(), position.by_color(!position.turn()) & !position.by_role(Role::Pawn));
    let attacks_two = |mv: &Move| {
        let attacker = mv.promotion().unwrap_or(position.mover(*mv)).of(us);
        (attacks::of(attacker, mv.to(), position.occupied() ^ mv.from().bit()) & pieces).many()
    };
    position.legal_moves().into_iter().filter(attacks_two).find_map(|mv| {
        let taken = position.captured(mv).map_or(0, exchange::value);
        Some((mv, threats::fork(position, mv).filter(|_| gains(position, mv, taken + PIECE, 1))?))
    })
}

/// The moves to the shortest mate and its first move, if it takes one move or two.
pub fn short_mate(position: &Position) -> Option<(i32, Move)> {
    let in_two = || position.legal_moves().into_iter().find(|&mv| mates(position, mv, 2));
    threats::mate_in_one(position).map(|mv| (1, mv)).or_else(|| Some((2, in_two()?)))
}

/// Whether `mv` mates at once or, if `moves` is 2, on the next move against any reply.
pub fn mates(position: &Position, mv: Move, moves: i32) -> bool {
    let next = position.after(mv);
    let is_mated = |&reply: &Move| threats::mate_in_one(&next.after(reply)).is_some();
    next.is_checkmate()
        || (moves == 2 && next.count_moves() > 0 && next.legal_moves().iter().all(is_mated))
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    fn found(fen: &str, find: impl Fn(&Position) -> Option<Move>) -> String {
        let position = fen.parse().unwrap();
        find(&position).map(|mv| San::new(&position, mv).to_string()).unwrap_or_default()
    }

    #[test]
    fn a_capture_wins_nothing_if_the_reply_mates_forks_or_takes_as_much() {
        for (fen, capture) in [
            ("4k3/8/8/3n4/8/8/8/3RK3 w - -", "Rxd5"),
            // The rook has to guard the first rank.
            ("4r1k1/8/8/3n4/8/8/5PPP/3R2K1 w - -", ""),
            // Nf4+ then forks king and rook.
            ("6k1/8/6n1/3b4/8/8/4K3/3R4 w - -", ""),
            // The pawn then takes the queen.
            ("6k1/8/8/n7/4p3/3Q4/7K/R7 w - -", ""),
        ] {
            assert_eq!(found(fen, |it| Some(winning_capture(it)?.0)), capture, "{fen}");
        }
    }

    #[test]
    fn a_fork_counts_only_if_it_wins_a_piece() {
        let fork = |fen| found(fen, |it| Some(winning_fork(it)?.0));
        assert_eq!(fork("r3k3/8/8/3N4/8/8/8/4K3 w - -"), "Nc7");
        assert_eq!(fork("4k3/2p5/2n1n3/8/3P4/8/8/3RK3 w - -"), "d5");
        // The same fork is answered by a mate on the first rank.
        assert_eq!(fork("r3k3/2p5/2n1n3/8/3P4/8/5PPP/6K1 w - -"), "");
    }

    #[test]
    fn a_mate_in_two_is_not_a_stalemate() {
        let mate = |fen: &str| short_mate(&fen.parse().unwrap()).map(|(moves, _)| moves);
        assert_eq!(mate("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - -"), Some(2));
        assert_eq!(mate("k7/2K5/8/1P6/8/8/8/8 w - -"), None);
    }
}
