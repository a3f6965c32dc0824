//! `summary.json` of a run that mines puzzles.

use std::collections::BTreeMap;

use plylab_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::{Label, label};

/// `summary.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// The games that were searched.
    pub games: usize,
    /// The puzzles found in them.
    pub mined: usize,
    /// The judge's verdict on all of those.
    pub checked: Option<Checked>,
    /// Its verdict on those that are not a mate in one, which passes by rule.
    pub searched: Option<Checked>,
    /// The puzzles written.
    pub kept: usize,
    /// How many of them have each theme. One may have several.
    #[serde(deserialize_with = "label::keys")]
    pub themes: BTreeMap<Label, usize>,
    /// How many of them are rated under 1000.
    pub under_1000: usize,
    /// The estimates against the reference's ratings.
    pub reference: Option<Agreement>,
    /// The same, for the reference's puzzles under 1000.
    pub reference_under_1000: Option<Agreement>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How many puzzles have one clearly best line.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checked {
    /// The puzzles judged.
    pub puzzles: u64,
    /// Those that passed.
    pub clear: u64,
    /// Their share.
    pub share: Estimate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How well the estimates order puzzles whose ratings are known.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Agreement {
    /// How many were compared.
    pub puzzles: usize,
    /// Spearman's rank correlation.
    pub correlation: Estimate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
