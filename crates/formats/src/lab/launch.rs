//! How a command was started, in enough detail to start it again.

use std::{collections::BTreeMap, fmt, path::PathBuf, time::SystemTime};

use serde::{Deserialize, Serialize};

use crate::games::Revision;

/// One time that a run folder was worked in: its start, or a resume.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Invocation {
    /// In UTC, as RFC 3339.
    pub started: String,
    /// Absent while it goes on, and after a kill.
    pub ended: Option<String>,
    /// Whether it wrote the folder's summary. If not, any summary there is from an earlier one.
    pub wrote_summary: bool,
    /// Absent if a Rust program or a cluster's job ran it.
    pub launch: Option<Launch>,
    /// Where it ran.
    pub machine: Machine,
}

/// A command line, and all that gives it its meaning.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Launch {
    /// The words after `plylab`.
    pub command: Vec<String>,
    /// The working folder.
    pub directory: PathBuf,
    /// The environment's variables that go into a build.
    pub variables: BTreeMap<String, String>,
    /// What its revisions stood for.
    pub pins: Vec<Pin>,
}

impl Launch {
    /// The command as one would type it into a shell.
    pub fn command_line(&self) -> String {
        let words = self.command.iter().map(|word| crate::words::quote(word));
        words.fold("plylab".into(), |line, word| format!("{line} {word}"))
    }
}

/// What one `git=` stood for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pin {
    /// The repository, as it was given.
    pub repo: PathBuf,
    /// The revision, as it was given.
    pub spelling: String,
    /// The commit.
    #[serde(flatten)]
    pub revision: Revision,
    /// A working tree's changes. They are stored in a file of their own.
    #[serde(skip)]
    pub diff: Vec<u8>,
}

/// A computer.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Machine {
    /// Its name on the network.
    pub host: String,
    /// Such as `linux x86_64`.
    pub system: String,
    /// The processor's model, where the system tells it.
    pub processor: Option<String>,
    /// The cores that the run could use.
    pub cores: usize,
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { host, system, processor, cores } = self;
        let processor = processor.as_ref().map(|name| format!(" of {name}")).unwrap_or_default();
        write!(f, "{host}: {system}, {cores} cores{processor}")
    }
}

/// The time in UTC, such as `2026-03-01T17:04:59Z`. These sort as text.
pub fn now() -> String {
    let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    format!("{:?}", chrono::DateTime::from_timestamp(seconds as i64, 0).unwrap_or_default())
}
