//! `invocations.json`: when, where and by which command a run folder was worked in.

use std::{
    env::consts::{ARCH, OS},
    fs,
    path::Path,
    sync::{OnceLock, atomic::AtomicBool, atomic::Ordering::Relaxed},
    thread,
};

use plylab_formats::lab::{Invocation, Launch, Machine, Pin, now};
use serde::{Deserialize, Serialize};

use crate::{Error, FORMAT_VERSION, Result, read_versioned, write_file, write_json};

pub(crate) const FILE: &str = "invocations.json";

static LAUNCH: OnceLock<fn() -> Option<Launch>> = OnceLock::new();

/// Has each run that this process opens record what `launch` then gives.
pub fn record_launch(launch: fn() -> Option<Launch>) {
    _ = LAUNCH.set(launch);
}

#[derive(Debug, Serialize, Deserialize)]
struct Stored {
    format: u32,
    invocations: Vec<Invocation>,
}

/// Those of the run in `folder`, the oldest first, without their diffs.
pub fn read(folder: &Path) -> Result<Vec<Invocation>> {
    let stored: Option<Stored> = read_versioned(&folder.join(FILE))?;
    Ok(stored.map(|stored| stored.invocations).unwrap_or_default())
}

/// The invocations of an open run, whose last is this one.
#[derive(Debug)]
pub(crate) struct Log {
    stored: Stored,
    wrote_summary: AtomicBool,
}

impl Log {
    pub(crate) fn begin(folder: &Path, is_resumed: bool) -> Result<Self> {
        let mut invocations = if is_resumed { read(folder)? } else { Vec::new() };
        let launch = LAUNCH.get().and_then(|launch| launch());
        invocations.push(Invocation {
            started: now(),
            ended: None,
            wrote_summary: false,
            launch: launch.clone(),
            machine: this_machine(),
        });
        let stored = Stored { format: FORMAT_VERSION, invocations };
        write_json(&folder.join(FILE), &stored)?;
        write_diffs(folder, &launch.unwrap_or_default().pins)?;
        Ok(Self { stored, wrote_summary: AtomicBool::new(false) })
    }

    pub(crate) fn note_summary(&self) {
        self.wrote_summary.store(true, Relaxed);
    }

    pub(crate) fn end(&mut self, folder: &Path) -> Result<()> {
        if let Some(last) = self.stored.invocations.last_mut() {
            (last.ended, last.wrote_summary) = (Some(now()), self.wrote_summary.load(Relaxed));
        }
        write_json(&folder.join(FILE), &self.stored)
    }
}

/// `worktree.diff`, and numbered ones for further repositories.
fn diff_names() -> impl Iterator<Item = String> {
    let further = (2..).map(|number| format!("worktree-{number}.diff"));
    std::iter::once("worktree.diff".into()).chain(further)
}

pub(crate) fn is_diff(name: &str) -> bool {
    name.starts_with("worktree") && name.ends_with(".diff")
}

/// Writes the changes of each working tree among `pins` to a file in `folder`.
pub fn write_diffs(folder: &Path, pins: &[Pin]) -> Result<()> {
    let modified = pins.iter().filter(|pin| pin.revision.modified);
    modified.zip(diff_names()).try_for_each(|(pin, name)| write_file(folder.join(name), &pin.diff))
}

/// The opposite of [`write_diffs`].
pub fn read_diffs(folder: &Path, pins: &mut [Pin]) -> Result<()> {
    for (pin, name) in pins.iter_mut().filter(|pin| pin.revision.modified).zip(diff_names()) {
        let path = folder.join(name);
        pin.diff = fs::read(&path).map_err(Error::reading(&path))?;
    }
    Ok(())
}

fn this_machine() -> Machine {
    static PROCESSOR: OnceLock<Option<String>> = OnceLock::new();
    let processor = || {
        let info = fs::read_to_string("/proc/cpuinfo").ok()?;
        let line = info.lines().find(|line| line.starts_with("model name"))?;
        Some(line.split_once(':')?.1.trim().to_owned())
    };
    Machine {
        host: hostname::get().unwrap_or_default().to_string_lossy().into_owned(),
        system: format!("{OS} {ARCH}"),
        processor: PROCESSOR.get_or_init(processor).clone(),
        cores: thread::available_parallelism().map_or(1, usize::from),
    }
}
