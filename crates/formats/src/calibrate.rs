//! `summary.json` of a calibration.

use std::collections::BTreeMap;

use plylab_stats::{Estimate, Verdict};
use serde::{Deserialize, Serialize};

use crate::{
    Label, label,
    strength::{Finding, Portrait, Prediction, Reading},
};

/// All that a calibration found. A part that was not asked for, or could not be measured, is empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    /// The people whose ratings are the scale: `chess.com rapid`.
    pub pool: String,
    /// The level whose habits and games are tested.
    pub focus: u32,
    /// The lowest and the highest measured level.
    pub measured: [u32; 2],
    /// A hash of the moves of the measured levels that were tested.
    pub fingerprint: Option<String>,
    /// The seven tests of the levels.
    pub tests: Vec<Test>,
    /// The implied rating of each measured level.
    pub levels: Vec<Implied>,
    /// The same by the second judge, for the tested levels.
    pub second_opinions: Vec<Implied>,
    /// The implied rating of each `--engine`.
    pub engines: Vec<Implied>,
    /// The rating from `--results`.
    pub performance: Option<Performance>,
    /// The people's games, and the focus level's own.
    pub games: Option<[Style; 2]>,
    /// The negative control.
    pub control: Option<Control>,
    /// Each level against the one 200 below.
    pub ladder: Vec<Step>,
    /// The matches that placed the rungs above the measured range.
    pub rungs: Vec<Placing>,
    /// The people's games that were used.
    pub data: Option<Data>,
    /// How often each measured level picks the person's move.
    #[doc(hidden)]
    #[serde(default)]
    pub predictions: Vec<Prediction>,
    /// How far off a rating from moves is, by the number of games.
    #[doc(hidden)]
    #[serde(default)]
    pub readings: Vec<Reading>,
    /// How often people find the judge's move, by how often the model says that they do.
    #[doc(hidden)]
    #[serde(default)]
    pub findings: Vec<Finding>,
    /// The person of `--player`.
    #[doc(hidden)]
    #[serde(default)]
    pub player: Option<Portrait>,
    /// What the user was warned of.
    pub warnings: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// One of the seven tests.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Test {
    /// From 1.
    pub number: usize,
    /// What it asks.
    #[serde(deserialize_with = "label::one")]
    pub title: Label,
    /// The outcome.
    pub status: Status,
    /// What it would take to measure, if it was not measured.
    #[serde(deserialize_with = "label::optional")]
    pub needs: Option<Label>,
    /// Its parts.
    pub checks: Vec<Check>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// One figure, and the bounds that it has to lie within.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Check {
    /// What is measured.
    pub name: String,
    /// The unit of `value` and `bounds`.
    pub unit: Unit,
    /// The figure, unless there are too few cases.
    pub value: Option<Estimate>,
    /// The least and the most that pass.
    pub bounds: [f64; 2],
    /// What the figure compares, if it is a ratio or a difference.
    pub sides: Option<Sides>,
    /// The outcome.
    pub status: Status,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Check {
    /// Passed if the whole interval is within the bounds, and failed if all of it is outside.
    #[doc(hidden)]
    pub fn new(
        name: impl Into<String>,
        unit: Unit,
        value: Option<Estimate>,
        bounds: [f64; 2],
    ) -> Self {
        let status = match value.map(|value| value.ci95) {
            Some([low, high]) if bounds[0] <= low && high <= bounds[1] => Status::Passed,
            Some([low, high]) if high < bounds[0] || bounds[1] < low => Status::Failed,
            _ => Status::Undecided,
        };
        Self { name: name.into(), unit, value, bounds, sides: None, status, _non_exhaustive: () }
    }

    /// The same, with the two figures that it compares.
    #[doc(hidden)]
    #[must_use]
    pub fn between(self, unit: Unit, people: Option<Estimate>, level: Option<Estimate>) -> Self {
        Self { sides: Some(Sides { unit, people, level, _non_exhaustive: () }), ..self }
    }
}

/// The same rate for people and for a level.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Sides {
    /// Its unit.
    pub unit: Unit,
    /// The people's.
    pub people: Option<Estimate>,
    /// The level's.
    pub level: Option<Estimate>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What the data say of a claim. A test is as bad as its worst check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The whole 95% interval is within the bounds.
    Passed,
    /// The interval lies across a bound, or there are too few cases for one.
    Undecided,
    /// The whole interval is outside the bounds.
    Failed,
    /// What it takes was not given.
    NotMeasured,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Undecided => "undecided",
            Self::Failed => "failed",
            Self::NotMeasured => "not measured",
        })
    }
}

/// What a figure counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unit {
    /// Rating points.
    Elo,
    /// A share of one.
    Share,
    /// The level's share less the people's.
    Difference,
    /// The level's rate over the people's.
    Ratio,
    /// Half-moves.
    Plies,
    /// Points of Win%.
    WinPercent,
}

/// A player's place on the human scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Implied {
    /// The level or the engine.
    pub name: String,
    /// Where its excess loss crosses zero, held within 0 to 3200.
    pub rating: Option<Estimate>,
    /// Whether that lies outside the ratings of the people it was compared with.
    pub is_extrapolated: bool,
    /// How much its excess loss rises for each 100 points of the people's rating.
    pub slope: Option<Estimate>,
    /// The moves compared.
    pub moves: usize,
    /// The people who played them.
    pub players: usize,
    /// The middle of each band of ratings, and the mean excess loss there.
    pub bands: Vec<(u32, Estimate)>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A bot's rating by its results.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Performance {
    /// Its name in the games.
    pub bot: String,
    /// The games that count.
    pub games: u64,
    /// The people whom it met in them.
    pub opponents: usize,
    /// Their mean rating.
    pub mean_opponent: f64,
    /// Its mean score.
    pub score: f64,
    /// Its rating on the opponents' scale. If it won or lost every game, one end is only a limit.
    pub rating: Estimate,
    /// Whether it did.
    pub is_one_sided: bool,
    /// How many more games would bring the interval to ±50: like these, or against equals if it
    /// won or lost all of these.
    pub games_needed: u64,
    /// Its other games, by the reason why they do not count.
    #[serde(deserialize_with = "label::keys")]
    pub left_out: BTreeMap<Label, u64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Aggregate figures of some games. One is absent if there are too few cases of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Style {
    /// How many games there are.
    pub games: usize,
    /// Their median length.
    pub median_plies: Option<Estimate>,
    /// The share that ended in mate.
    pub mates: Option<Estimate>,
    /// The same among those that were played out.
    #[doc(hidden)]
    #[serde(default)]
    pub played_out_mates: Option<Estimate>,
    /// The share that was resigned or agreed drawn.
    pub given_up: Option<Estimate>,
    /// The share that ended on time or was left.
    pub cut_short: Option<Estimate>,
    /// The share of stalemates among those that were played out.
    pub stalemates: Option<Estimate>,
    /// How often the first side to hold a lead of five pawns won, in those not cut short.
    pub converted: Option<Estimate>,
    /// How often each choice in the opening is made, by those who have it.
    pub openings: Vec<(String, Estimate)>,
    /// The middle of each range of lengths, and the share of games in it.
    pub lengths: Vec<(usize, f64)>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The negative control, and how it did.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Control {
    /// The depth of its engine moves.
    pub depth: u32,
    /// The share of random moves at which its mean loss is the people's.
    pub random_share: f64,
    /// The moves that it was tested on.
    pub moves: usize,
    /// Its tests 2, 3 and 4.
    pub tests: Vec<Test>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A match between two levels.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    /// The lower and the higher level.
    pub levels: [u32; 2],
    /// The games played.
    pub games: u64,
    /// The higher level's lead over all of them, in Elo.
    pub gap: Estimate,
    /// Of the SPRT of 0 against 30 Elo.
    pub verdict: Verdict,
    /// The games after which the SPRT ended.
    pub sprt_games: u64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A rung, and the match that placed it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placing {
    /// The level that it was given.
    pub rating: u32,
    /// The share of its moves that are searched.
    pub share: f64,
    /// The nodes of each search.
    pub nodes: u64,
    /// The games against the rung before.
    pub games: u64,
    /// Its lead in them, in Elo.
    pub gap: Estimate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The size of the data, and who judged it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Data {
    /// Each file.
    pub sources: Vec<Source>,
    /// Where they came from, in the user's words.
    pub credits: Vec<String>,
    /// The moves of other people that taught the shape.
    pub shape_moves: usize,
    /// The pool's moves, once each player is capped.
    pub moves: usize,
    /// The people who played them.
    pub players: usize,
    /// The cap.
    pub player_games: usize,
    /// The groups that were held out in turn.
    pub folds: usize,
    /// The moves of the focus level's band.
    pub focus_moves: usize,
    /// The moves that were judged.
    pub judged_moves: usize,
    /// The judge and its limit, and then the second one.
    pub judges: Vec<String>,
    /// The tuned sharpness at each end of the measured range, if there was a fit.
    pub sharpness: Option<[f64; 2]>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A file of games, and what was taken from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Source {
    /// Its name, without the folder.
    pub file: String,
    /// The games read.
    pub games: u64,
    /// The games that are in the pool.
    pub pool_games: u64,
    /// The games that can serve neither the pool nor the shape, by the reason.
    #[serde(deserialize_with = "label::keys")]
    pub left_out: BTreeMap<Label, u64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
