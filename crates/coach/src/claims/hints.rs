//! What a hint or an accepted retry says of its move.

use shakmaty::{Bitboard, Chess, Position, Role, Square};

use super::oracle::{Score, Stockfish, can_win, gains, has_mate_in_one, passed, worth};
use super::{Check, Claim};

pub(super) const CHECKS: &[Check] = &[
    ("is checkmate", |it| it.after.is_checkmate()),
    ("draws the game by repetition", |it| it.visits == 3),
    ("draws the game by fifty moves", |it| it.after.halfmoves() == 100),
    ("draws the game by stalemate", |it| it.after.is_stalemate()),
    ("draws the game by insufficient material", |it| it.after.is_insufficient_material()),
    (r"forces mate within (\d+) moves", |it| {
        let most = it.number(1);
        it.finds(Some(it.mv), |score| matches!(score, Score::Mate(moves @ 1..) if moves <= most))
    }),
    ("starts a long forced mate, as the engine sees it", |it| {
        it.finds(Some(it.mv), |score| score.win_percent() > 95.0)
    }),
    ("plays on, but your opponent can force mate whatever you do", |it| {
        it.finds(None, |score| matches!(score, Score::Mate(..0)))
    }),
    ("plays on, but the engine sees a forced mate against you", |it| {
        it.finds(None, |score| score.win_percent() < 5.0)
    }),
    (r"turns your pawn into a (\w+)", |it| it.is(1, it.mv.promotion())),
    (r"takes back on (\w\d)", |it| {
        it.mv.is_capture()
            && it.taken_on == Some(it.mv.to())
            && it.words[1] == it.mv.to().to_string()
    }),
    (r"wins the (\w+)", |it| {
        it.is(1, it.mv.capture()) && gains(&it.before, it.mv, it.mv.capture().map_or(0, worth), 2)
    }),
    (r"wins material: it takes the (\w+), and you lose less", |it| {
        it.is(1, it.mv.capture()) && gains(&it.before, it.mv, 1, 2)
    }),
    (
        r"is a fork: it attacks the (\w+) on (\w\d) and the (\w+) on (\w\d)(?: and the (\w+) on (\w\d))* at once",
        |it| {
            let mut groups = [1, 3, 5].into_iter().filter(|&group| it.words.get(group).is_some());
            groups.all(|group| attacks(it, it.piece(&it.after, group)))
                && !can_win(&it.after, it.mv.to())
        },
    ),
    (r"is a skewer: it attacks the (\w+) on (\w\d), with the (\w+) on (\w\d) behind it", |it| {
        let (front, behind) = (it.piece(&it.after, 1), it.piece(&it.after, 3));
        let between = behind.map(|behind| {
            shakmaty::attacks::between(it.mv.to(), behind) & it.after.board().occupied()
        });
        attacks(it, front)
            && between == front.map(Bitboard::from)
            && !can_win(&it.after, it.mv.to())
    }),
    (r"trades your (\w+) for the (\w+)", |it| {
        it.is(1, Some(it.mv.role()))
            && it.is(2, it.mv.capture())
            && it.mv.capture().map(worth) == Some(worth(it.mv.role()))
            && can_take(&it.after, it.mv.to())
    }),
    (r"takes the (\w+), though your (\w+) can be taken in return", |it| {
        it.is(1, it.mv.capture()) && it.is(2, Some(it.mv.role())) && can_take(&it.after, it.mv.to())
    }),
    (r"takes the (\w+)", |it| it.is(1, it.mv.capture())),
    ("is your only legal move", |it| it.before.legal_moves().len() == 1),
    ("steps out of check", |it| it.before.is_check() && it.mv.role() == Role::King),
    ("blocks the check", |it| {
        it.before.is_check() && it.mv.role() != Role::King && !it.mv.is_capture()
    }),
    ("stops the mate that your opponent threatens", |it| {
        passed(&it.before).is_some_and(|passed| has_mate_in_one(&passed))
            && !matches!(
                it.stockfish.search(&it.before, Some(it.mv), Stockfish::NODES[0]),
                Score::Mate(-5..0)
            )
    }),
    (r"saves your (\w+) on (\w\d)", |it| {
        it.piece(&it.before, 1).is_some_and(|square| {
            let now = if it.mv.from() == Some(square) { it.mv.to() } else { square };
            passed(&it.before).is_some_and(|passed| can_win(&passed, square))
                && !it.after.is_check()
                && !can_win(&it.after, now)
        })
    }),
    ("gives check", |it| it.after.is_check()),
    ("threatens mate", |it| passed(&it.after).is_some_and(|again| has_mate_in_one(&again))),
    (r"attacks the (queen) on (\w\d)", |it| attacks(it, it.piece(&it.after, 1))),
    (r"threatens to win the (\w+) on (\w\d)", |it| {
        let Some((again, square)) = passed(&it.after).zip(it.piece(&it.after, 1)) else {
            return false;
        };
        let value = |square| again.board().role_at(square).map(worth);
        let mut attacked = (again.board().attacks_from(it.mv.to()) & again.them()).into_iter();
        let is_greater_prey = |other| {
            value(other) > value(square) && can_win(&again, other) && !can_take(&it.before, other)
        };
        can_win(&again, square) && !attacked.any(is_greater_prey)
    }),
    (r"leaves your (\w+) on (\w\d) under attack, but the engine sees nothing better", |it| {
        it.piece(&it.after, 1).is_some_and(|square| can_take(&it.after, square))
    }),
    ("castles: the king leaves the centre, and a rook comes out", |it| it.mv.is_castle()),
    ("pushes a pawn that no enemy pawn can stop", |it| {
        let (to, us) = (it.mv.to(), it.before.turn());
        let is_ahead =
            |other: Square| us.relative_rank(other.rank()) >= us.relative_rank(to.rank());
        let theirs = it.after.our(Role::Pawn);
        it.mv.role() == Role::Pawn
            && !theirs
                .into_iter()
                .any(|other| other.file().distance(to.file()) <= 1 && is_ahead(other))
    }),
    ("puts a pawn in the centre", |it| {
        it.mv.role() == Role::Pawn && Bitboard::CENTER.contains(it.mv.to())
    }),
    (r"brings your (\w+) into play", |it| {
        it.is(1, Some(it.mv.role()))
            && it.mv.from().map(Square::rank) == Some(it.before.turn().backrank())
    }),
    ("puts your rook on an open file", |it| {
        it.mv.role() == Role::Rook
            && (it.after.board().pawns() & Bitboard::from_file(it.mv.to().file())).is_empty()
    }),
    ("brings your king nearer the centre", |it| {
        let steps =
            |square: Square| Bitboard::CENTER.into_iter().map(|it| it.distance(square)).min();
        it.mv.role() == Role::King && steps(it.mv.to()) < it.mv.from().and_then(steps)
    }),
    (r"gives your (\w+) more squares", |it| {
        let free = |at: &Chess, square| {
            (at.board().attacks_from(square) & !at.board().by_color(it.before.turn())).count()
        };
        it.is(1, Some(it.mv.role()))
            && it.mv.from().is_some_and(|from| free(&it.after, it.mv.to()) > free(&it.before, from))
    }),
    ("is the engine's choice|satisfies the engine", |it| {
        it.compares(|best, own| best.win_percent() - own.win_percent() < 15.0)
    }),
];

/// Whether the piece that has moved attacks `square`.
fn attacks(claim: &Claim, square: Option<Square>) -> bool {
    square.is_some_and(|square| claim.after.board().attacks_from(claim.mv.to()).contains(square))
}

fn can_take(position: &Chess, square: Square) -> bool {
    position.capture_moves().iter().any(|mv| mv.to() == square)
}
