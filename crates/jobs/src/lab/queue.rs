//! A queue on disk: `queue.json`, which is replaced whole under a lock, and a folder for each job.

use std::{
    fs::{self, File},
    path::{Path, PathBuf},
};

use plylab_formats::lab::{JobState, QueuedJob};
use plylab_store::{FORMAT_VERSION, RUNS_FOLDER, read_versioned, write_json};
use serde::{Deserialize, Serialize};

use crate::Failure;

const FILE: &str = "queue.json";
const EDIT_LOCK: &str = "queue.lock";
const RUNNER_LOCK: &str = "runner.lock";

/// The folder of a queue, which need not exist yet.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Queue {
    /// The queue's folder
    #[arg(long = "queue", value_name = "DIR", default_value = "runs/queue")]
    pub folder: PathBuf,
}

/// The contents of a queue.
#[derive(Debug, Serialize, Deserialize)]
pub struct Jobs {
    format: u32,
    last_id: u32,
    /// In the order in which they have run or will.
    pub jobs: Vec<QueuedJob>,
}

impl Queue {
    /// The queue in `folder` itself if there is one, or else the usual one of a folder of runs.
    pub fn within(folder: &Path) -> Self {
        Self {
            folder: if folder.join(FILE).exists() { folder.into() } else { folder.join("queue") },
        }
    }

    /// Where a job's log and diffs are kept.
    pub fn job_folder(&self, id: u32) -> PathBuf {
        self.folder.join(format!("job-{id}"))
    }

    /// Its jobs. One whose runner was killed is waiting again.
    pub fn read(&self) -> Result<Jobs, Failure> {
        let mut jobs = self.stored()?;
        if !self.has_runner() {
            jobs.put_back();
        }
        Ok(jobs)
    }

    fn stored(&self) -> Result<Jobs, Failure> {
        let empty = Jobs { format: FORMAT_VERSION, last_id: 0, jobs: Vec::new() };
        Ok(read_versioned(&self.folder.join(FILE))?.unwrap_or(empty))
    }

    /// Changes its jobs, while no other process can.
    pub fn edit<T>(
        &self,
        change: impl FnOnce(&mut Jobs) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let _lock = self.wait_for(EDIT_LOCK)?;
        let mut jobs = self.stored()?;
        let result = change(&mut jobs)?;
        jobs.skip_the_hopeless();
        write_json(&self.folder.join(FILE), &jobs)?;
        Ok(result)
    }

    /// Whether some process is running its jobs.
    pub fn has_runner(&self) -> bool {
        plylab_store::is_locked(&self.folder.join(RUNNER_LOCK))
    }

    /// Makes this process its one runner, for as long as the file is held.
    pub fn become_runner(&self) -> Result<File, Failure> {
        self.edit(|jobs| {
            if self.has_runner() {
                let folder = self.folder.display();
                return Err(Failure::bad_input(format_args!(
                    "{folder} is being run already; jobs that are added get their turn there"
                )));
            }
            jobs.put_back();
            self.wait_for(RUNNER_LOCK)
        })
    }

    /// Takes the lock of this name, which the system frees when the process ends.
    pub fn wait_for(&self, lock: &str) -> Result<File, Failure> {
        let runs = self.folder.parent().filter(|parent| parent.ends_with(RUNS_FOLDER));
        runs.map_or(Ok(()), plylab_store::make_runs_folder)?;
        let file =
            fs::create_dir_all(&self.folder).and_then(|()| File::create(self.folder.join(lock)));
        file.and_then(|file| file.lock().map(|()| file)).map_err(|cause| {
            let folder = self.folder.display();
            Failure::bad_input(format_args!("{folder} cannot be used as a queue: {cause}"))
        })
    }
}

impl Jobs {
    /// A number for a new job.
    pub fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    /// The job of this number.
    pub fn get(&mut self, id: u32) -> Result<&mut QueuedJob, Failure> {
        let job = self.jobs.iter_mut().find(|job| job.id == id);
        job.ok_or_else(|| Failure::bad_input(format_args!("the queue has no job {id}")))
    }

    fn state_of(&self, id: u32) -> Option<JobState> {
        self.jobs.iter().find(|job| job.id == id).map(|job| job.state)
    }

    /// The first job that may start.
    pub fn next_due(&self) -> Option<u32> {
        let is_free = |job: &&QueuedJob| {
            job.after.is_none_or(|id| self.state_of(id).is_some_and(JobState::has_passed))
        };
        let mut waiting = self.jobs.iter().filter(|job| job.state == JobState::Waiting);
        waiting.find(is_free).map(|job| job.id)
    }

    /// Takes a job out. One that has passed no longer holds up any other.
    pub fn remove(&mut self, id: u32) -> Result<QueuedJob, Failure> {
        let removed = self.get(id)?.clone();
        self.jobs.retain(|job| job.id != id);
        for job in self.jobs.iter_mut().filter(|_| removed.state.has_passed()) {
            job.after.take_if(|after| *after == id);
        }
        Ok(removed)
    }

    /// Puts a waiting job before all others that wait, and before it those that it waits for.
    pub fn move_up(&mut self, id: u32) -> Result<(), Failure> {
        let state = self.get(id)?.state;
        if state != JobState::Waiting {
            return Err(Failure::bad_input(format_args!("job {id} is {state}, not waiting")));
        }
        let mut chain = vec![id];
        while let Some(&last) = chain.last()
            && let Some(earlier) = self.get(last).ok().and_then(|job| job.after)
        {
            chain.push(earlier);
        }
        self.jobs.sort_by_key(|job| {
            (
                job.state == JobState::Waiting,
                !chain.contains(&job.id) && job.state == JobState::Waiting,
            )
        });
        Ok(())
    }

    /// Lets a job that broke wait again, with those that were skipped for its sake.
    pub fn retry(&mut self, id: u32) -> Result<(), Failure> {
        let job = self.get(id)?;
        if job.state != JobState::Broken {
            return Err(Failure::bad_input(format_args!("job {id} is {}, not broken", job.state)));
        }
        (job.state, job.reason) = (JobState::Waiting, None);
        // Those that are still hopeless are skipped again.
        for job in self.jobs.iter_mut().filter(|job| job.state == JobState::Skipped) {
            (job.state, job.reason) = (JobState::Waiting, None);
        }
        Ok(())
    }

    fn put_back(&mut self) {
        for job in self.jobs.iter_mut().filter(|job| job.state == JobState::Running) {
            job.state = JobState::Waiting;
        }
    }

    /// A job comes after the one that it waits for, so one pass settles a whole chain.
    fn skip_the_hopeless(&mut self) {
        for place in 0..self.jobs.len() {
            let QueuedJob { state: JobState::Waiting, after: Some(id), .. } = self.jobs[place]
            else {
                continue;
            };
            let reason = match self.state_of(id) {
                None => format!("job {id} was removed"),
                Some(state) if state.has_ended() && !state.has_passed() => {
                    format!("job {id} did not pass")
                }
                Some(_) => continue,
            };
            (self.jobs[place].state, self.jobs[place].reason) = (JobState::Skipped, Some(reason));
        }
    }
}
