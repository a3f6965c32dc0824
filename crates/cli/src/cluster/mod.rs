//! `plylab run --on slurm`.
//!
//! The pipeline moves on within the cluster, so whoever started it may leave. A *lead* job walks
//! through the stages. At one that can be split it submits an array of *tasks*, and a new lead that
//! depends on them, and ends. That lead merges their work and walks on. The user's own process
//! submits the first lead, and after that only watches.

mod desk;
mod lead;
mod task;
mod watch;

use std::{env, path::PathBuf};

use plylab_pipeline::slurm::{self, Resources};

use self::desk::Desk;
pub(crate) use self::watch::{refuse_if_busy, run};
use crate::{
    console::Console,
    finish::{Failure, Finished},
};

const MAX_TASKS: i64 = 100_000;
const MAX_CORES: i64 = 1024;

#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct ClusterFlags {
    /// Run on a cluster that shares this folder. The same command joins the run again
    #[arg(long, value_name = "SCHEDULER", value_parser = ["slurm"])]
    on: Option<String>,

    /// Tasks that share a stage's games or positions
    #[arg(long, value_name = "N", default_value_t = 16, requires = "on")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_TASKS))]
    tasks: u32,

    /// Cores for each task, and for the job that merges and runs the other stages
    #[arg(long, value_name = "N", default_value_t = 1, requires = "on")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_CORES))]
    cores: u32,

    /// The partition to run in
    #[arg(long, value_name = "NAME", requires = "on")]
    partition: Option<String>,

    /// The account to charge
    #[arg(long, value_name = "NAME", requires = "on")]
    account: Option<String>,

    /// Each job's time limit, such as 30 (minutes) or 2:00:00; tasks that reach it are submitted again
    #[arg(long, value_name = "TIME", requires = "on")]
    time: Option<String>,

    /// Another option for sbatch, as in --sbatch=--mem=4G
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true, requires = "on")]
    #[arg(value_parser = sbatch_option)]
    sbatch: Vec<String>,

    /// Submit the run and leave it
    #[arg(long, requires = "on")]
    detach: bool,
}

/// `sbatch` would take any other word as the script.
fn sbatch_option(text: &str) -> Result<String, &'static str> {
    if text.starts_with("--") { Ok(text.into()) } else { Err("write it as --sbatch=--NAME=VALUE") }
}

impl ClusterFlags {
    pub(crate) fn is_on(&self) -> bool {
        self.on.is_some()
    }

    fn resources(&self) -> Resources {
        Resources {
            partition: self.partition.clone(),
            account: self.account.clone(),
            time: self.time.clone(),
            cores: self.cores,
            options: self.sbatch.clone(),
        }
    }
}

/// What the job scripts of `plylab run --on slurm` call
#[derive(clap::Args)]
#[command(hide = true)]
pub(crate) struct JobArgs {
    #[arg(value_parser = [lead::ROLE, task::ROLE])]
    role: String,

    /// The pipeline's run folder
    out: PathBuf,
}

impl JobArgs {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let desk = Desk::open(&self.out)?;
        if self.role == lead::ROLE { lead::run(&desk, console) } else { task::run(&desk, console) }
    }
}

/// A number that Slurm gives to the job that this process is.
fn from_slurm<T: std::str::FromStr>(variable: &str) -> Result<T, Failure> {
    let number = env::var(variable).ok().and_then(|text| text.parse().ok());
    number.ok_or_else(|| Failure::bad_input(format!("{variable} is not set: this is no Slurm job")))
}

impl From<slurm::Error> for Failure {
    fn from(error: slurm::Error) -> Self {
        Self::broken(error)
    }
}
