//! Finding and cancelling our own jobs.

use super::{Error, ask, on};

/// Of the states in `squeue`'s manual, those that a job never leaves.
const ENDED: [&str; 10] = [
    "BOOT_FAIL",
    "CANCELLED",
    "COMPLETED",
    "DEADLINE",
    "FAILED",
    "NODE_FAIL",
    "OUT_OF_MEMORY",
    "PREEMPTED",
    "REVOKED",
    "TIMEOUT",
];

/// Those in which it has processes, or is about to.
const RUNNING: [&str; 6] =
    ["CONFIGURING", "COMPLETING", "RESIZING", "RUNNING", "SIGNALING", "STAGE_OUT"];

/// The number of a job, or of a whole array.
pub type JobId = u64;

/// How far a job has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Queued, held, requeued or suspended. A state that a later Slurm adds is taken as this.
    Waiting,
    /// It has its cores.
    Running,
    /// It will not run again.
    Ended,
}

/// A job, or one task of an array.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Job {
    /// Its number, which the tasks of an array share.
    pub id: JobId,
    /// Whether it is a task of an array.
    pub is_task: bool,
    /// As Slurm names it, such as `PENDING`.
    pub state: String,
    /// Why it is in that state, such as `Priority`.
    pub reason: String,
}

impl Job {
    /// Its state, in broad terms.
    pub fn phase(&self) -> Phase {
        match self.state.as_str() {
            state if ENDED.contains(&state) => Phase::Ended,
            state if RUNNING.contains(&state) => Phase::Running,
            _ => Phase::Waiting,
        }
    }

    fn parse(line: &str) -> Option<Self> {
        let [id, task, state, reason] = line.trim().splitn(4, '|').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (state, reason) = (state.into(), reason.into());
        Some(Self { id: id.parse().ok()?, is_task: task != "N/A", state, reason })
    }
}

/// This user's jobs of that name. An ended job is among them only for `MinJobAge`.
///
/// They are not looked up by number: `squeue` fails on a number that has aged out, and Slurm gives
/// it to another job in the end.
pub fn jobs_named(name: &str) -> Result<Vec<Job>, Error> {
    jobs_on(None, name)
}

/// The same on one of several clusters.
#[doc(hidden)]
pub fn jobs_on(cluster: Option<&str>, name: &str) -> Result<Vec<Job>, Error> {
    let arguments =
        ["--me", "--all", "--array", "--states=all", "--noheader", "--format=%F|%K|%T|%r"];
    let mut arguments = arguments.map(String::from).to_vec();
    arguments.push(format!("--name={name}"));
    arguments.extend(on(cluster));
    // With several clusters, a line that names one comes before its jobs.
    Ok(ask("squeue", &arguments)?.lines().filter_map(Job::parse).collect())
}

/// Cancels these jobs or arrays, as far as they have that name. One that has ended is no error.
pub fn cancel(name: &str, jobs: impl IntoIterator<Item = JobId>) -> Result<(), Error> {
    cancel_on(None, name, jobs)
}

/// The same on one of several clusters.
#[doc(hidden)]
pub fn cancel_on(
    cluster: Option<&str>,
    name: &str,
    jobs: impl IntoIterator<Item = JobId>,
) -> Result<(), Error> {
    let mut jobs: Vec<JobId> = jobs.into_iter().collect();
    // The latest first, since the end of a job releases the one that depends on it.
    jobs.sort_unstable_by(|a, b| b.cmp(a));
    jobs.dedup();
    jobs.into_iter().try_for_each(|job| {
        let arguments: Vec<_> =
            on(cluster).into_iter().chain([format!("--name={name}"), job.to_string()]).collect();
        let Err(error) = ask("scancel", &arguments) else {
            return Ok(());
        };
        let is_live = |other: &Job| {
            other.id == job && other.phase() != Phase::Ended && other.state != "COMPLETING"
        };
        if jobs_on(cluster, name)?.iter().any(is_live) { Err(error) } else { Ok(()) }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_that_may_run_again_has_not_ended() {
        let phase = |state: &str| Job::parse(&format!("7|2|{state}|None")).unwrap().phase();
        for state in ["PENDING", "REQUEUED", "REQUEUE_HOLD", "SPECIAL_EXIT", "SUSPENDED", "NEW_ONE"]
        {
            assert_eq!(phase(state), Phase::Waiting, "{state}");
        }
        assert_eq!((phase("COMPLETING"), phase("TIMEOUT")), (Phase::Running, Phase::Ended));
        assert!(!Job::parse("8|N/A|PENDING|Dependency").unwrap().is_task);
        assert_eq!(Job::parse("CLUSTER: north"), None);
    }
}
