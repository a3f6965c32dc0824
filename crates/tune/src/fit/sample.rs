//! A choice of packed positions, and the one way to go over it in parallel.

use plylab_rules::cpu;
use rayon::prelude::*;

use super::model::Model;
use super::packed::{Block, Cursor, Row};

/// A sample is cut into shards by its size alone, and their sums are added in order. So the
/// rounding, and with it the result, does not depend on the number of threads.
const ROWS_PER_SHARD: usize = 16_384;
const MAX_SHARDS: usize = 48;

/// Positions whose sigmoids are taken together, in vector registers.
const TILE: usize = 32;

/// Consecutive positions of one block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) block: u32,
    pub(crate) start: Cursor,
    pub(crate) rows: u32,
    /// Spans with the same number share their luck. With none, each position stands alone.
    pub(crate) cluster: Option<u32>,
}

/// The positions that a fit, or a test of one, is about.
pub(crate) struct Sample<'a> {
    blocks: &'a [Block],
    /// Those of one cluster are next to each other, in the same shard.
    shards: Vec<Vec<Span>>,
    pub(crate) rows: usize,
    pub(crate) clusters: usize,
}

/// What a model says of one position.
#[derive(Clone, Copy)]
pub(crate) struct Prediction {
    pub(crate) log_odds: f64,
    /// The expected score less the target.
    pub(crate) error: f64,
    /// The expected score's slope in the log-odds.
    pub(crate) slope: f64,
}

/// A sum over positions.
pub(crate) trait Tally: Send {
    /// Takes in a position. Implementations are `#[inline(always)]`, to be compiled for each instruction set.
    fn add(&mut self, row: &Row, model: &Model, prediction: Prediction);

    /// Follows the last position of each cluster.
    #[inline(always)]
    fn end_cluster(&mut self) {}

    /// Takes in the sum over a later shard.
    fn merge(&mut self, later: Self);
}

impl<'a> Sample<'a> {
    pub(crate) fn new(blocks: &'a [Block], spans: impl Iterator<Item = Span>) -> Self {
        let mut spans: Vec<_> = spans.filter(|span| span.rows > 0).collect();
        spans.sort_by_key(|span| span.cluster);
        let rows: usize = spans.iter().map(|span| span.rows as usize).sum();
        let shard_count = rows.div_ceil(ROWS_PER_SHARD).next_multiple_of(2).clamp(1, MAX_SHARDS);
        let mut shards = vec![Vec::new(); shard_count];
        let (mut placed, mut clusters) = (0, 0);
        for cluster in spans.chunk_by(same_cluster) {
            shards[placed * shard_count / rows].extend(cluster);
            placed += cluster.iter().map(|span| span.rows as usize).sum::<usize>();
            clusters += if cluster[0].cluster.is_some() { 1 } else { cluster[0].rows as usize };
        }
        Self { blocks, shards, rows, clusters }
    }

    pub(crate) fn empty() -> Self {
        Self::new(&[], std::iter::empty())
    }

    /// An even spread of the spans, with at least about `rows` positions if there are so many.
    pub(super) fn thinned(&self, rows: usize) -> Self {
        Self::new(
            self.blocks,
            self.shards.iter().flatten().copied().step_by((self.rows / rows).max(1)),
        )
    }

    /// The middlegame's mean share.
    pub(crate) fn mean_phase(&self) -> f64 {
        let headers = self.shards.iter().flatten().flat_map(|span| {
            &self.blocks[span.block as usize].headers[span.start.row as usize..]
                [..span.rows as usize]
        });
        headers.map(|header| f64::from(header.middlegame)).sum::<f64>() / self.rows as f64
    }

    /// Sums over every position. `empty` makes the tally for the shard of a given number.
    pub(crate) fn sum<T: Tally>(&self, model: &Model, empty: impl Fn(u64) -> T + Sync) -> T {
        let tally = |shard: usize| {
            let mut tally = empty(shard as u64);
            cpu::fastest(
                #[inline(always)]
                || self.scan(&self.shards[shard], model, &mut tally),
            );
            tally
        };
        // Tallies can be large, so only a few for each thread exist at a time.
        let numbers: Vec<_> = (0..self.shards.len()).collect();
        let waves = numbers.chunks(2 * rayon::current_num_threads());
        let tallies =
            waves.flat_map(|wave| wave.par_iter().map(|&shard| tally(shard)).collect::<Vec<_>>());
        let merged = tallies.reduce(|mut sum, later| {
            sum.merge(later);
            sum
        });
        merged.unwrap_or_else(|| empty(0))
    }

    #[inline(always)]
    fn scan(&self, spans: &[Span], model: &Model, tally: &mut impl Tally) {
        let mut rows = Vec::with_capacity(TILE);
        let mut log_odds = [0.0; TILE];
        let mut scores = [0.0; TILE];
        for cluster in spans.chunk_by(same_cluster) {
            for span in cluster {
                let (block, mut cursor) = (&self.blocks[span.block as usize], span.start);
                let end = span.start.row + span.rows;
                while cursor.row < end {
                    rows.clear();
                    for value in log_odds.iter_mut().take((end - cursor.row) as usize) {
                        let row = block.read(&mut cursor);
                        *value = model.log_odds(&row);
                        rows.push(row);
                    }
                    for (score, &value) in scores.iter_mut().zip(&log_odds) {
                        *score = sigmoid(value);
                    }
                    for ((row, &log_odds), &score) in rows.iter().zip(&log_odds).zip(&scores) {
                        let error = score - f64::from(row.header.target);
                        let slope = score * (1.0 - score);
                        tally.add(row, model, Prediction { log_odds, error, slope });
                        if span.cluster.is_none() {
                            tally.end_cluster();
                        }
                    }
                }
            }
            if cluster[0].cluster.is_some() {
                tally.end_cluster();
            }
        }
    }
}

fn same_cluster(a: &Span, b: &Span) -> bool {
    a.cluster.is_some() && a.cluster == b.cluster
}

/// The logistic function, to 13 digits, without a branch or a call.
///
/// `exp(-x)` is the 64th power of `exp(-x / 64)`, and that is a ratio of two small polynomials (Padé).
#[inline(always)]
pub(crate) fn sigmoid(log_odds: f64) -> f64 {
    const LIMIT: f64 = 30.0;
    let x = log_odds.clamp(-LIMIT, LIMIT) / 64.0;
    let square = x * x;
    let even = 1680.0 + square * (180.0 + square);
    let odd = x * (840.0 + square * 20.0);
    let (mut up, mut down) = (even + odd, even - odd);
    for _ in 0..6 {
        (up, down) = (up * up, down * down);
    }
    up / (up + down)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sigmoid_agrees_with_the_library_exponential() {
        for step in -4_000..=4_000 {
            let x = f64::from(step) / 100.0;
            assert!((sigmoid(x) - 1.0 / (1.0 + (-x).exp())).abs() < 2e-13, "at {x}");
        }
    }
}
