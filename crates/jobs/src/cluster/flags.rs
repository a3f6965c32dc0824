//! What the user asks of the cluster.

use plylab_pipeline::slurm::Resources;

const MAX_TASKS: i64 = 100_000;
const MAX_CORES: i64 = 1024;

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct ClusterFlags {
    /// Run on a cluster that shares this folder. The same command joins the run again
    #[arg(long, value_name = "SCHEDULER", value_parser = ["slurm"])]
    on: Option<String>,

    /// Tasks that share a stage's games or positions
    #[arg(long, value_name = "N", default_value_t = 16, requires = "on")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=MAX_TASKS))]
    pub(super) tasks: u32,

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
    pub(super) detach: bool,
}

/// `sbatch` would take any other word as the script.
fn sbatch_option(text: &str) -> Result<String, &'static str> {
    if text.starts_with("--") { Ok(text.into()) } else { Err("write it as --sbatch=--NAME=VALUE") }
}

impl ClusterFlags {
    pub(crate) fn is_on(&self) -> bool {
        self.on.is_some()
    }

    pub(super) fn resources(&self) -> Resources {
        Resources {
            partition: self.partition.clone(),
            account: self.account.clone(),
            time: self.time.clone(),
            cores: self.cores,
            options: self.sbatch.clone(),
        }
    }
}
