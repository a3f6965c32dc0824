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
    /// Its mean over the last quarter of the run, rounded.
    pub value: i64,
    /// The range that held 95% of that quarter. It shows how settled the value is, and is no
    /// confidence interval for the best value.
    pub range95: [f64; 2],
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
