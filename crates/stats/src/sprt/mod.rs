//! The generalised sequential probability ratio test.

mod bayes;
mod forecast;
mod likelihood;
mod sequential;

use serde::{Deserialize, Serialize};

use crate::Counts;
pub use forecast::Forecast;
pub use sequential::SequentialTest;

/// No test has a use for bounds beyond this, and the arithmetic stays accurate within it.
const MAX_ELO: f64 = 2000.0;

/// Bounds closer than this would take over 10^12 games.
const MIN_ELO_GAP: f64 = 0.001;

/// The scale that a test's bounds are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// Normalized Elo. A test's length then depends on neither the book nor the draw rate.
    #[default]
    Normalized,
    /// The usual Elo, a function of the mean score alone.
    Logistic,
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The LLR reached the upper bound: `elo1` is accepted.
    Passed,
    /// The LLR reached the lower bound: `elo0` is accepted.
    Failed,
    /// The LLR is between its bounds.
    Undecided,
}

/// Why a test cannot be set up.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SprtError {
    /// A bound is not a number or is absurdly large.
    #[error("{0} is {1}, but must be between -{MAX_ELO} and {MAX_ELO}")]
    EloRange(&'static str, f64),
    /// The bounds are equal or the wrong way round.
    #[error("elo1 ({1}) must be above elo0 ({0}), by {MIN_ELO_GAP} or more")]
    EloOrder(f64, f64),
    /// An error rate is not a probability.
    #[error("{0} is {1}, but must be above 0 and below 1")]
    RateRange(&'static str, f64),
    /// The test would be decided before any game.
    #[error("alpha ({0}) and beta ({1}) must sum to less than 1")]
    RateSum(f64, f64),
    /// The model's name is unknown.
    #[error("unknown model `{0}`: expected `normalized` or `logistic`")]
    Model(String),
}

/// A valid pair of hypotheses, with the error rates allowed.
///
/// ```
/// use plylab_stats::{Model, Sprt, Verdict};
///
/// let sprt = Sprt::new(Model::Normalized, 0.0, 5.0, 0.05, 0.05)?;
/// assert_eq!(format!("({:.2}, {:.2})", sprt.lower(), sprt.upper()), "(-2.94, 2.94)");
/// assert_eq!([-3.0, 1.0].map(|llr| sprt.verdict(llr)), [Verdict::Failed, Verdict::Undecided]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Sprt {
    model: Model,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    /// The bounds are BayesElo. `Model` is closed to new variants, so it then says logistic.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    bayesian: bool,
}

#[derive(Deserialize)]
struct Unchecked {
    model: Model,
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
    #[serde(default)]
    bayesian: bool,
}

impl TryFrom<Unchecked> for Sprt {
    type Error = SprtError;

    fn try_from(raw: Unchecked) -> Result<Self, SprtError> {
        let sprt = Self::new(raw.model, raw.elo0, raw.elo1, raw.alpha, raw.beta)?;
        Ok(Self { bayesian: raw.bayesian, ..sprt })
    }
}

impl Sprt {
    /// A test that passes a player of strength `elo0` with chance `alpha`, and fails one of
    /// strength `elo1` with chance `beta`.
    pub fn new(
        model: Model,
        elo0: f64,
        elo1: f64,
        alpha: f64,
        beta: f64,
    ) -> Result<Self, SprtError> {
        for (name, elo) in [("elo0", elo0), ("elo1", elo1)] {
            if !(-MAX_ELO..=MAX_ELO).contains(&elo) {
                return Err(SprtError::EloRange(name, elo));
            }
        }
        if elo1 - elo0 < MIN_ELO_GAP {
            return Err(SprtError::EloOrder(elo0, elo1));
        }
        for (name, rate) in [("alpha", alpha), ("beta", beta)] {
            if !(f64::MIN_POSITIVE..1.0).contains(&rate) {
                return Err(SprtError::RateRange(name, rate));
            }
        }
        if alpha + beta >= 1.0 {
            return Err(SprtError::RateSum(alpha, beta));
        }
        Ok(Self { model, elo0, elo1, alpha, beta, bayesian: false })
    }

    /// The scale of the bounds.
    pub fn model(&self) -> Model {
        self.model
    }

    /// The name of that scale: `normalized`, `logistic`, or `Bayesian` for BayesElo.
    pub fn scale(&self) -> &'static str {
        match self.model {
            _ if self.bayesian => "Bayesian",
            Model::Normalized => "normalized",
            Model::Logistic => "logistic",
        }
    }

    /// The strength that should fail.
    pub fn elo0(&self) -> f64 {
        self.elo0
    }

    /// The strength that should pass.
    pub fn elo1(&self) -> f64 {
        self.elo1
    }

    /// The chance of passing at `elo0`.
    pub fn alpha(&self) -> f64 {
        self.alpha
    }

    /// The chance of failing at `elo1`.
    pub fn beta(&self) -> f64 {
        self.beta
    }

    /// The LLR at which the test fails (Wald, 1945).
    pub fn lower(&self) -> f64 {
        libm::log(self.beta / (1.0 - self.alpha))
    }

    /// The LLR at which the test passes.
    pub fn upper(&self) -> f64 {
        libm::log((1.0 - self.beta) / self.alpha)
    }

    /// The log-likelihood ratio of `elo1` against `elo0`: finite, and 0 before any game.
    pub fn llr<const N: usize>(&self, counts: &Counts<N>) -> f64 {
        if counts.total() == 0 {
            return 0.0;
        }
        likelihood::ratio(&counts.sample(), self.model, [self.elo0, self.elo1])
    }

    /// What an LLR means for this test.
    pub fn verdict(&self, llr: f64) -> Verdict {
        if llr >= self.upper() {
            Verdict::Passed
        } else if llr <= self.lower() {
            Verdict::Failed
        } else {
            Verdict::Undecided
        }
    }
}

impl std::str::FromStr for Model {
    type Err = SprtError;

    fn from_str(name: &str) -> Result<Self, SprtError> {
        match name.to_ascii_lowercase().as_str() {
            "normalized" | "normalised" => Ok(Self::Normalized),
            "logistic" => Ok(Self::Logistic),
            _ => Err(SprtError::Model(name.to_owned())),
        }
    }
}

impl std::fmt::Display for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Normalized => "normalized",
            Self::Logistic => "logistic",
        })
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Undecided => "undecided",
        })
    }
}
