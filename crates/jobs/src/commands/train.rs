//! `plylab train`.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use plylab_engine::nnue::{Architecture, Network};
use plylab_formats::Kind;
use plylab_samples::Inputs;
use plylab_stats::Estimate;
use plylab_train::{Settings, Summary};

use crate::{
    Failure, Finished, Input, Job, Out, Runner,
    flags::{KeepFlags, Threads},
};

/// Train a network on scored positions, on the CPU
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plylab train runs/data/games.viri --hidden 128 --out runs/net
  plylab train data.bullet --plain --hidden 256 --epochs 40

It writes network.nnue, which `builtin,network=FILE` and the UCI option EvalFile load.")]
pub(super) struct TrainJob {
    #[command(flatten)]
    inputs: Inputs,

    #[command(flatten)]
    keep: KeepFlags,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    shape: Shape,

    #[command(flatten)]
    training: Settings,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The network")]
struct Shape {
    /// Hidden units for each side, a multiple of 16 [default: those of --start, or 128]
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,

    /// Train bullet's (768 → N)×2 → 1, with no mirroring and no buckets, and write its quantised.bin too
    #[arg(long)]
    plain: bool,

    /// Add inputs for threats, such as loose pieces and safe checks [default: if --start has them]
    #[arg(long, conflicts_with = "plain")]
    threats: bool,

    /// Sets of output weights, chosen by the number of pieces [default: those of --start, or 8]
    #[arg(long, value_name = "N", conflicts_with = "plain")]
    output_buckets: Option<usize>,
}

impl TrainJob {
    /// `usual` is the shape, as far as no flag says otherwise.
    fn settings(&self, usual: Architecture) -> Result<Settings, Failure> {
        let hidden = self.shape.hidden.unwrap_or(usual.hidden());
        let shape = if self.shape.plain {
            Architecture::plain(hidden)
        } else {
            let buckets = self.shape.output_buckets.unwrap_or(usual.output_buckets());
            Architecture::new(hidden, usual.is_mirrored(), buckets)
                .map(|shape| shape.with_threats(self.shape.threats || usual.sees_threats()))
        };
        let mut settings = self.training.clone();
        (settings.architecture, settings.keep) =
            (shape.map_err(Failure::bad_input)?, self.keep.rules());
        settings.check()?;
        Ok(settings)
    }
}

impl Job for TrainJob {
    const COMMAND: &str = Kind::Train.name();
    const WRITES: &[&str] = &["network.nnue", "quantised.bin", "loss.parquet"];
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        let start = self.training.start.as_deref();
        let start =
            start.map(|path| if path == "default" { Input::BuiltIn } else { Input::File(path) });
        Input::files(&self.inputs.files).chain(start).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        // In a pipeline, the start may be a network that is yet to be trained.
        self.settings(Architecture::default()).map(drop)
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        let start = self.training.start.as_ref().map(Network::load).transpose();
        let usual = start.map_err(Failure::bad_input)?.map(|start| start.architecture());
        let (settings, watch) = (self.settings(usual.unwrap_or_default())?, runner.watch());
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary = self
            .threads
            .install(|| plylab_train::train(&self.inputs, &settings, &folder, watch))?;
        let summary = summary.map_err(|error| Failure::from(error).resumable_in(&folder))?;
        summary.warnings.iter().for_each(|warning| watch.warn(warning));
        let report = plylab_report::write(&folder)?;
        let text = format!("{}\n{}", describe(&summary, &settings, &folder), report.path.display());
        Ok(Finished::new(text, summary))
    }
}

fn describe(summary: &Summary, settings: &Settings, folder: &Path) -> String {
    let (positions, held_out) =
        (HumanCount(summary.positions), HumanCount(summary.validation_positions));
    let mut lines = vec![
        format!("Network    {}", summary.architecture),
        format!("Positions  {positions}, of which {held_out} were held out"),
        format!("Dropped    {}", summary.dropped),
    ];
    lines.extend(summary.skipped.describe().map(|skipped| format!("Skipped    {skipped}")));
    let mut loss = format!("Loss       {:.6}", summary.train_loss);
    loss.extend(summary.validation_loss.map(|loss| format!(", held out {loss:.6}")));
    loss.extend(
        summary.validation_loss_ci95.map(|[low, high]| format!(" ({low:.6} to {high:.6})")),
    );
    lines.push(loss);
    if let Some(values) = summary.piece_values {
        let pieces = [
            ("knight", values.knight),
            ("bishop", values.bishop),
            ("rook", values.rook),
            ("queen", values.queen),
        ];
        let worth = |(name, worth): (&str, Estimate)| {
            format!("{name} {:.2} ± {:.2}", worth.value, worth.margin())
        };
        lines.push(format!("In pawns   {}", pieces.map(worth).join(", ")));
    }
    let speed = HumanCount(summary.positions_per_second as u64);
    lines.push(format!("Speed      {speed} positions a second"));
    lines.extend(
        settings
            .architecture
            .is_plain()
            .then(|| folder.join("quantised.bin").display().to_string()),
    );
    lines.push(folder.join("network.nnue").display().to_string());
    lines.join("\n")
}
