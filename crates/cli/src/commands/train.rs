//! `plylab train`.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
    time::Instant,
};

use indicatif::{HumanCount, ProgressBar};
use plylab_engine::nnue::Architecture;
use plylab_stats::Estimate;
use plylab_train::{Error, Event, Settings, Summary, Watch};

use crate::{
    console::{Console, LOG_INTERVAL},
    finish::{Failure, Finished},
    flags::{Out, Threads},
    samples::{InputFlags, KeepFlags},
};

/// Train a network on scored positions, on the CPU
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plylab train runs/data/games.viri --hidden 128 --out runs/net
  plylab train data.bullet --plain --hidden 256 --epochs 40

It writes network.nnue, which `builtin,network=FILE` and the UCI option EvalFile load.")]
pub(crate) struct Args {
    #[command(flatten)]
    inputs: InputFlags,

    #[command(flatten)]
    keep: KeepFlags,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    shape: Shape,

    #[command(flatten)]
    schedule: Schedule,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The network")]
struct Shape {
    /// Hidden units for each side, a multiple of 16
    #[arg(long, value_name = "N", default_value_t = 128)]
    hidden: usize,

    /// Train bullet's (768 → N)×2 → 1, with no mirroring and no buckets, and write its quantised.bin too
    #[arg(long)]
    plain: bool,

    /// Sets of output weights, chosen by the number of pieces
    #[arg(long, value_name = "N", default_value_t = 8, conflicts_with = "plain")]
    output_buckets: usize,

    /// Start from this network, of the same shape, and not from random weights; `default` is the shipped one
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "The training")]
struct Schedule {
    /// Passes over the data
    #[arg(long, value_name = "N", default_value_t = Settings::EPOCHS)]
    epochs: u32,

    /// The search score's share of the target; the game's result has the rest
    #[arg(long, value_name = "SHARE", default_value_t = Settings::LAMBDA)]
    lambda: f64,

    /// Blend each score with the later ones of its game, this many plies ahead on average
    #[arg(long, value_name = "PLIES", default_value_t = 0.0)]
    lookahead: f64,

    /// Positions in each step
    #[arg(long, value_name = "N", default_value_t = Settings::BATCH_SIZE)]
    batch_size: usize,

    /// The learning rate at the first step
    #[arg(long, default_value_t = Settings::RATE)]
    rate: f64,

    /// The learning rate at the last step, which it falls to along half a cosine
    #[arg(long, value_name = "RATE", default_value_t = Settings::FINAL_RATE)]
    final_rate: f64,

    /// AdamW's weight decay
    #[arg(long, value_name = "DECAY", default_value_t = Settings::WEIGHT_DECAY)]
    weight_decay: f64,

    /// The share of games held out, up to 200,000 positions
    #[arg(long, value_name = "SHARE", default_value_t = Settings::VALIDATION)]
    validation: f64,

    /// Decides the first weights, the order of the positions, and the games held out
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

impl Args {
    pub(super) fn settings(&self) -> Result<Settings, Failure> {
        let Self { shape, schedule, .. } = self;
        let architecture = if shape.plain {
            Architecture::plain(shape.hidden)
        } else {
            Architecture::new(shape.hidden, true, shape.output_buckets)
        };
        let mut settings = Settings::new(architecture.map_err(Failure::bad_input)?);
        (settings.start, settings.keep) = (shape.start.clone(), self.keep.rules());
        (settings.epochs, settings.batch_size) = (schedule.epochs, schedule.batch_size);
        (settings.rate, settings.final_rate) = (schedule.rate, schedule.final_rate);
        (settings.weight_decay, settings.lambda) = (schedule.weight_decay, schedule.lambda);
        (settings.validation, settings.seed) = (schedule.validation, schedule.seed);
        settings.lookahead = schedule.lookahead;
        settings.check().map_err(Failure::bad_input)?;
        Ok(settings)
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let (settings, inputs) = (self.settings()?, self.inputs.inputs());
        let folder = self.out.folder("train")?;
        let display = Mutex::new(Display {
            bar: console.progress("positions", None),
            last_line: Instant::now(),
        });
        let tell = |event: Event| {
            display.lock().unwrap_or_else(PoisonError::into_inner).show(event, console)
        };
        let watch = Watch { stop: console.stop_flag(), tell: &tell };
        let summary =
            self.threads.install(|| plylab_train::train(&inputs, &settings, &folder, &watch))?;
        drop(display);
        let summary = summary.map_err(|error| match error {
            Error::Interrupted => Failure::resumable(&folder),
            error => Failure::of(error.is_bad_input(), error),
        })?;
        summary.warnings.iter().for_each(|warning| console.warn(warning));
        let report = plylab_report::write(&folder)?;
        Finished::new(
            format!("{}\n{}", describe(&summary, &settings, &folder), report.path.display()),
            &summary,
        )
    }
}

struct Display {
    bar: ProgressBar,
    last_line: Instant,
}

impl Display {
    fn show(&mut self, event: Event, console: &Console) {
        match event {
            Event::Read { positions } => self.bar.set_position(positions),
            Event::Started { step, steps } => {
                if step > 0 {
                    console.note(format_args!(
                        "resuming after {} of {} steps",
                        HumanCount(step),
                        HumanCount(steps)
                    ));
                }
                self.bar = console.progress("steps", Some(steps));
                self.bar.set_position(step);
                self.bar.reset_eta();
            }
            Event::Step { step } => self.bar.set_position(step),
            Event::Loss { epoch, train_loss, validation_loss } => {
                let held_out =
                    validation_loss.map_or(String::new(), |loss| format!(", held out {loss:.6}"));
                let line = format!("epoch {epoch:.1}: loss {train_loss:.6}{held_out}");
                if !self.bar.is_hidden() {
                    self.bar.set_message(format!("| {line}"));
                } else if self.last_line.elapsed() >= LOG_INTERVAL {
                    self.last_line = Instant::now();
                    console.note(line);
                }
            }
            Event::Warning(warning) => console.warn(warning),
            _ => {}
        }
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
