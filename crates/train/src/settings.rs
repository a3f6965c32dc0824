//! What a run is asked to do.

use std::{f64::consts::PI, path::PathBuf};

use plylab_engine::nnue::Architecture;
use plylab_samples::Unfit;
use serde::{Serialize, Serializer};

use crate::{Error, kernel::MAX_BATCH};

const MAX_EPOCHS: u32 = 1_000_000;
const MAX_LOOKAHEAD: f64 = 1000.0;

/// Everything but the input that decides a network.
#[derive(Clone, Debug, PartialEq, Serialize, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// The network's shape.
    #[arg(skip)]
    #[serde(serialize_with = "in_words")]
    pub architecture: Architecture,
    /// Start from this network, which may have fewer units or inputs, and not from random weights; `default` is the shipped one.
    #[arg(long, value_name = "FILE", help_heading = "The training")]
    #[serde(skip)]
    pub start: Option<PathBuf>,
    /// The passes over the data.
    #[arg(long, value_name = "N", default_value_t = Settings::EPOCHS, help_heading = "The training")]
    pub epochs: u32,
    /// The positions in each step.
    #[arg(long, value_name = "N", default_value_t = Settings::BATCH_SIZE, help_heading = "The training")]
    pub batch_size: usize,
    /// AdamW's learning rate at the first step.
    #[arg(long, default_value_t = Settings::RATE, help_heading = "The training")]
    pub rate: f64,
    /// The learning rate at the last step, which it falls to along half a cosine.
    #[arg(long, value_name = "RATE", default_value_t = Settings::FINAL_RATE, help_heading = "The training")]
    pub final_rate: f64,
    /// AdamW's weight decay.
    #[arg(long, value_name = "DECAY", default_value_t = Settings::WEIGHT_DECAY, help_heading = "The training")]
    pub weight_decay: f64,
    /// The search score's share of the target; the game's result has the rest.
    #[arg(long, value_name = "SHARE", default_value_t = Settings::LAMBDA, help_heading = "The training")]
    pub lambda: f64,
    /// Blend each score with the later ones of its game, this many plies ahead on average.
    #[arg(long, value_name = "PLIES", default_value_t = 0.0, help_heading = "The training")]
    pub lookahead: f64,
    /// The share of games held out, up to 200,000 positions.
    #[arg(long, value_name = "SHARE", default_value_t = Settings::VALIDATION, help_heading = "The training")]
    pub validation: f64,
    /// The rules that drop no position.
    #[arg(skip)]
    pub keep: Vec<Unfit>,
    /// Decides the first weights, the order of the positions, and the games held out.
    #[arg(long, value_name = "N", default_value_t = 1, help_heading = "The training")]
    pub seed: u64,
}

fn in_words<S: Serializer>(architecture: &Architecture, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(architecture)
}

impl Settings {
    /// The default of [`epochs`](Self::epochs).
    pub const EPOCHS: u32 = 10;
    /// The default of [`batch_size`](Self::batch_size).
    pub const BATCH_SIZE: usize = 8192;
    /// The default of [`rate`](Self::rate).
    pub const RATE: f64 = 0.01;
    /// The default of [`final_rate`](Self::final_rate).
    pub const FINAL_RATE: f64 = 0.00001;
    /// The default of [`weight_decay`](Self::weight_decay).
    pub const WEIGHT_DECAY: f64 = 0.1;
    /// The default of [`lambda`](Self::lambda).
    pub const LAMBDA: f64 = 0.85;
    /// The default of [`validation`](Self::validation).
    pub const VALIDATION: f64 = 0.02;

    /// The defaults, for a network of this shape.
    pub fn new(architecture: Architecture) -> Self {
        Self {
            architecture,
            start: None,
            epochs: Self::EPOCHS,
            batch_size: Self::BATCH_SIZE,
            rate: Self::RATE,
            final_rate: Self::FINAL_RATE,
            weight_decay: Self::WEIGHT_DECAY,
            lambda: Self::LAMBDA,
            lookahead: 0.0,
            validation: Self::VALIDATION,
            keep: Vec::new(),
            seed: 1,
        }
    }

    /// Refuses a value that is out of range, by the name of its flag.
    pub fn check(&self) -> Result<(), Error> {
        let rules = [
            (
                (1..=MAX_EPOCHS).contains(&self.epochs),
                format!("--epochs is from 1 to {MAX_EPOCHS}"),
            ),
            (
                (1..=MAX_BATCH).contains(&self.batch_size),
                format!("--batch-size is from 1 to {MAX_BATCH}"),
            ),
            (self.rate > 0.0 && self.rate <= 1.0, "--rate is above 0, and at most 1".into()),
            (
                (0.0..=self.rate).contains(&self.final_rate),
                "--final-rate is from 0 to --rate".into(),
            ),
            ((0.0..=1.0).contains(&self.weight_decay), "--weight-decay is from 0 to 1".into()),
            ((0.0..=1.0).contains(&self.lambda), "--lambda is from 0 to 1".into()),
            (
                (0.0..=MAX_LOOKAHEAD).contains(&self.lookahead),
                format!("--lookahead is from 0 to {MAX_LOOKAHEAD}"),
            ),
            ((0.0..1.0).contains(&self.validation), "--validation is from 0 to under 1".into()),
        ];
        rules
            .into_iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(()), |(_, rule)| Err(Error::Setting(rule)))
    }

    /// The learning rate of a step, counted from 0.
    pub(crate) fn rate_at(&self, step: u64, steps: u64) -> f64 {
        let left = (1.0 + libm::cos(PI * step as f64 / steps as f64)) / 2.0;
        self.final_rate + (self.rate - self.final_rate) * left
    }

    /// A target that is the result alone needs no score.
    pub(crate) fn kept(&self) -> Vec<Unfit> {
        self.keep.iter().copied().chain((self.lambda == 0.0).then_some(Unfit::Unscored)).collect()
    }
}
