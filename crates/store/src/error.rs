//! What can go wrong in a run folder.

use std::io;
use std::path::{Path, PathBuf};

use crate::{FORMAT_VERSION, MANIFEST_FILE};

/// The result of an operation on a run folder.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure in a run folder. Each message is complete: it names the file and the cause.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{path}: cannot read: {cause}")]
    Read { path: PathBuf, cause: io::Error },

    #[error("{path}: cannot write: {cause}")]
    Write { path: PathBuf, cause: io::Error },

    #[error("{path}: cannot be used as a run folder: {cause}")]
    Unusable { path: PathBuf, cause: io::Error },

    #[error("{path} is in use by another run; wait for that one, or choose another --out")]
    Locked { path: PathBuf },

    #[error("{path} is not a run folder and is not empty (it holds {file}); choose another --out")]
    Foreign { path: PathBuf, file: String },

    #[error(
        "{path} would be written over, and this run did not make it; move it, or choose another --out"
    )]
    NotOurs { path: PathBuf },

    #[error(
        "{input} is an input, and would be written over as {output}; copy it elsewhere, or write elsewhere"
    )]
    InputIsOutput { input: PathBuf, output: PathBuf },

    #[error("{path} is not a run folder: it has no {MANIFEST_FILE}")]
    NotARun { path: PathBuf },

    #[error("{path} has format {found}, and this plylab reads up to {FORMAT_VERSION}; upgrade it")]
    NewerFormat { path: PathBuf, found: u64 },

    #[error(
        "{path} holds a different run: {}. Repeat its settings to resume it, or choose another --out",
        differences.join("; ")
    )]
    Changed { path: PathBuf, differences: Vec<String> },

    #[error("{path} is a whole run, not a shard")]
    NotAShard { path: PathBuf },

    #[error("there are no shards to merge")]
    NoShards,

    #[error("{path} is a shard of another run than {model}: {}", differences.join("; "))]
    ForeignShard { path: PathBuf, model: PathBuf, differences: Vec<String> },

    #[error("missing: shard {}", .0.join(", "))]
    MissingShards(Vec<String>),

    #[error("{path}: {cause}")]
    Malformed { path: PathBuf, cause: serde_json::Error },

    #[error(
        "{path}:{line}: damaged record ({cause}); delete that line and run again to redo its work"
    )]
    Damaged { path: PathBuf, line: u64, cause: String },

    #[error("cannot be stored as JSON: {0}")]
    Encode(serde_json::Error),
}

impl Error {
    /// Whether the fault lies in what the user asked for, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        !matches!(self, Self::Write { .. } | Self::Damaged { .. } | Self::Encode(_))
    }

    pub(crate) fn reading(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Read { path: path.to_owned(), cause }
    }

    pub(crate) fn writing<E: Into<io::Error>>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause: cause.into() }
    }

    pub(crate) fn malformed(path: &Path) -> impl Fn(serde_json::Error) -> Self {
        move |cause| Self::Malformed { path: path.to_owned(), cause }
    }
}
