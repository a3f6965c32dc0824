//! The Gauss-Newton matrix, which preconditions the fit and is the bread of its sandwich.
//!
//! It is exact for a model of up to [`MAX_EXACT`] slots. A larger one keeps it whole for its most
//! common features, the *core*, and only each other slot's own 2 × 2 block.

use plylab_stats::optimise::{Cholesky, Symmetric};

use super::model::Model;
use super::packed::Row;
use super::prior::Prior;
use super::sample::{Prediction, Sample, Tally};

/// Memory grows with the square of the core, and the time to factor it with the cube.
pub(crate) const MAX_EXACT: usize = 1_024;
const LARGE_MODEL_CORE: usize = 400;

/// The slots whose every product is kept.
pub(crate) struct Core {
    /// In rising order.
    slots: Vec<usize>,
    /// Each slot's place among them.
    places: Vec<Option<u16>>,
}

impl Core {
    /// `usage` says how common each slot's feature is.
    pub(crate) fn new(usage: &[f64], max_exact: usize) -> Self {
        let mut slots: Vec<_> = (0..usage.len()).collect();
        if slots.len() > max_exact {
            slots.sort_by(|&a, &b| usage[b].total_cmp(&usage[a]));
            slots.truncate(LARGE_MODEL_CORE.min(max_exact));
            slots.sort_unstable();
        }
        let mut places = vec![None; usage.len()];
        (0..).zip(&slots).for_each(|(place, &slot)| places[slot] = Some(place));
        Self { slots, places }
    }

    pub(super) fn is_whole(&self) -> bool {
        self.slots.len() == self.places.len()
    }

    /// A weight's row in the core's matrix.
    fn row_of(&self, weight: usize) -> Option<usize> {
        self.places[weight / 2].map(|place| 2 * usize::from(place) + weight % 2)
    }
}

/// The products of two slots: middlegame by middlegame, by endgame, endgame by middlegame, by endgame.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Cell([f64; 4]);

impl Cell {
    #[inline(always)]
    fn outer(a: [f64; 2], b: [f64; 2]) -> Self {
        Self([a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]])
    }

    #[inline(always)]
    fn add_product(&mut self, a: &Self, b: &Self) {
        self.0 = std::array::from_fn(|i| self.0[i] + a.0[i] * b.0[i]);
    }
}

/// A sum of the outer products of sparse vectors with themselves.
pub(super) struct Gram<'a> {
    core: &'a Core,
    /// The lower triangle over the core, row by row.
    triangle: Vec<Cell>,
    /// By slot, for those outside the core.
    own: Vec<Cell>,
    /// The core's entries of the vector being added, in rising order: its place, and `[mg, eg, mg, eg]`.
    places: Vec<u16>,
    values: Vec<Cell>,
}

impl<'a> Gram<'a> {
    pub(super) fn new(core: &'a Core) -> Self {
        let size = core.slots.len();
        let triangle = vec![Cell::default(); size * (size + 1) / 2];
        let own = vec![Cell::default(); core.places.len()];
        Self { core, triangle, own, places: Vec::new(), values: Vec::new() }
    }

    /// Sets one slot of the next vector. It is quickest in rising order.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, value: [f64; 2]) {
        let Some(place) = self.core.places[slot] else {
            return self.own[slot].add_product(&Cell::outer(value, value), &Cell([1.0; 4]));
        };
        let mut at = self.places.len();
        self.places.push(place);
        self.values.push(Cell::outer([1.0; 2], value));
        while at > 0 && self.places[at - 1] > place {
            self.places.swap(at - 1, at);
            self.values.swap(at - 1, at);
            at -= 1;
        }
    }

    /// Adds the vector's outer product, and starts a new vector.
    #[inline(always)]
    pub(super) fn add_vector(&mut self) {
        let row_start = |place: u16| usize::from(place) * (usize::from(place) + 1) / 2;
        let left = |value: &Cell| Cell::outer([value.0[0], value.0[1]], [1.0; 2]);
        let (places, values) = (self.places.as_slice(), self.values.as_slice());
        // Rows go two at a time, which halves the loads and the mispredicted loop exits.
        let odd = places.len() % 2;
        if odd == 1 {
            self.triangle[row_start(places[0]) + usize::from(places[0])]
                .add_product(&left(&values[0]), &values[0]);
        }
        for first in (odd..places.len()).step_by(2) {
            let (before, lower) = self.triangle.split_at_mut(row_start(places[first + 1]));
            let upper = &mut before[row_start(places[first])..];
            let lefts = [left(&values[first]), left(&values[first + 1])];
            for (&column, right) in places[..=first].iter().zip(values) {
                upper[usize::from(column)].add_product(&lefts[0], right);
                lower[usize::from(column)].add_product(&lefts[1], right);
            }
            lower[usize::from(places[first + 1])].add_product(&lefts[1], &values[first + 1]);
        }
        self.places.clear();
        self.values.clear();
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        let place = row / 2;
        self.triangle[place * (place + 1) / 2 + column / 2].0[2 * (row % 2) + column % 2]
    }

    pub(super) fn diagonal(&self, weight: usize) -> f64 {
        match self.core.row_of(weight) {
            Some(row) => self.entry(row, row),
            None => self.own[weight / 2].0[3 * (weight % 2)],
        }
    }

    /// Factors this matrix plus the curvature of `prior`.
    pub(super) fn factor(&self, prior: &Prior) -> Factor<'a> {
        let mut dense =
            Symmetric::from_fn(2 * self.core.slots.len(), |row, column| self.entry(row, column));
        let mut own = self.own.clone();
        let mut add =
            |a: usize, b: usize, value: f64| match (self.core.row_of(a), self.core.row_of(b)) {
                (Some(row), Some(column)) => dense.add(row, column, value),
                _ if a / 2 == b / 2 => own[a / 2].0[2 * (a.min(b) % 2) + a.max(b) % 2] += value,
                _ => {}
            };
        for spring in &prior.springs {
            add(spring.weight, spring.weight, spring.stiffness);
            if let Some(other) = spring.other {
                add(other, other, spring.stiffness);
                add(spring.weight, other, -spring.stiffness);
            }
        }
        Factor { core: self.core, dense: dense.cholesky(), own }
    }
}

impl Tally for Gram<'_> {
    #[inline(always)]
    fn add(&mut self, row: &Row, model: &Model, prediction: Prediction) {
        model.each_slope(
            row,
            prediction.slope,
            #[inline(always)]
            |slot, slopes| self.set(slot, slopes),
        );
        self.add_vector();
    }

    fn merge(&mut self, later: Self) {
        let sums = self.triangle.iter_mut().chain(&mut self.own);
        for (sum, cell) in sums.zip(later.triangle.iter().chain(&later.own)) {
            super::add_to(&mut sum.0, &cell.0);
        }
    }
}

impl Sample<'_> {
    pub(super) fn curvature<'a>(&self, model: &Model, core: &'a Core) -> Gram<'a> {
        self.sum(model, |_| Gram::new(core))
    }
}

/// A [`Gram`] with a prior, ready to solve with.
pub(super) struct Factor<'a> {
    core: &'a Core,
    pub(super) dense: Cholesky,
    own: Vec<Cell>,
}

impl Factor<'_> {
    /// Multiplies by the inverse, in place.
    pub(super) fn solve<const L: usize>(&self, vectors: &mut [[f64; L]]) {
        let pairs = vectors.as_chunks_mut::<2>().0;
        let mut dense: Vec<_> = self.core.slots.iter().map(|&slot| pairs[slot]).collect();
        self.dense.solve(dense.as_flattened_mut());
        for ((pair, place), Cell([a, b, _, d])) in
            pairs.iter_mut().zip(&self.core.places).zip(&self.own)
        {
            let ([x, y], determinant) = (*pair, a * d - b * b);
            *pair = match place {
                Some(place) => dense[usize::from(*place)],
                None => [
                    std::array::from_fn(|l| (d * x[l] - b * y[l]) / determinant),
                    std::array::from_fn(|l| (a * y[l] - b * x[l]) / determinant),
                ],
            };
        }
    }
}
