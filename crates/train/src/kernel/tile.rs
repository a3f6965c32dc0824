//! The forward and backward pass over one tile of positions.
//!
//! With `a` a clamped unit, `w` its output weight, `p = sigmoid(Σ a² w + bias)` and `t` the target:
//!
//! ```text
//! loss = (p − t)²      error = 2 (p − t) p (1 − p)
//! ∂loss/∂w = error × a²      ∂loss/∂a = error × 2 a w, while 0 < a < 1
//! ```

use plylab_engine::nnue::{Architecture, QA, QB, SCALE};
use plylab_rules::cpu;
use plylab_samples::bullet::{self, Record};

use super::{
    aligned::Aligned,
    inputs::{Inputs, Lists},
    isa::{has_avx512, widest},
    quantised::Quantised,
};

/// Positions whose accumulators fit in the second-level cache, beside the weights.
pub(super) const TILE: usize = 256;

/// A loss of 1, as an integer.
pub(super) const LOSS_ONE: f64 = (1u64 << 32) as f64;
/// No error is above 8/27, so in this unit it fits in 16 bits.
pub(super) const ERROR_UNIT: f32 = 0.3 / i16::MAX as f32;
/// A clamped unit is shifted up by this to fill 16 bits, and 1 is then `UNIT_ONE`.
const UNIT_SHIFT: u32 = 7;
const UNIT_ONE: f32 = (QA << UNIT_SHIFT) as f32;
/// An accumulator's gradient is shifted down by this, to 1,008 at most, so that `SUMMED_TOGETHER` of
/// them fit in 16 bits.
const GRADIENT_SHIFT: u32 = 3;
const SUMMED_TOGETHER: usize = 32;
/// What the product of two numbers is divided by, as only its high half is kept.
const HALF: f32 = 65_536.0;
/// What 1 stands for in an output weight's gradient.
pub(super) const OUTPUT_UNIT: f32 = ERROR_UNIT * (HALF / UNIT_ONE) * (HALF / UNIT_ONE);
/// The same in a hidden weight's, if the largest output weight of its unit is 1.
pub(super) const HIDDEN_UNIT: f32 =
    2.0 * ERROR_UNIT * (HALF / UNIT_ONE) * (HALF / i16::MAX as f32) * (1 << GRADIENT_SHIFT) as f32;

/// The mover's points, on average, when it is ahead by these centipawns.
#[inline(always)]
pub(crate) fn expected_score(centipawns: f32) -> f32 {
    1.0 / (1.0 + libm::expf(centipawns * (-1.0 / f32::from(SCALE))))
}

/// The expected score that the network should give: `lambda` of the search's, and the rest the result.
#[inline(always)]
pub(crate) fn target(record: &Record, lambda: f32) -> f32 {
    let (score, points) = (bullet::score(record), bullet::points(record));
    let searched = match (score.centipawns(), score.mating_side()) {
        (Some(centipawns), _) => expected_score(centipawns.into()),
        (_, Some(side)) => side.pick(1.0, 0.0),
        _ => points,
    };
    lambda * searched + (1.0 - lambda) * points
}

/// What one thread has to itself.
pub(super) struct Worker {
    /// The sums over its tiles of the batch, in the order of [`Architecture::parameters`].
    pub(super) gradient: Aligned<i32>,
    /// Two accumulators for each position of the tile, each of which is replaced by its gradient.
    accumulators: Aligned<i16>,
    lists: Lists,
    inputs: Inputs,
}

impl Worker {
    pub(super) fn new(architecture: Architecture) -> Self {
        Self {
            gradient: Aligned::zeros(architecture.parameters()),
            accumulators: Aligned::zeros(2 * TILE * architecture.hidden()),
            lists: Lists::new(),
            inputs: Inputs::new(architecture),
        }
    }

    /// The tile's summed loss. If it `LEARNS`, it adds the tile's gradient to its own.
    pub(super) fn run<const LEARNS: bool>(
        &mut self,
        network: &Quantised,
        tile: &[Record],
        lambda: f32,
    ) -> u64 {
        // A block is as much of a row as is summed in registers at a time, for both sides at once.
        match network.architecture.hidden().trailing_zeros() {
            8.. if has_avx512() => widest(
                #[inline(always)]
                || self.run_in_blocks::<256, LEARNS>(network, tile, lambda),
            ),
            7 if has_avx512() => widest(
                #[inline(always)]
                || self.run_in_blocks::<128, LEARNS>(network, tile, lambda),
            ),
            6.. => widest(
                #[inline(always)]
                || self.run_in_blocks::<64, LEARNS>(network, tile, lambda),
            ),
            _ => cpu::fastest(
                #[inline(always)]
                || self.run_in_blocks::<16, LEARNS>(network, tile, lambda),
            ),
        }
    }

    #[inline(always)]
    pub(super) fn run_in_blocks<const BLOCK: usize, const LEARNS: bool>(
        &mut self,
        network: &Quantised,
        tile: &[Record],
        lambda: f32,
    ) -> u64 {
        let (architecture, mut loss) = (network.architecture, 0);
        let (hidden, parameters) = (architecture.hidden(), &network.parameters[..]);
        let output_biases = parameters.len() - architecture.output_buckets();
        for (place, record) in by_piece_count(tile).enumerate() {
            let target = target(record, lambda);
            let rows = self.inputs.rows(record);
            let both = &mut self.accumulators[2 * place * hidden..][..2 * hidden];
            let (ours, theirs) = both.split_at_mut(hidden);
            let blocks = ours.as_chunks_mut::<BLOCK>().0.iter_mut().zip(theirs.as_chunks_mut().0);
            for (block, (ours, theirs)) in blocks.enumerate() {
                [*ours, *theirs] = sums_of_rows(parameters, hidden, block, rows);
            }

            let bucket = architecture.bucket(bullet::occupied(record).count());
            let outputs = architecture.output_row(bucket) * hidden;
            let sum = screlu_dot::<BLOCK>(both, &parameters[outputs..][..2 * hidden]);
            let output = sum as f32 / f32::from(QA) + f32::from(parameters[output_biases + bucket]);
            let predicted = expected_score(output * (f32::from(SCALE) / f32::from(QA * QB)));
            let miss = predicted - target;
            loss += (f64::from(miss * miss) * LOSS_ONE) as u64;
            if !LEARNS {
                continue;
            }

            let error = 2.0 * miss * predicted * (1.0 - predicted) / ERROR_UNIT;
            let error = (error + 0.5f32.copysign(error)) as i16;
            self.gradient[output_biases + bucket] += i32::from(error);
            let relative = &network.relative_outputs[2 * bucket * hidden..][..2 * hidden];
            let dither = 1 + (bullet::occupied(record).0 % ((1 << GRADIENT_SHIFT) - 1)) as i16;
            backward(both, relative, error, dither, &mut self.gradient[outputs..][..2 * hidden]);
            self.lists.add(rows, place);
        }
        if LEARNS {
            self.add_up_lists::<BLOCK>(architecture);
        }
        loss
    }

    /// Adds to each row's gradient those of the accumulators in its list, and empties the lists.
    #[inline(always)]
    fn add_up_lists<const BLOCK: usize>(&mut self, architecture: Architecture) {
        let hidden = architecture.hidden();
        let (accumulators, gradient) = (&self.accumulators[..], &mut self.gradient[..]);
        for block in 0..hidden / BLOCK {
            for row in 0..architecture.hidden_rows() {
                let total = &mut gradient[row * hidden + block * BLOCK..][..BLOCK];
                for some in self.lists.of(row).chunks(SUMMED_TOGETHER) {
                    let [sum] =
                        sums_of_rows::<BLOCK, 1>(accumulators, hidden, block, some.as_chunks().0);
                    total.iter_mut().zip(sum).for_each(|(total, sum)| *total += i32::from(sum));
                }
            }
        }
        self.lists.clear();
    }
}

/// In this order a loop over the pieces is as long as it was the last time, and its end is foreseen.
#[inline(always)]
fn by_piece_count(tile: &[Record]) -> impl Iterator<Item = &Record> {
    let key = |(index, record): (usize, &Record)| {
        bullet::occupied(record).count() as usize * TILE + index
    };
    let mut keys: Vec<u16> = tile.iter().enumerate().map(key).map(|key| key as u16).collect();
    keys.sort_unstable();
    keys.into_iter().map(|key| &tile[usize::from(key) % TILE])
}

/// One block of each of `N` sums of a matrix's rows.
#[inline(always)]
fn sums_of_rows<const BLOCK: usize, const N: usize>(
    matrix: &[i16],
    width: usize,
    block: usize,
    rows: &[[u16; N]],
) -> [[i16; BLOCK]; N] {
    let (blocks, blocks_a_row) = (&matrix.as_chunks::<BLOCK>().0[block..], width / BLOCK);
    let mut sums = [[0i16; BLOCK]; N];
    for rows in rows {
        for (sum, &row) in sums.iter_mut().zip(rows) {
            let row = &blocks[usize::from(row) * blocks_a_row];
            for lane in 0..BLOCK {
                sum[lane] = sum[lane].wrapping_add(row[lane]);
            }
        }
    }
    sums
}

/// `Σ clamp(unit)² × weight`. A block's part of it fits in 32 bits.
#[inline(always)]
fn screlu_dot<const BLOCK: usize>(units: &[i16], weights: &[i16]) -> i64 {
    let mut total = 0;
    for (units, weights) in units.as_chunks::<BLOCK>().0.iter().zip(weights.as_chunks::<BLOCK>().0)
    {
        let mut sum = 0i32;
        for lane in 0..BLOCK {
            let unit = units[lane].clamp(0, QA);
            sum += i32::from(unit.wrapping_mul(weights[lane])) * i32::from(unit);
        }
        total += i64::from(sum);
    }
    total
}

/// Adds to the output weights' gradient, and replaces each unit by its own.
///
/// Most of those are small enough for their rounding to matter. So the place at which it rounds up
/// varies from position to position, which leaves the sum over many of them unbiased.
#[inline(always)]
fn backward(
    units: &mut [i16],
    relative_weights: &[i16],
    error: i16,
    dither: i16,
    output_gradient: &mut [i32],
) {
    let high_half = |a: i16, b: i16| ((i32::from(a) * i32::from(b)) >> 16) as i16;
    for (&unit, output) in units.iter().zip(output_gradient) {
        let clamped = unit.clamp(0, QA) << UNIT_SHIFT;
        *output += (i32::from(high_half(clamped, clamped)) * i32::from(error) + (1 << 15)) >> 16;
    }
    for (unit, &weight) in units.iter_mut().zip(relative_weights) {
        let slope = if (0..QA).contains(unit) { *unit << UNIT_SHIFT } else { 0 };
        *unit = (high_half(high_half(slope, weight), error) + dither) >> GRADIENT_SHIFT;
    }
}
