//! The Texel tuner: positions from games, a fit that converges in a few passes, and intervals
//! that allow for the positions of one game sharing a result.
//!
//! ```no_run
//! use plylab_formats::Watch;
//! use plylab_tune::Settings;
//!
//! let mut settings = Settings::default();
//! settings.terms = vec!["material".into(), "pst".into()];
//! let summary = settings.run(&["games.pgn.zst".into()], "fit".as_ref(), &Watch::default())?;
//! println!("{:?}", summary.piece_values.map(|pieces| pieces.knight));
//! # Ok::<(), plylab_tune::Error>(())
//! ```
//!
//! `data` chooses and packs the positions, which `evaluation` traces. `fit` knows only numbers.
//! `worth` and `findings` turn its answer into centipawns and pawns, in the `unit` that was asked
//! for. `source` finds the weights in an author's own files, and writes the fitted ones there.

mod data;
mod deprecated;
mod evaluation;
mod findings;
mod fit;
mod output;
mod run;
mod settings;
mod source;
mod unit;
mod warnings;
mod worth;

#[expect(deprecated, reason = "they were released")]
pub use deprecated::{Event, Watch, tune};
pub use plylab_formats::tune::{Band, Input, Pieces, Removed, Summary, Trade};
pub use settings::{Keep, RatingGap, Settings, Unit};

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
    #[error("{0}")]
    Source(String),
    #[error("too little to fit, which takes positions from two games or more: {0}")]
    TooFewPositions(Box<Input>),
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Fails if the run is to stop.
    pub(crate) fn if_stopped(watch: &plylab_formats::Watch) -> Result<(), Self> {
        if watch.is_stopped() { Err(Self::Interrupted) } else { Ok(()) }
    }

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
