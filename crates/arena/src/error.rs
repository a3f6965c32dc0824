use std::path::PathBuf;

use plylab_players::{Fault, FaultKind};

/// Why a run could not start, or could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{0}")]
    Settings(String),

    #[error("{path}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
    Book { path: PathBuf, line: Option<u64>, cause: String },

    #[error("{path}{}: {cause}", line.map_or(String::new(), |line| format!(":{line}")))]
    List { path: PathBuf, line: Option<u64>, cause: String },

    #[error("{path}: {cause}")]
    Tablebase { path: PathBuf, cause: String },

    #[error(transparent)]
    Pgn(#[from] plylab_pgn::Error),

    #[error(transparent)]
    Samples(#[from] plylab_samples::Error),

    #[error(transparent)]
    Prepare(#[from] plylab_players::Error),

    #[error("{player} {fault}{}", exchange(fault))]
    Start { player: String, fault: Fault },

    #[error("game {game}: {player} {fault}{}", exchange(fault))]
    Player { player: String, game: u64, fault: Fault },

    #[error("game {game} of the journal cannot be replayed: {cause}")]
    Record { game: u64, cause: String },

    #[error(
        "{path}: from byte {offset} on, it is not what its run wrote; put the file back, or play it again in another folder"
    )]
    ChangedGames { path: PathBuf, offset: u64 },

    #[error("cannot run the games: {0}")]
    Threads(String),

    #[error("interrupted")]
    Interrupted,

    #[error(transparent)]
    Store(#[from] plylab_store::Error),
}

fn exchange(fault: &Fault) -> String {
    fault.transcript.iter().map(|line| format!("\n  {line}")).collect()
}

impl Error {
    /// Whether the fault lies in what the user asked for, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Player { fault, .. } => fault.kind == FaultKind::Setup,
            Self::Record { .. } | Self::Threads(_) | Self::Interrupted => false,
            Self::Store(error) => error.is_bad_input(),
            _ => true,
        }
    }
}

/// Refuses the settings with `reason` unless `condition` holds.
pub(crate) fn require(condition: bool, reason: impl ToString) -> Result<(), Error> {
    if condition { Ok(()) } else { Err(Error::Settings(reason.to_string())) }
}
