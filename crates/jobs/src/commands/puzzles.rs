//! `plylab puzzles`.

use std::{fmt::Write, path::PathBuf};

use plylab_formats::Kind;
use plylab_players::{Limit, Spec};
use plylab_puzzles::{Settings, Summary};

use crate::{Failure, Finished, Input, Job, Out, Runner, flags::Threads};

/// Mine beginners' puzzles of each theme from games, check them, and rate them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab puzzles games.pgn --count 200 --judge stockfish")]
pub(super) struct PuzzlesJob {
    /// The games
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// About how many puzzles to mine
    #[arg(long, value_name = "N", default_value_t = 1040, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,

    /// An engine that drops the puzzles without one clearly best line
    #[arg(long, value_name = "SPEC")]
    judge: Option<Spec>,

    /// The judge's depth
    #[arg(long, value_name = "N", default_value_t = 18, value_parser = clap::value_parser!(u32).range(1..=100))]
    depth: u32,

    /// Lichess puzzles, whose real ratings the estimated ones are compared with
    #[arg(long, value_name = "FILE")]
    reference: Option<PathBuf>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,
}

impl Job for PuzzlesJob {
    const COMMAND: &str = Kind::Puzzles.name();
    const WRITES: &[&str] = &["puzzles.csv"];
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        let files = Input::files(self.files.iter().chain(&self.reference));
        files.chain(self.judge.as_ref().map(Input::Engine)).chain([Input::BuiltIn]).collect()
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        let mut settings = Settings::new(self.files, self.count as usize);
        settings.reference = self.reference;
        if let Some(spec) = &self.judge {
            let judge = spec.prepare(&runner.context()).map_err(runner.refusal())?;
            settings.judge = Some((judge, spec.limit().unwrap_or(Limit::Depth(self.depth))));
        }
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary = self.threads.install(|| settings.run(&folder, runner.watch()))??;
        plylab_report::write(&folder)?;
        let text = format!("{}{}", describe(&summary), folder.join("puzzles.csv").display());
        Ok(Finished::new(text, summary))
    }
}

fn describe(summary: &Summary) -> String {
    let mut text = format!("{} puzzles mined from {} games\n", summary.mined, summary.games);
    for (which, checked) in
        [("in all", &summary.checked), ("without the mates in one", &summary.searched)]
    {
        if let Some(checked) = checked {
            let [share, low, high] =
                [checked.share.value, checked.share.ci95[0], checked.share.ci95[1]]
                    .map(|it| it * 100.0);
            let (clear, puzzles) = (checked.clear, checked.puzzles);
            let _ = writeln!(
                text,
                "one clearly best line, {which}: {clear} of {puzzles}, {share:.1}% ({low:.1} to {high:.1})"
            );
        }
    }
    let themes: Vec<_> =
        summary.themes.iter().map(|(tag, count)| format!("{tag} {count}")).collect();
    let _ = writeln!(
        text,
        "{} kept, {} rated under 1000: {}",
        summary.kept,
        summary.under_1000,
        themes.join(", ")
    );
    if let Some(agreement) = &summary.reference {
        let (value, [low, high]) = (agreement.correlation.value, agreement.correlation.ci95);
        let _ = writeln!(
            text,
            "rank correlation with {} real ratings: {value:.2} ({low:.2} to {high:.2})",
            agreement.puzzles
        );
    }
    text
}
