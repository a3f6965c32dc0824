//! Some weights, and the evaluation that they give a packed position.

use super::curve::Curves;
use super::packed::{Part, Row};

/// The weights in log-odds, laid out so that a count of ±1 is one load and one addition.
pub(crate) struct Model<'a> {
    signed: Vec<[f64; 2]>,
    /// Log-odds per centipawn.
    scale: f64,
    curves: &'a Curves,
}

impl<'a> Model<'a> {
    /// `point` is each slot's middlegame and endgame weight, in turn.
    pub(crate) fn new(point: &[f64], scale: f64, curves: &'a Curves) -> Self {
        let pairs = point.as_chunks::<2>().0;
        let signed = pairs.iter().flat_map(|&pair| [pair, pair.map(|x| -x)]).collect();
        Self { signed, scale, curves }
    }

    /// Twice the number of slots.
    pub(super) fn weights(&self) -> usize {
        self.signed.len()
    }

    #[inline(always)]
    pub(super) fn log_odds(&self, row: &Row) -> f64 {
        let mut sum = [0.0; 2];
        for &unit in row.units {
            let weight = self.signed[usize::from(unit)];
            sum = [sum[0] + weight[0], sum[1] + weight[1]];
        }
        for (slot, count) in row.others() {
            let weight = self.signed[2 * slot];
            sum = [sum[0] + count * weight[0], sum[1] + count * weight[1]];
        }
        if row.has_curves() {
            super::add_to(&mut sum, &self.curved_log_odds(*row));
        }
        let phases = row.phases();
        sum[0] * phases[0] + sum[1] * phases[1] + self.scale * f64::from(row.header.offset)
    }

    #[cold]
    fn curved_log_odds(&self, row: Row) -> [f64; 2] {
        let values = row.curves().map(|parts| self.through_curve(parts));
        values.fold([0.0; 2], |sum, value| [0, 1].map(|at| sum[at] + self.scale * value[at].0))
    }

    /// For each phase, what one curve's parts are worth in centipawns, and the slope in each side's sum.
    fn through_curve(&self, parts: &[Part]) -> [(f64, [f64; 2]); 2] {
        let mut sums = [[0.0; 2]; 2];
        for part in parts {
            let weight = match part.slot() {
                Ok(slot) => self.signed[2 * slot],
                Err(phase) => [[self.scale, 0.0], [0.0, self.scale]][phase],
            };
            for (sums, weight) in sums.iter_mut().zip(weight) {
                super::add_to(sums, &part.counts.map(|count| weight * f64::from(count)));
            }
        }
        let curve = &self.curves.all[usize::from(parts[0].curve)];
        [0, 1].map(|phase| curve.at(phase, sums[phase].map(|sum| sum / self.scale)))
    }

    /// Calls `visit` once for each slot that counts, with `factor` times the slope of the log-odds in
    /// its two weights.
    #[inline(always)]
    pub(super) fn each_slope(
        &self,
        row: &Row,
        factor: f64,
        mut visit: impl FnMut(usize, [f64; 2]),
    ) {
        let shares = row.phases().map(|share| share * factor);
        for &unit in row.units {
            let sign = [1.0, -1.0][usize::from(unit & 1)];
            visit(usize::from(unit >> 1), shares.map(|share| share * sign));
        }
        for (slot, count) in row.others() {
            visit(slot, shares.map(|share| share * count));
        }
        self.each_curved_slope(row, shares, visit);
    }

    /// The same for the slots in curves alone. `shares` are the row's phases times the factor.
    #[inline(always)]
    pub(super) fn each_curved_slope(
        &self,
        row: &Row,
        shares: [f64; 2],
        mut visit: impl FnMut(usize, [f64; 2]),
    ) {
        if !row.has_curves() {
            return;
        }
        for parts in row.curves() {
            let slopes = self.through_curve(parts).map(|(_, slopes)| slopes);
            for part in parts {
                let Ok(slot) = part.slot() else { continue };
                let [white, black] = part.counts.map(f64::from);
                let along = slopes.map(|slope| slope[0] * white + slope[1] * black);
                visit(slot, [shares[0] * along[0], shares[1] * along[1]]);
            }
        }
    }
}
