use std::path::PathBuf;

use plylab_players::{Fault, FaultKind};

/// Why a tool could not start, or could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{0}")]
    Settings(String),

    #[error("{}: {cause}", repo.display())]
    Git { repo: PathBuf, cause: String },

    #[error("{file}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
    Epd { file: String, line: Option<u64>, cause: String },

    #[error(transparent)]
    Open(#[from] plylab_pgn::Error),

    #[error(transparent)]
    Prepare(#[from] plylab_players::Error),

    #[error("{engine} {fault}")]
    Engine { engine: String, fault: Fault },

    #[error(transparent)]
    Search(#[from] plylab_judge::Error),

    #[error(transparent)]
    Games(#[from] plylab_arena::Error),

    #[error(transparent)]
    Threads(#[from] rayon::ThreadPoolBuildError),

    #[error(transparent)]
    Store(#[from] plylab_store::Error),

    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Whether the fault lies in what the user asked for, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Engine { fault, .. }
            | Self::Search(plylab_judge::Error::Engine { fault, .. }) => {
                fault.kind == FaultKind::Setup
            }
            Self::Games(error) => error.is_bad_input(),
            Self::Store(error) => error.is_bad_input(),
            Self::Search(_) | Self::Threads(_) | Self::Interrupted => false,
            _ => true,
        }
    }
}

/// Refuses the settings with `reason` unless `condition` holds.
pub(crate) fn require(condition: bool, reason: impl ToString) -> Result<(), Error> {
    condition.then_some(()).ok_or_else(|| Error::Settings(reason.to_string()))
}

/// Text from outside, with nothing that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
    text.replace('\t', " ").replace(char::is_control, "\u{fffd}")
}
