//! The job that walks through the stages, merges what the tasks have done, and submits more.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
};

use plylab_arena::{DatagenMerge, Team};
use plylab_pipeline::{
    Pipeline, Plan, Source, Step,
    slurm::{self, JobId},
};
use plylab_store::{MANIFEST_FILE, TASKS_FOLDER};

use super::{
    desk::{Desk, Outcome, Paper, Round, Standing},
    from_slurm, task,
};
use crate::{
    commands::{
        analyse, datagen,
        run::{self, Halt, Plylab},
    },
    console::Console,
    finish::{Failure, Finished},
    games::{self, Watch},
};

pub(super) const ROLE: &str = "lead";

/// A stage is given up when this many arrays in a row have added nothing to it.
const MAX_IDLE_ROUNDS: u32 = 2;
const LOG_LINES_SHOWN: usize = 5;

pub(super) fn run(desk: &Desk, console: &Console) -> Result<Finished, Failure> {
    let lead = Lead { desk, console, job: from_slurm("SLURM_JOB_ID")? };
    let outcome: Outcome = match lead.walk() {
        Ok(finished) => Ok(finished),
        Err(Halt::HandedOver) => return Finished::new("", &()),
        // The job was cancelled, preempted or out of time, which says nothing about the pipeline.
        Err(Halt::Failed(_)) if console.stop_flag().load(Relaxed) => {
            return Err(Failure::interrupted());
        }
        Err(Halt::Failed(failure)) => Err(failure),
    };
    desk.write(&outcome)?;
    Finished::new("", &())
}

struct Lead<'a> {
    desk: &'a Desk,
    console: &'a Console,
    job: JobId,
}

impl Lead<'_> {
    fn walk(&self) -> Result<Finished, Halt> {
        let Self { desk, console, job } = *self;
        // If this job was requeued, it may have submitted some before.
        let others = desk.live_jobs().map_err(Failure::from)?.into_iter().filter(|&id| id != job);
        desk.cancel(others).map_err(Failure::from)?;

        let request = &desk.order.request;
        let commands = Plylab::new(console);
        let pipeline = Pipeline::parse(Source::new(&request.name, &request.text))?;
        let plan = Plan::new(pipeline, &request.set, &commands)?;
        // An earlier lead has announced the stages up to the one that it left to the tasks.
        let announced = desk.read::<Round>()?.map(|round| round.stage);
        run::carry_out(&plan, &desk.out, announced, console, |step| self.execute(step))
    }

    fn execute(&self, step: &Step) -> Result<Finished, Halt> {
        let has = |key: &str, value: Option<&str>| {
            let mut settings = step.settings.iter().filter(|setting| setting.key == key);
            settings.any(|setting| value.is_none_or(|value| setting.value == value))
        };
        let folder = self.desk.out.join(&step.name);
        match step.command.as_str() {
            "match" | "sprt" if !has("shard", None) => self.play(step, &folder),
            "analyse" if !has("shard", None) && !has("evals", Some("embedded")) => {
                let merge =
                    |shards: &[_]| analyse::merge(shards, || Ok(folder.clone()), self.console);
                self.in_shards(step, &folder, plylab_analysis::is_finished, merge)
            }
            "datagen" if !has("shard", None) => {
                let merge =
                    |shards: &[_]| datagen::merge(shards, || Ok(folder.clone()), self.console);
                self.in_shards(step, &folder, DatagenMerge::is_finished, merge)
            }
            _ => Ok(run::parse(&step.arguments)?.run(self.console)?),
        }
    }

    fn most_tasks(&self) -> Result<u32, Failure> {
        let (wanted, allowed) = (self.desk.order.tasks, slurm::max_array_tasks()?);
        if allowed < wanted && self.desk.read::<Round>()?.is_none() {
            self.console.warn(format_args!(
                "this cluster allows {allowed} tasks in an array, not {wanted}"
            ));
        }
        Ok(wanted.min(allowed))
    }

    fn play(&self, step: &Step, folder: &Path) -> Result<Finished, Halt> {
        let (contest, host) = task::contest(self.desk, &step.arguments, self.console)?;
        let watch = Watch::new(self.console);
        let fail = |error| watch.failure(error);
        // The merge repeats the warnings.
        let prepared = contest.prepare(host, &mut |_| {}).map_err(fail)?;
        let team = Team::new(folder, self.most_tasks()?, self.desk.order.resources.cores);
        if folder.join(TASKS_FOLDER).exists() || folder.join(MANIFEST_FILE).exists() {
            let merge = prepared.merge_of(&team).map_err(fail)?;
            let finished = games::merge(merge, folder, self.console)?;
            if finished.summary["interrupted"] == false {
                return Ok(finished);
            }
        }
        team.disband().map_err(fail)?;
        self.hand_over(step, folder, prepared.useful_tasks(&team))
    }

    /// For a stage of which each task does one shard.
    fn in_shards(
        &self,
        step: &Step,
        folder: &Path,
        is_finished: fn(&Path) -> bool,
        merge: impl FnOnce(&[PathBuf]) -> Result<Finished, Failure>,
    ) -> Result<Finished, Halt> {
        let tasks = self.most_tasks()?;
        let shards: Vec<_> =
            (1..=tasks).map(|task| task::shard_folder(folder, task, tasks)).collect();
        let has_had_round =
            self.desk.read::<Round>()?.is_some_and(|round| round.stage == step.name);
        if has_had_round && shards.iter().all(|shard| is_finished(shard)) {
            return Ok(merge(&shards)?);
        }
        self.hand_over(step, folder, tasks)
    }

    /// Submits the tasks, and the lead that will carry on after them.
    fn hand_over(&self, step: &Step, folder: &Path, tasks: u32) -> Result<Finished, Halt> {
        let Self { desk, console, job } = *self;
        if console.stop_flag().load(Relaxed) {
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
        let _ = fs::remove_file(desk.path(Standing::FILE));
        desk.write(&Round { stage, arguments, tasks, journal_bytes, idle_rounds })?;

        let array = desk.submit(task::ROLE, Some(tasks), &[])?;
        let next = desk.submit(ROLE, None, &[array, job]).inspect_err(|_| {
            // The refusal is the error to report.
            let _ = desk.cancel([array]);
        })?;
        console.note(format_args!("job {array} has {tasks} tasks, and job {next} merges them"));
        Err(Halt::HandedOver)
    }

    fn give_up(&self) -> Failure {
        let path = self.desk.path(&format!("{}.1.log", task::ROLE));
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
