//! What holds a weight when the games say little about it.

use crate::evaluation::Shape;

/// The curvature of the loss in one level position, which is the unit of a prior's strength.
const ONE_POSITION: f64 = 1.0 / 16.0;

/// Keeps the equations solvable where a weight with no prior meets no data.
const FLAT: f64 = 1e-6;

/// How firmly a change is held near zero, and near the change in a related weight.
const TO_START: f64 = 0.1;
const TO_OTHER_PHASE: f64 = 0.2;
const TO_NEIGHBOUR: f64 = 0.5;
const TO_MIRROR: f64 = 0.5;

/// A penalty of `stiffness / 2` times the square of one weight's change, or of the gap between two.
#[derive(Clone, Copy, Debug)]
pub(super) struct L2Penalty {
    pub(super) weight: usize,
    pub(super) other: Option<usize>,
    pub(super) stiffness: f64,
}

/// A quadratic penalty on the change from the starting weights, in log-odds.
#[derive(Clone, Debug, Default)]
pub(crate) struct Prior {
    pub(super) springs: Vec<L2Penalty>,
    /// For each weight, whether it has no prior.
    pub(super) free: Vec<bool>,
}

impl Prior {
    /// Adds slots with no prior.
    pub(crate) fn push_free(&mut self, slots: usize) {
        self.free.extend(std::iter::repeat_n(true, 2 * slots));
    }

    /// Adds the slots of a term. Squares lean on their neighbours and their mirror image, and the
    /// entries of a scale on the next one, so a rare one borrows from those like it.
    pub(crate) fn push_term(&mut self, slots: usize, shape: Shape) {
        let first = self.free.len();
        self.free.extend(std::iter::repeat_n(false, 2 * slots));
        for entry in 0..slots {
            let weight = first + 2 * entry;
            self.springs.push(L2Penalty {
                weight,
                other: Some(weight + 1),
                stiffness: TO_OTHER_PHASE,
            });
            let (width, rows) = match shape {
                Shape::Board(board) => (board.files(), Some(slots / board.files())),
                Shape::Grids { rows } => (8, Some(rows)),
                Shape::Plain | Shape::Scale => (8, None),
            };
            let (file, has_mirror) =
                (entry % width, matches!(shape, Shape::Board(_)) && width == 8);
            let has_row_above = rows.is_some_and(|rows| (entry / width + 1) % rows != 0);
            let ties = [
                (true, None, TO_START),
                (shape == Shape::Scale && entry + 1 < slots, Some(entry + 1), TO_NEIGHBOUR),
                (rows.is_some() && file + 1 < width, Some(entry + 1), TO_NEIGHBOUR),
                (has_row_above, Some(entry + width), TO_NEIGHBOUR),
                (has_mirror && file < 3, Some(entry ^ 7), TO_MIRROR),
            ];
            for (_, other, stiffness) in ties.into_iter().filter(|tie| tie.0) {
                self.springs.extend([0, 1].map(|phase| L2Penalty {
                    weight: weight + phase,
                    other: other.map(|other| first + 2 * other + phase),
                    stiffness,
                }));
            }
        }
    }

    /// Adds the slots of a term in a curve. A change in a weight counts as much as it changes the
    /// score, by the curve's `slopes`. The phases go through different formulas, and are not tied.
    pub(crate) fn push_curved_term(&mut self, slots: usize, shape: Shape, slopes: [f64; 2]) {
        let first = self.springs.len();
        self.push_term(slots, shape);
        let springs = self.springs.split_off(first).into_iter();
        let within_phase = springs.filter(|spring| spring.other != Some(spring.weight ^ 1));
        self.springs.extend(within_phase.map(|spring| L2Penalty {
            stiffness: spring.stiffness * slopes[spring.weight % 2].powi(2),
            ..spring
        }));
    }

    pub(super) fn holds_nothing(&self) -> bool {
        self.springs.is_empty()
    }

    /// This prior, made as firm as `strength` level positions.
    pub(super) fn at_strength(&self, strength: f64) -> Self {
        let firm = |spring: &L2Penalty| L2Penalty {
            stiffness: spring.stiffness * strength * ONE_POSITION,
            ..*spring
        };
        let flat =
            (0..self.free.len()).map(|weight| L2Penalty { weight, other: None, stiffness: FLAT });
        Self {
            springs: self.springs.iter().map(firm).chain(flat).collect(),
            free: self.free.clone(),
        }
    }

    /// Adds the penalty's gradient at `changes` to `sums`.
    pub(super) fn pull<const L: usize>(&self, changes: &[[f64; L]], sums: &mut [[f64; L]]) {
        for spring in &self.springs {
            let other = spring.other.map_or([0.0; L], |other| changes[other]);
            let force =
                std::array::from_fn(|l| spring.stiffness * (changes[spring.weight][l] - other[l]));
            spring.push(force, sums);
        }
    }
}

impl L2Penalty {
    /// Adds a force to one end, and takes it from the other.
    pub(super) fn push<const L: usize>(&self, force: [f64; L], sums: &mut [[f64; L]]) {
        super::add_to(&mut sums[self.weight], &force);
        if let Some(other) = self.other {
            super::add_to(&mut sums[other], &force.map(|x| -x));
        }
    }
}
