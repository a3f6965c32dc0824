//! The Texel fit: the weights whose evaluation, through a sigmoid, is closest to the results.
//!
//! It works in log-odds, where the loss does not depend on the sigmoid's scale. That scale only
//! converts to and from centipawns, and is either given or chosen so that the pawn keeps its value.

mod curvature;
mod curve;
mod formula;
mod loss;
mod model;
mod packed;
mod prior;
mod sample;
#[cfg(test)]
mod tests;
mod uncertainty;

use plylab_formats::{Event, Watch};
use plylab_stats::elo;
use plylab_stats::optimise::{Minimiser, Objective};

use crate::Error;
pub(crate) use curvature::{Core, MAX_EXACT};
use curvature::{Factor, Gram};
pub(crate) use curve::{Curve, Curves, STRAIGHT};
pub(crate) use loss::Stretch;
use model::Model;
pub(crate) use packed::{Block, Cursor, MAX_SLOTS, Packer, Part};
pub(crate) use prior::Prior;
pub(crate) use sample::{Prediction, Sample, Span, sigmoid};
use uncertainty::Minimum;
pub(crate) use uncertainty::Uncertainty;

/// Log-odds per centipawn until the data say otherwise: a centipawn is then worth one Elo.
pub(crate) const USUAL_SCALE: f64 = 1.0 / elo::PER_LOGIT;

/// The strengths of the prior that validation chooses from, tried from the firmest down.
const STRENGTHS: [f64; 10] = [3e4, 1e4, 3e3, 1e3, 300.0, 100.0, 30.0, 10.0, 3.0, 1.0];

/// The firmest prior tried, as a share of the positions.
const FIRMEST_SHARE: f64 = 0.2;

/// A looser prior is taken if its lead on the held-out games is this share of its 95% margin. Near
/// the best strength the lead is mostly luck, and the firmer prior gives the steadier weights.
const CLEAR_LEAD: f64 = 0.25;

/// The strength when there is nothing to validate on.
const USUAL_STRENGTH: f64 = 1e3;

/// Tolerances: the gain that may be left, in half the sum of squared errors. An error of one standard
/// deviation in one weight costs about 0.05 with independent positions, and about 1 with whole games.
const ROUGH: f64 = 0.2;
const FINE: f64 = 0.002;

/// The tolerances shrink in proportion when the loss is below this, as it is with search scores.
const USUAL_LOSS: f64 = 0.08;
const LEAST_NOISE: f64 = 1e-3;

/// The first steps are far from the minimum, where a part of the positions shows the way as well.
const OPENING_ROWS: usize = 100_000;
const OPENING_STEPS: usize = 8;
const MAX_STEPS: usize = 300;

/// A curve's slopes change with its weights, so with curves the first steps are taken this many
/// times, each with a new Gauss-Newton matrix.
const CURVED_OPENINGS: usize = 3;

/// In log-odds. A longer step could land where the sigmoid is flat and shows no way back.
const LONGEST_STEP: f64 = 2.0;

const SCALE_SETTLED: f64 = 1e-4;
const MAX_RESCALES: usize = 8;

/// A model too large for its whole matrix takes many steps to settle the weights that trade off
/// freely, and starts afresh after each change of scale. Its noise grows with the number of weights, so
/// its tolerance is multiplied by `weights / WEIGHTS_PER_SLACK`, up to `MAX_SLACK`.
const WEIGHTS_PER_SLACK: f64 = 80.0;
const MAX_SLACK: f64 = 50.0;

/// What to fit. Vectors hold each slot's middlegame and endgame weight in turn.
pub(crate) struct Problem<'a> {
    pub(crate) training: &'a Sample<'a>,
    pub(crate) validation: &'a Sample<'a>,
    /// In centipawns: where the fit begins, and what the prior pulls towards.
    pub(crate) start: &'a [f64],
    pub(crate) prior: &'a Prior,
    /// `None` leaves the prior's strength to validation.
    pub(crate) strength: Option<f64>,
    /// Log-odds per centipawn, if that is not left to the fit.
    pub(crate) scale: Option<f64>,
    pub(crate) curves: &'a Curves,
    pub(crate) core: &'a Core,
    pub(crate) seed: u64,
    pub(crate) watch: &'a Watch<'a>,
}

/// One point of the loss curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub(crate) strength: f64,
    pub(crate) train_loss: f64,
    pub(crate) validation_loss: Option<f64>,
}

pub(crate) struct Fit {
    /// In log-odds.
    pub(crate) point: Vec<f64>,
    /// Log-odds per centipawn.
    pub(crate) scale: f64,
    /// The first is at the starting weights, under the scale that suits them best.
    pub(crate) curve: Vec<Step>,
    pub(crate) last: Step,
    pub(crate) converged: bool,
    pub(crate) uncertainty: Uncertainty,
}

struct Search<'a> {
    problem: &'a Problem<'a>,
    point: Vec<f64>,
    scale: f64,
    curve: Vec<Step>,
}

impl Problem<'_> {
    /// `scale_for` gives the scale at which some weights' pawn has its value, if they set one.
    pub(crate) fn solve(&self, scale_for: impl Fn(&[f64]) -> Option<f64>) -> Result<Fit, Error> {
        let is_open =
            self.strength.is_none() && self.validation.rows > 0 && !self.prior.holds_nothing();
        let mut strength =
            if is_open { self.firmest() } else { self.strength.unwrap_or(USUAL_STRENGTH) };
        let mut search = self.open(strength)?;
        search.scale = scale_for(&search.point).unwrap_or(search.scale);

        let curvature = search.curvature();
        if is_open {
            strength = search.choose_strength(&curvature, strength)?;
        }
        let slack = (self.start.len() as f64 / WEIGHTS_PER_SLACK).clamp(1.0, MAX_SLACK);
        let slack = if self.core.is_whole() { 1.0 } else { slack };
        let mut converged = false;
        for _ in 0..MAX_RESCALES {
            converged = search.descend(&curvature, strength, slack * FINE, MAX_STEPS)?;
            let before = search.scale;
            search.scale = scale_for(&search.point).unwrap_or(before);
            if !converged || (search.scale / before - 1.0).abs() < slack * SCALE_SETTLED {
                break;
            }
        }
        drop(curvature);

        self.watch.tell(Event::Intervals);
        let minimum = Minimum {
            sample: self.training,
            model: search.model(),
            prior: self.prior.at_strength(strength),
            core: self.core,
            watch: self.watch,
        };
        let uncertainty = minimum.uncertainty(self.seed);
        Error::if_stopped(self.watch)?;
        let last = search.measure(strength);
        let Search { point, scale, curve, .. } = search;
        Ok(Fit { point, scale, curve, last, converged, uncertainty })
    }

    /// Finds the scale that suits the starting weights, and gets near the minimum on a few positions.
    fn open(&self, strength: f64) -> Result<Search<'_>, Error> {
        let few = self.training.thinned(OPENING_ROWS);
        let scale = few.best_scale(self.start, self.curves).unwrap_or(USUAL_SCALE);
        let mut search =
            Search { problem: self, point: self.start_at(scale), scale, curve: Vec::new() };
        search.curve.push(search.measure(strength));
        let scale = self.scale.unwrap_or(scale);
        self.curves.seed(&mut search.point, scale);

        let problem = &Problem {
            training: &few,
            validation: &Sample::empty(),
            watch: &self.watch.clone().with_listener(drop),
            ..*self
        };
        let mut rough = Search { problem, point: search.point.clone(), scale, curve: Vec::new() };
        let share = few.rows as f64 / self.training.rows as f64;
        let loosened = (share * strength).max(USUAL_STRENGTH);
        for _ in 0..if self.curves.slots.is_empty() { 1 } else { CURVED_OPENINGS } {
            rough.descend(&rough.curvature(), loosened, ROUGH, OPENING_STEPS)?;
        }
        (search.point, search.scale) = (rough.point, scale);
        search.curve.push(search.measure(strength));
        Ok(search)
    }

    /// A prior that outweighs the data lets no weight move, and so shows nothing of what is best.
    fn firmest(&self) -> f64 {
        let limit = self.training.rows as f64 * FIRMEST_SHARE;
        STRENGTHS.into_iter().find(|&strength| strength <= limit).unwrap_or(1.0)
    }

    fn start_at(&self, scale: f64) -> Vec<f64> {
        self.start.iter().map(|weight| weight * scale).collect()
    }
}

impl<'a> Search<'a> {
    fn model(&self) -> Model<'a> {
        Model::new(&self.point, self.scale, self.problem.curves)
    }

    fn curvature(&self) -> Gram<'a> {
        self.problem.training.curvature(&self.model(), self.problem.core)
    }

    fn measure(&self, strength: f64) -> Step {
        let model = self.model();
        let train_loss = self.problem.training.loss(&model).unwrap_or_default();
        Step { strength, train_loss, validation_loss: self.problem.validation.loss(&model) }
    }

    /// Minimises under one prior, and says whether it got there.
    fn descend(
        &mut self,
        curvature: &Gram,
        strength: f64,
        tolerance: f64,
        max_steps: usize,
    ) -> Result<bool, Error> {
        let Problem { training, validation, curves, watch, .. } = *self.problem;
        let prior = self.problem.prior.at_strength(strength);
        let (centre, factor) = (self.problem.start_at(self.scale), curvature.factor(&prior));
        let loss = Penalised { sample: training, scale: self.scale, curves, prior, centre, factor };
        let mut minimiser = Minimiser::new(&loss, self.point.clone());
        for _ in 0..max_steps {
            Error::if_stopped(watch)?;
            let noise = 2.0 * minimiser.value() / training.rows as f64 / USUAL_LOSS;
            if !minimiser.step(tolerance * noise.clamp(LEAST_NOISE, 1.0)) {
                return Ok(true);
            }
            self.point.copy_from_slice(minimiser.point());
            let squares = 2.0 * (minimiser.value() - loss.penalty(&self.point).0);
            let train_loss = squares / training.rows as f64;
            let validation_loss = validation.loss(&self.model());
            watch.tell(Event::Loss {
                step: self.curve.len() as u64,
                epoch: None,
                train_loss,
                validation_loss,
            });
            self.curve.push(Step { strength, train_loss, validation_loss });
        }
        Ok(false)
    }

    /// Loosens the prior for as long as the held-out games gain by it, and goes back to the best.
    fn choose_strength(&mut self, curvature: &Gram, firmest: f64) -> Result<f64, Error> {
        let validation = self.problem.validation;
        self.descend(curvature, firmest, ROUGH, MAX_STEPS)?;
        let (mut best, mut best_point) = (firmest, self.point.clone());
        let mut last_lead = 0.0;
        for strength in STRENGTHS.into_iter().filter(|&strength| strength < firmest) {
            self.descend(curvature, strength, ROUGH, MAX_STEPS)?;
            let rival = Model::new(&best_point, self.scale, self.problem.curves);
            let lead = validation.lead(&self.model(), &rival);
            let Some(lead) = lead.filter(|lead| lead.value > last_lead) else { break };
            last_lead = lead.value;
            if lead.value > CLEAR_LEAD * lead.margin() {
                (best, best_point, last_lead) = (strength, self.point.clone(), 0.0);
            }
        }
        self.point = best_point;
        Ok(best)
    }
}

/// Half the sum of squared errors, plus the prior's penalty.
struct Penalised<'a> {
    sample: &'a Sample<'a>,
    scale: f64,
    curves: &'a Curves,
    prior: Prior,
    centre: Vec<f64>,
    factor: Factor<'a>,
}

impl Penalised<'_> {
    fn penalty(&self, point: &[f64]) -> (f64, Vec<f64>) {
        let changes: Vec<_> =
            point.iter().zip(&self.centre).map(|(x, centre)| [x - centre]).collect();
        let mut gradient = vec![[0.0]; point.len()];
        self.prior.pull(&changes, &mut gradient);
        let twice: f64 =
            changes.iter().zip(&gradient).map(|([change], [pull])| change * pull).sum();
        (twice / 2.0, gradient.into_flattened())
    }
}

impl Objective for Penalised<'_> {
    fn evaluate(&self, point: &[f64]) -> (f64, Vec<f64>) {
        let (error, mut gradient) =
            self.sample.gradient(&Model::new(point, self.scale, self.curves));
        let (penalty, pull) = self.penalty(point);
        add_to(&mut gradient, &pull);
        (error + penalty, gradient)
    }

    fn precondition(&self, vector: &mut [f64]) {
        self.factor.solve::<1>(vector.as_chunks_mut().0);
    }

    fn longest_step(&self) -> f64 {
        LONGEST_STEP
    }
}

#[inline(always)]
pub(crate) fn add_to(sums: &mut [f64], values: &[f64]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}
