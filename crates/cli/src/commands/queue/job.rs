//! One job of a queue, in a process of its own, so that whatever befalls it costs no other job.

use std::{io, path::PathBuf, process, thread};

use plylab_jobs::{
    Failure, Finished, Group, Job, Runner, Status,
    lab::{Queue, launch},
};
use serde_json::Value;

/// Held by the job that is running. One whose runner was killed has it until it has stopped.
const TURN_LOCK: &str = "turn.lock";

pub(super) type Outcome = Result<Finished, Failure>;

pub(super) fn outcome_file(queue: &Queue, id: u32) -> PathBuf {
    queue.job_folder(id).join("outcome.json")
}

/// What `plylab queue run` starts for each job. It stops when its standard input ends
#[derive(clap::Args)]
#[command(hide = true)]
pub(super) struct OneJob {
    #[command(flatten)]
    queue: Queue,

    id: u32,
}

impl Job for OneJob {
    const COMMAND: &str = "queue job";
    const GROUP: Option<Group> = super::GROUP;
    const IS_STAGE: bool = false;
    type Summary = Value;

    fn work(self, runner: &Runner) -> Outcome {
        let _turn = self.queue.wait_for(TURN_LOCK)?;
        let file = outcome_file(&self.queue, self.id);
        plylab_store::remove_file(&file)?;
        let outcome = self.perform(runner);
        plylab_store::write_json(&file, &outcome)?;
        outcome
    }
}

impl OneJob {
    fn perform(&self, runner: &Runner) -> Outcome {
        let mut queued = self.queue.read()?.get(self.id)?.clone();
        let folder = self.queue.job_folder(self.id);
        plylab_store::invocations::read_diffs(&folder, &mut queued.launch.pins)?;
        let job = launch::adopt(queued.launch, runner)?;
        for (file, hash) in &queued.engine_files {
            if plylab_store::hash_file(file)? != *hash {
                return Err(Failure::bad_input(format_args!(
                    "{} has changed since the job was added; queue a copy of it, or git=REVISION",
                    file.display()
                )));
            }
        }
        // The runner holds the other end, and the system closes that however the runner ends.
        let (watch, stops_cleanly) = (runner.watch().clone(), job.stops_cleanly());
        thread::spawn(move || {
            _ = io::copy(&mut io::stdin(), &mut io::sink());
            watch.stop();
            if !stops_cleanly {
                process::exit(Status::Interrupted as i32);
            }
        });
        job.run(runner)
    }
}
