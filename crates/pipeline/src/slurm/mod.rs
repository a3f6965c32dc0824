//! Slurm, through its commands: `sbatch`, `squeue`, `scancel` and `scontrol`.

mod queue;
mod submit;

use std::{
    env,
    io::ErrorKind,
    process::{Command, Stdio},
};

pub use self::{
    queue::{Job, JobId, Phase, cancel, cancel_on, jobs_named, jobs_on},
    submit::{Batch, Resources, max_array_tasks},
};

/// The variables that say how to reach the cluster.
const CONNECTION: [&str; 4] = ["SLURM_CONF", "SLURM_CONF_SERVER", "SLURM_JWT", "SLURM_CLUSTERS"];

/// A Slurm command that could not do its work.
#[derive(Debug, thiserror::Error)]
#[error("{program}: {cause}")]
pub struct Error {
    program: &'static str,
    cause: String,
}

/// What Slurm's commands say when the controller is busy, restarting or out of reach.
const OUTAGES: [&str; 7] = [
    "timed out",
    "unable to contact",
    "temporarily",
    "connection refused",
    "zero bytes",
    "standby mode",
    "communication",
];

impl Error {
    /// Whether the same command may well work in a moment. If not, Slurm has refused it.
    #[doc(hidden)]
    pub fn is_outage(&self) -> bool {
        let cause = self.cause.to_lowercase();
        OUTAGES.iter().any(|words| cause.contains(words))
    }
}

/// The option that has a command ask `cluster`, and not the one that it is run on.
fn on(cluster: Option<&str>) -> Option<String> {
    cluster.map(|name| format!("--clusters={name}"))
}

/// Runs one of Slurm's commands, and returns its output.
fn ask(program: &'static str, arguments: &[String]) -> Result<String, Error> {
    let mut command = Command::new(program);
    // A user's `SQUEUE_` and `SCANCEL_` variables would hide jobs from us, and a job's own `SLURM_`
    // variables would pass its resources on to the jobs that it submits.
    for name in env::vars_os().filter_map(|(name, _)| name.into_string().ok()) {
        let meddles = ["SLURM_", "SQUEUE_", "SCANCEL_"].iter().any(|start| name.starts_with(start));
        if meddles && !CONNECTION.contains(&name.as_str()) {
            command.env_remove(name);
        }
    }
    let fail = |cause| Error { program, cause };
    let output = command.args(arguments).stdin(Stdio::null()).output().map_err(|cause| {
        fail(match cause.kind() {
            ErrorKind::NotFound => {
                "not found; --on slurm needs Slurm's commands on the PATH".into()
            }
            _ => cause.to_string(),
        })
    })?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    let lines = complaint.lines().map(|line| line.trim_start_matches(&format!("{program}: ")));
    let lines: Vec<&str> = lines.map(|line| line.trim_start_matches("error: ")).collect();
    Err(fail(if lines.is_empty() { output.status.to_string() } else { lines.join("; ") }))
}
