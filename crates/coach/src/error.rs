//! Why the coach cannot start, and why it turns a request down.

use std::{io, path::PathBuf};

use hyper::StatusCode;
pub(crate) use plylab_web::{Answer, Refusal};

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

/// The page that asks is behind, as a second tab can be.
pub(crate) fn stale() -> Refusal {
    Refusal::new(StatusCode::CONFLICT, "The position has changed in the meantime.")
}
