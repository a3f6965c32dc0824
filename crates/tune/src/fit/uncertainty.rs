//! How far the fitted weights may be from the truth, given that a game's positions share one result.
//!
//! The covariance is the sandwich `H⁻¹ M H⁻¹` (Liang and Zeger, 1986). `H` is the curvature of the
//! loss, and `M` the variance of its gradient: the sum of each cluster's gradient times itself, plus
//! what the prior leaves open. It is kept as a square root, a list of *deviations*, so that the
//! variance of any linear function of the weights is the sum of its squares over that list.

use plylab_stats::optimise::{Operator, conjugate_gradients};
use plylab_stats::{Rng, student_95};
use rayon::prelude::*;

use super::curvature::{Core, Factor, Gram};
use super::model::Model;
use super::packed::{Row, SlotSet};
use super::prior::{L2Penalty, Prior};
use super::sample::{Prediction, Sample, Tally};
use super::{Watch, add_to};

/// Columns of the exact square root that are solved together.
const BATCH: usize = 16;

/// A model too large for the exact square root gets this many random deviations instead.
const DRAWS: usize = 32;
const DRAW_TOLERANCE: f64 = 0.01;
const MAX_DRAW_STEPS: usize = 100;

/// The squared gradient of one surprising position. A weight with no prior and next to no curvature
/// is given that much doubt, or one that predicts its few games perfectly would seem certain.
const ONE_SURPRISE: f64 = 0.01;
const NEXT_TO_NO_CURVATURE: f64 = 0.1;

type Lanes = [f64; DRAWS];

pub(crate) struct Uncertainty {
    pub(crate) deviations: Vec<Vec<f64>>,
    /// Standard errors from the middle to the end of a 95% interval.
    pub(crate) reach: f64,
    /// For each slot, the clusters in which it counts.
    pub(crate) clusters: Vec<u32>,
    /// Whether the random deviations, if any, were solved for in full.
    pub(crate) settled: bool,
}

/// The gradients of the clusters.
struct Scores<'a> {
    current: Vec<[f64; 2]>,
    touched: SlotSet,
    clusters: Vec<u32>,
    products: Gram<'a>,
    /// For a large model: sums of the clusters' gradients with random signs (the wild bootstrap).
    draws: Vec<Lanes>,
    rng: Rng,
}

impl Tally for Scores<'_> {
    #[inline(always)]
    fn add(&mut self, row: &Row, model: &Model, Prediction { error, slope, .. }: Prediction) {
        model.each_slope(
            row,
            error * slope,
            #[inline(always)]
            |slot, pull| {
                add_to(&mut self.current[slot], &pull);
                self.touched.insert(slot);
            },
        );
    }

    #[inline(always)]
    fn end_cluster(&mut self) {
        let signs = (!self.draws.is_empty()).then(|| random_signs(&mut self.rng));
        self.touched.drain(
            #[inline(always)]
            |slot| {
                let score = std::mem::take(&mut self.current[slot]);
                self.clusters[slot] += 1;
                self.products.set(slot, score);
                if let Some(signs) = &signs {
                    add_times(&mut self.draws[2 * slot], score[0], signs);
                    add_times(&mut self.draws[2 * slot + 1], score[1], signs);
                }
            },
        );
        self.products.add_vector();
    }

    fn merge(&mut self, later: Self) {
        self.clusters.iter_mut().zip(later.clusters).for_each(|(sum, count)| *sum += count);
        self.products.merge(later.products);
        add_to(self.draws.as_flattened_mut(), later.draws.as_flattened());
    }
}

#[inline(always)]
fn random_signs(rng: &mut Rng) -> Lanes {
    let bits = rng.next_u64();
    std::array::from_fn(|lane| if bits >> lane & 1 == 0 { 1.0 } else { -1.0 })
}

#[inline(always)]
fn add_times(sum: &mut Lanes, factor: f64, lanes: &Lanes) {
    for lane in 0..DRAWS {
        sum[lane] += factor * lanes[lane];
    }
}

/// A finished fit.
pub(super) struct Minimum<'a> {
    pub(super) sample: &'a Sample<'a>,
    pub(super) model: Model<'a>,
    pub(super) prior: Prior,
    pub(super) core: &'a Core,
    pub(super) watch: &'a Watch<'a>,
}

impl Minimum<'_> {
    pub(super) fn uncertainty(&self, seed: u64) -> Uncertainty {
        let (weights, is_exact) = (self.prior.free.len(), self.core.is_whole());
        let curvature = self.sample.curvature(&self.model, self.core);
        let scores = self.sample.sum(&self.model, |shard| Scores {
            current: vec![[0.0; 2]; weights / 2],
            touched: SlotSet::new(weights / 2),
            clusters: vec![0; weights / 2],
            products: Gram::new(self.core),
            draws: vec![[0.0; DRAWS]; if is_exact { 0 } else { weights }],
            rng: Rng::stream(seed, shard),
        });
        let doubt = self.doubt(&scores.products, &curvature);
        let factor = curvature.factor(&self.prior);
        let (deviations, settled) = if is_exact {
            (exact_deviations(&factor, &scores.products.factor(&doubt)), true)
        } else {
            self.random_deviations(&factor, scores.draws, &doubt, Rng::stream(seed, u64::MAX))
        };
        let freedom = (self.sample.clusters - 1).min(if is_exact { usize::MAX } else { DRAWS });
        Uncertainty {
            deviations,
            reach: student_95(freedom as u64),
            clusters: scores.clusters,
            settled,
        }
    }

    /// The prior's part of `M`. Its penalties act as pseudo-observations, as noisy as real positions.
    fn doubt(&self, products: &Gram, curvature: &Gram) -> Prior {
        let weights = 0..self.prior.free.len();
        let counted = weights.clone().filter(|&weight| curvature.diagonal(weight) > 0.0);
        let mut ratios: Vec<_> =
            counted.map(|w| products.diagonal(w) / curvature.diagonal(w)).collect();
        ratios.sort_by(f64::total_cmp);
        let noise = ratios.get(ratios.len() / 2).copied().unwrap_or(1.0);
        let springs = self.prior.springs.iter();
        let springs =
            springs.map(|spring| L2Penalty { stiffness: spring.stiffness * noise, ..*spring });
        let is_flat = |weight: usize| {
            curvature.diagonal(weight) + curvature.diagonal(weight ^ 1) < NEXT_TO_NO_CURVATURE
        };
        let free = weights.filter(|&weight| self.prior.free[weight] && is_flat(weight));
        let surprises =
            free.map(|weight| L2Penalty { weight, other: None, stiffness: ONE_SURPRISE });
        Prior { springs: springs.chain(surprises).collect(), free: Vec::new() }
    }

    fn random_deviations(
        &self,
        factor: &Factor,
        mut draws: Vec<Lanes>,
        doubt: &Prior,
        mut rng: Rng,
    ) -> (Vec<Vec<f64>>, bool) {
        for spring in &doubt.springs {
            spring.push(
                random_signs(&mut rng).map(|sign| sign * spring.stiffness.sqrt()),
                &mut draws,
            );
        }
        let hessian = Hessian { minimum: self, factor };
        let (mut solved, settled) =
            conjugate_gradients(&hessian, draws, DRAW_TOLERANCE, MAX_DRAW_STEPS);
        solved.as_flattened_mut().iter_mut().for_each(|x| *x /= (DRAWS as f64).sqrt());
        (columns(&solved).collect(), settled)
    }
}

/// `H⁻¹` times each column of the Cholesky factor of `M`.
fn exact_deviations(curvature: &Factor, variance: &Factor) -> Vec<Vec<f64>> {
    let weights = variance.dense.size();
    let batches = (0..weights).into_par_iter().step_by(BATCH).flat_map_iter(|first| {
        let entry = |row, lane| variance.dense.row(row).get(first + lane).copied().unwrap_or(0.0);
        let mut batch: Vec<[f64; BATCH]> =
            (0..weights).map(|row| std::array::from_fn(|lane| entry(row, lane))).collect();
        curvature.solve(&mut batch);
        columns(&batch).take(weights - first).collect::<Vec<_>>()
    });
    batches.collect()
}

fn columns<const L: usize>(rows: &[[f64; L]]) -> impl Iterator<Item = Vec<f64>> {
    (0..L).map(|lane| rows.iter().map(|row| row[lane]).collect())
}

/// `H`, applied by a pass over the positions and never stored.
struct Hessian<'a> {
    minimum: &'a Minimum<'a>,
    factor: &'a Factor<'a>,
}

impl Operator<DRAWS> for Hessian<'_> {
    fn times(&self, vectors: &[Lanes]) -> Vec<Lanes> {
        let Minimum { sample, model, prior, watch, .. } = self.minimum;
        let empty = |_| Product { vectors, sums: vec![[0.0; DRAWS]; vectors.len()] };
        // After an interruption the answer is thrown away, so only the time it takes matters.
        let mut sums =
            if watch.is_stopped() { empty(0).sums } else { sample.sum(model, empty).sums };
        prior.pull(vectors, &mut sums);
        sums
    }

    fn precondition(&self, vectors: &mut [Lanes]) {
        self.factor.solve(vectors);
    }
}

struct Product<'a> {
    vectors: &'a [Lanes],
    sums: Vec<Lanes>,
}

impl Tally for Product<'_> {
    #[inline(always)]
    fn add(&mut self, row: &Row, model: &Model, prediction: Prediction) {
        let mut along = [0.0; DRAWS];
        model.each_slope(
            row,
            prediction.slope,
            #[inline(always)]
            |slot, [middlegame, endgame]| {
                add_times(&mut along, middlegame, &self.vectors[2 * slot]);
                add_times(&mut along, endgame, &self.vectors[2 * slot + 1]);
            },
        );
        model.each_slope(
            row,
            prediction.slope,
            #[inline(always)]
            |slot, [middlegame, endgame]| {
                add_times(&mut self.sums[2 * slot], middlegame, &along);
                add_times(&mut self.sums[2 * slot + 1], endgame, &along);
            },
        );
    }

    fn merge(&mut self, later: Self) {
        add_to(self.sums.as_flattened_mut(), later.sums.as_flattened());
    }
}
