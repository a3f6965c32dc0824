//! Short puzzles for beginners: mined from games by theme, checked by an outside engine, and rated
//! by how often the levels solve them.
//!
//! ```
//! use plylab_pgn::Text;
//!
//! let row = "a1,7k/5ppp/8/8/8/8/8/R5K1 b - - 0 1,h8g8 a1a8,600,80,90,100,mateIn1,,";
//! let read = plylab_puzzles::read(Text::new("one.csv", row.as_bytes())?, 10)?;
//! assert!(read.puzzles[0].has_theme("mateIn1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod deprecated;
pub mod difficulty;
mod format;
mod harvest;
mod mine;
mod run;

use plylab_engine::Score;
use plylab_judge::WinPercent;

#[expect(deprecated, reason = "they were released")]
pub use deprecated::{Event, run};
pub use format::{Puzzle, Read, read, read_file, write};
pub use plylab_formats::puzzles::{Checked, Summary};
pub use run::Settings;

/// Why puzzles cannot be read or made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be opened or decoded.
    #[error(transparent)]
    Input(#[from] plylab_pgn::Error),
    /// A file has no puzzle in it. This names the file, and the first fault.
    #[error("{0}")]
    NoPuzzles(String),
    /// The run folder cannot be used.
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    /// The judge failed.
    #[error("the judge failed in {fen}: {fault}")]
    Judge {
        /// The position that it was asked about.
        fen: String,
        /// What went wrong.
        fault: plylab_players::Fault,
    },
    /// The stop flag was set. The run can be resumed.
    #[error("interrupted")]
    Interrupted,
}

impl From<plylab_judge::Error> for Error {
    fn from(error: plylab_judge::Error) -> Self {
        match error {
            plylab_judge::Error::Engine { fen, fault, .. } => Self::Judge { fen, fault },
            plylab_judge::Error::Store(error) => Self::Store(error),
            plylab_judge::Error::Interrupted => Self::Interrupted,
        }
    }
}

impl Error {
    /// Whether the arguments or the input are at fault.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Input(_) | Self::NoPuzzles(_) => true,
            Self::Store(error) => error.is_bad_input(),
            Self::Judge { .. } | Self::Interrupted => false,
        }
    }
}

fn win_percent(score: Score) -> f64 {
    WinPercent::of(score.into()).0
}
