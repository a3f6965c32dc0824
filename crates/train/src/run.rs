//! A run from its inputs to its folder.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use plylab_engine::nnue::Network;
use plylab_formats::lab::{Chart, Line, Snapshot};
use plylab_formats::{Event, Kind, Unit};
use plylab_samples::{
    Inputs,
    bullet::{self, Record},
};
use plylab_store::{Manifest, Resume, Run, Table, hash_bytes};

use crate::{
    Error, Settings, Summary, Watch,
    checkpoint::{self, Point, Progress},
    crew,
    data::Data,
    findings,
    kernel::{Kernel, Quantised},
    optimiser::{AdamW, random_weights, weights_from},
};

const CHECKPOINT_FILE: &str = "checkpoint.bin";
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(30);
/// The points of the loss curve.
const POINTS: u64 = 50;
/// A held-out loss that ends this many times its least has risen by more than its noise.
const OVERFITTED: f64 = 1.02;
/// In fewer steps, no weight can get far from where it started.
const FEW_STEPS: u64 = 500;

plylab_store::row! {
    /// One line of `loss.parquet`.
    struct LossRow {
        step: u64,
        epoch: f64,
        rate: f64,
        train_loss: f64,
        validation_loss: Option<f64>,
    }
}

/// Trains a network in `folder` on rayon's threads, or resumes it there from its checkpoint.
pub fn train(
    inputs: &Inputs,
    settings: &Settings,
    folder: &Path,
    watch: &Watch,
) -> Result<Summary, Error> {
    settings.check()?;
    let start = settings.start.as_deref().map(|path| load_start(path, settings)).transpose()?;
    let first_weights = match &start {
        Some(start) => weights_from(start, settings.architecture, settings.seed),
        None => random_weights(settings.architecture, settings.seed),
    };
    let mut manifest = Manifest::new(Kind::Train.name(), settings.seed, settings)?;
    manifest.settings["format"] = inputs.format.map(|format| format.to_string()).into();
    if !inputs.scores.is_default() {
        manifest.settings["scores"] = serde_json::json!(inputs.scores);
    }
    for path in &inputs.files {
        manifest = manifest.with_input(path)?;
    }
    if let Some((path, network)) = settings.start.as_ref().zip(start) {
        manifest = manifest.with_engine(path.to_string_lossy(), hash_bytes(&network.to_bytes()));
    }
    let run = Run::open(folder, manifest, &Resume::new())?;
    let (progress, optimiser) = checkpoint::read(&run.path(CHECKPOINT_FILE), first_weights.len())?
        .unwrap_or_else(|| (Progress::default(), AdamW::new(first_weights)));
    let data = Data::read(inputs, settings, folder, watch)?;
    let mut training = Training {
        settings,
        steps: data.batches.steps_an_epoch() * u64::from(settings.epochs),
        held_out: data.held_out.iter().flatten().map(bullet::encode).collect(),
        kernel: Kernel::new(settings.architecture, settings.lambda),
        network: Quantised::new(settings.architecture, &optimiser.weights),
        data,
        optimiser,
        progress,
    };
    crew::with_helpers(|| training.fit(&run, watch))
        .map_err(|error| Error::Threads(error.to_string()))??;
    training.finish(&run)
}

fn load_start(path: &Path, settings: &Settings) -> Result<Network, Error> {
    let network = Network::load(path)?;
    let (its, wanted) = (network.architecture(), settings.architecture);
    if its.hidden() > wanted.hidden()
        || its.inputs() > wanted.inputs()
        || its.is_mirrored() != wanted.is_mirrored()
        || its.output_buckets() != wanted.output_buckets()
    {
        let path = path.display();
        return Err(Error::Setting(format!(
            "{path} is {its}, so it cannot be the start of {wanted}"
        )));
    }
    Ok(network)
}

struct Training<'a> {
    settings: &'a Settings,
    steps: u64,
    data: Data,
    held_out: Vec<Record>,
    kernel: Kernel,
    optimiser: AdamW,
    /// The optimiser's weights, rounded.
    network: Quantised,
    progress: Progress,
}

impl Training<'_> {
    fn fit(&mut self, run: &Run, watch: &Watch) -> Result<(), Error> {
        if self.progress.step > 0 {
            watch.note(format_args!(
                "resuming after {} of {} steps",
                self.progress.step, self.steps
            ));
        }
        let (mut batch, mut last_checkpoint) = (Vec::new(), Instant::now());
        while self.progress.step < self.steps {
            self.step(&mut batch)?;
            let step = self.progress.step;
            watch.count(Unit::Steps, step, Some(self.steps));
            if step * POINTS / self.steps > (step - 1) * POINTS / self.steps {
                self.add_point(watch);
            }
            run.publish(|| self.snapshot());
            let is_stopped = watch.is_stopped();
            if is_stopped || step == self.steps || last_checkpoint.elapsed() >= CHECKPOINT_INTERVAL
            {
                checkpoint::write(&run.path(CHECKPOINT_FILE), &self.progress, &self.optimiser)?;
                run.publish_now(self.snapshot());
                last_checkpoint = Instant::now();
            }
            if is_stopped {
                return Err(Error::Interrupted);
            }
        }
        Ok(())
    }

    fn step(&mut self, batch: &mut Vec<Record>) -> Result<(), Error> {
        let started = Instant::now();
        let Self { settings, progress, kernel, network, .. } = self;
        self.data.batches.read(progress.step, batch)?;
        progress.recent_loss += kernel.backpropagate(network, batch);
        progress.recent_positions += batch.len() as u64;
        let rate = settings.rate_at(progress.step, self.steps);
        self.optimiser.step(
            kernel,
            network,
            batch.len(),
            progress.step,
            rate,
            settings.weight_decay,
        );
        network.set(&self.optimiser.weights);
        progress.step += 1;
        progress.seconds += started.elapsed().as_secs_f64();
        Ok(())
    }

    fn add_point(&mut self, watch: &Watch) {
        let (step, epoch) = (self.progress.step, self.epoch(self.progress.step));
        let train_loss = self.progress.recent_loss / self.progress.recent_positions as f64;
        let validation_loss = (!self.held_out.is_empty())
            .then(|| self.kernel.loss(&self.network, &self.held_out) / self.held_out.len() as f64);
        (self.progress.recent_loss, self.progress.recent_positions) = (0.0, 0);
        self.progress.curve.push(Point { step, train_loss, validation_loss });
        watch.tell(Event::Loss { step, epoch: Some(epoch), train_loss, validation_loss });
    }

    fn snapshot(&self) -> Snapshot {
        let line = |name, loss: fn(&Point) -> Option<f64>| {
            Line::through(name, &self.progress.curve, |at| Some((self.epoch(at.step), loss(at)?)))
        };
        let lines = vec![
            line("Training", |at| Some(at.train_loss)),
            line("Held out", |at| at.validation_loss),
        ];
        let counts = Snapshot::new(Unit::Steps, self.progress.step, Some(self.steps));
        Snapshot { charts: vec![Chart::new("Loss", "Epochs", lines)], ..counts }
    }

    fn epoch(&self, step: u64) -> f64 {
        step as f64 / self.data.batches.steps_an_epoch() as f64
    }

    fn finish(&self, run: &Run) -> Result<Summary, Error> {
        let network = self.network.to_network()?;
        plylab_store::write_file(run.path("network.nnue"), network.to_bytes())?;
        if let Some(bytes) = network.to_bullet_bytes() {
            plylab_store::write_file(run.path("quantised.bin"), bytes)?;
        }
        let mut table = Table::<LossRow>::create(run.path("loss.parquet"))?;
        for &Point { step, train_loss, validation_loss } in &self.progress.curve {
            let (epoch, rate) = (self.epoch(step), self.settings.rate_at(step - 1, self.steps));
            table.push(&LossRow { step, epoch, rate, train_loss, validation_loss })?;
        }
        table.finish()?;

        let Self { settings, data, progress, .. } = self;
        let (trained, last) = (data.batches.positions, progress.curve.last());
        let summary = Summary {
            architecture: settings.architecture.to_string(),
            positions: trained + self.held_out.len() as u64,
            validation_positions: self.held_out.len() as u64,
            games: data.games,
            dropped: data.dropped,
            skipped: data.skipped,
            epochs: settings.epochs,
            steps: self.steps,
            train_loss: last.map_or(0.0, |point| point.train_loss),
            validation_loss: last.and_then(|point| point.validation_loss),
            validation_loss_ci95: findings::loss_interval(
                &network,
                &data.held_out,
                settings.lambda,
            ),
            positions_per_second: trained as f64 * f64::from(settings.epochs) / progress.seconds,
            piece_values: findings::piece_values(&network, &data.held_out),
            worst: findings::worst(&network, &data.held_out),
            warnings: self.warnings(),
            _non_exhaustive: (),
        };
        run.write_summary(&summary)?;
        Ok(summary)
    }

    fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut losses = self
            .progress
            .curve
            .iter()
            .filter_map(|point| Some((point.validation_loss?, point.step)));
        if let Some(((least, step), (last, _))) =
            losses.clone().min_by(|a, b| a.0.total_cmp(&b.0)).zip(losses.next_back())
            && last > OVERFITTED * least
        {
            warnings.push(format!(
                "likely overfitting: the held-out loss was {least:.6} in epoch {}, and ended at {last:.6}; \
                 use more games, fewer units or fewer epochs",
                self.epoch(step).ceil()
            ));
        }
        if self.steps < FEW_STEPS && self.settings.start.is_none() {
            warnings.push(format!(
                "{} steps are likely too few to fit a network; use more positions, more epochs or a smaller --batch-size",
                self.steps
            ));
        }
        if self.data.has_lone_positions && !self.held_out.is_empty() {
            warnings.push(
                "some input has positions and no games, so those held out may share a game with others \
                 that were trained on, and their loss may be too low"
                    .into(),
            );
        }
        warnings
    }
}
