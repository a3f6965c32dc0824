use std::{io, path::PathBuf};

/// Why a calibration did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The settings or the games cannot be used.
    #[error("{0}")]
    Input(String),
    /// A PGN file cannot be read.
    #[error(transparent)]
    Pgn(#[from] plylab_pgn::Error),
    /// A levels file cannot be used.
    #[error(transparent)]
    Levels(#[from] plylab_engine::levels::LevelsError),
    /// A judge or an engine cannot be started.
    #[error(transparent)]
    Player(#[from] plylab_players::Error),
    /// A judge or an engine failed at its work.
    #[error("{player} {cause}")]
    Fault {
        /// Its name.
        player: String,
        /// What it did, and in which position.
        cause: String,
    },
    /// The run folder cannot be used.
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    /// The cache cannot be used.
    #[error("{}: {cause}", path.display())]
    Cache {
        /// The file or folder.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The stop flag was set. Finished work is in the cache.
    #[error("interrupted; the same command goes on from here")]
    Interrupted,
}

impl From<plylab_judge::Error> for Error {
    fn from(error: plylab_judge::Error) -> Self {
        match error {
            plylab_judge::Error::Engine { engine, fen, fault } => {
                Self::Fault { player: engine, cause: format!("{fault}, in {fen}") }
            }
            plylab_judge::Error::Store(error) => Self::Store(error),
            plylab_judge::Error::Interrupted => Self::Interrupted,
        }
    }
}

impl Error {
    /// Whether the fault lies in the arguments or the input, and not in the run.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Fault { .. } | Self::Cache { .. } | Self::Interrupted => false,
            Self::Store(error) => error.is_bad_input(),
            _ => true,
        }
    }
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

pub(crate) fn require(holds: bool, cause: impl Into<String>) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::Input(cause.into())) }
}
