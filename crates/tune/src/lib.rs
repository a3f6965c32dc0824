//! The Texel tuner: positions from games, a fit that converges in a few passes, and intervals
//! that allow for the positions of one game sharing a result.
//!
//! ```no_run
//! use std::sync::atomic::AtomicBool;
//! use plylab_tune::{Settings, Watch, tune};
//!
//! let mut settings = Settings::default();
//! settings.terms = vec!["material".into(), "pst".into()];
//! let watch = Watch { stop: &AtomicBool::new(false), tell: &|_| {} };
//! let summary = tune(&["games.pgn.zst".into()], &settings, "fit".as_ref(), &watch)?;
//! println!("{:?}", summary.piece_values.map(|pieces| pieces.knight));
//! # Ok::<(), plylab_tune::Error>(())
//! ```
//!
//! `data` chooses and packs the positions, which `evaluation` traces. `fit` knows only numbers.
//! `worth` and `findings` turn its answer into centipawns and pawns.

mod data;
mod evaluation;
mod findings;
mod fit;
mod output;
mod run;
mod settings;
mod summary;
mod warnings;
mod worth;

use std::sync::atomic::{AtomicBool, Ordering};

pub use data::{Input, Removed};
pub use run::tune;
pub use settings::{Keep, RatingGap, Settings};
pub use summary::{Band, Pieces, Summary, Trade};

/// Why a run did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{0}")]
    Setting(String),
    #[error(transparent)]
    Weights(#[from] plylab_engine::eval::WeightsError),
    #[error(transparent)]
    Pgn(#[from] plylab_pgn::Error),
    #[error(transparent)]
    Samples(#[from] plylab_samples::Error),
    #[error("{file}: cannot read: {cause}")]
    Read { file: String, cause: std::io::Error },
    #[error("{0}")]
    BadLine(String),
    #[error("the tracer `{command}`: {cause}")]
    Tracer { command: String, cause: String },
    #[error("too little to fit, which takes positions from two games or more: {0}")]
    TooFewPositions(Box<Input>),
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether the fault lies in what the user gave, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Store(error) => error.is_bad_input(),
            Self::Samples(error) => error.is_bad_input(),
            Self::Interrupted => false,
            _ => true,
        }
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what the fields hold")]
pub enum Event<'a> {
    /// This many positions have been chosen so far.
    Read { positions: u64 },
    /// The optimiser took a step, to this training loss.
    Step { number: usize, loss: f64 },
    /// The weights are fitted, and their intervals come next.
    Intervals,
    /// The fit of this rating band begins.
    Band(&'a Band),
    /// Some input was skipped or is suspect.
    Warning(&'a str),
}

/// How a caller follows a run, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Once set, the run soon ends with [`Error::Interrupted`].
    pub stop: &'a AtomicBool,
    /// Called with each event.
    pub tell: &'a (dyn Fn(Event) + Sync),
}

impl Watch<'_> {
    /// For a part of the work that has no progress of its own.
    fn silent(&self) -> Self {
        Self { stop: self.stop, tell: &|_| {} }
    }

    fn is_stopped(&self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }

    fn check(&self) -> Result<(), Error> {
        if self.is_stopped() { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn warn(&self, warning: impl ToString) {
        (self.tell)(Event::Warning(&warning.to_string()));
    }
}
