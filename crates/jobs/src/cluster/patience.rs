//! Waiting out the moments in which Slurm does not answer.

use std::{
    thread,
    time::{Duration, Instant},
};

use plylab_formats::Watch;
use plylab_pipeline::slurm::{self, JobId};

use super::desk::{Desk, Role};
use crate::Failure;

/// How long to go on while Slurm does not answer.
pub(super) const OUTAGE_PATIENCE: Duration = Duration::from_secs(600);
const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(15);

/// The pauses between tries of one command.
struct Patience<'a> {
    watch: &'a Watch<'a>,
    started: Instant,
    pause: Duration,
}

impl<'a> Patience<'a> {
    fn new(watch: &'a Watch<'a>) -> Self {
        Self { watch, started: Instant::now(), pause: FIRST_PAUSE }
    }

    /// Waits for the next try, or gives the error back if there is to be none.
    fn wait(&mut self, error: slurm::Error) -> Result<(), slurm::Error> {
        if !error.is_outage() || self.watch.is_stopped() || self.started.elapsed() > OUTAGE_PATIENCE
        {
            return Err(error);
        }
        self.watch.warn(format_args!("{error}; trying again"));
        thread::sleep(self.pause);
        self.pause = (2 * self.pause).min(LONGEST_PAUSE);
        Ok(())
    }
}

/// Repeats a command that does no harm if it is done twice.
pub(super) fn patiently<T>(
    watch: &Watch,
    ask: impl Fn() -> Result<T, slurm::Error>,
) -> Result<T, Failure> {
    let mut patience = Patience::new(watch);
    loop {
        match ask() {
            Ok(answer) => return Ok(answer),
            Err(error) => patience.wait(error)?,
        }
    }
}

/// [`Desk::submit`]. An `sbatch` that timed out may have submitted its job, so the queue is asked first.
pub(super) fn submit(
    desk: &Desk,
    watch: &Watch,
    role: Role,
    tasks: Option<u32>,
    after: &[JobId],
) -> Result<JobId, Failure> {
    let (earlier, mut patience) = (patiently(watch, || desk.jobs())?, Patience::new(watch));
    loop {
        match desk.submit(role, tasks, after)? {
            Ok(job) => return Ok(job),
            Err(error) => patience.wait(error).map_err(Failure::bad_input)?,
        }
        let mut jobs = patiently(watch, || desk.jobs())?.into_iter();
        if let Some(job) = jobs.find(|job| earlier.iter().all(|old| old.id != job.id)) {
            return Ok(job.id);
        }
    }
}
