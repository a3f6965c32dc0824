//! All that the learner has done, in one file that is replaced whole before a change is answered.

use std::fs::{self, File, TryLockError};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::error::{Answer, Error, Refusal};
use crate::games::Games;
use crate::{endgames, learn, puzzles};

/// Format 2 adds to the first: gaps for deleted games, games from files, and reviews.
const FORMAT: u32 = 2;
const PROGRESS_FILE: &str = "progress.json";
const LOCK_FILE: &str = "serve.lock";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    format: u32,
    pub(crate) lessons: learn::Progress,
    pub(crate) games: Games,
    pub(crate) puzzles: puzzles::Progress,
    pub(crate) endgames: endgames::Progress,
}

pub(crate) struct Store {
    path: PathBuf,
    progress: Mutex<Progress>,
    /// The system releases it when the process ends, however that happens.
    _lock: File,
}

impl Store {
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let unusable = |cause| Error::File { path: folder.into(), cause };
        fs::create_dir_all(folder).map_err(unusable)?;
        let lock = File::create(folder.join(LOCK_FILE)).map_err(unusable)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => Error::InUse(folder.into()),
            TryLockError::Error(cause) => unusable(cause),
        })?;
        let path = folder.join(PROGRESS_FILE);
        let progress = match fs::read(&path) {
            Ok(bytes) => {
                parse(&bytes).map_err(|cause| Error::Progress { path: path.clone(), cause })?
            }
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                Progress { format: FORMAT, ..Progress::default() }
            }
            Err(cause) => return Err(Error::File { path, cause }),
        };
        Ok(Self { path, progress: Mutex::new(progress), _lock: lock })
    }

    pub(crate) fn read<T>(&self, look: impl FnOnce(&Progress) -> T) -> T {
        look(&self.progress.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Makes a change and saves it. If either fails, nothing has changed.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut Progress) -> Answer<T>) -> Answer<T> {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        let mut changed = progress.clone();
        let answer = change(&mut changed)?;
        if changed != *progress {
            let json = serde_json::to_vec(&changed).map_err(Refusal::broken)?;
            plylab_store::write_file(&self.path, json).map_err(Refusal::broken)?;
            *progress = changed;
        }
        Ok(answer)
    }
}

fn parse(bytes: &[u8]) -> Result<Progress, String> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let Header { format } = serde_json::from_slice(bytes).map_err(|cause| cause.to_string())?;
    if format > FORMAT {
        return Err(format!("it has format {format}, and this release reads up to {FORMAT}"));
    }
    let progress = serde_json::from_slice(bytes).map_err(|cause| cause.to_string())?;
    Ok(Progress { format: FORMAT, ..progress })
}
