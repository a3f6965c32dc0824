//! What a review says of a bad move, and a retry of another.

use shakmaty::{Bitboard, Chess, Move, Position, Role};

use super::oracle::{Score, after, gains, worth};
use super::{Check, Claim, read_move};

/// Two engines draw the line between a mistake and a blunder in different places. So Stockfish has
/// to agree that the move is at least an inaccuracy, or that it changes who can mate.
pub(super) const TITLES: &[Check] = &[(r"\d+[.…] \S+ was a (mistake|blunder)", is_faulty)];

pub(super) const REASONS: &[Check] = &[
    (r"It leaves the opponent without a legal move: stalemate, and a draw\.", |it| {
        it.after.is_stalemate()
    }),
    (r"It draws the game by insufficient material\.", |it| it.after.is_insufficient_material()),
    (r"It draws the game by repetition\.", |it| it.visits == 3),
    (r"There was a mate in (\d)\.", |it| {
        let moves = it.number(1);
        it.finds(None, |score| score == Score::Mate(moves))
    }),
    (r"There was a forced mate\.", |it| it.finds(None, |score| matches!(score, Score::Mate(1..)))),
    (r"It allows mate at once, by (\S+)\.", |it| {
        after(&it.after, read_move(&it.after, &it.words[1])).is_checkmate()
    }),
    (r"It allows a (?:mate in (\d)|forced mate), starting with (\S+)\.", |it| {
        let (moves, first) =
            (it.words.get(1).map(|_| it.number(1)), read_move(&it.after, &it.words[2]));
        let is_it = |score| matches!(score, Score::Mate(found @ 1..) if moves.is_none_or(|moves| moves == found));
        it.stockfish.finds(&it.after, Some(first), is_it)
    }),
    (r"also allows a forced mate\.", allows_mate),
    (r"It leaves the (\w+) on (\w\d) to be taken by (\S+)\.", |it| {
        let capture = read_move(&it.after, &it.words[3]);
        it.piece(&it.after, 1) == Some(capture.to())
            && (gains(&it.after, capture, 1, 1)
                || it.stockfish.finds(&it.after, Some(capture), |score| score.win_percent() > 55.0))
    }),
    (r"There was a piece to be won\.", |it| {
        let takes_a_piece = |mv: &Move| mv.capture().map(worth) >= Some(3) && *mv != it.mv;
        it.before
            .capture_moves()
            .into_iter()
            .filter(takes_a_piece)
            .any(|mv| gains(&it.before, mv, 1, 0))
    }),
    (r"There was a fork\.", |it| {
        it.before.legal_moves().iter().any(|&mv| targets(&it.before, mv).count() > 1)
    }),
    (r"It allows (\S+), which forks (.+)\.", |it| {
        let fork = read_move(&it.after, &it.words[1]);
        let mut roles: Vec<_> = targets(&it.after, fork)
            .into_iter()
            .filter_map(|at| it.after.board().role_at(at))
            .collect();
        roles.retain(|role| it.words[2].contains(&format!("{role:?}").to_lowercase()));
        roles.len()
            >= 2.max(
                it.words[2].split([',', ' ']).filter(|word| !["", "and"].contains(word)).count(),
            )
    }),
    (r"The engine sees a way to win material\.", is_faulty),
    (r"It loses .+ in the engine's line: (.+)\.", |it| {
        let worth_of = |at: &Chess, color| {
            at.board()
                .by_color(color)
                .into_iter()
                .filter_map(|square| at.board().role_at(square))
                .map(worth)
                .sum::<i32>()
        };
        let lead = |at: &Chess| worth_of(at, it.before.turn()) - worth_of(at, !it.before.turn());
        // What a recapture takes is not counted as a gain.
        let start = if it.taken_on == Some(it.mv.to()) { &it.after } else { &it.before };
        lead(&end_of_line(it)) < lead(start)
    }),
    (r"It lets a pawn promote in the engine's line: (.+)\.", |it| {
        it.words[1].contains('=')
            && end_of_line(it).board().pawns().count() < it.after.board().pawns().count()
    }),
    (r"The engine expects (.+)\.", |it| end_of_line(it).board() != it.after.board()),
];

pub(super) const REFUSALS: &[Check] = &[
    (r"\S+ allows a forced mate\. Try again\.", allows_mate),
    (r"There is a forced mate here, and the engine sees none after \S+\. Try again\.", |it| {
        it.finds(None, |score| matches!(score, Score::Mate(1..)))
    }),
    (
        r"The engine puts your chances at about \d+% after \S+, and \d+% after its own move\. Try again\.",
        |it| it.compares(|best, own| best.win_percent() > own.win_percent()),
    ),
];

fn is_faulty(claim: &mut Claim) -> bool {
    let mate = |score| if let Score::Mate(moves) = score { i32::signum(moves) } else { 0 };
    claim.compares(|best, own| {
        best.win_percent() - own.win_percent() >= 5.0 || mate(best) > mate(own)
    })
}

fn allows_mate(claim: &mut Claim) -> bool {
    claim.stockfish.finds(&claim.after, None, |score| matches!(score, Score::Mate(1..)))
}

/// The enemy pieces, pawns apart, that the piece attacks after `mv`.
fn targets(position: &Chess, mv: Move) -> Bitboard {
    let next = after(position, mv);
    next.board().attacks_from(mv.to()) & next.us() & !next.our(Role::Pawn)
}

/// Plays the numbered moves of the first group, which have to be legal.
fn end_of_line(claim: &Claim) -> Chess {
    let moves = claim.words[1].split(' ').filter_map(|word| word.rsplit('.').next());
    moves.fold(claim.after.clone(), |at, text| after(&at, read_move(&at, text)))
}
