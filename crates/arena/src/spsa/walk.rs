//! Simultaneous perturbation stochastic approximation (Spall, 1992), a pair of games a step.
//!
//! In each pair every parameter is moved one step up for one player and down for the other, in a
//! random direction. Then all values move towards the winner's.

use std::collections::VecDeque;

use plylab_stats::Rng;

use super::parameter::Axis;

/// A pair is played with the values from this many pairs before it. So that many can be in progress
/// at once, and the walk is still the same at any concurrency.
pub(super) const LAG: u64 = 64;
/// The learning rate falls as `(1 + pair / DECAY_PAIRS)^-DECAY_POWER`, with Spall's power. It does
/// not depend on the run's length, so a run can be extended.
const DECAY_PAIRS: f64 = 2_000.0;
const DECAY_POWER: f64 = 0.602;
/// Keeps these random numbers apart from the openings'.
const STREAM: u64 = 0x5350_5341;

pub(super) struct Walk<'a> {
    axes: &'a [Axis],
    rate: f64,
    seed: u64,
    /// The pairs that have been learnt from.
    pub(super) pairs: u64,
    /// The values after each of the last pairs, the current ones at the back.
    recent: VecDeque<Vec<f64>>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(axes: &'a [Axis], rate: f64, seed: u64) -> Self {
        let start: Vec<f64> = axes.iter().map(|axis| axis.start).collect();
        Self { axes, rate, seed, pairs: 0, recent: VecDeque::from(vec![start; LAG as usize]) }
    }

    pub(super) fn values(&self) -> &[f64] {
        self.recent.back().map_or(&[], Vec::as_slice)
    }

    /// For each parameter, the direction of the first player's step, and a dither for rounding.
    fn draws(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut rng = Rng::stream(self.seed ^ STREAM, pair);
        std::iter::repeat_with(move || (if rng.chance(0.5) { 1.0 } else { -1.0 }, rng.unit()))
    }

    /// The values of the two players of a pair, counted from 0, unless it must wait for a result.
    pub(super) fn players(&self, pair: u64) -> Option<[Vec<i64>; 2]> {
        let centre = self.recent.get(usize::try_from(pair.checked_sub(self.pairs)?).ok()?)?;
        Some([1.0, -1.0].map(|side| {
            let moved = |((axis, value), (direction, dither)): ((&Axis, &f64), (f64, f64))| {
                (value + side * direction * axis.step + dither).floor().clamp(axis.min, axis.max)
                    as i64
            };
            self.axes.iter().zip(centre).zip(self.draws(pair)).map(moved).collect()
        }))
    }

    /// Learns from the next pair, given the first player's wins less its losses.
    pub(super) fn learn(&mut self, lead: f64) {
        let gain = lead * self.rate * (1.0 + self.pairs as f64 / DECAY_PAIRS).powf(-DECAY_POWER);
        let moved = |((axis, value), (direction, _)): ((&Axis, &f64), (f64, f64))| {
            (value + gain * direction * axis.step).clamp(axis.min, axis.max)
        };
        let values =
            self.axes.iter().zip(self.values()).zip(self.draws(self.pairs)).map(moved).collect();
        self.recent.pop_front();
        self.recent.push_back(values);
        self.pairs += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noisy_games_lead_to_a_planted_optimum() {
        let axis = |start| Axis { name: String::new(), start, min: 0.0, max: 400.0, step: 40.0 };
        let (axes, best) = ([axis(20.0), axis(390.0)], [150.0, 250.0]);
        let elo = |values: &[i64]| -> f64 {
            values.iter().zip(best).map(|(&v, best)| -0.005 * (v as f64 - best).powi(2)).sum()
        };
        let (mut walk, mut rng) = (Walk::new(&axes, 0.02, 1), Rng::new(2));
        for pair in 0..20_000 {
            assert!(walk.players(pair + LAG - 1).is_some() && walk.players(pair + LAG).is_none());
            let [first, second] = walk.players(pair).unwrap();
            let chance = 1.0 / (1.0 + 10f64.powf((elo(&second) - elo(&first)) / 400.0));
            walk.learn((0..2).map(|_| if rng.chance(chance) { 1.0 } else { -1.0 }).sum());
        }
        for (value, best) in walk.values().iter().zip(best) {
            assert!((value - best).abs() < 15.0, "{value} is far from {best}");
        }
    }
}
