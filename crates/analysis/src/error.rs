//! Why an analysis did not reach its end.

use plylab_pgn::Counts;
use plylab_players::{Fault, FaultKind};

/// Why an analysis did not reach its end. The positions searched until then are in its journal.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error(transparent)]
    Read(#[from] plylab_pgn::Error),

    #[error(transparent)]
    Store(#[from] plylab_store::Error),

    #[error("no games to analyse: {0}")]
    NoGames(Counts),

    #[error(
        "no game has [%eval] comments or a match runner's scores; leave out --evals embedded to search them"
    )]
    NoEvals,

    #[error("{engine} {fault}, in the position {fen}")]
    Engine { engine: String, fen: String, fault: Fault },

    #[error("{0}")]
    Shards(String),

    #[error("{0}")]
    Roster(String),

    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),

    #[error("interrupted")]
    Interrupted,
}

impl From<plylab_judge::Error> for Error {
    fn from(error: plylab_judge::Error) -> Self {
        match error {
            plylab_judge::Error::Engine { engine, fen, fault } => {
                Self::Engine { engine, fen, fault }
            }
            plylab_judge::Error::Store(error) => Self::Store(error),
            plylab_judge::Error::Interrupted => Self::Interrupted,
        }
    }
}

impl Error {
    /// Whether the fault lies in what the user asked for, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Read(error) => !matches!(error, plylab_pgn::Error::Threads(_)),
            Self::Store(error) => error.is_bad_input(),
            Self::NoGames(_) | Self::NoEvals | Self::Shards(_) | Self::Roster(_) => true,
            Self::Engine { fault, .. } => fault.kind == FaultKind::Setup,
            Self::Threads(_) | Self::Interrupted => false,
        }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;
