//! `progress.json`: how a run tells other processes where it stands.

use std::{
    fs,
    path::Path,
    time::{Duration, Instant},
};

use plylab_formats::lab::Snapshot;
use serde::{Deserialize, Serialize};

use crate::{AtomicFile, FORMAT_VERSION, read_versioned};

pub(crate) const FILE: &str = "progress.json";

const INTERVAL: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    progress: Snapshot,
}

/// The last that the run in `folder` published. A file that a power cut has damaged counts as none.
pub fn read_snapshot(folder: &Path) -> Option<Snapshot> {
    read_versioned::<Stored>(&folder.join(FILE)).ok()?.map(|stored| stored.progress)
}

#[derive(Debug, Default)]
pub(crate) struct Publisher {
    /// When the first snapshot was taken, and what was done by then.
    first: Option<(Instant, u64)>,
    last: Option<Instant>,
}

impl Publisher {
    pub(crate) fn is_due(&self) -> bool {
        self.last.is_none_or(|last| last.elapsed() >= INTERVAL)
    }

    /// It does not wait for the disk, and a failure is left for the run's real files to report.
    pub(crate) fn publish(&mut self, folder: &Path, mut progress: Snapshot) {
        let (started, before) = *self.first.get_or_insert((Instant::now(), progress.done));
        progress.per_second = (progress.done > before)
            .then(|| (progress.done - before) as f64 / started.elapsed().as_secs_f64());
        self.last = Some(Instant::now());

        let path = folder.join(FILE);
        let partial = AtomicFile::partial_path(&path);
        if let Ok(json) = serde_json::to_vec(&Stored { format: FORMAT_VERSION, progress }) {
            _ = fs::write(&partial, json).and_then(|()| fs::rename(&partial, path));
        }
    }
}
