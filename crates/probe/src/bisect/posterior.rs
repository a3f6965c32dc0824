//! What the games say of which commit lost Elo, and of how much.
//!
//! Either no commit lost any, or one commit `c` lost `L`. A commit then plays at `−L` if it contains
//! `c`, and otherwise as the good revision does. So a pairing has a lead of `−L` if it separates `c`,
//! and of 0 if not, and
//!
//! ```text
//! P(c, L | games) ∝ P(c) P(L) exp Σ LLR(−L against 0)
//! ```
//!
//! over the pairings that separate `c`. The LLR is the SPRT's, so no rate of draws is assumed.

use std::collections::BTreeMap;

use plylab_stats::{Estimate, Model, Pentanomial, Sprt};

use super::history::Graph;

/// The prior probability that no commit lost Elo. The suspects share the rest evenly.
pub(super) const NO_LOSS_PRIOR: f64 = 0.2;

/// The prior of the loss is uniform in its logarithm, from the least that is looked for to this.
pub(super) const MAX_LOSS: f64 = 800.0;

/// That range is cut into so many steps.
pub(super) const SIZES: usize = 64;

/// A number for each size of loss.
pub(super) type BySize = [f64; SIZES];

/// The games so far.
pub(super) struct Evidence {
    min_loss: f64,
    /// For each ancestor and later commit: the later one's pairs, and their LLR.
    pairings: BTreeMap<[usize; 2], (Pentanomial, BySize)>,
}

impl Evidence {
    pub(super) fn new(min_loss: f64) -> Self {
        Self { min_loss, pairings: BTreeMap::new() }
    }

    /// The loss so many steps above the least.
    fn loss_at(&self, steps: f64) -> f64 {
        self.min_loss * libm::pow(MAX_LOSS / self.min_loss, steps / SIZES as f64)
    }

    /// The loss in the middle of each step.
    pub(super) fn sizes(&self) -> BySize {
        std::array::from_fn(|size| self.loss_at(size as f64 + 0.5))
    }

    pub(super) fn add(&mut self, pairing: [usize; 2], mut pairs: Pentanomial) {
        pairs += self.pairings.get(&pairing).map_or_else(Pentanomial::default, |old| old.0);
        let llr = self.sizes().map(|loss| {
            // The error rates play no part in an LLR.
            let test = Sprt::new(Model::Logistic, -loss, 0.0, 0.05, 0.05);
            -test.expect("the sizes are within an SPRT's range").llr(&pairs)
        });
        self.pairings.insert(pairing, (pairs, llr));
    }

    pub(super) fn pairings(&self) -> impl Iterator<Item = ([usize; 2], &Pentanomial)> {
        self.pairings.iter().map(|(&pairing, (pairs, _))| (pairing, pairs))
    }

    pub(super) fn games(&self) -> u64 {
        self.pairings().map(|(_, pairs)| pairs.games()).sum()
    }

    pub(super) fn posterior(&self, graph: &Graph) -> Posterior {
        let prior = libm::log((1.0 - NO_LOSS_PRIOR) / (graph.bad() * SIZES) as f64);
        let mut logs = vec![[f64::NEG_INFINITY; SIZES]];
        for suspect in 1..=graph.bad() {
            let mut log = [prior; SIZES];
            for (&pairing, (_, llr)) in &self.pairings {
                if graph.separates(pairing, suspect) {
                    log.iter_mut().zip(llr).for_each(|(log, llr)| *log += llr);
                }
            }
            logs.push(log);
        }
        // Scaled by the largest, so that what is left of an unlikely loss still has a shape.
        let largest = logs.iter().flatten().copied().fold(f64::NEG_INFINITY, f64::max);
        let weights: Vec<_> =
            logs.iter().map(|it| it.map(|log| libm::exp(log - largest))).collect();
        let total: f64 = weights.iter().flatten().sum();
        let log_odds = largest + libm::log(total / NO_LOSS_PRIOR);
        let some_loss = 1.0 / (1.0 + libm::exp(-log_odds));
        let given_loss = std::array::from_fn(|size| {
            weights.iter().map(|weights| weights[size]).sum::<f64>() / total
        });
        let quantile = |share| self.loss_at(quantile(&given_loss, share));
        Posterior {
            no_loss: 1.0 - some_loss,
            loss: Estimate { value: quantile(0.5), ci95: [0.025, 0.975].map(quantile) },
            joint: weights.iter().map(|it| it.map(|weight| some_loss * weight / total)).collect(),
        }
    }
}

/// The number of steps below which `share` of the probability lies.
fn quantile(probabilities: &BySize, mut share: f64) -> f64 {
    for (size, &probability) in probabilities.iter().enumerate() {
        if share < probability {
            return size as f64 + share / probability;
        }
        share -= probability;
    }
    SIZES as f64
}

pub(super) struct Posterior {
    pub(super) no_loss: f64,
    /// Given that there is one.
    pub(super) loss: Estimate,
    /// For each commit, the probability that it lost each size.
    pub(super) joint: Vec<BySize>,
}

impl Posterior {
    pub(super) fn of(&self, suspect: usize) -> f64 {
        self.joint[suspect].iter().sum()
    }
}
