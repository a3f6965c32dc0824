//! Lets the model choose where, and how widely, each parameter is tried.
//!
//! The pairs are played in rounds. After each, the model is fitted again and picks a low and a high
//! value of each parameter. In each pair a coin for each parameter decides which player gets which.

use std::collections::VecDeque;

use plylab_stats::Rng;

use super::model::Model;

/// A round has this part of the pairs before it, but no fewer than `MIN_ROUND`.
const ROUND_SHARE: u64 = 8;
const MIN_ROUND: u64 = 64;
/// The share of pairs in which the best value so far takes the place of the low or the high one.
/// Those two play alike when they straddle the peak, and alone would show no effect.
const CENTRE_SHARE: f64 = 1.0 / 3.0;
/// A fit is first used after this part of its pairs again.
const LAG_SHARE: u64 = 4;
/// Keeps these random numbers apart from the openings'.
const STREAM: u64 = 0x4d4f_4445;

/// The first pair that is played by the fit to so many `pairs`. Those before it can be in progress
/// while that fit is still awaited.
fn first_played_by(pairs: u64) -> u64 {
    pairs + (pairs / LAG_SHARE).max(2 * MIN_ROUND)
}

pub(super) struct Steering {
    seed: u64,
    /// The pairs after which the model is next fitted.
    round_end: u64,
    /// The first pair of each plan that is still needed, and each parameter's low, best and high value.
    plans: VecDeque<(u64, Vec<[f64; 3]>)>,
    /// The best values by the last fit.
    pub(super) values: Vec<f64>,
}

impl Steering {
    pub(super) fn new(model: &mut Model, seed: u64) -> Self {
        model.refit();
        let (values, plan) = model.plan(MIN_ROUND);
        Self { seed, round_end: MIN_ROUND, plans: [(0, plan)].into(), values }
    }

    /// The first pair that must wait for a result.
    pub(super) fn horizon(&self) -> u64 {
        first_played_by(self.round_end)
    }

    /// The values of the two players of a pair that is before the horizon and not yet learnt from.
    pub(super) fn players(&self, pair: u64) -> Option<[Vec<f64>; 2]> {
        if pair >= self.horizon() {
            return None;
        }
        let (_, plan) = self.plans.iter().rfind(|(first, _)| *first <= pair)?;
        let mut rng = Rng::stream(self.seed ^ STREAM, pair);
        let deal = |&[low, middle, high]: &[f64; 3]| {
            let (one, other) = match rng.unit() {
                draw if draw < CENTRE_SHARE / 2.0 => (low, middle),
                draw if draw < CENTRE_SHARE => (middle, high),
                _ => (low, high),
            };
            if rng.chance(0.5) { (one, other) } else { (other, one) }
        };
        let players: (Vec<f64>, Vec<f64>) = plan.iter().map(deal).unzip();
        Some(players.into())
    }

    /// Moves on, now that the model has been given so many `pairs`.
    pub(super) fn advance(&mut self, model: &mut Model, pairs: u64) {
        if pairs == self.round_end {
            model.refit();
            let round = (pairs / ROUND_SHARE).max(MIN_ROUND);
            let (values, plan) = model.plan(round);
            self.plans.push_back((first_played_by(pairs), plan));
            self.values = values;
            self.round_end += round;
        }
        if self.plans.get(1).is_some_and(|(first, _)| *first <= pairs) {
            self.plans.pop_front();
        }
    }
}
