//! `plylab data convert` and `plylab data check`.

use std::path::PathBuf;

use indicatif::{HumanBytes, HumanCount};
use plylab_samples::{Band, Census, Conversion, Converted, Format, Inputs, Shuffler};

use crate::{Failure, Finished, Group, Input, Job, Runner, flags::KeepFlags};

const GROUP: Group = Group {
    about: "Convert, shuffle and check training data",
    example: "Example:\n  plylab data check games.viri",
};

/// Write the positions of some files as one file, in another format
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab data convert a.viri b.viri --to bullet --shuffle -o data.bullet"
)]
pub(super) struct ConvertJob {
    #[command(flatten)]
    inputs: Inputs,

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

impl Job for ConvertJob {
    const COMMAND: &str = "data convert";
    const GROUP: Option<Group> = Some(GROUP);
    type Summary = Converted;

    fn reads(&self) -> Vec<Input<'_>> {
        Input::files(&self.inputs.files).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Converted>, Failure> {
        let mut conversion = Conversion::new(self.inputs, self.to, &self.output);
        (conversion.overwrite, conversion.keep) = (self.overwrite, self.keep.rules());
        (conversion.shuffle, conversion.memory_mb) =
            (self.shuffle.then_some(self.seed), self.memory);
        let done = conversion.run(runner.watch())?;
        done.warnings.iter().for_each(|warning| runner.watch().warn(warning));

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
        Ok(Finished::new(text, done))
    }
}

/// Read every record, and count the results, scores and phases, and what the filter drops
#[derive(clap::Args)]
#[command(after_help = GROUP.example)]
pub(super) struct CheckJob {
    #[command(flatten)]
    inputs: Inputs,
}

impl Job for CheckJob {
    const COMMAND: &str = "data check";
    const GROUP: Option<Group> = Some(GROUP);
    type Summary = Census;

    fn reads(&self) -> Vec<Input<'_>> {
        Input::files(&self.inputs.files).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Census>, Failure> {
        let census = plylab_samples::check(&self.inputs, runner.watch())?;
        census.warnings.iter().for_each(|warning| runner.watch().warn(warning));
        Ok(Finished::new(describe(&census), census))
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
