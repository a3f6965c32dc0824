//! `plylab suite`.

use std::path::PathBuf;

use plylab_formats::{
    Kind,
    suite::{SuiteSummary, Theme},
};
use plylab_probe::Suite;

use super::probe::{failure, percent};
use crate::{Failure, Finished, Input, Job, Machine, Out, Runner, Status, games::write_report};

const SHOWN_MISSES: usize = 20;

/// Run an engine on a suite of test positions, such as WAC or STS
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab suite wac.epd --engine ./my-engine --movetime 100",
    mut_arg("concurrency", |arg| arg.help("Positions searched at once [default: the cores]"))
)]
pub(super) struct SuiteJob {
    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    suite: Suite,
}

impl Job for SuiteJob {
    const COMMAND: &str = Kind::Suite.name();
    const WRITES: &[&str] = &["positions.parquet"];
    const IS_JOURNALLED: bool = true;
    type Summary = SuiteSummary;

    fn reads(&self) -> Vec<Input<'_>> {
        vec![Input::File(&self.suite.file), Input::Engine(&self.suite.engine)]
    }

    fn check(&self) -> Result<(), Failure> {
        self.suite.limit().map(drop).map_err(Failure::bad_input)
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<SuiteSummary>, Failure> {
        let watch = runner.watch();
        let prepared = self.suite.prepare(&self.machine.host(runner)?).map_err(failure(watch))?;
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary = prepared.run(&folder, watch).map_err(failure(watch))?;
        let report = write_report(&folder, summary.interrupted, watch)?;
        let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
        Ok(Finished::new(format!("{}{report}", text(&summary)), summary).with_status(status))
    }
}

fn text(SuiteSummary { engine, total, themes, missed, .. }: &SuiteSummary) -> String {
    let mut text = String::new();
    for miss in missed.iter().take(SHOWN_MISSES) {
        text += &format!("Missed {}: played {}; {}\n", miss.id, miss.played, miss.wanted());
    }
    if missed.len() > SHOWN_MISSES {
        text += &format!("The report lists {} more.\n", missed.len() - SHOWN_MISSES);
    }
    let width = themes.iter().map(|theme| theme.name.chars().count()).max().unwrap_or(0);
    for Theme { name, tally, .. } in themes {
        let points = tally.points.as_ref().map(|it| format!("  points {}", percent(it.share)));
        let (solved, points) = (percent(tally.share), points.unwrap_or_default());
        text += &format!("\n{name:width$}  solved {solved}{points}");
    }
    text += if themes.is_empty() { "\n" } else { "\n\n" };
    text += &format!("Engine   {}, at {}\n", engine.name, engine.search());
    text +=
        &format!("Solved   {} of {}, {}\n", total.solved, total.positions, percent(total.share));
    if let Some(points) = &total.points {
        text += &format!("Points   {} of {}, {}\n", points.won, points.most, percent(points.share));
    }
    text.trim_start().to_owned()
}
