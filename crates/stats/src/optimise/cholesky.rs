//! Dense symmetric matrices and their Cholesky factors.

/// Rows factored together: enough to keep the vector units busy, few enough to stay in registers.
const PANEL: usize = 16;

/// A pivot is never taken below this share of its diagonal entry, where only rounding is left.
const SMALLEST_PIVOT: f64 = 1e-13;

/// A symmetric matrix, of which the lower triangle is stored row by row.
#[derive(Clone, Debug, PartialEq)]
pub struct Symmetric {
    size: usize,
    cells: Vec<f64>,
}

fn row_start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Symmetric {
    /// The matrix whose entries are `entry(row, column)`, asked for with `column <= row`.
    pub fn from_fn(size: usize, entry: impl Fn(usize, usize) -> f64) -> Self {
        let mut cells = Vec::with_capacity(row_start(size));
        for row in 0..size {
            cells.extend((0..=row).map(|column| entry(row, column)));
        }
        Self { size, cells }
    }

    /// Adds to an entry, and so to its mirror image.
    pub fn add(&mut self, row: usize, column: usize, value: f64) {
        self.cells[row_start(row.max(column)) + row.min(column)] += value;
    }

    /// Factors a positive semi-definite matrix. A singular one is treated as barely invertible.
    pub fn cholesky(self) -> Cholesky {
        let mut factor = Cholesky(self);
        for first in (0..factor.size()).step_by(PANEL) {
            let rows = first..factor.size().min(first + PANEL);
            let mut panel = vec![[0.0; PANEL]; first];
            for (lane, row) in rows.clone().enumerate() {
                panel.iter_mut().zip(factor.row(row)).for_each(|(lanes, &x)| lanes[lane] = x);
            }
            factor.forward(&mut panel);
            for (lane, row) in rows.clone().enumerate() {
                let cells = &mut factor.0.cells[row_start(row)..];
                cells.iter_mut().zip(&panel).for_each(|(cell, lanes)| *cell = lanes[lane]);
            }
            for column in rows.clone() {
                let sums = combine(&factor.row(column)[..first], &panel);
                for row in column..rows.end {
                    factor.finish_entry(row, column, first, sums[row - first]);
                }
            }
        }
        factor
    }
}

/// The lower triangular `L` for which a matrix is `L Lᵀ`.
#[derive(Clone, Debug)]
pub struct Cholesky(Symmetric);

impl Cholesky {
    /// The number of rows.
    pub fn size(&self) -> usize {
        self.0.size
    }

    /// One row of `L`, up to and including the diagonal.
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.0.cells[row_start(row)..row_start(row + 1)]
    }

    /// Multiplies by the inverse of the matrix, in place.
    pub fn solve<const L: usize>(&self, vectors: &mut [[f64; L]]) {
        self.forward(vectors);
        for row in (0..vectors.len()).rev() {
            let factors = self.row(row);
            let solved = vectors[row].map(|x| x / factors[row]);
            vectors[row] = solved;
            for (lanes, factor) in vectors[..row].iter_mut().zip(factors) {
                (0..L).for_each(|l| lanes[l] -= factor * solved[l]);
            }
        }
    }

    /// Solves with as much of `L` as `vectors` is long.
    fn forward<const L: usize>(&self, vectors: &mut [[f64; L]]) {
        for row in 0..vectors.len() {
            let factors = self.row(row);
            let known = combine(&factors[..row], vectors);
            (0..L).for_each(|l| vectors[row][l] = (vectors[row][l] - known[l]) / factors[row]);
        }
    }

    /// `known` is the product of the two rows over the columns before `first`.
    fn finish_entry(&mut self, row: usize, column: usize, first: usize, known: f64) {
        let near = self.row(row)[first..column].iter().zip(&self.row(column)[first..column]);
        let entry = self.row(row)[column];
        let rest = entry - known - near.map(|(a, b)| a * b).sum::<f64>();
        self.0.cells[row_start(row) + column] = if row == column {
            rest.max(entry * SMALLEST_PIVOT).max(f64::MIN_POSITIVE).sqrt()
        } else {
            rest / self.row(column)[column]
        };
    }
}

#[inline]
fn combine<const L: usize>(factors: &[f64], vectors: &[[f64; L]]) -> [f64; L] {
    let mut sum = [0.0; L];
    for (factor, lanes) in factors.iter().zip(vectors) {
        (0..L).for_each(|l| sum[l] += factor * lanes[l]);
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_matrix_of_minima_has_a_factor_of_ones_and_solves_exactly() {
        for size in [0, 1, 16, 17, 50] {
            let factor = Symmetric::from_fn(size, |_, column| (column + 1) as f64).cholesky();
            assert!((0..size).all(|row| factor.row(row).iter().all(|&x| x == 1.0)));
            let wanted: Vec<_> = (0..size).map(|i| [i as f64, 1.0]).collect();
            let row = |i: usize| (0..size).map(|j| (i.min(j) + 1) as f64).collect::<Vec<_>>();
            let mut product: Vec<_> = (0..size).map(|i| combine(&row(i), &wanted)).collect();
            factor.solve(&mut product);
            assert_eq!(product, wanted);
        }
    }
}
