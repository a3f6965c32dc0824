use std::{io, path::PathBuf};

use crate::{Dropped, Format, Skipped};

/// Why samples could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum Error {
    #[error("{0}")]
    Setting(String),
    #[error("{file}: cannot read: {cause}")]
    Read { file: String, cause: io::Error },
    #[error("{file}: byte {offset}: not valid {}: {cause}", format.name())]
    Record { file: String, offset: u64, format: Format, cause: String },
    #[error("{file}:{line}: {cause}")]
    Line { file: String, line: u64, cause: String },
    #[error(
        "{file}: it holds binary training data; say which with --format viri, bullet or marlin"
    )]
    UnnamedFormat { file: String },
    #[error("{file}: compressed {} is not read; unpack it, or pipe it to `- --format {format}`", format.name())]
    Compressed { file: String, format: Format },
    #[error("{0}")]
    NoPositions(String),
    #[error("{folder}: cannot shuffle in this folder: {cause}")]
    Scratch { folder: PathBuf, cause: io::Error },
    #[error(transparent)]
    Pgn(#[from] plylab_pgn::Error),
    #[error(transparent)]
    Store(#[from] plylab_store::Error),
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For input that had `read` positions, of which none is left.
    #[doc(hidden)]
    pub fn nothing_left(read: u64, dropped: &Dropped, skipped: &Skipped) -> Self {
        let skipped = skipped.describe().map_or(String::new(), |list| format!("; skipped {list}"));
        Self::NoPositions(match read {
            0 => format!("the input has no positions{skipped}"),
            _ => format!(
                "none of the {read} positions is left (dropped: {dropped}{skipped}); see --keep"
            ),
        })
    }

    /// Whether the fault lies in what the user gave, and not in a run that broke.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Store(error) => error.is_bad_input(),
            Self::Scratch { .. } | Self::Interrupted => false,
            _ => true,
        }
    }
}
