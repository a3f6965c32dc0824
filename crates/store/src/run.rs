//! Opening a run folder, new or resumed, for one process at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use plylab_formats::lab::Snapshot;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::atomic::{PARTIAL_SUFFIX, write_json};
use crate::invocations::{self, Log};
use crate::journal::{JOURNAL_PREFIX, journal_path};
use crate::progress::{self, Publisher};
use crate::{
    Error, Journal, MANIFEST_FILE, Manifest, Offset, Result, Resume, STAGE_FILE, SUMMARY_FILE,
    TASKS_FOLDER,
};

/// Where runs go unless they are given a folder.
pub const RUNS_FOLDER: &str = "runs";

const LOCK_FILE: &str = "run.lock";

/// Files that a file manager leaves in any folder it has shown.
const CLUTTER: [&str; 3] = [".DS_Store", "Thumbs.db", "desktop.ini"];

/// A process that was just killed can hold its lock a moment longer.
const LOCK_PATIENCE: Duration = Duration::from_millis(300);
const LOCK_RETRY: Duration = Duration::from_millis(10);

/// An open run folder. No other process can open it until this value is dropped.
#[derive(Debug)]
pub struct Run {
    folder: PathBuf,
    manifest: Manifest,
    resumed: bool,
    log: Log,
    publisher: Mutex<Publisher>,
    _lock: File,
}

impl Drop for Run {
    fn drop(&mut self) {
        // Without this entry the run only looks as if it had been killed.
        _ = self.log.end(&self.folder);
    }
}

impl Run {
    /// Starts the run that `manifest` describes in `folder`, or resumes it there.
    ///
    /// A folder that holds other files, or a run that differs by more than `resume` accepts, is
    /// refused and left as it is. A run that stopped before it did any work is replaced.
    pub fn open(folder: &Path, manifest: Manifest, resume: &Resume) -> Result<Self> {
        let path = folder.to_owned();
        fs::create_dir_all(folder).map_err(unusable(folder))?;
        if let Some(file) = first_work(folder)? {
            // Before locking, which would leave a file in a folder that is not ours.
            match Manifest::read(folder) {
                Err(Error::NotARun { .. }) => return Err(Error::Foreign { path, file }),
                other => other?,
            };
        }
        let lock = lock(folder)?;
        let resumed = match Manifest::read(folder) {
            Ok(old) if first_work(folder)?.is_some() => {
                let differences = resume.differences(&old, &manifest);
                if !differences.is_empty() {
                    return Err(Error::Changed { path, differences });
                }
                true
            }
            Ok(_) | Err(Error::NotARun { .. }) => false,
            Err(error) => return Err(error),
        };
        write_json(&folder.join(MANIFEST_FILE), &manifest)?;
        if !resumed {
            crate::remove_file(&folder.join(progress::FILE))?;
        }
        let (log, publisher) = (Log::begin(folder, resumed)?, Mutex::default());
        Ok(Self { folder: path, manifest, resumed, log, publisher, _lock: lock })
    }

    /// Whether some process has the run in `folder` open.
    pub fn is_in_use(folder: &Path) -> bool {
        is_locked(&folder.join(LOCK_FILE))
    }

    /// The folder, as it was given.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The path of a file in the folder.
    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.join(file)
    }

    /// The manifest that the run was opened with.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// Replaces the manifest, for a run that can tell only as it goes whether a change is sound.
    pub fn replace_manifest(&mut self, manifest: Manifest) -> Result<()> {
        write_json(&self.path(MANIFEST_FILE), &manifest)?;
        self.manifest = manifest;
        Ok(())
    }

    /// Whether the folder already held work of this run.
    pub fn is_resumed(&self) -> bool {
        self.resumed
    }

    /// Opens `journal.NAME` for appending, after passing each record in it to `replay`.
    pub fn journal<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        replay: impl FnMut(Offset, T),
    ) -> Result<Journal<T>> {
        Journal::open(journal_path(&self.folder, name), replay)
    }

    /// Writes `summary.json`.
    pub fn write_summary(&self, summary: &impl Serialize) -> Result<()> {
        write_json(&self.path(SUMMARY_FILE), summary).inspect(|()| self.log.note_summary())
    }

    /// Tells other processes where the run stands, unless it has done so within the last second.
    #[doc(hidden)]
    pub fn publish(&self, snapshot: impl FnOnce() -> Snapshot) {
        if self.publisher().is_due() {
            self.publish_now(snapshot());
        }
    }

    /// The same, however recently it has.
    #[doc(hidden)]
    pub fn publish_now(&self, snapshot: Snapshot) {
        self.publisher().publish(&self.folder, snapshot);
    }

    fn publisher(&self) -> MutexGuard<'_, Publisher> {
        self.publisher.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Reads the `summary.json` of the run in `folder`.
pub fn read_summary<T: DeserializeOwned>(folder: &Path) -> Result<T> {
    let path = folder.join(SUMMARY_FILE);
    let bytes = fs::read(&path).map_err(Error::reading(&path))?;
    serde_json::from_slice(&bytes).map_err(Error::malformed(&path))
}

/// Creates the next numbered folder for a run of this kind under `parent`: `runs/sprt-007`.
pub fn fresh_folder(parent: &Path, kind: &str) -> Result<PathBuf> {
    if parent.ends_with(RUNS_FOLDER) {
        make_runs_folder(parent)?;
    }
    fs::create_dir_all(parent).map_err(unusable(parent))?;
    let prefix = format!("{kind}-");
    let mut number: u64 = fs::read_dir(parent)
        .map_err(unusable(parent))?
        .filter_map(|entry| {
            let name = entry.ok()?.file_name();
            name.to_str()?.strip_prefix(&prefix)?.parse::<u32>().ok()
        })
        .max()
        .map_or(0, u64::from);
    loop {
        number += 1;
        let folder = parent.join(format!("{prefix}{number:03}"));
        match fs::create_dir(&folder) {
            Ok(()) => return Ok(folder),
            // Another process took this number first.
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => {}
            Err(cause) => return Err(unusable(&folder)(cause)),
        }
    }
}

/// Makes the folder of all runs, which ignores itself in git unless it has rules of its own.
pub fn make_runs_folder(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder).map_err(unusable(folder))?;
    let rules = folder.join(".gitignore");
    if rules.exists() { Ok(()) } else { fs::write(rules, "*\n").map_err(unusable(folder)) }
}

fn unusable(folder: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Unusable { path: folder.to_owned(), cause }
}

/// The name of a file in `folder` that is more than what opening a run leaves behind.
fn first_work(folder: &Path) -> Result<Option<String>> {
    // Elsewhere, files of these names are somebody's own.
    let is_record = |name: &str| {
        ([invocations::FILE, progress::FILE].contains(&name) || invocations::is_diff(name))
            && folder.join(MANIFEST_FILE).exists()
    };
    for entry in fs::read_dir(folder).map_err(unusable(folder))? {
        let entry = entry.map_err(unusable(folder))?;
        let name = entry.file_name().to_string_lossy().into_owned();
        let whole_name = name.strip_suffix(PARTIAL_SUFFIX).unwrap_or(&name);
        let is_scaffolding = name == LOCK_FILE
            || [MANIFEST_FILE, STAGE_FILE].contains(&whole_name)
            || is_record(whole_name)
            || (name == TASKS_FOLDER && folder.join(STAGE_FILE).exists())
            || CLUTTER.contains(&name.as_str())
            || (name.starts_with(JOURNAL_PREFIX) && entry.metadata().is_ok_and(|m| m.len() == 0));
        if !is_scaffolding {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

/// Whether some process holds the lock on `file`. Asking does not keep one from taking it.
pub fn is_locked(file: &Path) -> bool {
    File::open(file)
        .is_ok_and(|file| matches!(file.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

/// The system releases this lock when the process ends, so it is never stale.
fn lock(folder: &Path) -> Result<File> {
    let file = File::create(folder.join(LOCK_FILE)).map_err(unusable(folder))?;
    let deadline = Instant::now() + LOCK_PATIENCE;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::WouldBlock) if Instant::now() < deadline => thread::sleep(LOCK_RETRY),
            Err(TryLockError::WouldBlock) => {
                return Err(Error::Locked { path: folder.to_owned() });
            }
            Err(TryLockError::Error(cause)) => return Err(unusable(folder)(cause)),
        }
    }
}
