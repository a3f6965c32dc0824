//! The flags that set an SPRT's hypotheses.

use plylab_stats::{Model, Sprt};

use crate::finish::Failure;

#[derive(clap::Args)]
pub(crate) struct Bounds {
    /// The strength that should fail
    #[arg(long, value_name = "ELO", default_value_t = 0.0, allow_negative_numbers = true)]
    elo0: f64,

    /// The strength that should pass
    #[arg(long, value_name = "ELO", default_value_t = 5.0, allow_negative_numbers = true)]
    elo1: f64,

    /// The scale of those two: normalized or logistic
    #[arg(long, default_value_t = Model::Normalized)]
    model: Model,

    /// The chance of passing at elo0
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    alpha: f64,

    /// The chance of failing at elo1
    #[arg(long, value_name = "P", default_value_t = 0.05)]
    beta: f64,
}

impl Bounds {
    pub(crate) fn sprt(&self) -> Result<Sprt, Failure> {
        Sprt::new(self.model, self.elo0, self.elo1, self.alpha, self.beta)
            .map_err(Failure::bad_input)
    }
}
