//! What a step's folder already holds, and so what is left to do.
//!
//! Each folder has a record of the key that it was made with. A folder that no longer fits its
//! stage is set aside, and comes back if the stage returns to that key.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use plylab_store::{MANIFEST_FILE, STAGE_FILE};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Action, Commands, Ending, Error, Key, Need, Step};

/// Where folders are set aside. No stage's name starts with `_`.
pub(crate) const SHELF: &str = "_earlier";
/// The version of the record's layout.
const FORMAT: u32 = 1;

pub(crate) fn need(step: &Step, action: Action, reason: impl Into<String>) -> Need {
    Need { stage: step.name.clone(), action, reason: reason.into(), _non_exhaustive: () }
}

/// A step's `stage.json`.
#[derive(Serialize, Deserialize)]
struct Record {
    format: u32,
    key: Key,
    outcome: Option<Outcome>,
}

/// What a finished step came to.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Outcome {
    pub(crate) ending: Ending,
    pub(crate) summary: Value,
    files: Vec<String>,
}

impl Record {
    fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let path = folder.join(STAGE_FILE);
        let record: Self = match fs::read(&path) {
            Ok(bytes) => serde_json::from_slice(&bytes)
                .map_err(|cause| plylab_store::Error::Malformed { path: path.clone(), cause })?,
            Err(cause)
                if matches!(cause.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            Err(cause) => return Err(plylab_store::Error::Read { path, cause }.into()),
        };
        if record.format > FORMAT {
            return Err(
                plylab_store::Error::NewerFormat { path, found: record.format.into() }.into()
            );
        }
        Ok(Some(record))
    }

    /// What is left to do in `folder`, whose key is right.
    fn remainder(&self, folder: &Path) -> (Action, String) {
        let Some(outcome) = &self.outcome else {
            return (Action::Resume, "it is unfinished".into());
        };
        match outcome.files.iter().find(|file| !folder.join(file).exists()) {
            Some(file) => (Action::Resume, format!("its {file} is missing")),
            None => (Action::Skip, "it is current".into()),
        }
    }
}

/// A step's folder, looked at.
pub(crate) struct Survey {
    pub(crate) need: Need,
    /// Present if the step is skipped.
    pub(crate) outcome: Option<Outcome>,
    key: Key,
    folder: PathBuf,
    /// Where the folder has to go, and the one that takes its place.
    set_aside: Option<PathBuf>,
    pub(crate) bring_back: Option<PathBuf>,
    /// It has work and no record, so only its command can tell whether that work is this step's.
    is_stranger: bool,
}

impl Survey {
    /// Changes nothing.
    pub(crate) fn of(step: &Step, out: &Path, commands: &dyn Commands) -> Result<Self, Error> {
        let key = (commands.key(step))
            .map_err(|cause| Error::Request(format!("stage `{}`: {cause}", step.name)))?;
        let folder = out.join(&step.name);
        let shelf = |key: &Key| out.join(SHELF).join(format!("{}-{}", step.name, key.digest()));
        let record = Record::read(&folder)?;
        let is_stranger = record.is_none()
            && fs::read_dir(&folder).is_ok_and(|mut entries| entries.next().is_some());
        let changes = record.as_ref().map_or(Vec::new(), |record| key.changes_since(&record.key));
        let changed = changes.iter().map(|change| change.describe()).collect::<Vec<_>>().join("; ");
        let old_shelf = record.as_ref().map(|record| shelf(&record.key));

        let (mut set_aside, mut bring_back, mut found) = (None, None, None);
        let (action, reason) = match (&record, &key.unknowable) {
            _ if is_stranger => (Action::Resume, "its folder holds a run".into()),
            (Some(_), Some(input)) => {
                set_aside = old_shelf;
                (Action::Redo, format!("{input} cannot be compared with what it was"))
            }
            (Some(record), None) if changes.is_empty() => {
                found.clone_from(&record.outcome);
                record.remainder(&folder)
            }
            (_, None) if let Some(earlier) = Record::read(&shelf(&key))? => {
                let (action, reason) = earlier.remainder(&shelf(&key));
                (set_aside, bring_back, found) = (old_shelf, Some(shelf(&key)), earlier.outcome);
                (action, format!("{reason} in {SHELF}, and comes back from there"))
            }
            (None, _) => (Action::Run, "it has not run yet".into()),
            _ if changes.iter().all(|change| commands.keeps_work(step, change)) => {
                (Action::Resume, changed)
            }
            _ => {
                set_aside = old_shelf;
                (Action::Redo, changed)
            }
        };
        let (need, outcome) =
            (need(step, action, reason), found.filter(|_| action == Action::Skip));
        Ok(Self { need, outcome, key, folder, set_aside, bring_back, is_stranger })
    }

    /// Puts the right folder in place, and marks it unfinished unless it is skipped.
    pub(crate) fn begin(&self) -> Result<(), Error> {
        if let Some(shelf) = &self.set_aside {
            if plylab_store::Run::is_in_use(&self.folder) {
                return Err(plylab_store::Error::Locked { path: self.folder.clone() }.into());
            }
            move_folder(&self.folder, shelf)?;
        }
        if let Some(shelf) = &self.bring_back {
            move_folder(shelf, &self.folder)?;
        }
        if self.outcome.is_none() && !self.is_stranger {
            self.write(None)?;
        }
        Ok(())
    }

    /// Records that the step is finished. If one of its `files` goes missing, it is made again.
    pub(crate) fn finish(
        &self,
        ending: Ending,
        summary: Value,
        mut files: Vec<String>,
    ) -> Result<Outcome, Error> {
        files.push(MANIFEST_FILE.into());
        files.retain(|file| self.folder.join(file).exists());
        let outcome = Outcome { ending, summary, files };
        self.write(Some(outcome.clone())).map(|()| outcome)
    }

    fn write(&self, outcome: Option<Outcome>) -> Result<(), Error> {
        fs::create_dir_all(&self.folder).map_err(writing(&self.folder))?;
        let record = Record { format: FORMAT, key: self.key.clone(), outcome };
        Ok(plylab_store::write_json(&self.folder.join(STAGE_FILE), &record)?)
    }
}

/// A folder that is in the way is empty, or was made with the same key.
fn move_folder(from: &Path, to: &Path) -> Result<(), Error> {
    if to.exists() {
        fs::remove_dir_all(to).map_err(writing(to))?;
    }
    fs::create_dir_all(to.parent().unwrap_or(to)).map_err(writing(to))?;
    fs::rename(from, to).map_err(writing(to))
}

fn writing(path: &Path) -> impl Fn(std::io::Error) -> Error {
    move |cause| plylab_store::Error::Write { path: path.to_owned(), cause }.into()
}
