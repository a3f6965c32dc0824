//! One task of an array: it plays its share of a stage's games, or does one shard of its analysis or datagen.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use plylab_arena::{Contest, Event, Host, Progress, REFERENCE_SPEED, Team};
use plylab_store::{Shard, TASKS_FOLDER};
use serde_json::Value;

use super::desk::{Desk, Paper, Round, from_slurm};
use crate::{Failure, Finished, Machine, Runner, Sharing, games::arena_failure};

const POST_INTERVAL: Duration = Duration::from_secs(1);

pub(super) fn run(desk: &Desk, runner: &Runner) -> Result<Finished, Failure> {
    let watch = runner.watch();
    let task: u32 = from_slurm("SLURM_ARRAY_TASK_ID")?;
    let round: Round =
        desk.read()?.ok_or_else(|| Failure::broken("no stage has been handed over"))?;
    let (tasks, stage, process) = (round.tasks, &round.stage, std::process::id());
    let node = std::env::var("SLURMD_NODENAME").unwrap_or_default();
    watch.note(format_args!("task {task} of {tasks} in `{stage}`: node {node}, process {process}"));
    let folder = desk.out.join(&round.stage);
    let mut job = runner.catalogue().parse(&round.arguments)?;
    let team = Team::new(&folder, round.tasks, desk.order.resources.cores);
    let mut last_post = Instant::now();
    let mut listener = |event: Event| match event {
        Event::Warning(warning) => watch.warn(warning),
        Event::Progress(progress) if last_post.elapsed() >= POST_INTERVAL => {
            last_post = Instant::now();
            post(desk, task, &progress);
        }
        _ => {}
    };
    let (stop, listener) = (watch.flag(), &mut listener);
    let played = match job.0.sharing()? {
        Sharing::Team { contest, log } => (scaled(*contest)
            .prepare(host(log, desk, runner)?, listener))
        .and_then(|ready| ready.play_as_task(&team, task, stop, listener)),
        Sharing::Tuning { spsa, log } => (spsa.prepare(host(log, desk, runner)?, listener))
            .and_then(|ready| ready.play_as_task(&team, task, stop, listener)),
        Sharing::Shards { .. } => {
            let shard = Shard::new(task, tasks)
                .ok_or_else(|| Failure::broken("the array has no such task"))?;
            let cores = desk.order.resources.cores as usize;
            job.0.take_shard(shard, cores, shard_folder(&folder, task, tasks));
            return job.run(runner);
        }
        Sharing::Whole => return Err(Failure::broken("the stage cannot be shared")),
    };
    let is_over = played.map_err(arena_failure(watch))?;
    if is_over {
        watch.note("the stage is over, so its other tasks are cancelled");
        desk.cancel([from_slurm("SLURM_ARRAY_JOB_ID")?])?;
    }
    Ok(Finished::new("", Value::Null))
}

pub(super) fn shard_folder(stage: &Path, task: u32, tasks: u32) -> PathBuf {
    stage.join(TASKS_FOLDER).join(format!("{task}-of-{tasks}"))
}

/// A stage's match or SPRT as the cluster plays it, with clocks that are scaled to each node.
pub(super) fn scaled(mut contest: Contest) -> Contest {
    contest.reference_speed.get_or_insert(REFERENCE_SPEED);
    contest
}

/// This node, which plays a game on each core.
pub(super) fn host(log: Option<PathBuf>, desk: &Desk, runner: &Runner) -> Result<Host, Failure> {
    Machine { concurrency: Some(desk.order.resources.cores as usize), log }.host(runner)
}

/// Every task replaces the one file, each from a draft of its own. It is only for show.
fn post(desk: &Desk, task: u32, progress: &Progress) {
    let draft = desk.path(&format!("{}.{task}", Progress::FILE));
    if let Ok(json) = serde_json::to_vec(progress) {
        let _ =
            fs::write(&draft, json).and_then(|()| fs::rename(&draft, desk.path(Progress::FILE)));
    }
}
