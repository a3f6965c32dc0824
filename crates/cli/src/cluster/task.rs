//! One task of an array: it plays its share of a stage's games, or does one shard of its analysis or datagen.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use plylab_arena::{Contest, Event, Host, Progress, REFERENCE_SPEED, Team};
use plylab_store::TASKS_FOLDER;

use super::{
    desk::{Desk, Paper, Round, Standing},
    from_slurm,
};
use crate::{
    commands::{Command, run},
    console::Console,
    finish::{Failure, Finished},
    games::{self, Watch},
};

pub(super) const ROLE: &str = "task";

const POST_INTERVAL: Duration = Duration::from_secs(1);

pub(super) fn run(desk: &Desk, console: &Console) -> Result<Finished, Failure> {
    let task: u32 = from_slurm("SLURM_ARRAY_TASK_ID")?;
    let round: Round =
        desk.read()?.ok_or_else(|| Failure::broken("no stage has been handed over"))?;
    let (tasks, stage, process) = (round.tasks, &round.stage, std::process::id());
    let node = std::env::var("SLURMD_NODENAME").unwrap_or_default();
    console
        .note(format_args!("task {task} of {tasks} in `{stage}`: node {node}, process {process}"));
    let folder = desk.out.join(&round.stage);
    let cores_flag = match round.arguments.first().map(String::as_str) {
        Some("analyse") => Some("threads"),
        Some("datagen") => Some("concurrency"),
        _ => None,
    };
    if let Some(cores_flag) = cores_flag {
        let flags = [
            ("shard", format!("{task}/{}", round.tasks)),
            (cores_flag, desk.order.resources.cores.to_string()),
            ("out", shard_folder(&folder, task, round.tasks).to_string_lossy().into_owned()),
        ];
        return run::parse(&with_flags(&round.arguments, &flags))?.run(console);
    }

    let (contest, host) = contest(desk, &round.arguments, console)?;
    let team = Team::new(&folder, round.tasks, desk.order.resources.cores);
    let mut last_post = Instant::now();
    let mut listener = |event: Event| match event {
        Event::Warning(warning) => console.warn(warning),
        Event::Progress(progress) if last_post.elapsed() >= POST_INTERVAL => {
            last_post = Instant::now();
            post(desk, task, &progress);
        }
        _ => {}
    };
    let is_over = (contest.prepare(host, &mut listener))
        .and_then(|ready| ready.play_as_task(&team, task, console.stop_flag(), &mut listener))
        .map_err(|error| Watch::new(console).failure(error))?;
    if is_over {
        console.note("the stage is over, so its other tasks are cancelled");
        desk.cancel([from_slurm("SLURM_ARRAY_JOB_ID")?])?;
    }
    Finished::new("", &())
}

pub(super) fn shard_folder(stage: &Path, task: u32, tasks: u32) -> PathBuf {
    stage.join(TASKS_FOLDER).join(format!("{task}-of-{tasks}"))
}

/// A stage's match or SPRT, as the cluster plays it: a game on each core, and clocks that are scaled.
pub(super) fn contest(
    desk: &Desk,
    arguments: &[String],
    console: &Console,
) -> Result<(Contest, Host), Failure> {
    let cores = [("concurrency", desk.order.resources.cores.to_string())];
    let (mut contest, host) = match run::parse(&with_flags(arguments, &cores))? {
        Command::Match(args) => (args.contest(), args.flags.host(console)?),
        Command::Sprt(args) => (args.contest()?, args.flags.host(console)?),
        _ => return Err(Failure::broken("the stage plays no games")),
    };
    contest.reference_speed.get_or_insert(REFERENCE_SPEED);
    Ok((contest, host))
}

/// A stage's command line, with these flags in place of its own.
fn with_flags(arguments: &[String], flags: &[(&str, String)]) -> Vec<String> {
    let positionals = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
    let (own, positionals) = arguments.split_at(positionals);
    let stays =
        |word: &&String| !flags.iter().any(|(key, _)| word.starts_with(&format!("--{key}=")));
    let given = flags.iter().map(|(key, value)| format!("--{key}={value}"));
    own.iter().filter(stays).cloned().chain(given).chain(positionals.iter().cloned()).collect()
}

/// Every task replaces the one file, each from a draft of its own. It is only for show.
fn post(desk: &Desk, task: u32, progress: &Progress) {
    let Progress { games, expected_games, .. } = *progress;
    let standing = Standing { games, expected_games, text: games::standing(progress) };
    let draft = desk.path(&format!("{}.{task}", Standing::FILE));
    if let Ok(json) = serde_json::to_vec(&standing) {
        let _ =
            fs::write(&draft, json).and_then(|()| fs::rename(&draft, desk.path(Standing::FILE)));
    }
}
