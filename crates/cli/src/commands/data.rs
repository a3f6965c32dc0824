//! `plylab data convert` and `plylab data check`.

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanCount};
use plylab_samples::{Band, Census, Conversion, Converted, Error, Format, Shuffler, Watch};

use crate::{
    console::Console,
    finish::{Failure, Finished},
    samples::{InputFlags, KeepFlags},
};

/// Convert, shuffle and check training data
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab data check games.viri")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Write the positions of some files as one file, in another format
    #[command(
        after_help = "Example:\n  plylab data convert a.viri b.viri --to bullet --shuffle -o data.bullet"
    )]
    Convert(Convert),
    /// Read every record, and count the results, scores and phases, and what the filter drops
    #[command(after_help = "Example:\n  plylab data check games.viri")]
    Check(InputFlags),
}

#[derive(clap::Args)]
struct Convert {
    #[command(flatten)]
    inputs: InputFlags,

    /// The format to write: viri, bullet, marlin, text or pgn
    #[arg(long, value_name = "FORMAT")]
    to: Format,

    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// Replace that file if it exists
    #[arg(long)]
    overwrite: bool,

    #[command(flatten)]
    keep: KeepFlags,

    /// Shuffle the positions, or in viri and pgn the games
    #[arg(long)]
    shuffle: bool,

    /// Decides their order
    #[arg(long, value_name = "N", default_value_t = 1, requires = "shuffle")]
    seed: u64,

    /// The memory for the shuffle; the rest waits on disk, beside the output
    #[arg(long, value_name = "MB", default_value_t = Shuffler::MEMORY_MB, requires = "shuffle")]
    memory: usize,
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        match self.action {
            Action::Convert(convert) => convert.run(console),
            Action::Check(flags) => {
                let census =
                    follow(console, |watch| plylab_samples::check(&flags.inputs(), watch))?;
                census.warnings.iter().for_each(|warning| console.warn(warning));
                Finished::new(describe(&census), &census)
            }
        }
    }
}

fn follow<T>(
    console: &Console,
    work: impl FnOnce(&Watch) -> Result<T, Error>,
) -> Result<T, Failure> {
    let bar = console.progress("positions", None);
    let (progress, warn) =
        (|positions| bar.set_position(positions), |text: &str| console.warn(text));
    work(&Watch { stop: console.stop_flag(), progress: &progress, warn: &warn }).map_err(|error| {
        match error {
            Error::Interrupted => Failure::interrupted(),
            error => Failure::of(error.is_bad_input(), error),
        }
    })
}

impl Convert {
    fn run(self, console: &Console) -> Result<Finished, Failure> {
        let mut conversion = Conversion::new(self.inputs.inputs(), self.to, &self.output);
        (conversion.overwrite, conversion.keep) = (self.overwrite, self.keep.rules());
        (conversion.shuffle, conversion.memory_mb) =
            (self.shuffle.then_some(self.seed), self.memory);
        let done = follow(console, |watch| conversion.run(watch))?;
        done.warnings.iter().for_each(|warning| console.warn(warning));

        let Converted { positions_read, positions, games, bytes, dropped, .. } = done;
        let mut text = format!("Read     {} positions\n", HumanCount(positions_read));
        text.extend(done.skipped.describe().map(|skipped| format!("Skipped  {skipped}\n")));
        text += &match (games, dropped.total()) {
            (1.., 0) => {
                "Dropped  none: games stay whole, and a trainer filters them as it reads\n".into()
            }
            _ => format!("Dropped  {dropped}\n"),
        };
        let in_games =
            if games > 0 { format!(" in {} games", HumanCount(games)) } else { String::new() };
        let (positions, size, path) =
            (HumanCount(positions), HumanBytes(bytes), self.output.display());
        text += &format!("Wrote    {positions} positions{in_games} to {path} ({size})");
        Finished::new(text, &done)
    }
}

fn describe(census: &Census) -> String {
    let percent = |part: u64, whole: u64| format!("{:.1}%", 100.0 * part as f64 / whole as f64);
    let share = |positions| percent(positions, census.positions);
    let results = |counts: [u64; 3]| {
        let [black, drawn, white] = counts.map(|count| percent(count, counts.iter().sum()));
        format!("{white} won by White, {drawn} drawn, {black} won by Black")
    };
    let mut lines = Vec::new();
    if census.games > 0 {
        lines.push(format!(
            "Games      {}: {}",
            HumanCount(census.games),
            results(census.game_results)
        ));
    }
    lines.push(format!("Positions  {}: {}", HumanCount(census.positions), results(census.results)));
    lines.push(format!("To move    White in {}", share(census.white_to_move)));
    lines.extend(census.skipped.describe().map(|skipped| format!("Skipped    {skipped}")));
    for (heading, bands) in
        [("White's score", &census.scores), ("Pieces on the board", &census.phases)]
    {
        lines.push(format!("\n{heading:31} Positions  White's points"));
        for band in bands {
            let points = band.white_points().map_or("-".into(), |points| format!("{points:.2}"));
            lines.push(format!(
                "  {:29} {:>9}  {points:>14}",
                band_name(band),
                share(band.positions())
            ));
        }
    }
    lines.push(format!("\n{:31} Positions", "Dropped for training"));
    for (rule, count) in census.dropped.by_rule() {
        lines.push(format!("  {rule:29} {:>9}", share(count)));
    }
    let left = census.positions - census.dropped.total();
    lines.push(format!("\n{} positions ({}) are left to train on", HumanCount(left), share(left)));
    lines.join("\n")
}

fn band_name(band: &Band) -> String {
    match (band.from, band.to) {
        (Some(from), Some(to)) => format!("{from} to {to}"),
        (Some(from), None) => format!("{from} or more"),
        (None, to) => format!("{} or less", to.unwrap_or_default()),
    }
}
