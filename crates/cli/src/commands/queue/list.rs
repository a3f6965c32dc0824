//! `plylab queue list`.

use plylab_formats::lab::{JobState, QueuedJob};
use plylab_jobs::{Failure, Finished, Group, Job, Runner, lab::Queue};
use serde::Serialize;

use crate::table::{plain, table};

/// Show the jobs, in the order in which they run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab queue list")]
pub(super) struct ListJob {
    #[command(flatten)]
    queue: Queue,
}

#[derive(Serialize)]
pub(super) struct Listing {
    running: bool,
    jobs: Vec<QueuedJob>,
}

impl Job for ListJob {
    const COMMAND: &str = "queue list";
    const GROUP: Option<Group> = super::GROUP;
    const IS_STAGE: bool = false;
    const STOPS_CLEANLY: bool = false;
    type Summary = Listing;

    fn work(self, _: &Runner) -> Result<Finished<Listing>, Failure> {
        listing(&self.queue)
    }
}

pub(super) fn listing(queue: &Queue) -> Result<Finished<Listing>, Failure> {
    let (running, jobs) = (queue.has_runner(), queue.read()?.jobs);
    Ok(of(queue, running, jobs))
}

pub(super) fn of(queue: &Queue, running: bool, jobs: Vec<QueuedJob>) -> Finished<Listing> {
    let row = |job: &QueuedJob| {
        let after = job.after.map(|id| id.to_string());
        let folder = job.folder.as_ref().map(|folder| folder.display().to_string());
        [
            job.id.to_string(),
            job.state.to_string(),
            after.unwrap_or_default(),
            folder.unwrap_or_default(),
            job.title(),
        ]
    };
    let rows: Vec<_> = jobs.iter().map(row).collect();
    let mut text = match rows.len() {
        0 => format!("There are no jobs in {}.", queue.folder.display()),
        _ => table(["Job", "State", "After", "Run", "Command"], &rows),
    };
    for job in jobs.iter().filter(|job| job.state == JobState::Broken) {
        let reason: Vec<_> = job.reason.iter().flat_map(|it| it.lines()).map(plain).collect();
        let log = queue.job_folder(job.id).join(super::run::LOG_FILE);
        text += &format!("\nJob {}: {}\n  See {}\n", job.id, reason.join("\n  "), log.display());
    }
    if !running && jobs.iter().any(|job| job.state == JobState::Waiting) {
        text += "\nThe queue is not running; `plylab queue run` starts it.";
    }
    Finished::new(text, Listing { running, jobs })
}
