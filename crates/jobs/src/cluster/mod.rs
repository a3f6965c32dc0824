//! `plylab run --on slurm`.
//!
//! The pipeline moves on within the cluster, so whoever started it may leave. A *lead* job walks
//! through the stages. At one that can be split it submits an array of *tasks*, and a new lead that
//! depends on them, and ends. That lead merges their work and walks on. The user's own process
//! submits the first lead, and after that only watches.

mod desk;
mod flags;
mod lead;
mod patience;
mod task;
mod watch;

use std::path::PathBuf;

use self::desk::{Desk, Role};
pub(crate) use self::{
    flags::ClusterFlags,
    watch::{Submission, how_to_join, refuse_if_busy, run},
};
use crate::{Failure, Finished, Job, Runner};

/// What the job scripts of `plylab run --on slurm` call
#[derive(clap::Args)]
#[command(hide = true)]
pub(crate) struct SlurmJob {
    role: Role,

    /// The pipeline's run folder
    out: PathBuf,
}

impl Job for SlurmJob {
    const COMMAND: &str = desk::COMMAND;
    const IS_STAGE: bool = false;
    type Summary = serde_json::Value;

    fn work(self, runner: &Runner) -> Result<Finished, Failure> {
        let desk = Desk::open(&self.out)?;
        match self.role {
            Role::Lead => lead::run(&desk, runner),
            Role::Task => task::run(&desk, runner),
        }
    }
}
