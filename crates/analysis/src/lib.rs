//! Judges every move of many games, says why the bad ones are bad, and finds puzzles in them.
//!
//! [`Settings::run`] fills a run folder. The measures themselves are plain functions, and follow Lichess:
//!
//! ```
//! use plylab_analysis::{Judgment, WinPercent};
//! use plylab_pgn::comment::Eval;
//!
//! let (before, after) = (Eval::Centipawns(20), Eval::Centipawns(-160));
//! assert_eq!(WinPercent::of(after).0.round(), 36.0);
//! assert_eq!(Judgment::of(before, after), Some(Judgment::Blunder));
//! ```

mod annotate;
mod assess;
mod clock;
mod deprecated;
mod error;
mod explain;
mod input;
mod judge;
mod lesson;
mod measure;
mod merge;
mod moments;
mod output;
mod peers;
mod phase;
mod players;
mod puzzle;
mod review;
mod roster;
mod run;
mod scale;
mod seats;
mod settings;
mod tables;
#[cfg(test)]
mod tests;
mod turning;

#[expect(deprecated, reason = "they were released")]
pub use deprecated::{Event, run};
pub use error::Error;
pub use measure::{Judgment, WinPercent, game_accuracy, move_accuracy};
pub use merge::{Merge, is_finished};
pub use plylab_formats::analyse::{Advice, Evals, Summary};
pub use puzzle::HEADER as PUZZLE_HEADER;
pub use scale::Scale;
pub use settings::{DEFAULT_LIMIT, Settings};
pub use turning::{TurningPoint, turning_points};
#[doc(hidden)]
pub use {
    judge::MAX_LOOKS,
    lesson::{Census, Sighting},
    roster::read_roster,
    scale::ScoreMap,
};
