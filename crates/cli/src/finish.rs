//! How a command ends: with a summary or a failure, and either way an exit status.

use std::{fmt::Display, path::Path};

use serde::{Deserialize, Serialize};

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Status {
    Done = 0,
    SprtFailed = 1,
    BadInput = 2,
    Undecided = 3,
    /// The run broke, or its result is invalid.
    Broken = 4,
    Interrupted = 130,
}

/// What a command that reached its end has to say, to a person and to a script.
#[derive(Serialize, Deserialize)]
pub(crate) struct Finished {
    pub(crate) status: Status,
    pub(crate) text: String,
    /// `Null` for a command that has printed all its output as it went.
    pub(crate) summary: serde_json::Value,
}

impl Finished {
    pub(crate) fn new(text: impl Into<String>, summary: &impl Serialize) -> Result<Self, Failure> {
        let summary = serde_json::to_value(summary).map_err(Failure::broken)?;
        Ok(Self { status: Status::Done, text: text.into(), summary })
    }

    pub(crate) fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }
}

/// Why a command did not reach its end.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Failure {
    pub(crate) status: Status,
    pub(crate) message: String,
}

impl Failure {
    pub(crate) fn bad_input(cause: impl Display) -> Self {
        Self { status: Status::BadInput, message: cause.to_string() }
    }

    pub(crate) fn broken(cause: impl Display) -> Self {
        Self { status: Status::Broken, message: cause.to_string() }
    }

    /// For a library's error, which knows which of the two it is.
    pub(crate) fn of(is_bad_input: bool, cause: impl Display) -> Self {
        if is_bad_input { Self::bad_input(cause) } else { Self::broken(cause) }
    }

    pub(crate) fn interrupted() -> Self {
        Self { status: Status::Interrupted, message: "interrupted".into() }
    }

    /// For a run that was interrupted, and whose work is kept in `folder`.
    pub(crate) fn resumable(folder: &Path) -> Self {
        let message =
            format!("interrupted; to resume, repeat the command with --out {}", folder.display());
        Self { message, ..Self::interrupted() }
    }
}

impl From<plylab_store::Error> for Failure {
    fn from(error: plylab_store::Error) -> Self {
        Self::of(error.is_bad_input(), error)
    }
}
