//! `summary.json` of an SPSA run.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::games::{End, Pace, Participant};

/// `summary.json` of a tuning run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpsaSummary {
    /// The two copies of the engine.
    pub players: Vec<Participant>,
    /// The games learnt from.
    pub games: u64,
    /// What chose the values to play. A run without it is plain, and had no model fitted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub method: Option<Method>,
    /// In the order given.
    pub parameters: Vec<Tuned>,
    /// How many games ended in each way.
    pub endings: BTreeMap<End, u64>,
    /// Why the run is invalid, if it is. Its values then mean nothing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub flaw: Option<String>,
    /// Whether the run was stopped before its end.
    pub interrupted: bool,
    /// What the user was warned of.
    pub warnings: Vec<String>,
    /// How fast the games were played.
    pub pace: Pace,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What chooses the values of each pair, and the result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// A model of each parameter's effect, fitted to all the pairs so far.
    Model,
    /// SPSA's walk, a small step for each pair.
    Plain,
}

/// Where a parameter ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tuned {
    /// The option's name.
    pub name: String,
    /// Its first value.
    pub start: f64,
    /// The least value allowed.
    pub min: f64,
    /// The greatest value allowed.
    pub max: f64,
    /// The result, rounded: the model's best value, or the walk's mean over its last quarter.
    pub value: i64,
    /// The result of a parameter that takes fractions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub float_value: Option<f64>,
    /// The model's 95% interval for the best value, unless it saw no effect.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub best_ci95: Option<[f64; 2]>,
    /// The range that held 95% of the last quarter of the path. It shows how settled the value is,
    /// and is no confidence interval for the best value.
    pub range95: [f64; 2],
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Tuned {
    /// The value to give the engine.
    pub fn result(&self) -> f64 {
        self.float_value.unwrap_or(self.value as f64)
    }
}
