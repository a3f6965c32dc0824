//! The levels' policy network: from the features of a position and a rating, a logit for each move.
//!
//! The position selects some rows of weights, and each move selects others. A logit is the sum of
//! two parts, which have their own columns of those rows:
//!
//! - The position's and the move's rows are added, and pass through two rectified layers.
//! - The position's rows are rectified into *gates*, which multiply the move's. This is how a
//!   position says what kind of move it calls for.
//!
//! The rating scales one of the position's rows, and a second set of output weights. Every sum is
//! taken in a fixed order with no fused operations, so every processor gives the same logits.

use std::ops::Range;

use plylab_rules::cpu;
use plylab_stats::Rng;

use super::{
    Sight,
    inputs::{MoveRows, ROWS},
};

/// The width of the first layer, which has the first columns of a [`Row`].
pub(super) const WIDE: usize = 112;
/// The gates, which have the other columns. The last but one is always open, and the last is the
/// rating's alone.
pub(super) const GATES: usize = 48;
pub(super) const COLUMNS: usize = WIDE + GATES;
/// The width of the second layer.
pub(super) const NARROW: usize = 32;

pub(super) type Row = [f32; COLUMNS];

// The rows that follow those of the inputs.
pub(super) const RATING: usize = ROWS;
pub(super) const SECOND: usize = RATING + 1;
/// Holds three runs of `NARROW`: the second layer's bias, the output, and the output's tilt.
pub(super) const OUTPUT: usize = SECOND + NARROW;
const ALL_ROWS: usize = OUTPUT + 1;
const _: () = assert!(3 * NARROW <= COLUMNS);

/// The sizes of the random weights that a fit starts from.
const FIRST_SPREAD: f64 = 0.03;
const LATER_SPREAD: f64 = 0.18;

/// The weights of the move model. A gradient has the same shape.
#[derive(Clone, Debug, PartialEq)]
pub struct Network {
    pub(super) rows: Vec<Row>,
}

/// What all the moves of a position share.
pub(super) struct Shared {
    /// The start of the first layer's sums, and zero in the gates' columns.
    start: Row,
    pub(super) gates: [f32; GATES],
    pub(super) output: [f32; NARROW],
}

/// The values of one move.
pub(super) struct Layers {
    /// The first layer, and then what the gates multiply.
    pub(super) first: Row,
    pub(super) second: [f32; NARROW],
    pub(super) logit: f32,
}

impl Network {
    /// The places in [`weights`](Self::weights) of those that the rating multiplies.
    pub const RATING_WEIGHTS: [Range<usize>; 2] = [
        RATING * COLUMNS..SECOND * COLUMNS,
        OUTPUT * COLUMNS + 2 * NARROW..OUTPUT * COLUMNS + 3 * NARROW,
    ];

    /// All weights zero: every move is equally likely.
    pub fn zero() -> Self {
        Self { rows: vec![[0.0; COLUMNS]; ALL_ROWS] }
    }

    /// Small random weights to start a fit from, in which the rating has no say.
    pub fn random(rng: &mut Rng) -> Self {
        let mut network = Self::zero();
        let mut fill = |weights: &mut [f32], spread: f64| {
            weights.iter_mut().for_each(|weight| *weight = (spread * rng.normal()) as f32);
        };
        for row in &mut network.rows[..ROWS] {
            fill(&mut row[..COLUMNS - 2], FIRST_SPREAD);
        }
        for row in &mut network.rows[SECOND..OUTPUT] {
            fill(&mut row[..WIDE], LATER_SPREAD);
        }
        fill(&mut network.rows[OUTPUT][NARROW..2 * NARROW], LATER_SPREAD);
        network.rows[RATING][COLUMNS - 1] = 1.0;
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
                let shared = self.shared(sight, place);
                let mut logits = Vec::with_capacity(sight.move_rows.len());
                for rows in &sight.move_rows {
                    logits.push(self.layers(&shared, rows).logit);
                }
                logits
            },
        )
    }

    #[inline(always)]
    pub(super) fn shared(&self, sight: &Sight, place: f32) -> Shared {
        let rated = self.rows[RATING].map(|weight| weight * place);
        let mut start = self.sum(&rated, &sight.position_rows);
        let mut gates =
            std::array::from_fn(|gate| std::mem::take(&mut start[WIDE + gate]).max(0.0));
        (gates[GATES - 2], gates[GATES - 1]) = (1.0, rated[COLUMNS - 1]);
        let row = &self.rows[OUTPUT];
        let output =
            std::array::from_fn(|unit| row[NARROW + unit] + place * row[2 * NARROW + unit]);
        Shared { start, gates, output }
    }

    #[inline(always)]
    pub(super) fn layers(&self, shared: &Shared, rows: &MoveRows) -> Layers {
        let mut first = self.sum(&shared.start, rows);
        first[..WIDE].iter_mut().for_each(|value| *value = value.max(0.0));
        let mut second = [0.0; NARROW];
        for (unit, value) in second.iter_mut().enumerate() {
            let weights = &self.rows[SECOND + unit][..WIDE];
            *value = (self.rows[OUTPUT][unit] + dot(&first[..WIDE], weights)).max(0.0);
        }
        let logit = dot(&second, &shared.output) + dot(&first[WIDE..], &shared.gates);
        Layers { first, second, logit }
    }

    /// Half of the columns at a time, as so many stay in registers.
    #[inline(always)]
    fn sum(&self, start: &Row, rows: &[u16]) -> Row {
        const HALF: usize = COLUMNS / 2;
        let mut sum = *start;
        for (half, sum) in sum.as_chunks_mut::<HALF>().0.iter_mut().enumerate() {
            let mut held = *sum;
            for &row in rows {
                add(&mut held, 1.0, &self.rows[usize::from(row)].as_chunks::<HALF>().0[half]);
            }
            *sum = held;
        }
        sum
    }
}

#[inline(always)]
pub(super) fn add(sum: &mut [f32], factor: f32, row: &[f32]) {
    for (sum, weight) in sum.iter_mut().zip(row) {
        *sum += factor * weight;
    }
}

/// Summed in eight lanes, which the compiler can keep in a vector.
#[inline(always)]
fn dot(a: &[f32], b: &[f32]) -> f32 {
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
