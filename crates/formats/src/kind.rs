//! The kinds of run folder.

use serde::{Deserialize, Serialize};

/// The command that made a run folder, which decides what the folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its command")]
pub enum Kind {
    Match,
    Sprt,
    Spsa,
    Datagen,
    Train,
    Tune,
    Analyse,
    Puzzles,
    Calibrate,
    Pipeline,
    Bisect,
    Suite,
    Table,
}

impl Kind {
    /// The `kind` in a folder's `run.json`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Match => "match",
            Self::Sprt => "sprt",
            Self::Spsa => "spsa",
            Self::Datagen => "datagen",
            Self::Train => "train",
            Self::Tune => "tune",
            Self::Analyse => "analyse",
            Self::Puzzles => "puzzles",
            Self::Calibrate => "calibrate",
            Self::Pipeline => "pipeline",
            Self::Bisect => "bisect",
            Self::Suite => "suite",
            Self::Table => "table",
        }
    }

    /// The kind of this name. There is none for a later release's, nor for the folder that a
    /// pipeline gives to a stage that keeps none.
    pub fn named(name: &str) -> Option<Self> {
        serde_json::from_value(name.into()).ok()
    }
}
