//! `plylab run`.

use std::{
    cell::RefCell,
    collections::HashSet,
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
};

use clap::{CommandFactory, Parser};
use plylab_pipeline::{
    Action, Change, Commands, Ending, Key, Need, Pipeline, Plan, Refusal, Source, Step,
};
use plylab_players::Spec;
use serde_json::json;

use crate::{
    Cli,
    cluster::{self, ClusterFlags},
    console::Console,
    finish::{Failure, Finished, Status},
    flags::Out,
    stage_key,
};

/// Run a pipeline: a TOML file whose stages are plylab commands
#[derive(clap::Args)]
#[command(after_help = after_help())]
pub(crate) struct Args {
    /// A TOML file, or the name of a built-in pipeline
    pipeline: PathBuf,

    /// Set one of its variables; a variable set twice is a list
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,

    /// Check the whole pipeline, and run nothing
    #[arg(long)]
    check: bool,

    /// Say which stages would be skipped, resumed or done again, and why
    #[arg(long, conflicts_with = "check")]
    dry_run: bool,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    cluster: ClusterFlags,
}

fn after_help() -> String {
    format!(
        "Built-in pipelines: {}\n\nExample:\n  plylab run tune-from-pgn --set pgn=games.pgn --out runs/mine",
        plylab_pipeline::built_in().collect::<Vec<_>>().join(", ")
    )
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    let (key, value) = text.split_once('=').ok_or("it must be KEY=VALUE")?;
    Ok((key.trim().to_owned(), value.to_owned()))
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let source = Source::find(&self.pipeline)?;
        let commands = Plylab::new(console);
        let plan = Plan::new(Pipeline::parse(source.clone())?, &self.set, &commands)?;
        if self.check {
            let text = format!("{}: no mistakes found", self.pipeline.display());
            return Finished::new(text, &json!({ "steps": plan.steps() }));
        }
        if self.dry_run {
            // Without --out, the run would get a new folder, which holds nothing.
            let unmade = Path::new("runs").join(format!("{}-<new>", source.stem()));
            return dry_run(&plan, self.out.given().unwrap_or(&unmade));
        }
        let out = self.out.folder(&source.stem())?;
        if self.cluster.is_on() {
            return cluster::run(&plan, (&source, &self.set), &out, &self.cluster, console);
        }
        cluster::refuse_if_busy(&out)?;
        here(&plan, &out, console)
    }
}

fn dry_run(plan: &Plan, out: &Path) -> Result<Finished, Failure> {
    let needs = plan.dry_run(out)?;
    let width = needs.iter().map(|need| need.stage.len()).max().unwrap_or(0);
    let line = |Need { stage, action, reason, .. }: &Need| {
        format!("{stage:width$}  {:7}  {reason}\n", action.to_string())
    };
    Finished::new(needs.iter().map(line).collect::<String>(), &json!({ "stages": needs }))
}

/// Why a walk through the stages ended before the last.
pub(crate) enum Halt {
    /// Other jobs of a cluster carry on from here.
    HandedOver,
    Failed(Failure),
}

/// Runs every stage in this process.
pub(crate) fn here(plan: &Plan, out: &Path, console: &Console) -> Result<Finished, Failure> {
    let execute = |step: &Step| Ok(parse(&step.arguments)?.run(console)?);
    carry_out(plan, out, None, console, execute).map_err(|halt| match halt {
        Halt::Failed(failure) => failure,
        Halt::HandedOver => unreachable!("no stage is handed over here"),
    })
}

/// Has `execute` run each stage that is not current, and writes the report. The stages up to
/// `announced` are not announced again.
pub(crate) fn carry_out(
    plan: &Plan,
    out: &Path,
    mut announced: Option<String>,
    console: &Console,
    mut execute: impl FnMut(&Step) -> Result<Finished, Halt>,
) -> Result<Finished, Halt> {
    let (steps, mut number) = (plan.steps(), 0);
    let announce = |Need { stage, action, reason, .. }: &Need| {
        number += 1;
        if announced.is_some() {
            announced.take_if(|last| last == stage);
        } else if *action == Action::Run {
            console.note(format_args!("[{number}/{steps}] {stage}"));
        } else {
            console.note(format_args!("[{number}/{steps}] {stage}: {action}, as {reason}"));
        }
    };
    let summary = plan.run(out, announce, |step| {
        execute(step).and_then(|finished| Ok(conclude(finished, console)?)).map_err(|halt| {
            match halt {
                Halt::Failed(failure) => Halt::Failed(at_stage(failure, step, out)),
                halt => halt,
            }
        })
    });
    let summary = summary.map_err(|halt| match halt {
        // Ctrl-C cut short the build or the start of an engine, which is not to blame.
        Halt::Failed(Failure { status: Status::BadInput, .. })
            if console.stop_flag().load(Relaxed) =>
        {
            Failure::interrupted().into()
        }
        halt => halt,
    })?;
    let report = plylab_report::write(out).map_err(Failure::from)?;
    let status = match summary.ending {
        Ending::Done => Status::Done,
        Ending::Undecided => Status::Undecided,
        Ending::Failed => Status::SprtFailed,
        Ending::Invalid => Status::Broken,
    };
    let text = format!("{}\n{}", report.answer, report.path.display());
    Ok(Finished::new(text, &summary)?.with_status(status))
}

pub(crate) fn parse(arguments: &[String]) -> Result<super::Command, Failure> {
    let words = std::iter::once("plylab").chain(arguments.iter().map(String::as_str));
    Ok(Cli::try_parse_from(words).map_err(Failure::bad_input)?.command)
}

fn conclude(finished: Finished, console: &Console) -> Result<(Ending, serde_json::Value), Failure> {
    console.note(format_args!("{}\n", finished.text.trim_end()));
    let ending = match finished.status {
        Status::Done => Ending::Done,
        Status::SprtFailed => Ending::Failed,
        Status::Undecided => Ending::Undecided,
        Status::Broken => Ending::Invalid,
        Status::BadInput => return Err(Failure::bad_input("its input was refused")),
        Status::Interrupted => return Err(Failure::interrupted()),
    };
    Ok((ending, finished.summary))
}

fn at_stage(failure: Failure, step: &Step, out: &Path) -> Failure {
    let message = match failure.status {
        Status::Interrupted => format!(
            "interrupted in stage `{}`; to resume the whole pipeline, repeat its command with --out {}",
            step.name,
            out.display()
        ),
        _ => format!("stage `{}`: {}", step.name, failure.message),
    };
    Failure { message, ..failure }
}

/// Keys whose path a command writes. Every other path is an input, and has to exist.
const OUTPUT_KEYS: [&str; 3] = ["log", "cache", "output"];

/// This program's commands, as a pipeline sees them.
pub(crate) struct Plylab {
    /// Checking a spec starts its program, which once is enough for.
    checked_specs: RefCell<HashSet<String>>,
    console: Console,
}

impl Plylab {
    pub(crate) fn new(console: &Console) -> Self {
        Self { checked_specs: RefCell::default(), console: console.clone() }
    }
}

impl Commands for Plylab {
    fn catalogue(&self) -> clap::Command {
        Cli::command()
    }

    fn files(&self, command: &str) -> Vec<String> {
        let own: &[&str] = match command {
            "match" | "sprt" | "merge" => &["games.pgn", "games.parquet"],
            "tune" => &["weights.toml", "piece-values.toml", "positions.epd"],
            "datagen" => &["games.viri"],
            "train" => &["network.nnue", "quantised.bin"],
            "puzzles" => &["puzzles.csv"],
            "analyse" => &["games.pgn", "games.parquet", "moves.parquet", "puzzles.csv"],
            "calibrate" => &["levels.toml", "figures.toml"],
            _ => &[],
        };
        own.iter().chain(&[plylab_store::SUMMARY_FILE]).map(|&file| file.to_owned()).collect()
    }

    fn check(&self, step: &Step, is_to_come: &dyn Fn(&Path) -> bool) -> Result<(), Refusal> {
        for setting in &step.settings {
            let path = Path::new(&setting.value);
            let is_input = setting.is_path && !OUTPUT_KEYS.contains(&setting.key.as_str());
            let is_built_in = matches!(
                (&*setting.key, &*setting.value),
                ("weights", "beginner" | "default") | ("start", "default")
            );
            if is_input && !is_built_in && path != "-" && !is_to_come(path) {
                path.metadata().map_err(|cause| {
                    Refusal::of_setting(setting, format_args!("{}: {cause}", path.display()))
                })?;
            }
            if setting.is_spec && self.checked_specs.borrow_mut().insert(setting.value.clone()) {
                let spec: Spec =
                    setting.value.parse().map_err(|cause| Refusal::of_setting(setting, cause))?;
                spec.check(is_to_come).map_err(|cause| Refusal::of_setting(setting, cause))?;
            }
        }
        let checked = parse(&step.arguments).and_then(|command| command.check());
        checked.map_err(|failure| Refusal::of_step(failure.message))
    }

    fn key(&self, step: &Step) -> Result<Key, String> {
        stage_key::key(step, &self.console)
    }

    fn keeps_work(&self, step: &Step, change: &Change) -> bool {
        stage_key::keeps_work(step, change)
    }
}

impl From<plylab_pipeline::Error> for Failure {
    fn from(error: plylab_pipeline::Error) -> Self {
        Self::of(error.is_bad_input(), error)
    }
}

impl From<plylab_pipeline::Error> for Halt {
    fn from(error: plylab_pipeline::Error) -> Self {
        Self::Failed(error.into())
    }
}

impl From<Failure> for Halt {
    fn from(failure: Failure) -> Self {
        Self::Failed(failure)
    }
}
