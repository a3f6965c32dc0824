//! Sparse symmetric matrices over the ratings and the first mover's advantage.

use crate::Rng;
use crate::optimise::{Operator, add_scaled, conjugate_gradients, dot};

/// Moving a whole group's ratings changes nothing; this keeps the matrix invertible all the same.
const RIDGE: f64 = 1e-9;

/// A solve ends when the residual has shrunk by this factor.
const TOLERANCE: f64 = 1e-5;
const MAX_STEPS: usize = 2_000;

/// One pairing's part of a matrix, in terms of its rating gap and the advantage.
#[derive(Clone, Copy)]
pub(super) struct Block {
    players: [u32; 2],
    pub(super) gap: f64,
    mixed: f64,
    advantage: f64,
}

impl Block {
    /// From a matrix over the log-odds of side 0 (gap plus advantage) and side 1 (gap minus it).
    pub(super) fn from_sides(players: [usize; 2], [first, second]: [f64; 2], both: f64) -> Self {
        Self {
            players: players.map(|player| player as u32),
            gap: first + second + 2.0 * both,
            mixed: first - second,
            advantage: first + second - 2.0 * both,
        }
    }
}

/// A matrix with a row for each player, and a last one for the advantage.
pub(super) struct System {
    pub(super) blocks: Vec<Block>,
    pub(super) advantage_prior: f64,
    /// The precision of a prior on each rating, or 0.
    pub(super) rating_prior: f64,
    /// A vector over the players, or none, whose product with its own transpose is part of the matrix.
    pub(super) outer: Vec<f64>,
}

impl System {
    pub(super) fn times<const L: usize>(&self, vector: &[[f64; L]]) -> Vec<[f64; L]> {
        let last = vector.len() - 1;
        let advantage = vector[last];
        let mut product: Vec<_> =
            vector.iter().map(|row| row.map(|x| (RIDGE + self.rating_prior) * x)).collect();
        let mut last_row = advantage.map(|x| self.advantage_prior * x);
        for block in &self.blocks {
            let [a, b] = block.players.map(|player| player as usize);
            let gap: [f64; L] = std::array::from_fn(|l| vector[a][l] - vector[b][l]);
            let pull: [f64; L] =
                std::array::from_fn(|l| block.gap * gap[l] + block.mixed * advantage[l]);
            add_scaled(&mut product[a], &[1.0; L], &pull);
            add_scaled(&mut product[b], &[-1.0; L], &pull);
            add_scaled(&mut last_row, &[block.mixed; L], &gap);
            add_scaled(&mut last_row, &[block.advantage; L], &advantage);
        }
        let mut along = [0.0; L];
        self.outer.iter().zip(vector).for_each(|(&x, row)| add_scaled(&mut along, &[x; L], row));
        for (&x, row) in self.outer.iter().zip(&mut product) {
            add_scaled(row, &[x; L], &along);
        }
        product[last] = last_row;
        product
    }

    /// `L` random vectors of so many `rows` whose covariance is this matrix.
    pub(super) fn draw<const L: usize>(&self, rows: usize, rng: &mut Rng) -> Vec<[f64; L]> {
        let mut signs = || -> [f64; L] {
            let bits = rng.next_u64();
            std::array::from_fn(|l| if bits >> l & 1 == 1 { 1.0 } else { -1.0 })
        };
        let mut vectors = vec![[0.0; L]; rows];
        if self.rating_prior > 0.0 {
            vectors.fill_with(|| signs().map(|sign| sign * self.rating_prior.sqrt()));
            let shared = signs();
            for (&x, row) in self.outer.iter().zip(&mut vectors) {
                add_scaled(row, &[x; L], &shared);
            }
        }
        let mut last_row = signs().map(|sign| sign * self.advantage_prior.sqrt());
        for block in &self.blocks {
            // The block's Cholesky factor.
            let gap = block.gap.max(f64::MIN_POSITIVE).sqrt();
            let most = block.advantage.max(0.0).sqrt();
            let mixed = (block.mixed / gap).clamp(-most, most);
            let (first, second) = (signs(), signs());
            add_scaled(&mut vectors[block.players[0] as usize], &[gap; L], &first);
            add_scaled(&mut vectors[block.players[1] as usize], &[-gap; L], &first);
            add_scaled(&mut last_row, &[mixed; L], &first);
            add_scaled(&mut last_row, &[(most * most - mixed * mixed).sqrt(); L], &second);
        }
        vectors[rows - 1] = last_row;
        vectors
    }

    pub(super) fn solve<const L: usize>(&self, vectors: Vec<[f64; L]>) -> Vec<[f64; L]> {
        self.solve_to(vectors, TOLERANCE)
    }

    /// Solves until the residual has shrunk by the factor `tolerance`.
    pub(super) fn solve_to<const L: usize>(
        &self,
        vectors: Vec<[f64; L]>,
        tolerance: f64,
    ) -> Vec<[f64; L]> {
        let matrix = WithDiagonal(self, self.diagonal(vectors.len()));
        conjugate_gradients(&matrix, vectors, tolerance, MAX_STEPS).0
    }

    /// The trace of the players' part of its inverse. Players share 64 probes, with random signs so
    /// that their cross terms cancel, which makes it exact for up to 64.
    pub(super) fn trace_of_inverse(&self, rows: usize) -> f64 {
        const LANES: usize = 8;
        let mut rng = Rng::new(0);
        let batches = (0..LANES).map(|batch| {
            let mut probes = vec![[0.0; LANES]; rows];
            for player in (batch..rows - 1).step_by(LANES) {
                probes[player][player / LANES % LANES] = if rng.chance(0.5) { 1.0 } else { -1.0 };
            }
            dot(&probes, &self.solve(probes.clone())).iter().sum::<f64>()
        });
        batches.sum()
    }

    pub(super) fn diagonal(&self, rows: usize) -> Vec<f64> {
        let mut diagonal = vec![RIDGE + self.rating_prior; rows];
        diagonal.iter_mut().zip(&self.outer).for_each(|(entry, x)| *entry += x * x);
        let last = diagonal.len() - 1;
        diagonal[last] = self.advantage_prior;
        for block in &self.blocks {
            block.players.iter().for_each(|&player| diagonal[player as usize] += block.gap);
            diagonal[last] += block.advantage;
        }
        diagonal
    }
}

struct WithDiagonal<'a>(&'a System, Vec<f64>);

impl<const L: usize> Operator<L> for WithDiagonal<'_> {
    fn times(&self, vectors: &[[f64; L]]) -> Vec<[f64; L]> {
        self.0.times(vectors)
    }

    fn precondition(&self, vectors: &mut [[f64; L]]) {
        vectors.iter_mut().zip(&self.1).for_each(|(row, entry)| *row = row.map(|x| x / entry));
    }
}
