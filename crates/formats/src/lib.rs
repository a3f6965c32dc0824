//! What a run folder says, and what a run says as it goes on. The code that writes a summary and the
//! code that reads it use the same type.
//!
//! ```
//! use plylab_formats::{Kind, games::SprtState};
//! use plylab_stats::Verdict;
//!
//! assert_eq!(Kind::named("sprt"), Some(Kind::Sprt));
//! let test: SprtState = serde_json::from_str(
//!     r#"{"sprt": {"model": "normalized", "elo0": 0, "elo1": 5, "alpha": 0.05, "beta": 0.05},
//!         "llr": 2.95, "llr_bounds": [-2.94, 2.94], "verdict": "passed"}"#,
//! )?;
//! assert_eq!(test.verdict, Some(Verdict::Passed));
//! # Ok::<(), serde_json::Error>(())
//! ```
//!
//! A struct with a hidden field `_non_exhaustive` will grow. Treat it as `#[non_exhaustive]`, which
//! it cannot be, since plylab's other crates have to build it.

pub mod analyse;
pub mod bisect;
pub mod calibrate;
pub mod datagen;
mod event;
pub mod games;
mod kind;
#[doc(hidden)]
pub mod lab;
mod label;
#[doc(hidden)]
pub mod lesson;
mod limit;
pub mod pipeline;
pub mod puzzles;
pub mod reading;
pub mod spsa;
#[doc(hidden)]
pub mod strength;
pub mod suite;
pub mod train;
pub mod tune;
mod watch;
#[doc(hidden)]
pub mod words;

pub use event::{Event, Lead, Unit};
pub use kind::Kind;
pub use label::Label;
pub use limit::{Limit, LimitError, TimeControl};
pub use watch::Watch;
