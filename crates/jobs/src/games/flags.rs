//! The flags of the commands that play games, besides their conditions.

use std::path::PathBuf;

use plylab_arena::{Host, REFERENCE_SPEED};
use plylab_rules::cpu::cores;
use plylab_stats::{Model, Sprt};
use plylab_store::Shard;

use crate::{Failure, Runner};

/// How this machine plays. None of it changes the games.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Machine {
    /// Games in progress at once [default: the cores].
    #[arg(long, value_name = "N")]
    pub concurrency: Option<usize>,

    /// Append the whole UCI exchange to this file.
    #[arg(long, value_name = "FILE")]
    pub log: Option<PathBuf>,
}

impl Machine {
    pub(crate) fn host(&self, runner: &Runner) -> Result<Host, Failure> {
        let mut host = Host::new(self.concurrency.unwrap_or_else(cores));
        host.context = runner.context();
        if let Some(path) = &self.log {
            let refuse =
                |cause| Failure::bad_input(format_args!("--log {}: {cause}", path.display()));
            host.context = host.context.with_log(path).map_err(refuse)?;
        }
        Ok(host)
    }
}

/// How games are shared with other machines.
#[derive(Clone, Copy, Debug, Default, clap::Args)]
#[command(next_help_heading = "Several machines")]
#[non_exhaustive]
pub struct Sharding {
    /// Play part I of N, for `plylab merge` to join.
    #[arg(long, value_name = "I/N")]
    pub shard: Option<Shard>,

    /// Scale the clock to play as a machine whose built-in engine has this speed.
    #[arg(long, value_name = "NPS", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(help = format!(
        "Scale the clock to play as a machine whose built-in engine has this speed [default for a shard: {REFERENCE_SPEED}]"
    ))]
    pub reference_speed: Option<u64>,
}

/// An SPRT's hypotheses and error rates.
#[derive(Clone, Copy, Debug, clap::Args)]
#[non_exhaustive]
pub struct Bounds {
    /// The strength that should fail.
    #[arg(long, value_name = "ELO", default_value_t = Bounds::default().elo0, allow_negative_numbers = true)]
    pub elo0: f64,

    /// The strength that should pass.
    #[arg(long, value_name = "ELO", default_value_t = Bounds::default().elo1, allow_negative_numbers = true)]
    pub elo1: f64,

    /// The scale of those two: normalized or logistic.
    #[arg(long, default_value_t = Bounds::default().model)]
    pub model: Model,

    /// The chance of passing at elo0.
    #[arg(long, value_name = "P", default_value_t = Bounds::default().alpha)]
    pub alpha: f64,

    /// The chance of failing at elo1.
    #[arg(long, value_name = "P", default_value_t = Bounds::default().beta)]
    pub beta: f64,
}

impl Default for Bounds {
    fn default() -> Self {
        Self { elo0: 0.0, elo1: 5.0, model: Model::Normalized, alpha: 0.05, beta: 0.05 }
    }
}

impl Bounds {
    pub(crate) fn sprt(&self) -> Result<Sprt, Failure> {
        Sprt::new(self.model, self.elo0, self.elo1, self.alpha, self.beta)
            .map_err(Failure::bad_input)
    }
}
