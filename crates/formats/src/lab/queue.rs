//! The jobs of a queue.

use std::{collections::BTreeMap, fmt, path::PathBuf};

use serde::{Deserialize, Serialize};

use super::Launch;

/// A command that waits its turn, or has had it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct QueuedJob {
    /// Its number, which no other job of the queue has or will get.
    pub id: u32,
    /// Where it stands.
    pub state: JobState,
    /// Why it broke or was skipped.
    pub reason: Option<String>,
    /// The job that has to pass first.
    pub after: Option<u32>,
    /// Its run folder, if its command keeps one. It is relative to the launch's directory.
    pub folder: Option<PathBuf>,
    /// When it was added.
    pub added: String,
    /// What to run.
    #[serde(flatten)]
    pub launch: Launch,
    /// The hashes that its engines' files had then.
    pub engine_files: BTreeMap<PathBuf, String>,
}

impl QueuedJob {
    /// Its command without its run folder, and with each revision's commit, which does not move.
    pub fn title(&self) -> String {
        let mut launch = self.launch.clone();
        if let Some(place) = launch.command.iter().position(|word| word == "--out") {
            launch.command.drain(place..launch.command.len().min(place + 2));
        }
        let line = launch.command_line();
        let pins = launch.pins.iter().map(|pin| format!("{} is {}", pin.spelling, pin.revision));
        let pins = pins.collect::<Vec<_>>().join("; ");
        let line = line.trim_start_matches("plylab ");
        if pins.is_empty() { line.into() } else { format!("{line}  # {pins}") }
    }
}

/// Where a job stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum JobState {
    /// It has yet to start, or to be resumed.
    Waiting,
    /// It is under way.
    Running,
    /// It did its work, and is no test.
    Done,
    /// A test passed.
    Passed,
    /// A test failed.
    Failed,
    /// A test ran out of games.
    Undecided,
    /// It could not do its work, or its result is invalid.
    Broken,
    /// The job before it did not pass.
    Skipped,
}

impl JobState {
    /// Whether the queue has no more to do for it.
    pub fn has_ended(self) -> bool {
        !matches!(self, Self::Waiting | Self::Running)
    }

    /// Whether a job that depends on it may run.
    pub fn has_passed(self) -> bool {
        matches!(self, Self::Done | Self::Passed)
    }
}

impl fmt::Display for JobState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
