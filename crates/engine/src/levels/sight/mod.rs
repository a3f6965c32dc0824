//! What a person sees in a position, and in each of its moves.

mod calculation;
mod candidate;
mod context;
mod scene;

use plylab_rules::{Game, Move, Position};
use plylab_stats::Rng;

use self::{calculation::Calculation, candidate::Candidate, scene::Scene};
use super::{
    glance,
    inputs::{Input, MoveRows, PositionRows},
};

/// The plies that people play by habit.
const HABIT_PLIES: usize = 4;

/// A position as the [`Network`](super::Network) takes it. It is the same for every rating.
#[derive(Clone, Debug)]
pub struct Sight {
    moves: Vec<Move>,
    pub(super) position_rows: PositionRows,
    pub(super) move_rows: Vec<MoveRows>,
    /// Whether the game has only just left the start position.
    pub(super) is_habit: bool,
    /// Tells this moment of a game from every other.
    moment: u64,
}

impl Sight {
    /// Looks at the last position of `game`, and at the moves that led to it.
    pub fn of(game: &Game) -> Self {
        let scene = Scene::of(game);
        let mut moves = game.position().legal_moves().to_vec();
        moves.sort_unstable_by_key(|&mv| glance::name(mv));
        let candidates: Vec<_> = moves.iter().map(|&mv| Candidate::new(&scene, mv)).collect();
        let best = candidates.iter().map(|candidate| candidate.score).max().unwrap_or_default();
        let calculation = Calculation::of(game.position(), &moves);
        let mut position_rows = scene.rows(best);
        position_rows.extend(calculation.position_rows());
        // Only the questions of the first format count, so that its files draw the same moves.
        let moment = (position_rows.iter().filter(|&&row| row < Input::OwnMove.row(0)))
            .fold(game.moves().len() as u64, |hash, &row| Rng::mix(hash) ^ u64::from(row));
        let rows = |(index, candidate): (usize, &Candidate)| {
            let mut answers = candidate.answers(best);
            calculation.answer(index, &mut answers);
            answers.0
        };
        let move_rows = candidates.iter().enumerate().map(rows).collect();
        let is_habit = game.moves().len() < HABIT_PLIES && *game.start() == Position::default();
        Self { moves, position_rows, move_rows, is_habit, moment }
    }

    /// The legal moves, in the order of their logits.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Random numbers that belong to this moment of a game.
    pub(super) fn rng(&self, seed: u64) -> Rng {
        Rng::stream(seed, self.moment)
    }

    /// Draws the index of a move, each with a probability in proportion to `exp(logit)`.
    ///
    /// Each move gets Gumbel noise of its own and the greatest sum wins. So under one seed, similar
    /// logits mostly draw the same move, which makes comparisons between levels precise.
    pub fn draw(&self, logits: &[f32], seed: u64) -> Option<usize> {
        let mut rng = self.rng(seed);
        let noisy = logits.iter().map(|&it| f64::from(it) - libm::log(-libm::log(rng.unit())));
        noisy.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
    }
}
