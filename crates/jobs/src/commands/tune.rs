//! `plylab tune`.

use std::path::{Path, PathBuf};

use plylab_formats::Kind;
use plylab_stats::Estimate;
use plylab_tune::{Settings, Summary};

use crate::{Failure, Finished, Input, Job, Out, Runner, flags::Threads, reading};

/// Fit evaluation weights to the results of games, with intervals
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plylab tune games.pgn.zst --out runs/fit
  plylab tune lichess.pgn.zst --terms material,pst --by rating
  plylab tune quiet-labeled.epd --tracer ./my-tracer
  plylab tune games.viri --tracer ./my-tracer --source src/eval.c src/psqt.c")]
pub(super) struct TuneJob {
    /// PGN, or labelled EPD or FEN lines (plain, .gz or .zst), or .viri, .bullet or .marlin; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    settings: Settings,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,
}

impl Job for TuneJob {
    const COMMAND: &str = Kind::Tune.name();
    const WRITES: &[&str] = &[
        "weights.toml",
        "weights.json",
        "weights.rs",
        "weights.h",
        "weights.patch",
        "piece-values.toml",
        "positions.epd",
        "weights.parquet",
        "weights.csv",
        "loss.parquet",
    ];
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        let is_built_in = |path: &Path| path == "beginner" || path == "default";
        let weights = self.settings.weights.iter().filter(|path| !is_built_in(path));
        let tracer = self.settings.tracer.as_deref().map(Input::Command);
        Input::files(self.files.iter().chain(weights).chain(&self.settings.source))
            .chain(tracer)
            .chain([Input::BuiltIn])
            .collect()
    }

    fn check(&self) -> Result<(), Failure> {
        reading::check(&self.settings.filter)?;
        Ok(self.settings.check()?)
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        self.check()?;
        let (folder, watch) = (self.out.given_or_new(Self::COMMAND)?, runner.watch());
        let summary = self.threads.install(|| self.settings.run(&self.files, &folder, watch))??;
        summary.warnings.iter().for_each(|warning| watch.warn(warning));
        let report = plylab_report::write(&folder)?;
        let weights =
            if self.settings.source.is_empty() { "weights.toml" } else { "weights.patch" };
        let paths = format!("{}\n{}", folder.join(weights).display(), report.path.display());
        Ok(Finished::new(format!("{}\n{paths}", describe(&summary)), summary))
    }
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
    lines.extend(summary.unit.map(|unit| unit.to_string()));
    if let Some(check) = summary.traced.as_ref().and_then(|traced| traced.check.as_ref()) {
        lines.push(format!(
            "the trace is within {} of the engine's score in {} of {} positions",
            check.tolerance,
            check.positions - check.mismatches,
            check.positions
        ));
    }
    if let Some(pieces) = summary.piece_values {
        lines.push("\nIn pawns, with 95% intervals:".into());
        lines.extend(
            pieces
                .named()
                .into_iter()
                .skip(1)
                .map(|(name, worth)| format!("  {name:6} {}", with_interval(worth))),
        );
        if summary.traced.is_some() && !summary.material_alone.is_empty() {
            let pieces = summary.material_alone.join(", ");
            lines.push(format!(
                "Material weight alone, as no other term is `of` the piece: {pieces}."
            ));
        }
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
        lines.push(format!("  {:28} {:7}{}", band.name(), band.games, values.trim_end()));
    }
    lines.join("\n") + "\n"
}
