//! Black's play in a drill: perfect where the tables reach, and the full engine's elsewhere.

use plylab_endgames::{Tables, Verdict};
use plylab_rules::{Color, Game, Move, Position, Role};
use plylab_stats::Rng;
use plylab_tactics::threats;

use super::exact;
use crate::{think::best_line, view::after};

/// In the engine's centipawns: with less than this, an extra pawn seems lost or unable to advance.
const DRAWN_WITHIN: i32 = 50;
/// With a deficit of this much, the pawn seems to cost a rook or to promote.
const LOST_FROM: i32 = 450;
/// In half-moves.
const FIFTY_MOVES: u32 = 100;

/// What the learner can still hope for, after Black's reply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Prospect {
    Known(Verdict),
    /// Mate can be forced, but not within the fifty-move rule.
    TooLate,
    /// Mate could be forced, if some positions had not come up twice.
    Repeats,
    Guessed(Guess),
}

/// The engine's opinion, where the tables do not reach.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Guess {
    Ahead,
    Drawn,
    Lost,
}

/// Plays Black's move, unless the game is over.
pub(super) fn answer(game: &mut Game, tables: &Tables, rng: &mut Rng) -> Prospect {
    if game.outcome().is_some() {
        return Prospect::Known(Verdict::Draw);
    }
    let (reply, guess) = match exact::moves(game, tables) {
        Some(mut moves) => {
            rng.shuffle(&mut moves);
            let best =
                moves.into_iter().max_by_key(|&(mv, verdict)| (verdict, venom(game, mv, tables)));
            (best.map(|(mv, _)| mv), Guess::Drawn)
        }
        None => by_engine(game),
    };
    reply.into_iter().for_each(|mv| game.play(mv));
    let position = game.position();
    match exact::verdict(game, tables) {
        Some(Verdict::Win(moves)) if is_too_late(position, moves) => Prospect::TooLate,
        Some(Verdict::Draw) if tables.probe(position) > Some(Verdict::Draw) => Prospect::Repeats,
        Some(verdict) => Prospect::Known(verdict),
        None => Prospect::Guessed(guess),
    }
}

/// Whether White can make `moves` more before the fifty moves run out, if nothing starts them again.
pub(super) fn is_in_time(position: &Position, moves: u8) -> bool {
    u32::from(position.halfmove_clock()) + 2 * u32::from(moves) - 1 <= FIFTY_MOVES
}

/// Whether the fifty moves run out before White has made `moves` more. That is certain only if
/// nothing can start the count again: there is no pawn, nothing to take, and no piece to spare.
fn is_too_late(position: &Position, moves: u8) -> bool {
    let heavy = position.by_role(Role::Rook) | position.by_role(Role::Queen);
    position.by_role(Role::Pawn).is_empty()
        && position.by_color(Color::Black).count() == 1
        && (heavy.is_empty() || position.by_color(Color::White).count() == 2)
        && !is_in_time(position, moves)
}

/// Among equal moves, the one that takes a piece, keeps the game going, promotes only to a queen,
/// gives nothing away, and leaves the learner the most ways to go wrong.
fn venom(game: &Game, mv: Move, tables: &Tables) -> impl Ord + use<> {
    let (position, next) = (game.position(), after(game, mv));
    let replies = tables.moves(next.position()).unwrap_or_default();
    let losing = replies.iter().filter(|(_, verdict)| *verdict < Verdict::Draw).count();
    let is_safe =
        (threats::hanging(next.position()) & next.position().by_color(Color::Black)).is_empty();
    (
        position.captured(mv),
        next.outcome().is_none(),
        mv.promotion().is_none_or(|role| role == Role::Queen),
        is_safe,
        next.occurrences() == 1,
        losing * 100 / replies.len().max(1),
        position.mover(mv) == Role::Pawn,
    )
}

fn by_engine(game: &Game) -> (Option<Move>, Guess) {
    let Some(line) = best_line(game) else { return (None, Guess::Drawn) };
    let score = -line.score;
    let guess = match (score.mate_in(), score.centipawns()) {
        (Some(..=0), _) => Guess::Lost,
        (_, Some(centipawns)) if centipawns <= -LOST_FROM => Guess::Lost,
        (_, Some(..DRAWN_WITHIN)) => Guess::Drawn,
        _ => Guess::Ahead,
    };
    (line.moves.first().copied(), guess)
}
