//! `plylab puzzles`.

use std::{fmt::Write, path::PathBuf};

use plylab_players::{Context, Limit, Spec};
use plylab_puzzles::{Error, Event, Settings, Summary};

use crate::{
    console::Console,
    finish::{Failure, Finished},
    flags::{Out, Threads},
};

/// Mine beginners' puzzles of each theme from games, check them, and rate them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab puzzles games.pgn --count 200 --judge stockfish")]
pub(crate) struct Args {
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

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let stop = console.stop_flag();
        let mut settings = Settings::new(self.files, self.count as usize);
        settings.reference = self.reference;
        if let Some(spec) = &self.judge {
            let judge =
                spec.prepare(&Context::default().with_stop(stop)).map_err(Failure::bad_input)?;
            settings.judge = Some((judge, spec.limit().unwrap_or(Limit::Depth(self.depth))));
        }
        let folder = self.out.folder("puzzles")?;
        let bar = console.progress("puzzles", Some(self.count.into()));
        let show = |what: &'static str, done: usize| {
            bar.set_message(what);
            bar.set_position(done as u64);
        };
        let watch = |event: Event| match event {
            Event::Mined(done) => show("mined", done),
            Event::Checked(done) => show("checked", done),
            Event::Problem(problem) => console.note(problem),
            Event::Skipped(row) => console.warn(row),
            _ => {}
        };
        let summary =
            self.threads.install(|| plylab_puzzles::run(&settings, &folder, stop, &watch))??;
        plylab_report::write(&folder)?;
        Finished::new(
            format!("{}{}", describe(&summary), folder.join("puzzles.csv").display()),
            &summary,
        )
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

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::interrupted(),
            _ => Self::of(error.is_bad_input(), error),
        }
    }
}
