//! Minimisation with curvature, and the linear algebra beneath it.
//!
//! Every sum is taken in a fixed order, so results are the same on every machine. The solvers take
//! `L` right-hand sides at once, as rows of `[f64; L]`, which the compiler turns into vector code.

mod cholesky;
mod conjugate;
mod minimiser;

pub use cholesky::{Cholesky, Symmetric};
pub use conjugate::{Operator, conjugate_gradients};
pub(crate) use conjugate::{add_scaled, dot};
pub use minimiser::{Minimiser, Objective};
