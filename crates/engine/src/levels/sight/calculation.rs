//! The answers that come from [`foresight`](crate::levels::foresight).

use plylab_rules::{Move, Position};

use super::candidate::Answers;
use crate::levels::{
    foresight::{Foreseen, foresee},
    glance,
    inputs::{Input, class, swing},
};

const REGRET_STEPS: [i32; 15] =
    [1, 10, 20, 35, 50, 70, 100, 140, 200, 280, 400, 550, 800, 1_300, 10_000];
const APPEARANCE_STEPS: [i32; 11] = [-200, -120, -80, -55, -35, -20, -5, 10, 30, 60, 120];
/// In thousandths of a game.
const LOSS_STEPS: [i32; 9] = [1, 10, 25, 50, 80, 120, 180, 270, 400];
/// The centipawns at which a side expects three quarters of a point.
const THREE_QUARTERS: i32 = 300;

/// What is foreseen of all the moves of a position.
pub(super) struct Calculation<'a> {
    position: &'a Position,
    moves: &'a [Move],
    seen: Vec<Foreseen>,
    /// The best of their shallow scores, and of their deep ones.
    best: [i32; 2],
}

impl<'a> Calculation<'a> {
    pub(super) fn of(position: &'a Position, moves: &'a [Move]) -> Self {
        let seen = foresee(position, moves);
        let best = |score: fn(&Foreseen) -> i32| seen.iter().map(score).max().unwrap_or_default();
        Self { position, moves, best: [best(|it| it.shallow), best(|it| it.deep)], seen }
    }

    pub(super) fn position_rows(&self) -> [u16; 2] {
        let good = self.seen.iter().filter(|it| it.deep >= self.best[1] - 100).count();
        [
            Input::Prospect.row(swing(self.best[1])),
            Input::GoodMoves.row(class(good, &[2, 3, 5, 10])),
        ]
    }

    pub(super) fn answer(&self, index: usize, answers: &mut Answers) {
        let (Foreseen { appearance, shallow, deep, refutation }, [best, best_deep]) =
            (self.seen[index], self.best);
        let (mv, better) = (self.moves[index], self.seen.iter().filter(|it| it.deep > deep));
        let won = glance::won(self.position, mv);
        let appearance = class(appearance - won, &APPEARANCE_STEPS);
        answers.set(Input::Appearance, appearance * 2 + usize::from(won > 0));
        answers.set(Input::ShallowRegret, class(best - shallow, &REGRET_STEPS));
        answers.set(Input::DeepRegret, class(best_deep - deep, &REGRET_STEPS));
        answers.set(Input::Loss, class(expected(best_deep) - expected(deep), &LOSS_STEPS));
        answers.set(Input::Rank, class(better.count(), &[1, 2, 3, 5, 8, 13, 20]));
        let kind = refutation.map_or(0, |reply| {
            let after = self.position.after(mv);
            usize::from(after.is_noisy(reply)) * 2 + usize::from(after.after(reply).is_check())
        });
        let change = class(deep - shallow, &[-10_000, -500, -250, 0, 1, 250, 500, 10_000]);
        answers.set(Input::Tactic, change * 4 + kind);
    }
}

/// The points that a score is worth beyond a draw, in thousandths: `500 s / (|s| + THREE_QUARTERS)`.
fn expected(score: i32) -> i32 {
    500 * score / (score.abs() + THREE_QUARTERS)
}
