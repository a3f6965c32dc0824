//! The job that walks through the stages, merges what the tasks have done, and submits more.

use std::{fs, path::Path};

use plylab_arena::Team;
use plylab_formats::games::Progress;
use plylab_pipeline::{
    Pipeline, Plan, Source, Step, Summary,
    slurm::{self, JobId},
};
use plylab_store::{MANIFEST_FILE, TASKS_FOLDER};
use serde_json::Value;

use super::{
    desk::{Desk, Outcome, Paper, Role, Round, from_slurm},
    patience::{patiently, submit},
    task,
};
use crate::{
    Failure, Finished, Out, Runner, Sharing,
    commands::spsa,
    games::{self, arena_failure},
    stages::{self, Halt, Stages},
};

/// A stage is given up when this many arrays in a row have added nothing to it.
const MAX_IDLE_ROUNDS: u32 = 2;
const LOG_LINES_SHOWN: usize = 5;

pub(super) fn run(desk: &Desk, runner: &Runner) -> Result<Finished, Failure> {
    let lead = Lead { desk, runner, job: from_slurm("SLURM_JOB_ID")? };
    let outcome: Outcome = match lead.walk() {
        Ok(finished) => Ok(finished),
        Err(Halt::HandedOver) => return Ok(Finished::new("", Value::Null)),
        // The job was cancelled, preempted or out of time, which says nothing about the pipeline.
        Err(Halt::Failed(_)) if runner.watch().is_stopped() => {
            return Err(Failure::interrupted());
        }
        Err(Halt::Failed(failure)) => Err(failure),
    };
    desk.write(&outcome)?;
    Ok(Finished::new("", Value::Null))
}

struct Lead<'a> {
    desk: &'a Desk,
    runner: &'a Runner,
    job: JobId,
}

impl Lead<'_> {
    fn walk(&self) -> Result<Finished<Summary>, Halt> {
        let Self { desk, runner, job } = *self;
        // If this job was requeued, it may have submitted some before.
        patiently(runner.watch(), || {
            desk.cancel(desk.live_jobs()?.into_iter().filter(|&id| id != job))
        })?;

        let request = &desk.order.request;
        let commands = Stages::new(runner);
        let pipeline = Pipeline::parse(Source::new(&request.name, &request.text))?;
        let plan = Plan::new(pipeline, &request.set, &commands)?;
        // An earlier lead has announced the stages up to the one that it left to the tasks.
        let announced = desk.read::<Round>()?.map(|round| round.stage);
        stages::walk(&plan, &desk.out, announced, false, runner, |step| self.execute(step))
    }

    fn execute(&self, step: &Step) -> Result<Finished, Halt> {
        let (job, folder) =
            (self.runner.catalogue().parse(&step.arguments)?, self.desk.out.join(&step.name));
        let (watch, host) = (self.runner.watch(), |log| task::host(log, self.desk, self.runner));
        let fail = &arena_failure(watch);
        // The warnings of a preparation are repeated by the merge.
        match job.0.sharing()? {
            Sharing::Whole => Ok(job.run(self.runner)?),
            Sharing::Team { contest, log } => {
                let ready =
                    task::scaled(*contest).prepare(host(log)?, &mut |_| {}).map_err(fail)?;
                let merge = |team: &Team| {
                    let finished =
                        games::merge(ready.merge_of(team).map_err(fail)?, &folder, watch)?;
                    (!finished.summary.interrupted).then(|| finished.into_json()).transpose()
                };
                self.play(step, &folder, merge, |team| ready.useful_tasks(team))
            }
            Sharing::Tuning { spsa, log } => {
                let ready = spsa.prepare(host(log)?, &mut |_| {}).map_err(fail)?;
                let merge = |team: &Team| {
                    let summary = ready.merge(team, watch.flag(), &mut games::relay_merge(watch));
                    let summary = Some(summary.map_err(fail)?).filter(|it| !it.interrupted);
                    summary.map(|it| spsa::finish(it, &folder, watch)?.into_json()).transpose()
                };
                self.play(step, &folder, merge, |team| ready.useful_tasks(team))
            }
            Sharing::Shards { is_finished, merge } => {
                let tasks = self.most_tasks()?;
                let shards: Vec<_> =
                    (1..=tasks).map(|task| task::shard_folder(&folder, task, tasks)).collect();
                let has_had_round =
                    self.desk.read::<Round>()?.is_some_and(|round| round.stage == step.name);
                if has_had_round && shards.iter().all(|shard| is_finished(shard)) {
                    return Ok(merge(&shards, &Out::at(folder), self.runner)?);
                }
                self.hand_over(step, &folder, tasks)
            }
        }
    }

    fn most_tasks(&self) -> Result<u32, Failure> {
        let (wanted, allowed) =
            (self.desk.order.tasks, patiently(self.runner.watch(), slurm::max_array_tasks)?);
        if allowed < wanted && self.desk.read::<Round>()?.is_none() {
            self.runner.watch().warn(format_args!(
                "this cluster allows {allowed} tasks in an array, not {wanted}"
            ));
        }
        Ok(wanted.min(allowed))
    }

    /// Ends the stage if `merge` finds the tasks' work complete, and else submits more tasks.
    fn play(
        &self,
        step: &Step,
        folder: &Path,
        merge: impl FnOnce(&Team) -> Result<Option<Finished>, Failure>,
        useful_tasks: impl FnOnce(&Team) -> u32,
    ) -> Result<Finished, Halt> {
        let team = Team::new(folder, self.most_tasks()?, self.desk.order.resources.cores);
        let has_begun = folder.join(TASKS_FOLDER).exists() || folder.join(MANIFEST_FILE).exists();
        if has_begun && let Some(finished) = merge(&team)? {
            return Ok(finished);
        }
        team.disband().map_err(arena_failure(self.runner.watch()))?;
        self.hand_over(step, folder, useful_tasks(&team))
    }

    /// Submits the tasks, and the lead that will carry on after them.
    fn hand_over(&self, step: &Step, folder: &Path, tasks: u32) -> Result<Finished, Halt> {
        let Self { desk, runner, job } = *self;
        if runner.watch().is_stopped() {
            return Err(Failure::interrupted().into());
        }
        let journal_bytes = journal_bytes(&folder.join(TASKS_FOLDER));
        let idle = desk.read::<Round>()?;
        let idle =
            idle.filter(|last| last.stage == step.name && last.journal_bytes == journal_bytes);
        let idle_rounds = idle.map_or(0, |last| last.idle_rounds + 1);
        if idle_rounds >= MAX_IDLE_ROUNDS {
            return Err(self.give_up().into());
        }
        let (stage, arguments) = (step.name.clone(), step.arguments.clone());
        // There is none before the first round.
        let _ = fs::remove_file(desk.path(Progress::FILE));
        desk.write(&Round { stage, arguments, tasks, journal_bytes, idle_rounds })?;

        let array = submit(desk, runner.watch(), Role::Task, Some(tasks), &[])?;
        let next =
            submit(desk, runner.watch(), Role::Lead, None, &[array, job]).inspect_err(|_| {
                // The refusal is the error to report.
                let _ = desk.cancel([array]);
            })?;
        runner
            .watch()
            .note(format_args!("job {array} has {tasks} tasks, and job {next} merges them"));
        Err(Halt::HandedOver)
    }

    fn give_up(&self) -> Failure {
        let path = self.desk.path(&format!("{}.1.log", Role::Task.name()));
        let log = fs::read_to_string(&path).unwrap_or_default();
        let lines: Vec<&str> = log.lines().collect();
        let last = &lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..];
        let last: String = last.iter().map(|line| format!("\n  {line}")).collect();
        Failure::broken(format_args!(
            "{MAX_IDLE_ROUNDS} arrays of tasks in a row ended without doing any work; see {}{last}",
            path.display()
        ))
    }
}

fn journal_bytes(tasks: &Path) -> u64 {
    let entries = |folder: &Path| fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries(tasks).flat_map(|task| entries(&task.path()));
    let journals = files.filter(|file| file.file_name().to_string_lossy().starts_with("journal."));
    journals.filter_map(|file| Some(file.metadata().ok()?.len())).sum()
}
