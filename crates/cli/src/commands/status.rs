//! `plylab status`.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use plylab_formats::{
    Kind,
    lab::{RunState, RunStatus},
};
use plylab_jobs::{Failure, Finished, Job, Runner, lab};
use plylab_store::RUNS_FOLDER;
use serde::Serialize;

use crate::table::{plain, table};

/// Show where runs stand: running, stopped or finished
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  plylab status\n  plylab status runs/sprt-007")]
pub(crate) struct StatusJob {
    /// A run folder, or a folder of them [default: runs]
    #[arg(value_name = "DIR")]
    folders: Vec<PathBuf>,

    /// Only the runs whose folder, command line, commits or subjects have this text
    #[arg(long, value_name = "TEXT")]
    grep: Option<String>,
}

#[derive(Serialize)]
pub(crate) struct Runs {
    runs: Vec<RunStatus>,
}

impl Job for StatusJob {
    const COMMAND: &str = "status";
    const IS_STAGE: bool = false;
    const STOPS_CLEANLY: bool = false;
    type Summary = Runs;

    fn work(self, runner: &Runner) -> Result<Finished<Runs>, Failure> {
        for folder in &self.folders {
            let refuse = |cause| Failure::bad_input(format_args!("{}: {cause}", folder.display()));
            folder.read_dir().map_err(refuse)?;
        }
        let folders = if self.folders.is_empty() { vec![RUNS_FOLDER.into()] } else { self.folders };
        let mut runs: Vec<_> = folders.iter().flat_map(|folder| lab::survey(folder)).collect();
        if let Some(text) = &self.grep {
            runs.retain(|run| mentions(run, &text.to_lowercase()));
        }
        runs.iter().flat_map(|run| &run.problem).for_each(|problem| runner.watch().warn(problem));
        let text = match (&folders[..], &runs[..]) {
            (_, []) if self.grep.is_some() => "No run has that text.".into(),
            (_, []) => format!("There are no runs in {}.", folders[0].display()),
            ([folder], [run, stages @ ..]) if Path::new(&run.folder) == folder => {
                details(run)
                    + &if stages.is_empty() { String::new() } else { format!("\n{}", list(stages)) }
            }
            _ => list(&runs),
        };
        Ok(Finished::new(text, Runs { runs }))
    }
}

fn mentions(run: &RunStatus, text: &str) -> bool {
    let sources = run.players.iter().flat_map(|player| &player.source);
    let sources = sources.flat_map(|source| [&source.commit, &source.subject]);
    let mut texts = [&run.folder, &run.subject].into_iter().chain(&run.command).chain(sources);
    texts.any(|own| own.to_lowercase().contains(text))
}

fn list(runs: &[RunStatus]) -> String {
    let row = |run: &RunStatus| {
        let state = if run.problem.is_some() { "unreadable".into() } else { run.outcome() };
        let llr = run.llr.map(|llr| format!("{llr:+.2}"));
        let cells = [
            Some(run.folder.clone()),
            run.start_minute(),
            Some(state),
            done(run),
            run.elo_text(),
            llr,
            run.time_left(),
            Some(run.subject.clone()),
        ];
        cells.map(Option::unwrap_or_default)
    };
    let headings = ["Run", "Started (UTC)", "State", "Games", "Elo (95%)", "LLR", "Left", "What"];
    table(headings, &runs.iter().map(row).collect::<Vec<_>>())
}

/// `1,200` or `1,200/5,000`, with the unit unless it is games.
fn done(run: &RunStatus) -> Option<String> {
    let (done, total) = run.count()?;
    let total = total.map(|total| format!("/{}", HumanCount(total))).unwrap_or_default();
    let unit = if run.games.is_some() { String::new() } else { format!(" {}", run.unit()) };
    Some(format!("{}{total}{unit}", HumanCount(done)))
}

fn details(run: &RunStatus) -> String {
    let state = match run.state {
        RunState::Stopped => "stopped; `plylab resume` carries it on".into(),
        _ => run.outcome(),
    };
    let mut lines = vec![
        ("Run", Some(format!("{} ({})", run.folder, run.kind))),
        ("State", Some(state)),
        ("What", Some(run.subject.clone()).filter(|subject| !subject.is_empty())),
    ];
    for player in &run.players {
        lines.push(("Player", Some(format!("{}: {}", player.name, player.spec))));
        lines.push(("  from", player.source.as_ref().map(ToString::to_string)));
    }
    let llr = run.llr.zip(run.llr_bounds);
    let figures = [
        (if run.games.is_some() { "Games" } else { "Done" }, done(run)),
        ("Elo", run.elo_text().map(|elo| elo.replace(')', ", 95%)"))),
        ("LLR", llr.map(|(llr, [lower, upper])| format!("{llr:.2} ({lower:.2}, {upper:.2})"))),
        ("Left", run.time_left()),
    ];
    let is_contest = matches!(Kind::named(&run.kind), Some(Kind::Match | Kind::Sprt));
    let summary = (is_contest && run.state == RunState::Finished)
        .then(|| lab::summary_text(run.folder.as_ref()).ok())
        .flatten();
    lines.extend(figures.into_iter().filter(|_| summary.is_none()));
    lines.extend([
        ("Started", run.started.clone()),
        ("Ended", run.ended.clone()),
        ("Machine", run.machine.as_ref().map(ToString::to_string)),
        ("Command", run.command.clone()),
    ]);
    let line =
        |(label, value): (&str, Option<String>)| Some(format!("{label:<8} {}\n", plain(&value?)));
    lines.into_iter().filter_map(line).chain(summary.map(|text| format!("\n{text}"))).collect()
}
