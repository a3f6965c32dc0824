//! L-BFGS (Nocedal and Wright, *Numerical Optimization*, chapter 7) on top of a preconditioner.

use std::collections::VecDeque;

/// Past steps that shape the next one.
const MEMORY: usize = 24;

/// A step is taken if it gains this share of what its slope promises.
const ARMIJO: f64 = 1e-4;
const BACKTRACK: f64 = 0.3;
const MAX_BACKTRACKS: usize = 25;

/// A smooth function to minimise.
pub trait Objective {
    /// The value and the gradient at `point`.
    fn evaluate(&self, point: &[f64]) -> (f64, Vec<f64>);

    /// Multiplies by an approximation of the inverse Hessian, in place. With the Gauss-Newton
    /// matrix, the first step is a Gauss-Newton step and later ones correct for its going stale.
    fn precondition(&self, _vector: &mut [f64]) {}

    /// The most that any coordinate may move in one step.
    fn longest_step(&self) -> f64 {
        f64::INFINITY
    }
}

/// A search for a minimum, which the caller advances step by step.
///
/// ```
/// use plylab_stats::optimise::{Minimiser, Objective};
///
/// struct Rosenbrock;
///
/// impl Objective for Rosenbrock {
///     fn evaluate(&self, point: &[f64]) -> (f64, Vec<f64>) {
///         let (along, across) = (1.0 - point[0], point[1] - point[0] * point[0]);
///         let gradient = vec![-2.0 * along - 400.0 * point[0] * across, 200.0 * across];
///         (along * along + 100.0 * across * across, gradient)
///     }
/// }
///
/// let mut search = Minimiser::new(&Rosenbrock, vec![-1.2, 1.0]);
/// while search.step(1e-14) {}
/// assert!(search.point().iter().all(|x| (x - 1.0).abs() < 1e-5));
/// ```
pub struct Minimiser<'a, O> {
    objective: &'a O,
    point: Vec<f64>,
    value: f64,
    gradient: Vec<f64>,
    history: VecDeque<Move>,
    /// How far the preconditioner fell short of the curvature along the last step.
    stretch: f64,
}

struct Move {
    step: Vec<f64>,
    gradient_change: Vec<f64>,
    curvature: f64,
}

impl<'a, O: Objective> Minimiser<'a, O> {
    /// Starts at `point`.
    pub fn new(objective: &'a O, point: Vec<f64>) -> Self {
        let (value, gradient) = objective.evaluate(&point);
        Self { objective, point, value, gradient, history: VecDeque::new(), stretch: 1.0 }
    }

    /// The best point so far.
    pub fn point(&self) -> &[f64] {
        &self.point
    }

    /// The value there.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Moves downhill. Gives `false`, and stays, once less than `tolerance` is left to gain.
    pub fn step(&mut self, tolerance: f64) -> bool {
        let direction = self.direction();
        let slope = dot(&direction, &self.gradient);
        if slope.is_nan() || slope / 2.0 <= tolerance {
            return false;
        }
        let longest = direction.iter().fold(0.0, |longest, x| x.abs().max(longest));
        let mut length = (self.objective.longest_step() / longest).min(1.0);
        for _ in 0..MAX_BACKTRACKS {
            let mut point = self.point.clone();
            add_multiple(&mut point, -length, &direction);
            let (value, gradient) = self.objective.evaluate(&point);
            if value < self.value - ARMIJO * length * slope {
                self.accept(point, value, gradient);
                return true;
            }
            length *= BACKTRACK;
        }
        false
    }

    /// The two-loop recursion: the inverse Hessian's estimate, times the gradient.
    fn direction(&self) -> Vec<f64> {
        let mut direction = self.gradient.clone();
        let mut shares = Vec::with_capacity(self.history.len());
        for past in self.history.iter().rev() {
            let share = dot(&past.step, &direction) / past.curvature;
            add_multiple(&mut direction, -share, &past.gradient_change);
            shares.push(share);
        }
        self.objective.precondition(&mut direction);
        direction.iter_mut().for_each(|x| *x *= self.stretch);
        for (past, share) in self.history.iter().zip(shares.into_iter().rev()) {
            let seen = dot(&past.gradient_change, &direction) / past.curvature;
            add_multiple(&mut direction, share - seen, &past.step);
        }
        direction
    }

    fn accept(&mut self, point: Vec<f64>, value: f64, gradient: Vec<f64>) {
        let minus = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a - b).collect::<Vec<_>>();
        let (step, gradient_change) =
            (minus(&point, &self.point), minus(&gradient, &self.gradient));
        let curvature = dot(&step, &gradient_change);
        if curvature > 0.0 {
            let mut predicted = gradient_change.clone();
            self.objective.precondition(&mut predicted);
            self.stretch = curvature / dot(&gradient_change, &predicted);
            if self.history.len() == MEMORY {
                self.history.pop_front();
            }
            self.history.push_back(Move { step, gradient_change, curvature });
        } else {
            // The function bends the wrong way here, so what was learnt no longer holds.
            self.history.clear();
            self.stretch = 1.0;
        }
        (self.point, self.value, self.gradient) = (point, value, gradient);
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn add_multiple(sum: &mut [f64], factor: f64, vector: &[f64]) {
    sum.iter_mut().zip(vector).for_each(|(sum, x)| *sum += factor * x);
}
