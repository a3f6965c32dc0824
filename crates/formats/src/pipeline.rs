//! `summary.json` of a pipeline, and what its steps need.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// A pipeline's `summary.json`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The pipeline's title.
    pub title: String,
    /// The worst ending of a step. A test that decides what is kept may fail or stay undecided
    /// without counting, if it passes in another generation.
    pub ending: Ending,
    /// The steps, in order.
    pub stages: Vec<StageSummary>,
    /// The steps that did not run to their end, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub setbacks: Vec<Setback>,
    /// The files that passed their test.
    pub kept: Vec<Kept>,
    /// The two gains that the report compares.
    pub share: Option<Share>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Summary {
    /// Whether some step could not do its work.
    pub fn is_broken(&self) -> bool {
        self.setbacks.iter().any(|setback| setback.broke)
    }
}

/// A step that broke, or was left out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setback {
    /// The name of the step's folder.
    pub stage: String,
    /// Whether it was tried.
    pub broke: bool,
    /// Its error, or why it was left out.
    pub reason: String,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What one step came to.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageSummary {
    /// The stage's name.
    pub name: String,
    /// Its heading in the report, if the pipeline gives one.
    pub title: Option<String>,
    /// The command that it ran.
    pub command: String,
    /// The generation, from 1, if the stage repeats.
    pub generation: Option<u32>,
    /// Its run folder, within the pipeline's.
    pub folder: String,
    /// How it ended.
    pub ending: Ending,
    /// Whether it is a test that decides what is kept.
    pub decides: bool,
    /// The command's own summary.
    pub summary: Value,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How a step, or a whole pipeline, ended. A later one outweighs an earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ending {
    /// It did its work and, if it is a test, passed.
    #[default]
    Done,
    /// A test ran out of games.
    Undecided,
    /// A test failed.
    Failed,
    /// A test was not sound, or a stage broke.
    Invalid,
}

/// The last file to pass its test.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Kept {
    /// Its name in the pipeline.
    pub name: String,
    /// Its copy, within the pipeline's folder.
    pub file: String,
    /// The generation that made it.
    pub generation: Option<u32>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// One stage's gain in Elo, to be shown as a share of another's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Share {
    /// The stage that measures the part.
    pub stage: String,
    /// The stage that measures the whole.
    pub of: String,
    /// The part, in words.
    pub what: String,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What a step needs, and why.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Need {
    /// The name of the step's folder.
    pub stage: String,
    /// What is done about it.
    pub action: Action,
    /// Why.
    pub reason: String,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What a run does about a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Action {
    /// Nothing: its results are current, or it is left out.
    Skip,
    /// Runs it for the first time.
    Run,
    /// Carries on with the work that it has.
    Resume,
    /// Sets its results aside, and starts again.
    Redo,
    /// That depends on what an earlier step comes to. Only a dry run says so.
    Depends,
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
