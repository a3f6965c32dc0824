//! The statistics of plylab, as pure functions that know no chess.
//!
//! ```
//! use plylab_stats::{Model, Pentanomial, Sprt, Verdict};
//!
//! let pairs = Pentanomial::new([412, 11_893, 25_077, 12_455, 398]);
//! let sprt = Sprt::new(Model::Normalized, 0.0, 2.0, 0.05, 0.05)?;
//! assert_eq!(sprt.verdict(sprt.llr(&pairs)), Verdict::Passed);
//! assert!(pairs.estimate().elo_ci95[0] > 0.0);
//! # Ok::<(), plylab_stats::SprtError>(())
//! ```

mod counts;
pub mod elo;
mod few;
mod in_order;
mod interval;
pub mod optimise;
pub mod ratings;
mod ratio;
#[doc(hidden)]
pub mod response;
mod rng;
#[doc(hidden)]
pub mod shares;
mod sprt;

pub use counts::{Counts, EloEstimate, Outcome, Pentanomial, Trinomial};
pub use in_order::InOrder;
pub use interval::{Estimate, Mean, Z95, normal_cdf, student_95, wilson};
pub use rng::Rng;
pub use sprt::{Forecast, Model, SequentialTest, Sprt, SprtError, Verdict};
