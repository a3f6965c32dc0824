//! The squared error of the expected score, and its gradient.

use plylab_stats::{Estimate, Mean};

use super::USUAL_SCALE;
use super::curve::Curves;
use super::model::Model;
use super::packed::Row;
use super::sample::{Prediction, Sample, Tally, sigmoid};

#[derive(Default)]
struct Squares(f64);

impl Tally for Squares {
    #[inline(always)]
    fn add(&mut self, _: &Row, _: &Model, prediction: Prediction) {
        self.0 += prediction.error * prediction.error;
    }

    fn merge(&mut self, later: Self) {
        self.0 += later.0;
    }
}

/// How much less squared error a model has than its rival, cluster by cluster.
struct Lead<'a> {
    rival: &'a Model<'a>,
    current: f64,
    clusters: Mean,
}

impl Tally for Lead<'_> {
    #[inline(always)]
    fn add(&mut self, row: &Row, _: &Model, prediction: Prediction) {
        let rival_error = sigmoid(self.rival.log_odds(row)) - f64::from(row.header.target);
        self.current += rival_error * rival_error - prediction.error * prediction.error;
    }

    #[inline(always)]
    fn end_cluster(&mut self) {
        self.clusters.push(std::mem::take(&mut self.current));
    }

    fn merge(&mut self, later: Self) {
        self.clusters.merge(&later.clusters);
    }
}

struct Gradient {
    squares: f64,
    /// Laid out as the units of a row are.
    signed: Vec<[f64; 2]>,
}

impl Tally for Gradient {
    #[inline(always)]
    fn add(&mut self, row: &Row, model: &Model, Prediction { error, slope, .. }: Prediction) {
        self.squares += error * error;
        let pull = row.phases().map(|share| share * error * slope);
        let signed = self.signed.as_mut_slice();
        for &unit in row.units {
            let sum = &mut signed[usize::from(unit)];
            *sum = [sum[0] + pull[0], sum[1] + pull[1]];
        }
        for (slot, count) in row.others() {
            let sum = &mut signed[2 * slot];
            *sum = [sum[0] + count * pull[0], sum[1] + count * pull[1]];
        }
        model
            .each_curved_slope(row, pull, |slot, pull| super::add_to(&mut signed[2 * slot], &pull));
    }

    fn merge(&mut self, later: Self) {
        self.squares += later.squares;
        super::add_to(self.signed.as_flattened_mut(), later.signed.as_flattened());
    }
}

/// The slope and curvature of the loss in a factor that stretches the whole evaluation.
#[derive(Default)]
pub(crate) struct Stretch {
    slope: f64,
    curvature: f64,
}

impl Stretch {
    #[inline(always)]
    pub(crate) fn push(&mut self, Prediction { log_odds, error, slope }: Prediction) {
        self.slope += error * slope * log_odds;
        self.curvature += (slope * log_odds).powi(2);
    }

    /// The scale that makes an evaluation predict best, by Gauss-Newton from `guess`. `measure`
    /// gives the sums at a scale. There is none if the evaluation says nothing of the results.
    pub(crate) fn best_scale(guess: f64, measure: impl Fn(f64) -> Self) -> Option<f64> {
        const SETTLED: f64 = 1e-3;
        const MAX_STEPS: usize = 12;
        let mut scale = guess;
        for _ in 0..MAX_STEPS {
            let Self { slope, curvature } = measure(scale);
            if curvature == 0.0 {
                return None;
            }
            let factor = (1.0 - slope / curvature).clamp(0.5, 2.0);
            scale *= factor;
            if (factor - 1.0).abs() < SETTLED {
                return Some(scale);
            }
        }
        None
    }
}

impl Tally for Stretch {
    #[inline(always)]
    fn add(&mut self, _: &Row, _: &Model, prediction: Prediction) {
        self.push(prediction);
    }

    fn merge(&mut self, later: Self) {
        self.slope += later.slope;
        self.curvature += later.curvature;
    }
}

impl Sample<'_> {
    /// The mean squared error, or `None` of no positions.
    pub(crate) fn loss(&self, model: &Model) -> Option<f64> {
        (self.rows > 0).then(|| self.sum(model, |_| Squares::default()).0 / self.rows as f64)
    }

    /// The log-odds per centipawn at which these weights predict best, if they predict at all.
    pub(crate) fn best_scale(&self, centipawns: &[f64], curves: &Curves) -> Option<f64> {
        Stretch::best_scale(USUAL_SCALE, |scale| {
            let point: Vec<_> = centipawns.iter().map(|weight| weight * scale).collect();
            self.sum(&Model::new(&point, scale, curves), |_| Stretch::default())
        })
    }

    /// How much better `model` predicts a cluster than `rival` does, if there are clusters enough to say.
    pub(super) fn lead(&self, model: &Model, rival: &Model) -> Option<Estimate> {
        self.sum(model, |_| Lead { rival, current: 0.0, clusters: Mean::default() })
            .clusters
            .estimate()
    }

    /// Half the sum of squared errors, and its gradient.
    pub(super) fn gradient(&self, model: &Model) -> (f64, Vec<f64>) {
        let empty = |_| Gradient { squares: 0.0, signed: vec![[0.0; 2]; model.weights()] };
        let sum = self.sum(model, empty);
        let slots = sum.signed.as_chunks().0.iter();
        let gradient = slots.flat_map(|[plus, minus]| [plus[0] - minus[0], plus[1] - minus[1]]);
        (sum.squares / 2.0, gradient.collect())
    }
}
