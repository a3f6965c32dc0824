//! How a job ends: with a summary or a failure, and either way a status.

use std::{fmt::Display, path::Path};

use plylab_formats::Watch;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// How a job ended. Its number is the command's exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It did its work and, if it is an SPRT, passed.
    Done = 0,
    /// The SPRT failed.
    SprtFailed = 1,
    /// Its settings or its input were refused.
    BadInput = 2,
    /// The SPRT ran out of games.
    Undecided = 3,
    /// The run broke, or its result is invalid.
    Broken = 4,
    /// It was stopped, and can be resumed.
    Interrupted = 130,
}

/// What a job that reached its end has to say.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finished<Summary = Value> {
    /// How it ended.
    pub status: Status,
    /// For a person.
    pub text: String,
    /// For a program.
    pub summary: Summary,
}

impl<Summary: Serialize> Finished<Summary> {
    /// Of a job that is [`Status::Done`].
    pub fn new(text: impl Into<String>, summary: Summary) -> Self {
        Self { status: Status::Done, text: text.into(), summary }
    }

    /// The same with another status.
    #[must_use]
    pub fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn map<Other>(self, convert: impl FnOnce(Summary) -> Other) -> Finished<Other> {
        Finished { status: self.status, text: self.text, summary: convert(self.summary) }
    }

    pub(crate) fn into_json(self) -> Result<Finished, Failure> {
        let json = serde_json::to_value(&self.summary).map_err(Failure::broken)?;
        Ok(self.map(|_| json))
    }
}

/// Why a job did not reach its end.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Failure {
    /// Bad input, a broken run or an interruption.
    pub status: Status,
    /// What happened, in full.
    pub message: String,
}

impl Failure {
    /// For a fault in what the user asked for.
    pub fn bad_input(cause: impl Display) -> Self {
        Self { status: Status::BadInput, message: cause.to_string() }
    }

    /// For a run that broke.
    pub fn broken(cause: impl Display) -> Self {
        Self { status: Status::Broken, message: cause.to_string() }
    }

    /// For a job that was stopped.
    pub fn interrupted() -> Self {
        Self { status: Status::Interrupted, message: "interrupted".into() }
    }

    /// For a library's error, which knows which of the first two it is.
    pub(crate) fn of(is_bad_input: bool, cause: impl Display) -> Self {
        if is_bad_input { Self::bad_input(cause) } else { Self::broken(cause) }
    }

    /// The same, but that what a stop cut short is not to blame.
    pub(crate) fn unless_stopped(watch: &Watch, is_bad_input: bool, cause: impl Display) -> Self {
        if watch.is_stopped() { Self::interrupted() } else { Self::of(is_bad_input, cause) }
    }

    /// For a run that was interrupted, and whose work is kept in `folder`.
    pub(crate) fn resumable(folder: &Path) -> Self {
        let message = format!("interrupted; {}", how_to_resume(folder));
        Self { message, ..Self::interrupted() }
    }

    /// The same, but that an interruption says how to resume.
    pub(crate) fn resumable_in(self, folder: &Path) -> Self {
        if self.status == Status::Interrupted { Self::resumable(folder) } else { self }
    }
}

pub(crate) fn how_to_resume(folder: &Path) -> String {
    let folder = plylab_formats::words::quote(&folder.to_string_lossy());
    format!("to resume, repeat the command with --out {folder}, or run `plylab resume {folder}`")
}

macro_rules! from_errors {
    ($($library:ident $(or $interrupted:ident)?),*) => {$(
        impl From<$library::Error> for Failure {
            fn from(error: $library::Error) -> Self {
                match error {
                    $($library::Error::$interrupted => Self::interrupted(),)?
                    _ => Self::of(error.is_bad_input(), error),
                }
            }
        }
    )*};
}

from_errors! {
    plylab_analysis or Interrupted,
    plylab_calibrate or Interrupted,
    plylab_pipeline,
    plylab_puzzles or Interrupted,
    plylab_report,
    plylab_samples or Interrupted,
    plylab_store,
    plylab_train or Interrupted,
    plylab_tune or Interrupted
}

impl From<plylab_pgn::Error> for Failure {
    fn from(error: plylab_pgn::Error) -> Self {
        Self::of(!matches!(error, plylab_pgn::Error::Threads(_)), error)
    }
}

impl From<plylab_pipeline::slurm::Error> for Failure {
    fn from(error: plylab_pipeline::slurm::Error) -> Self {
        Self::broken(error)
    }
}
