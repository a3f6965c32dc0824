//! A run played by the tasks of a cluster, which share a folder and nothing else.
//!
//! Each task takes the next short block of games whenever it has room, so one that is still queued
//! holds none. It follows the others' journals, so it stops at the verdict. And it takes over the
//! block of a task that has died, which would hold up the count.

mod claims;
mod gather;
mod member;

use std::{
    fs,
    path::{Path, PathBuf},
};

use plylab_store::TASKS_FOLDER;

use self::claims::Claims;
pub(crate) use self::{gather::Gatherer, member::Share};
use crate::Error;

/// A block has this many pairs for each game that a task plays at once.
const PAIRS_A_CORE: u64 = 2;

/// The tasks that play a contest or a tuning run.
#[derive(Clone, Debug)]
pub struct Team {
    /// The run's own folder. The tasks' are within it.
    pub(crate) folder: PathBuf,
    tasks: u32,
    games_a_block: u64,
}

impl Team {
    /// At most `tasks`, each of which plays `cores` games at once, for the run in `folder`.
    pub fn new(folder: &Path, tasks: u32, cores: u32) -> Self {
        let games_a_block = 2 * PAIRS_A_CORE * u64::from(cores.max(1));
        Self { folder: folder.to_owned(), tasks, games_a_block }
    }

    /// The run folder of a task, numbered from 1.
    pub fn task_folder(&self, task: u32) -> PathBuf {
        self.folder.join(TASKS_FOLDER).join(task.to_string())
    }

    /// Frees every block for a new team. No task may be running.
    pub fn disband(&self) -> Result<(), Error> {
        self.claims()?.clear()
    }

    fn claims(&self) -> Result<Claims, Error> {
        Claims::open(self.folder.join(TASKS_FOLDER).join("claims"))
    }

    /// The tasks that have started so far, also in an earlier and larger team.
    pub(crate) fn veterans(&self) -> Vec<u32> {
        let entries = fs::read_dir(self.folder.join(TASKS_FOLDER)).into_iter().flatten();
        let mut tasks: Vec<u32> =
            entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
        tasks.sort_unstable();
        tasks
    }

    /// The most tasks that would each have a block of so many `games` to play.
    pub(crate) fn useful_tasks(&self, games: u64) -> u32 {
        games.div_ceil(self.games_a_block).min(self.tasks.into()) as u32
    }
}
