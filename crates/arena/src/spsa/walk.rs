//! Simultaneous perturbation stochastic approximation (Spall, 1992), a pair of games a step.
//!
//! In each pair every parameter is moved one step up for one player and down for the other, in a
//! random direction. Then all values move towards the winner's.

use std::collections::VecDeque;

use plylab_stats::Rng;

use super::Axis;

/// A pair is played with the values from this many pairs before it. So that many can be in progress
/// at once, and the walk is still the same at any concurrency.
pub(super) const LAG: u64 = 64;
/// The learning rate falls as `(1 + pair / DECAY_PAIRS)^-DECAY_POWER`, with Spall's power. It does
/// not depend on the run's length, so a run can be extended.
const DECAY_PAIRS: f64 = 2_000.0;
const DECAY_POWER: f64 = 0.602;
/// A parameter from a list follows OpenBench's schedule, with its `gamma`, its `A` as a share of the
/// run, and its pairs in an iteration.
const STEP_POWER: f64 = 0.101;
const STABILITY: f64 = 0.1;
const PAIRS_AN_ITERATION: f64 = 8.0;
/// Keeps these random numbers apart from the openings'.
const STREAM: u64 = 0x5350_5341;

pub(super) struct Walk<'a> {
    axes: &'a [Axis],
    rate: f64,
    planned: u64,
    seed: u64,
    /// The pairs that have been learnt from.
    pairs: u64,
    /// The values after each of the last pairs, the current ones at the back.
    recent: VecDeque<Vec<f64>>,
}

impl<'a> Walk<'a> {
    pub(super) fn new(axes: &'a [Axis], rate: f64, planned: u64, seed: u64) -> Self {
        let start: Vec<f64> = axes.iter().map(|axis| axis.start).collect();
        Self {
            axes,
            rate,
            planned,
            seed,
            pairs: 0,
            recent: VecDeque::from(vec![start; LAG as usize]),
        }
    }

    pub(super) fn values(&self) -> &[f64] {
        self.recent.back().map_or(&[], Vec::as_slice)
    }

    /// For each parameter, the direction of the first player's step, and a dither for rounding.
    fn draws(&self, pair: u64) -> impl Iterator<Item = (f64, f64)> + use<> {
        let mut rng = Rng::stream(self.seed ^ STREAM, pair);
        std::iter::repeat_with(move || (if rng.chance(0.5) { 1.0 } else { -1.0 }, rng.unit()))
    }

    /// At a pair, the factors on a listed parameter's last step `c`, and on its last gain `a`.
    fn schedule(&self, pair: u64) -> [f64; 2] {
        let last = (self.planned as f64 / PAIRS_AN_ITERATION).max(1.0);
        let (now, offset) = (1.0 + (pair as f64 / PAIRS_AN_ITERATION).floor(), STABILITY * last);
        [(last / now).powf(STEP_POWER), ((offset + last) / (offset + now)).powf(DECAY_POWER)]
    }

    /// The values of the two players of a pair, counted from 0, unless it must wait for a result.
    pub(super) fn players(&self, pair: u64) -> Option<[Vec<f64>; 2]> {
        let centre = self.recent.get(usize::try_from(pair.checked_sub(self.pairs)?).ok()?)?;
        let [widening, _] = self.schedule(pair);
        Some([1.0, -1.0].map(|side| {
            let moved = |((axis, value), (direction, dither)): ((&Axis, &f64), (f64, f64))| {
                let step = axis.rate.map_or(axis.step, |_| axis.step * widening);
                let value = value + side * direction * step;
                axis.settle(if axis.is_float { value } else { (value + dither).floor() })
            };
            self.axes.iter().zip(centre).zip(self.draws(pair)).map(moved).collect()
        }))
    }

    /// Learns from the next pair, given the first player's wins less its losses.
    pub(super) fn learn(&mut self, lead: f64) {
        let gain = lead * self.rate * (1.0 + self.pairs as f64 / DECAY_PAIRS).powf(-DECAY_POWER);
        let [widening, haste] = self.schedule(self.pairs);
        let moved = |((axis, value), (direction, _)): ((&Axis, &f64), (f64, f64))| {
            let gain = axis.rate.map_or(gain, |rate| lead * rate * haste / widening);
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
        let axis = |start| Axis { start, max: 400.0, step: 40.0, ..Axis::default() };
        let (axes, best) = ([axis(20.0), axis(390.0)], [150.0, 250.0]);
        let elo = |values: &[f64]| -> f64 {
            values.iter().zip(best).map(|(&v, best)| -0.005 * (v - best).powi(2)).sum()
        };
        let (mut walk, mut rng) = (Walk::new(&axes, 0.02, 20_000, 1), Rng::new(2));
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

    #[test]
    fn a_listed_parameter_has_openbenchs_step_and_gain_with_its_own_rate() {
        let axis = |rate| {
            let rate = Some(rate);
            Axis { min: -99.0, max: 99.0, step: 9.0, is_float: true, rate, ..Axis::default() }
        };
        let axes = [axis(0.002), axis(0.02)];
        let mut walk = Walk::new(&axes, 0.02, 8_000, 1);
        // In the first of 1,000 iterations, c = 9 * 1000^0.101 and a = 0.002 * 81 * (1100 / 101)^0.602.
        assert_eq!(walk.players(0).unwrap()[0][0].abs(), 18.082);
        walk.learn(1.0);
        for (value, wanted) in walk.values().iter().zip([0.037_72, 0.377_2]) {
            assert!((value.abs() / wanted - 1.0).abs() < 1e-3, "{value}");
        }
    }
}
