//! Why a report could not be made.

use std::path::PathBuf;

use polars::error::PolarsError;

/// The result of making a report, or a part of one.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a report could not be made. Each message is complete.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The folder is not a run folder, or cannot be read or written.
    #[error(transparent)]
    Store(#[from] plylab_store::Error),

    /// A file that the run writes as it ends is not there.
    #[error("{0} is missing; repeat the run's command to finish it")]
    Missing(PathBuf),

    /// A file of the run does not hold what the page needs.
    #[error("{path}: cannot be read: {cause}")]
    Unreadable {
        /// The file or the run folder.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },

    /// A query of the run's tables failed.
    #[error("a table of the run cannot be read: {0}")]
    Query(#[from] PolarsError),
}

impl Error {
    /// Whether the fault lies in the folder that was given, and not in writing the report.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Store(error) => error.is_bad_input(),
            _ => true,
        }
    }
}
