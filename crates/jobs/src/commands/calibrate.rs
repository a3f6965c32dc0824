//! `plylab calibrate`.

use std::path::PathBuf;

use plylab_calibrate::{Implied, Settings, Summary};
use plylab_formats::Kind;

use crate::{Effect, Failure, Finished, Input, Job, Out, Runner, flags::Threads};

/// Fit the levels to people's games and test them, put any bot on the human scale, or rate a person
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plylab calibrate --human chesscom.pgn.zst --shape lichess.pgn.zst --out runs/levels
  plylab calibrate --human chesscom.pgn.zst --engine ./mybot,movetime=20
  plylab calibrate --human my-games.pgn --player me --out runs/me
  plylab calibrate --results mybot-games.pgn --bot MyBot
  plylab calibrate                      the tests that need no games of people")]
pub(super) struct CalibrateJob {
    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,
}

impl Job for CalibrateJob {
    const COMMAND: &str = Kind::Calibrate.name();
    const WRITES: &[&str] = &["levels.toml", "figures.toml"];
    const EFFECTS: &[(&str, Effect)] = &[("cache", Effect::None)];
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        let Settings { judge, second_judge, engines, .. } = &self.settings;
        let engines = engines.iter().chain(judge).chain(second_judge).map(Input::Engine);
        Input::files(self.settings.files()).chain(engines).chain([Input::BuiltIn]).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        Ok(self.settings.check()?)
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        self.check()?;
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary = self
            .threads
            .install(|| self.settings.run(&folder, &runner.context(), runner.watch()))??;
        let report = plylab_report::write(&folder)?;
        let mut text = format!("{}{}\n", describe(&summary), report.answer);
        if summary.control.is_some() || summary.player.is_some() {
            text += &format!("{}\n", folder.join("levels.toml").display());
        }
        Ok(Finished::new(format!("{text}{}", report.path.display()), summary))
    }
}

fn describe(summary: &Summary) -> String {
    let rated = |implied: &Implied| {
        let rating = implied.rating.map_or("too few players".into(), |it| {
            format!("{:4.0} ({:.0} to {:.0})", it.value, it.ci95[0], it.ci95[1])
        });
        let beyond =
            if implied.is_extrapolated { ", a guess beyond the people's ratings" } else { "" };
        format!("  {:30} {rating}{beyond}\n", implied.name)
    };
    let mut text: String = summary.levels.iter().chain(&summary.engines).map(rated).collect();
    if !text.is_empty() {
        text = format!("Implied ratings in {}, with 95% intervals:\n{text}\n", summary.pool);
    }
    for test in &summary.tests {
        let needs = test.needs.map(|what| format!(": needs {what}")).unwrap_or_default();
        text += &format!("  {}. {:27} {}{needs}\n", test.number, test.title, test.status);
    }
    if summary.tests.is_empty() { text } else { text + "\n" }
}
