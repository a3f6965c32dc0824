//! Linear systems too large to factor.

/// A positive definite matrix, known by what it does to `L` vectors at a time.
pub trait Operator<const L: usize> {
    /// The product of the matrix and `vectors`.
    fn times(&self, vectors: &[[f64; L]]) -> Vec<[f64; L]>;

    /// Multiplies by a cheap approximation of the inverse, in place.
    fn precondition(&self, vectors: &mut [[f64; L]]);
}

/// Solves for each of the vectors in `residual` by preconditioned conjugate gradients, until what
/// is left of it has shrunk by the factor `tolerance`. Also says whether `max_steps` were enough.
pub fn conjugate_gradients<const L: usize>(
    matrix: &impl Operator<L>,
    mut residual: Vec<[f64; L]>,
    tolerance: f64,
    max_steps: usize,
) -> (Vec<[f64; L]>, bool) {
    let ratio = |top: [f64; L], bottom: [f64; L]| -> [f64; L] {
        std::array::from_fn(|l| if bottom[l] > 0.0 { top[l] / bottom[l] } else { 0.0 })
    };
    let mut solution = vec![[0.0; L]; residual.len()];
    let mut direction = residual.clone();
    matrix.precondition(&mut direction);
    let mut size = dot(&residual, &direction);
    let goal = size.map(|size| size * tolerance * tolerance);
    for _ in 0..max_steps {
        if (0..L).all(|l| size[l] <= goal[l]) {
            return (solution, true);
        }
        let image = matrix.times(&direction);
        let mut step = ratio(size, dot(&direction, &image));
        (0..L).filter(|&l| size[l] <= goal[l]).for_each(|l| step[l] = 0.0);
        for row in 0..solution.len() {
            add_scaled(&mut solution[row], &step, &direction[row]);
            add_scaled(&mut residual[row], &step.map(|x| -x), &image[row]);
        }
        let mut next = residual.clone();
        matrix.precondition(&mut next);
        let next_size = dot(&residual, &next);
        let keep = ratio(next_size, size);
        next.iter_mut().zip(&direction).for_each(|(row, old)| add_scaled(row, &keep, old));
        (direction, size) = (next, next_size);
    }
    (solution, false)
}

#[inline]
pub(crate) fn add_scaled<const L: usize>(sum: &mut [f64; L], scale: &[f64; L], row: &[f64; L]) {
    (0..L).for_each(|l| sum[l] += scale[l] * row[l]);
}

pub(crate) fn dot<const L: usize>(a: &[[f64; L]], b: &[[f64; L]]) -> [f64; L] {
    let mut sum = [0.0; L];
    a.iter().zip(b).for_each(|(a, b)| add_scaled(&mut sum, a, b));
    sum
}
