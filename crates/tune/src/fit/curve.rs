//! The non-linear part of an evaluation. Each side's weights are summed, and the sum goes through a
//! curve `f`. The curve adds `f(white) - f(black)` to the middlegame's or the endgame's score.

use super::formula::Formula;

/// The curve `f(x) = x`, which serves for linear features whose count has a fraction.
pub(crate) const STRAIGHT: u8 = 0;

/// The centipawns that a curve gives in a typical position, which sets the scale of its `x`.
const TYPICAL_SCORE: f64 = 30.0;

/// About this many weights make a typical sum, when they are at their smallest.
const SEEDS_PER_SUM: f64 = 32.0;

/// A formula for the middlegame, and one for the endgame.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Curve(pub(crate) [Formula; 2]);

/// How a formula behaves where it gives [`TYPICAL_SCORE`].
#[derive(Clone, Copy)]
pub(crate) struct Typical {
    x: f64,
    pub(crate) slope: f64,
    /// 1 for a line, and 2 for a parabola.
    pub(crate) degree: f64,
}

impl Curve {
    pub(crate) const STRAIGHT: Self = Self([Formula::X, Formula::X]);

    /// The value for White, and its slope in each side's sum. `sums` are White's and Black's.
    pub(crate) fn at(&self, phase: usize, sums: [f64; 2]) -> (f64, [f64; 2]) {
        let [white, black] = sums.map(|sum| self.0[phase].at(sum));
        (white.0 - black.0, [white.1, -black.1])
    }

    pub(crate) fn typical(&self, phase: usize) -> Typical {
        let formula = &self.0[phase];
        let rise = |x: f64| formula.at(x).0 - formula.at(0.0).0;
        let reach = |x: f64| rise(x).abs().min(TYPICAL_SCORE);
        let powers_of_two =
            (-4..14).flat_map(|power| [1.0, -1.0].map(|sign| sign * 2f64.powi(power)));
        let x = powers_of_two.fold(1.0, |best, x| {
            let is_nearer = reach(x) == reach(best) && x.abs() < f64::abs(best);
            if reach(x) > reach(best) || is_nearer { x } else { best }
        });
        if rise(x) == 0.0 {
            return Typical { x, slope: 1.0, degree: 1.0 };
        }
        let degree = (x * formula.at(x).1 / rise(x)).max(1.0);
        Typical { x, slope: degree * (rise(x) / x).abs(), degree }
    }
}

/// The curves of a fit, and the slots whose weights go through each.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curves {
    /// [`STRAIGHT`] is the first.
    pub(crate) all: Vec<Curve>,
    /// Each slot in one of the others, with its curve.
    pub(crate) slots: Vec<(usize, u8)>,
}

impl Curves {
    /// A parabola has no slope at zero, so weights that are all zero would never move. This gives
    /// them a small value to start from. `point` is in log-odds, at `scale` per centipawn.
    pub(super) fn seed(&self, point: &mut [f64], scale: f64) {
        for (number, curve) in (0..).zip(&self.all) {
            let slots = self.slots.iter().filter(|&&(_, its_curve)| its_curve == number);
            for phase in 0..2 {
                let weights = slots.clone().map(|(slot, _)| 2 * slot + phase);
                if weights.clone().all(|weight| point[weight] == 0.0) {
                    let seed = scale * curve.typical(phase).x / SEEDS_PER_SUM;
                    weights.for_each(|weight| point[weight] = seed);
                }
            }
        }
    }
}
