//! The levels' policy network: from the features of a position and a rating, a logit for each move.
//!
//! The rows that a position and a move select are summed, and pass through two small rectified
//! layers. The rating scales a bias of the first layer, and a second set of output weights.
//! Every sum is taken in a fixed
//! order with no fused operations, so every processor gives the same logits.

use std::ops::Range;

use plylab_rules::cpu;
use plylab_stats::Rng;

use super::{
    Sight,
    inputs::{MoveRows, ROWS},
};

/// The width of the first layer.
pub(super) const WIDE: usize = 48;
/// The width of the second layer. The last [`Row`]s hold their weights, and so it is at most `WIDE`.
pub(super) const NARROW: usize = 16;

pub(super) type Row = [f32; WIDE];

// The rows that follow those of the inputs.
pub(super) const RATING: usize = ROWS;
pub(super) const SECOND: usize = RATING + 1;
/// Holds three runs of `NARROW`: the second layer's bias, the output, and the output's tilt.
pub(super) const OUTPUT: usize = SECOND + NARROW;
const ALL_ROWS: usize = OUTPUT + 1;
const _: () = assert!(WIDE == 3 * NARROW);

/// The sizes of the random weights that a fit starts from.
const FIRST_SPREAD: f64 = 0.03;
const LATER_SPREAD: f64 = 0.25;

/// The weights of the move model. A gradient has the same shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) rows: Vec<Row>,
}

/// The two layers' values for one move.
pub(super) struct Layers {
    pub(super) first: Row,
    pub(super) second: [f32; NARROW],
}

impl Network {
    /// The places in [`weights`](Self::weights) of those that the rating multiplies.
    pub const RATING_WEIGHTS: [Range<usize>; 2] =
        [RATING * WIDE..SECOND * WIDE, OUTPUT * WIDE + 2 * NARROW..ALL_ROWS * WIDE];

    /// All weights zero: every move is equally likely.
    pub fn zero() -> Self {
        Self { rows: vec![[0.0; WIDE]; ALL_ROWS] }
    }

    /// Small random weights to start a fit from, in which the rating has no say.
    pub fn random(rng: &mut Rng) -> Self {
        let mut network = Self::zero();
        let mut fill = |weights: &mut [f32], spread: f64| {
            weights.iter_mut().for_each(|weight| *weight = (spread * rng.normal()) as f32);
        };
        fill(network.rows[..ROWS].as_flattened_mut(), FIRST_SPREAD);
        fill(network.rows[SECOND..OUTPUT].as_flattened_mut(), LATER_SPREAD);
        fill(&mut network.rows[OUTPUT][NARROW..2 * NARROW], LATER_SPREAD);
        network
    }

    /// Every weight.
    pub fn weights(&self) -> &[f32] {
        self.rows.as_flattened()
    }

    /// Every weight, for an optimiser.
    pub fn weights_mut(&mut self) -> &mut [f32] {
        self.rows.as_flattened_mut()
    }

    /// The former name of [`logits`](Self::logits).
    #[deprecated(note = "renamed to `logits`")]
    pub fn likings(&self, sight: &Sight, place: f32) -> Vec<f32> {
        self.logits(sight, place)
    }

    /// The logit for each move, of a person whose rating has this [`place`](super::Levels::place).
    pub fn logits(&self, sight: &Sight, place: f32) -> Vec<f32> {
        cpu::fastest(
            #[inline(always)]
            || {
                let (shared, output) = (self.shared(sight, place), self.output(place));
                let mut logits = Vec::with_capacity(sight.move_rows.len());
                for rows in &sight.move_rows {
                    logits.push(dot(&self.layers(&shared, rows).second, &output));
                }
                logits
            },
        )
    }

    /// The part of the first layer that all moves share.
    #[inline(always)]
    pub(super) fn shared(&self, sight: &Sight, place: f32) -> Row {
        let mut sum = self.rows[RATING].map(|weight| weight * place);
        for &row in &sight.position_rows {
            add(&mut sum, 1.0, &self.rows[usize::from(row)]);
        }
        sum
    }

    #[inline(always)]
    pub(super) fn output(&self, place: f32) -> [f32; NARROW] {
        let row = &self.rows[OUTPUT];
        std::array::from_fn(|unit| row[NARROW + unit] + place * row[2 * NARROW + unit])
    }

    #[inline(always)]
    pub(super) fn layers(&self, shared: &Row, rows: &MoveRows) -> Layers {
        let mut first = *shared;
        for &row in rows {
            add(&mut first, 1.0, &self.rows[usize::from(row)]);
        }
        first.iter_mut().for_each(|value| *value = value.max(0.0));
        let mut second = [0.0; NARROW];
        for (unit, value) in second.iter_mut().enumerate() {
            *value = (self.rows[OUTPUT][unit] + dot(&first, &self.rows[SECOND + unit])).max(0.0);
        }
        Layers { first, second }
    }
}

#[inline(always)]
pub(super) fn add(sum: &mut Row, factor: f32, row: &Row) {
    for unit in 0..WIDE {
        sum[unit] += factor * row[unit];
    }
}

/// Summed in eight lanes, which the compiler can keep in a vector.
#[inline(always)]
pub(super) fn dot<const N: usize>(a: &[f32; N], b: &[f32; N]) -> f32 {
    let mut lanes = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        for lane in 0..8 {
            lanes[lane] += a[lane] * b[lane];
        }
    }
    let [a, b, c, d, e, f, g, h] = lanes;
    ((a + e) + (c + g)) + ((b + f) + (d + h))
}

/// The probabilities that logits stand for.
pub fn softmax(logits: &[f32]) -> Vec<f64> {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    let mut chances: Vec<_> = logits.iter().map(|&it| libm::exp(f64::from(it - most))).collect();
    let total: f64 = chances.iter().sum();
    chances.iter_mut().for_each(|chance| *chance /= total);
    chances
}
