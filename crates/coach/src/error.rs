//! Why the coach cannot start, and why it turns a request down.

use std::{fmt::Display, io, path::PathBuf};

use hyper::StatusCode;

/// Why the coach cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder or a file in it cannot be used.
    #[error("{}: {cause}", path.display())]
    File {
        /// The folder or the file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// Another server has the folder.
    #[error("{} is in use by another `plylab serve`; stop it, or give another --data-dir", .0.display())]
    InUse(PathBuf),
    /// The saved progress cannot be read. It is left as it is.
    #[error("{}: {cause}; move the file away to start afresh", path.display())]
    Progress {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The port cannot be had.
    #[error("cannot listen on port {port}: {cause}; --port 0 picks a free one")]
    Listen {
        /// The port asked for.
        port: u16,
        /// What the system said.
        cause: io::Error,
    },
    /// A file of puzzles cannot be read.
    #[error(transparent)]
    Puzzles(#[from] plylab_puzzles::Error),
    /// A file cannot be written.
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
}

/// A request that is turned down, with a sentence for the learner.
#[derive(Debug)]
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    pub(crate) message: String,
}

pub(crate) type Answer<T> = Result<T, Refusal>;

impl Refusal {
    pub(crate) fn new(status: StatusCode, message: impl Display) -> Self {
        Self { status, message: message.to_string() }
    }

    /// The request makes sense, but the rules or the exercise do not allow it.
    pub(crate) fn not_allowed(message: impl Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, message)
    }

    pub(crate) fn unknown(what: impl Display) -> Self {
        Self::new(StatusCode::NOT_FOUND, format_args!("There is no {what}."))
    }

    /// The page that asks is behind, as a second tab can be.
    pub(crate) fn stale() -> Self {
        Self::new(StatusCode::CONFLICT, "The position has changed in the meantime.")
    }

    pub(crate) fn broken(cause: impl Display) -> Self {
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, cause)
    }
}
