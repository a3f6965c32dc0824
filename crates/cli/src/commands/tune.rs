//! `plylab tune`.

use std::{
    num::{NonZeroU16, NonZeroU32},
    path::PathBuf,
};

use plylab_samples::Format;
use plylab_stats::Estimate;
use plylab_tune::{Band, Error, Event, Keep, RatingGap, Settings, Summary, Watch};

use crate::{
    console::Console,
    filters::Filters,
    finish::{Failure, Finished},
    flags::{Out, Threads},
};

/// Fit evaluation weights to the results of games, with intervals
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plylab tune games.pgn.zst --out runs/fit
  plylab tune lichess.pgn.zst --terms material,pst --by rating
  plylab tune quiet-labeled.epd --tracer ./my-tracer")]
pub(crate) struct Args {
    /// PGN, or labelled EPD or FEN lines (plain, .gz or .zst), or .viri, .bullet or .marlin; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The files' format, if their extension does not say: viri, bullet or marlin
    #[arg(long, value_name = "FORMAT")]
    format: Option<Format>,

    /// What to fit: material, pst, mobility, pawns, king, pieces, or one term as pst.king [default: all]
    #[arg(long, value_name = "TERM", value_delimiter = ',')]
    terms: Vec<String>,

    /// Start from these weights, and keep them for the terms not fitted; also `beginner` or `default`
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,

    /// Fit another engine's evaluation, through a program that turns FENs into features
    #[arg(long, value_name = "CMD")]
    tracer: Option<String>,

    /// The search score's share of the target; the game's result has the rest
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().lambda)]
    lambda: f64,

    /// The share of games held out
    #[arg(long, value_name = "SHARE", default_value_t = Settings::default().validation)]
    validation: f64,

    /// How firmly weights are held near their start, in positions [default: the best on the held-out games]
    #[arg(long, value_name = "STRENGTH")]
    prior: Option<f64>,

    /// The games in which to allow for the players' rating gap; never chess.com's
    #[arg(long, value_name = "GAMES", default_value = "lichess")]
    rating_gap: Gap,

    /// Also fit each band of mean rating, one site and speed at a time
    #[arg(long, value_name = "WHAT", value_parser = ["rating"])]
    by: Option<String>,

    /// The width of those bands
    #[arg(long, value_name = "ELO", default_value = "200", requires = "by")]
    band_width: NonZeroU16,

    /// Decides which games are held out
    #[arg(long, value_name = "N", default_value_t = Settings::default().seed)]
    seed: u64,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    positions: Positions,

    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which positions to use")]
struct Positions {
    /// Plies from the start of a game that count as book, besides moves marked {book}
    #[arg(long, value_name = "N", default_value_t = Settings::default().skip_plies)]
    skip_plies: u16,

    /// Keep positions that a rule would remove
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    keep: Vec<Kind>,

    /// Take at most this many positions from a game, evenly spread
    #[arg(long, value_name = "N")]
    max_per_game: Option<NonZeroU32>,

    /// Play out a position's captures and use the quiet end, instead of removing it
    #[arg(long)]
    resolve: bool,

    /// Remove checks and winning captures from labelled lines too
    #[arg(long)]
    quiet_lines: bool,

    /// Write the chosen positions to positions.epd in the run folder
    #[arg(long)]
    export_positions: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    Book,
    Checks,
    Captures,
    Forfeits,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Gap {
    Lichess,
    All,
    Off,
}

impl Args {
    pub(crate) fn settings(&self) -> Result<Settings, Failure> {
        let mut settings = Settings::default();
        settings.terms = self.terms.iter().map(|term| term.trim().to_owned()).collect();
        settings.format = self.format;
        settings.weights.clone_from(&self.weights);
        settings.tracer.clone_from(&self.tracer);
        (settings.lambda, settings.validation, settings.prior) =
            (self.lambda, self.validation, self.prior);
        settings.rating_gap = match self.rating_gap {
            Gap::Lichess => RatingGap::Lichess,
            Gap::All => RatingGap::All,
            Gap::Off => RatingGap::Off,
        };
        settings.band_width = self.by.as_ref().map(|_| self.band_width);
        settings.seed = self.seed;

        let Positions {
            skip_plies,
            ref keep,
            max_per_game,
            resolve,
            quiet_lines,
            export_positions,
        } = self.positions;
        (settings.skip_plies, settings.max_per_game) = (skip_plies, max_per_game);
        (settings.resolve, settings.quiet_lines, settings.export_positions) =
            (resolve, quiet_lines, export_positions);
        settings.keep.extend(keep.iter().map(|kind| match kind {
            Kind::Book => Keep::Book,
            Kind::Checks => Keep::Checks,
            Kind::Captures => Keep::Captures,
            Kind::Forfeits => Keep::Forfeits,
        }));
        (settings.filter, settings.strict) = (self.filters.filter()?, self.filters.strict);
        settings.check()?;
        Ok(settings)
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let settings = self.settings()?;
        let folder = self.out.folder("tune")?;
        let bar = console.progress("positions", None);
        let tell = |event: Event| match event {
            Event::Read { positions } => bar.set_position(positions),
            Event::Step { number, loss } => {
                bar.set_message(format!("step {number}, loss {loss:.6}"))
            }
            Event::Intervals => bar.set_message("working out the intervals"),
            Event::Band(band) => bar.set_message(format!("fitting {}", band_name(band))),
            Event::Warning(warning) => console.warn(warning),
            _ => {}
        };
        let watch = Watch { stop: console.stop_flag(), tell: &tell };
        let summary = self
            .threads
            .install(|| plylab_tune::tune(&self.files, &settings, &folder, &watch))??;
        bar.finish_and_clear();
        summary.warnings.iter().for_each(|warning| console.warn(warning));
        let report = plylab_report::write(&folder)?;
        let paths = format!("{}\n{}", folder.join("weights.toml").display(), report.path.display());
        Finished::new(format!("{}\n{paths}", describe(&summary)), &summary)
    }
}

fn band_name(band: &Band) -> String {
    format!("{} {}-{}", band.pool, band.ratings[0], band.ratings[1])
}

fn with_interval(Estimate { value, ci95: [low, high] }: Estimate) -> String {
    format!("{value:5.2} ({low:.2} to {high:.2})")
}

fn describe(summary: &Summary) -> String {
    let mut lines = vec![summary.input.to_string()];
    let held_out = summary.start_validation_loss.zip(summary.validation_loss);
    lines.push(format!(
        "{} weights in {} steps; loss {:.6} -> {:.6}{}",
        summary.weights_fitted,
        summary.steps,
        summary.start_train_loss,
        summary.train_loss,
        held_out
            .map(|(start, end)| format!(", held out {start:.6} -> {end:.6}"))
            .unwrap_or_default()
    ));
    if let Some(pieces) = summary.piece_values {
        lines.push("\nIn pawns, with 95% intervals:".into());
        lines.extend(
            pieces
                .named()
                .into_iter()
                .skip(1)
                .map(|(name, worth)| format!("  {name:6} {}", with_interval(worth))),
        );
    }
    let bands: Vec<_> =
        summary.bands.iter().filter_map(|band| Some((band, band.piece_values?))).collect();
    if !bands.is_empty() {
        lines.push(format!(
            "\n  {:28} {:>7}  {:21} {:21} {:21} queen",
            "", "games", "knight", "bishop", "rook"
        ));
    }
    for (band, pieces) in bands {
        let values: String = pieces
            .named()
            .into_iter()
            .skip(1)
            .map(|(_, worth)| format!(" {:21}", with_interval(worth)))
            .collect();
        lines.push(format!("  {:28} {:7}{}", band_name(band), band.games, values.trim_end()));
    }
    lines.join("\n") + "\n"
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Interrupted => Self::interrupted(),
            _ => Self::of(error.is_bad_input(), error),
        }
    }
}
