//! The model of each parameter's effect on Elo, fitted to all the pairs played.

use std::collections::BTreeMap;

use plylab_stats::response::{self, Contrast, Curve, Factor};

use super::{Axis, list::USUAL_RATE};

/// Near equality, the Elo that one game of a pair's lead stands for: `400 / ln 10`.
const ELO_A_GAME: f64 = plylab_stats::elo::PER_LOGIT;
/// The variance of a pair's lead starts as if this many pairs had each had a lead of 1.
const FIRST_PAIRS: f64 = 16.0;
/// The model's unit is a twentieth of the range, but no more than this many steps.
const UNITS_IN_RANGE: f64 = 20.0;
const MAX_STEPS_A_UNIT: f64 = 4.0;
/// Pairs whose values agree to this part of a unit are summed.
const RESOLUTION: f64 = 16.0;
/// An effect is seen from this Bayes factor on. By Ville's inequality, a parameter that has none
/// reaches it with a chance of at most its inverse, wherever it is tried and however long.
const CLEAR_EVIDENCE: f64 = 20.0;
/// A start is kept unless another value is expected to gain this many Elo.
const LEAST_GAIN: f64 = 0.05;
/// The distances from the best value, in units, at which a parameter may be tried.
const PROBES: [f64; 8] = [0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 5.0, 6.5];
/// The Elo that a player may be expected to lose by all its probes together. What is best for a far
/// weaker engine says little.
const PROBING_ELO: f64 = 150.0;

/// What the games say of one parameter.
#[derive(Clone, Copy, Debug)]
pub struct Finding {
    /// The value with the highest expected Elo.
    pub value: f64,
    /// The 95% interval of the best value, unless no effect was seen.
    pub ci95: Option<[f64; 2]>,
}

pub(super) struct Model<'a> {
    axes: &'a [Axis],
    factors: Vec<Factor>,
    /// For each parameter, the place among its contrasts of each two levels.
    places: Vec<BTreeMap<[i64; 2], usize>>,
    curves: Vec<Curve>,
    pairs: f64,
    squared_leads: f64,
}

impl Axis {
    fn unit(&self) -> f64 {
        let unit = ((self.max - self.min) / UNITS_IN_RANGE).min(MAX_STEPS_A_UNIT * self.step);
        if self.is_float { unit } else { unit.max(0.5) }
    }

    fn level(&self, value: f64) -> f64 {
        (value - self.start) / self.unit()
    }

    fn value(&self, level: f64) -> f64 {
        self.settle(self.start + level * self.unit())
    }

    fn best_level(&self, curve: &Curve) -> f64 {
        curve.best(|level| self.level(self.value(level)))
    }
}

impl<'a> Model<'a> {
    pub(super) fn new(axes: &'a [Axis]) -> Self {
        let factor = |axis: &Axis| Factor {
            bounds: [axis.min, axis.max].map(|end| axis.level(end)),
            // SPSA's gain is, like a Kalman filter's, in proportion to the variance of the start.
            reach: axis.rate.map_or(1.0, |rate| (rate / USUAL_RATE).sqrt().max(1e-6)),
            contrasts: Vec::new(),
        };
        Self {
            axes,
            factors: axes.iter().map(factor).collect(),
            places: vec![BTreeMap::new(); axes.len()],
            curves: Vec::new(),
            pairs: FIRST_PAIRS,
            squared_leads: FIRST_PAIRS,
        }
    }

    /// Notes a pair: its players' values, and the first one's wins less its losses.
    pub(super) fn add(&mut self, [first, second]: &[Vec<f64>; 2], lead: f64) {
        self.pairs += 1.0;
        self.squared_leads += lead * lead;
        for (place, axis) in self.axes.iter().enumerate() {
            let [one, other] = [first[place], second[place]].map(|value| axis.level(value));
            let (levels, lead) =
                if one > other { ([other, one], lead) } else { ([one, other], -lead) };
            let contrasts = &mut self.factors[place].contrasts;
            let key = levels.map(|level| (level * RESOLUTION).round() as i64);
            let at = *self.places[place].entry(key).or_insert_with(|| {
                contrasts.push(Contrast { levels, count: 0.0, sum: 0.0 });
                contrasts.len() - 1
            });
            contrasts[at].count += 1.0;
            contrasts[at].sum += lead * ELO_A_GAME;
        }
    }

    fn variance(&self) -> f64 {
        ELO_A_GAME * ELO_A_GAME * self.squared_leads / self.pairs
    }

    pub(super) fn refit(&mut self) {
        self.curves = response::fit(&self.factors, self.variance(), &self.curves);
    }

    /// For each parameter as last fitted, its best value, and that between the two to compare in so
    /// many more `pairs`.
    pub(super) fn plan(&self, pairs: u64) -> (Vec<f64>, Vec<[f64; 3]>) {
        let variance = self.variance() / pairs as f64;
        let budget = PROBING_ELO / self.axes.len() as f64;
        let plan = |(axis, curve): (&Axis, &Curve)| {
            let best = axis.best_level(curve);
            let least = curve.loss(best);
            let mut levels = vec![best];
            for side in [-1.0, 1.0] {
                let probes =
                    PROBES.iter().map(|distance| axis.level(axis.value(best + side * distance)));
                let mut probes = probes.filter(|&level| level != best);
                levels.extend(probes.next());
                levels.extend(probes.take_while(|&level| curve.loss(level) - least <= budget));
            }
            levels.sort_by(f64::total_cmp);
            levels.dedup();
            let [low, high] = curve.most_telling(&levels, variance).unwrap_or([best; 2]);
            (axis.value(best), [low, best, high].map(|level| axis.value(level)))
        };
        self.axes.iter().zip(&self.curves).map(plan).unzip()
    }

    /// What all the pairs so far say.
    pub(super) fn findings(&self) -> Vec<Finding> {
        // Each fit puts its finest cells where the one before found the peak.
        let refit = |curves: Vec<Curve>, _| response::fit(&self.factors, self.variance(), &curves);
        let chosen = |axis: &Axis, curve: &Curve| {
            let best = axis.best_level(curve);
            if curve.loss(0.0) - curve.loss(best) < LEAST_GAIN { 0.0 } else { best }
        };
        let finding = |(axis, curve): (&Axis, Curve)| Finding {
            value: axis.value(chosen(axis, &curve)),
            ci95: (curve.evidence >= CLEAR_EVIDENCE)
                .then(|| [0.025, 0.975].map(|chance| axis.value(curve.quantile(chance)))),
        };
        self.axes.iter().zip((0..3).fold(Vec::new(), refit)).map(finding).collect()
    }
}
