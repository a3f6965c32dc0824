//! The moves that decided one game, for a caller that has its own engine and no run folder.

use plylab_pgn::comment::Eval;
use plylab_rules::{Color, Game, Move, Position};

use crate::assess;
use crate::explain::Reason;
use crate::measure::Judgment;
use crate::review::Review;

/// A mistake or a blunder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TurningPoint {
    /// How many half-moves came before it.
    pub ply: usize,
    /// The position that it was played in.
    pub position: Position,
    /// The move.
    pub played: Move,
    /// How bad it was.
    pub judgment: Judgment,
    /// The Win% that it gave away.
    pub loss: f64,
    /// Why it was bad, in a sentence.
    pub explanation: String,
    /// Whether that sentence names the better move, which would spoil a second try.
    pub names_better_move: bool,
    #[doc(hidden)]
    pub reason: Reason,
}

/// The mistakes and blunders of `color`, worst first. `search` is given the game up to each
/// position, and answers with the evaluation for the side to move and the best line.
pub fn turning_points(
    game: &Game,
    color: Color,
    mut search: impl FnMut(&Game) -> Option<(Eval, Vec<Move>)>,
) -> Vec<TurningPoint> {
    let mut record = plylab_pgn::Game::default();
    (record.start, record.end) = (*game.start(), *game.position());
    (record.variant, record.moves) = (game.variant(), game.moves().to_vec());
    let (mut nodes, mut so_far) =
        (assess::embedded(&record, &Default::default()), Game::new(record.start, record.variant));
    for (ply, node) in nodes.iter_mut().enumerate() {
        // A draw that nobody claimed ended nothing.
        node.outcome = node.outcome.filter(|_| ply == record.moves.len());
        node.eval = node.by_rule();
        if let Some((eval, line)) = node.eval.is_none().then(|| search(&so_far)).flatten() {
            (node.eval, node.line) = (Some(eval.relative(node.position.turn())), line);
        }
        node.reached = node.eval;
        if let Some(&mv) = record.moves.get(ply) {
            so_far.play(mv);
        }
    }
    let review = Review::new(&record, nodes);
    let points = review.graded(color).filter_map(|(ply, half_move, grade)| {
        let judgment = grade.judgment().filter(|&judgment| judgment >= Judgment::Mistake)?;
        let why = half_move.why.as_ref()?;
        Some(TurningPoint {
            ply,
            position: review.nodes[ply].position,
            played: half_move.mv,
            judgment,
            loss: grade.win_percent_loss(),
            explanation: why.sentence.clone(),
            names_better_move: why.reason.names_better_move(),
            reason: why.reason,
        })
    });
    let mut points: Vec<_> = points.collect();
    points.sort_by(|a, b| b.loss.total_cmp(&a.loss));
    points
}
