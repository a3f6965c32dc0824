//! `plylab queue up`, `remove` and `retry`. Each ends by listing the queue.

use std::fs;

use plylab_formats::lab::JobState;
use plylab_jobs::{Failure, Finished, Group, Job, Runner, lab::Queue};

use super::list::{Listing, listing};

/// Put a job first among those that wait, with any that it waits for
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab queue up 7")]
pub(super) struct UpJob {
    #[command(flatten)]
    queue: Queue,

    /// Its number
    job: u32,
}

impl Job for UpJob {
    const COMMAND: &str = "queue up";
    const GROUP: Option<Group> = super::GROUP;
    const IS_STAGE: bool = false;
    type Summary = Listing;

    fn work(self, _: &Runner) -> Result<Finished<Listing>, Failure> {
        self.queue.edit(|jobs| jobs.move_up(self.job))?;
        listing(&self.queue)
    }
}

/// Take jobs out, and stop one that is running. Their run folders stay
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab queue remove 7 8")]
pub(super) struct RemoveJob {
    #[command(flatten)]
    queue: Queue,

    /// Their numbers
    #[arg(required_unless_present = "ended")]
    jobs: Vec<u32>,

    /// All the jobs that have ended
    #[arg(long)]
    ended: bool,
}

impl Job for RemoveJob {
    const COMMAND: &str = "queue remove";
    const GROUP: Option<Group> = super::GROUP;
    const IS_STAGE: bool = false;
    type Summary = Listing;

    fn work(mut self, _: &Runner) -> Result<Finished<Listing>, Failure> {
        let removed: Vec<_> = self.queue.edit(|jobs| {
            let ended = jobs.jobs.iter().filter(|job| self.ended && job.state.has_ended());
            self.jobs.extend(ended.map(|job| job.id));
            self.jobs.sort_unstable();
            self.jobs.dedup();
            self.jobs.iter().map(|&id| jobs.remove(id)).collect()
        })?;
        // The runner clears up after a job that it stops.
        for job in removed.iter().filter(|job| job.state != JobState::Running) {
            _ = fs::remove_dir_all(self.queue.job_folder(job.id));
            // This takes only a folder in which nothing has run.
            job.folder.iter().for_each(|it| _ = fs::remove_dir(job.launch.directory.join(it)));
        }
        listing(&self.queue)
    }
}

/// Give a broken job another turn, and with it those that were skipped for its sake
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab queue retry 7")]
pub(super) struct RetryJob {
    #[command(flatten)]
    queue: Queue,

    /// Its number
    job: u32,
}

impl Job for RetryJob {
    const COMMAND: &str = "queue retry";
    const GROUP: Option<Group> = super::GROUP;
    const IS_STAGE: bool = false;
    type Summary = Listing;

    fn work(self, _: &Runner) -> Result<Finished<Listing>, Failure> {
        self.queue.edit(|jobs| jobs.retry(self.job))?;
        listing(&self.queue)
    }
}
