//! A fit in the units that people use: weights in centipawns and pieces in pawns, with intervals.

use plylab_stats::{Estimate, elo};
use rayon::prelude::*;

use crate::Error;
use crate::data::GAP_UNIT;
use crate::evaluation::{BEGINNER, CENTIPAWNS, Evaluation, Layout, PIECES};
use crate::fit::{Fit, Problem};
use crate::worth::{Tapered, Worth};
use crate::{Pieces, Trade};

/// The log-odds that a pawn must be worth to serve as the unit. Real ones are 0.15 to 1.5.
const USABLE_PAWN: std::ops::Range<f64> = 0.02..8.0;

/// What is given and what is got, and the change in each of [`PIECES`].
const TRADES: [(&str, &str, [f64; 5]); 8] = [
    ("a rook", "a knight and a pawn", [1.0, 1.0, 0.0, -1.0, 0.0]),
    ("a rook", "a bishop and a pawn", [1.0, 0.0, 1.0, -1.0, 0.0]),
    ("a rook", "a knight and two pawns", [2.0, 1.0, 0.0, -1.0, 0.0]),
    ("a bishop", "a knight", [0.0, 1.0, -1.0, 0.0, 0.0]),
    ("a knight", "three pawns", [3.0, -1.0, 0.0, 0.0, 0.0]),
    ("a bishop and a knight", "a rook and a pawn", [1.0, -1.0, -1.0, 1.0, 0.0]),
    ("a queen", "two rooks", [0.0, 0.0, 0.0, 2.0, -1.0]),
    ("a queen", "a rook, a bishop and a pawn", [1.0, 0.0, 1.0, 1.0, -1.0]),
];

/// What turns the fit's slots into features and pieces.
pub(crate) struct Lens<'a> {
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) layout: &'a Layout,
    pub(crate) worth: Worth<'a>,
}

/// The fitted point or one of its deviations, in log-odds.
struct Reading {
    pieces: [Tapered; PIECES.len()],
    rating_gap: Tapered,
}

pub(crate) struct Findings<'a> {
    lens: &'a Lens<'a>,
    pub(crate) fit: Fit,
    /// The middlegame's mean share in the positions.
    pub(crate) phase: f64,
    /// Whether the fit set the scale by the pawn, as it does when it fits the pawn and can measure it.
    pub(crate) is_pawn_unit: bool,
    fitted: Reading,
    deviations: Vec<Reading>,
}

fn blend(value: Tapered, phase: f64) -> f64 {
    value[0] * phase + value[1] * (1.0 - phase)
}

impl Lens<'_> {
    /// Every feature's weight in log-odds, those that are not fitted at `scale` per centipawn.
    fn by_feature(&self, point: &[f64], scale: f64) -> Vec<Tapered> {
        let slots = point.as_chunks::<2>().0;
        let weight = |(feature, start): (usize, &Tapered)| {
            self.layout.slot(feature).map_or(start.map(|weight| weight * scale), |slot| slots[slot])
        };
        self.evaluation.start.iter().enumerate().map(weight).collect()
    }

    fn read(&self, point: &[f64], scale: f64) -> Reading {
        let pieces = self.worth.of_pieces(&self.by_feature(point, scale));
        Reading { pieces, rating_gap: point.as_chunks().0[self.layout.gap_slot()] }
    }

    /// The centipawns that a pawn is worth: 100, unless a tracer's starting weights say otherwise.
    fn pawn_unit(&self, phase: f64) -> f64 {
        let at_start = blend(self.worth.of_pieces(&self.evaluation.start)[0], phase);
        if self.evaluation.is_builtin() || at_start <= 0.0 { CENTIPAWNS } else { at_start }
    }

    pub(crate) fn solve(&self, problem: &Problem) -> Result<Findings<'_>, Error> {
        let phase = problem.training.mean_phase();
        let pawn = |point: &[f64], scale| blend(self.read(point, scale).pieces[0], phase);
        let unit = self.pawn_unit(phase);
        let unfitted = pawn(&vec![0.0; problem.start.len()], 1.0);
        let is_free = problem.scale.is_none();
        let scale_for = |point: &[f64]| {
            let scale = pawn(point, 0.0) / (unit - unfitted);
            (is_free && USABLE_PAWN.contains(&(scale * unit))).then_some(scale)
        };
        let fit = problem.solve(scale_for)?;
        Ok(Findings {
            lens: self,
            phase,
            is_pawn_unit: scale_for(&fit.point).is_some(),
            fitted: self.read(&fit.point, fit.scale),
            deviations: fit
                .uncertainty
                .deviations
                .par_iter()
                .map(|deviation| self.read(deviation, 0.0))
                .collect(),
            fit,
        })
    }
}

impl Findings<'_> {
    fn pawn(&self, reading: &Reading) -> f64 {
        blend(reading.pieces[0], self.phase)
    }

    fn spread(&self, product: impl Fn(&Reading) -> f64) -> f64 {
        self.deviations.iter().map(product).sum::<f64>() * self.fit.uncertainty.reach.powi(2)
    }

    fn estimate(&self, figure: impl Fn(&Reading) -> f64) -> Estimate {
        let (value, margin) =
            (figure(&self.fitted), self.spread(|reading| figure(reading).powi(2)).sqrt());
        Estimate { value, ci95: [value - margin, value + margin] }
    }

    /// What a pawn adds to the expected score, as an Elo difference.
    pub(crate) fn pawn_elo(&self) -> Estimate {
        self.estimate(|reading| elo::PER_LOGIT * self.pawn(reading))
    }

    /// Whether the pawn is surely worth something. If not, no ratio to it has a bounded interval.
    pub(crate) fn is_pawn_known(&self) -> bool {
        self.pawn_elo().ci95[0] > 0.0
    }

    /// A figure over the pawn's worth, with Fieller's interval (1954) for a ratio. If the pawn is
    /// not known, it is over what the pawn was taken to be.
    fn in_pawns(&self, figure: impl Fn(&Reading) -> f64) -> Estimate {
        if !self.is_pawn_known() {
            let pawn = self.fit.scale * self.lens.pawn_unit(self.phase);
            return self.estimate(|reading| figure(reading) / pawn);
        }
        let pawn = self.pawn(&self.fitted);
        let value = figure(&self.fitted) / pawn;
        let rest = |reading: &Reading| figure(reading) - value * self.pawn(reading);
        let sure = pawn * pawn - self.spread(|reading| self.pawn(reading).powi(2));
        let lean = -self.spread(|reading| rest(reading) * self.pawn(reading)) / sure;
        let margin = (lean * lean + self.spread(|reading| rest(reading).powi(2)) / sure).sqrt();
        Estimate { value, ci95: [value + lean - margin, value + lean + margin] }
    }

    /// The pieces in average pawns, when the middlegame has this share.
    pub(crate) fn piece_values(&self, phase: f64) -> Pieces {
        let values = std::array::from_fn(|piece| {
            self.in_pawns(|reading| blend(reading.pieces[piece], phase))
        });
        let [pawn, knight, bishop, rook, queen] = values;
        Pieces { pawn, knight, bishop, rook, queen }
    }

    pub(crate) fn trades(&self) -> Vec<Trade> {
        let trades = TRADES.into_iter().map(|(give, get, changes)| {
            let total = |values: [f64; 5]| {
                values.iter().zip(changes).map(|(value, change)| value * change).sum()
            };
            let gain = self
                .in_pawns(|reading| total(reading.pieces.map(|piece| blend(piece, self.phase))));
            Trade { give, get, gain, beginner_gain: total(BEGINNER), _non_exhaustive: () }
        });
        trades.collect()
    }

    /// What being rated 100 points higher is worth, in pawns.
    pub(crate) fn rating_lead(&self) -> Estimate {
        self.in_pawns(|reading| 100.0 / GAP_UNIT * blend(reading.rating_gap, self.phase))
    }

    fn centred(&self, point: &[f64], scale: f64) -> Vec<Tapered> {
        let Evaluation { start, source, .. } = self.lens.evaluation;
        // In an author's source a table keeps the mean that it starts with, so only its change is centred.
        let kept = if source.is_some() { scale } else { 0.0 };
        let add_start = |weights: &mut [Tapered], times: f64| {
            let pairs = weights.as_flattened_mut().iter_mut().zip(start.as_flattened());
            pairs.for_each(|(weight, start)| *weight += times * start);
        };
        let mut weights = self.lens.by_feature(point, scale);
        add_start(&mut weights, -kept);
        self.lens.worth.centre(&mut weights);
        add_start(&mut weights, kept);
        weights.into_iter().map(|weight| weight.map(|log_odds| log_odds / self.fit.scale)).collect()
    }

    /// Every feature's weight in centipawns, centred.
    pub(crate) fn weights(&self) -> Vec<Tapered> {
        self.centred(&self.fit.point, self.fit.scale)
    }

    /// Half the 95% interval of each of those. An error in the unit moves them all, and is included.
    pub(crate) fn margins(&self) -> Vec<Tapered> {
        // To double a parabola's score, its weights need only grow by the root of two.
        let mut weights = self.weights();
        for term in &self.lens.evaluation.terms {
            let curve = &self.lens.evaluation.curves[usize::from(term.curve)];
            let degrees = [0, 1].map(|phase| curve.typical(phase).degree);
            for weight in &mut weights[term.features.clone()] {
                *weight = [weight[0] / degrees[0], weight[1] / degrees[1]];
            }
        }
        let mut squares = vec![[0.0; 2]; weights.len()];
        for (deviation, reading) in self.fit.uncertainty.deviations.iter().zip(&self.deviations) {
            let unit_change =
                if self.is_pawn_unit { self.pawn(reading) / self.pawn(&self.fitted) } else { 0.0 };
            let changes = self.centred(deviation, 0.0);
            for &feature in &self.lens.layout.features {
                let change = [0, 1]
                    .map(|phase| changes[feature][phase] - unit_change * weights[feature][phase]);
                crate::fit::add_to(&mut squares[feature], &change.map(|change| change * change));
            }
        }
        squares
            .into_iter()
            .map(|pair| pair.map(|square| self.fit.uncertainty.reach * square.sqrt()))
            .collect()
    }

    /// The starting weights, with the material changed so that each piece has its fitted worth.
    pub(crate) fn piece_values_alone(&self) -> Option<Vec<Tapered>> {
        let Evaluation { start, material, .. } = self.lens.evaluation;
        let mut weights = start.clone();
        let pieces = self.fitted.pieces.iter().zip(self.lens.worth.of_pieces(start));
        for (weight, (fitted, before)) in weights[(*material)?..].iter_mut().zip(pieces) {
            crate::fit::add_to(
                weight,
                &[0, 1].map(|phase| fitted[phase] / self.fit.scale - before[phase]),
            );
        }
        Some(weights)
    }
}
