//! Fits the levels to people's games, and measures them, or any other engine, on the human scale.
//!
//! ```no_run
//! use plylab_calibrate::Settings;
//! use plylab_formats::Watch;
//! use plylab_players::Context;
//!
//! let mut settings = Settings::default();
//! settings.human.push("chesscom.pgn.zst".into());
//! let summary = settings.run("runs/levels".as_ref(), &Context::default(), &Watch::default())?;
//! for test in &summary.tests {
//!     println!("{}: {}", test.title, test.status);
//! }
//! # Ok::<(), plylab_calibrate::Error>(())
//! ```
//!
//! `people` reads the games and splits their players into folds, and `fit` fits one model without
//! each fold. In `trial` each model then moves in the positions of the players it never saw, and
//! a `judge` scores both moves. `tuning` makes their losses equal. The rest are tests: `implied`,
//! `habits`, `style`, `control` and `ladder`. `unseen` has the models predict every move, from which
//! `gauging` learns to rate a player; `portrait` does that for one person.

mod clusters;
mod control;
mod crew;
mod deprecated;
mod error;
mod figures;
mod fingerprint;
mod fit;
mod gauging;
mod habits;
mod implied;
mod judge;
mod ladder;
mod own_games;
mod people;
mod portrait;
mod record;
mod results;
mod run;
mod settings;
mod style;
mod trial;
mod tuning;
mod unseen;
mod verdict;
mod work;

#[expect(deprecated, reason = "they were released")]
pub use deprecated::{Event, Listener, calibrate};
pub use error::Error;
pub use plylab_formats::calibrate::{
    Check, Control, Data, Implied, Performance, Placing, Sides, Source, Status, Step, Style,
    Summary, Test, Unit,
};
pub use settings::Settings;
