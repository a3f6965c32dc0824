//! Fits the levels to people's games, and measures them, or any other engine, on the human scale.
//!
//! ```no_run
//! use std::{path::Path, sync::atomic::AtomicBool};
//! use plylab_calibrate::{Settings, calibrate};
//!
//! let mut settings = Settings::default();
//! settings.human.push("chesscom.pgn.zst".into());
//! let stop = AtomicBool::new(false);
//! let summary = calibrate(&settings, Path::new("runs/levels"), &Default::default(), &stop, &|_| {})?;
//! for test in &summary.tests {
//!     println!("{}: {}", test.title, test.status);
//! }
//! # Ok::<(), plylab_calibrate::Error>(())
//! ```
//!
//! `people` reads the games and splits their players into folds, and `fit` fits one model without
//! each fold. In `trial` each model then moves in the positions of the players it never saw, and
//! a `judge` scores both moves. That tunes one thing, the sharpness. The rest are tests: `implied`,
//! `habits`, `style`, `control` and `ladder`.

mod clusters;
mod control;
mod crew;
mod error;
mod figures;
mod fingerprint;
mod fit;
mod habits;
mod implied;
mod judge;
mod ladder;
mod people;
mod record;
mod results;
mod run;
mod settings;
mod style;
mod summary;
mod trial;
mod verdict;
mod work;

pub use control::Control;
pub use error::Error;
pub use implied::Implied;
pub use ladder::{Placing, Step};
pub use people::Source;
pub use results::Performance;
pub use run::calibrate;
pub use settings::Settings;
pub use style::Style;
pub use summary::{Data, Summary};
pub use verdict::{Check, Sides, Status, Test, Unit};
pub use work::{Event, Listener};
