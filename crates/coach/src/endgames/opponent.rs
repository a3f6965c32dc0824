//! Black's play in a drill: perfect where the tables reach, and the full engine's elsewhere.

use plylab_endgames::{Tables, Verdict};
use plylab_rules::{Color, Game, Move, Position, Role};
use plylab_stats::Rng;
use plylab_tactics::threats;

use crate::think::best_line;

/// In the engine's centipawns: with less than this, an extra pawn has been lost or cannot advance.
const DRAWN_WITHIN: i32 = 50;
/// With a deficit of this much, the pawn has cost a rook or will promote.
const LOST_FROM: i32 = 450;
/// In half-moves.
const FIFTY_MOVES: u32 = 100;

/// What the learner can still hope for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Prospect {
    /// Counting the move just made.
    MateIn(u8),
    /// Mate can be forced, but not within the fifty-move rule.
    TooLate,
    /// The engine sees an advantage for the learner.
    Ahead,
    /// A draw, or at best one.
    Drawn,
    Lost,
}

/// Black's move, unless the game is over, and what the learner's last move was worth.
pub(super) fn answer(game: &Game, tables: &Tables, rng: &mut Rng) -> (Option<Move>, Prospect) {
    if let Some(outcome) = game.outcome() {
        return (None, outcome.winner.map_or(Prospect::Drawn, |_| Prospect::MateIn(1)));
    }
    let Some(mut moves) = tables.moves(game.position()) else { return by_engine(game) };
    rng.shuffle(&mut moves);
    // The tables know nothing of the moves so far, and so of no draw by repetition.
    let moves = moves.into_iter().map(|(mv, verdict)| match after(game, mv).outcome() {
        Some(outcome) if outcome.winner.is_none() => (mv, Verdict::Draw),
        _ => (mv, verdict),
    });
    let best = moves.max_by_key(|&(mv, verdict)| (verdict, venom(game, mv, tables)));
    let prospect = match best.map(|(_, verdict)| verdict.for_mover()) {
        Some(Verdict::Win(moves)) if is_too_late(game.position(), moves - 1) => Prospect::TooLate,
        Some(Verdict::Win(moves)) => Prospect::MateIn(moves),
        Some(Verdict::Loss(_)) => Prospect::Lost,
        _ => Prospect::Drawn,
    };
    (best.map(|(mv, _)| mv), prospect)
}

fn after(game: &Game, mv: Move) -> Game {
    let mut next = game.clone();
    next.play(mv);
    next
}

/// Whether the fifty moves run out before White has made `moves` more. That is certain only if
/// nothing can start the count again: there is no pawn, nothing to take, and no piece to spare.
fn is_too_late(position: &Position, moves: u8) -> bool {
    let heavy = position.by_role(Role::Rook) | position.by_role(Role::Queen);
    position.by_role(Role::Pawn).is_empty()
        && position.by_color(Color::Black).count() == 1
        && (heavy.is_empty() || position.by_color(Color::White).count() == 2)
        && u32::from(position.halfmove_clock()) + 2 * u32::from(moves) > FIFTY_MOVES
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

fn by_engine(game: &Game) -> (Option<Move>, Prospect) {
    let Some(line) = best_line(game) else { return (None, Prospect::Drawn) };
    let score = -line.score;
    let prospect = match (score.mate_in(), score.centipawns()) {
        (Some(..=0), _) => Prospect::Lost,
        (_, Some(centipawns)) if centipawns <= -LOST_FROM => Prospect::Lost,
        (_, Some(..DRAWN_WITHIN)) => Prospect::Drawn,
        _ => Prospect::Ahead,
    };
    (line.moves.first().copied(), prospect)
}
