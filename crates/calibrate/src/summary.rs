//! `summary.json` of a calibration.

use serde::Serialize;

use crate::{Control, Implied, Performance, Placing, Source, Step, Style, Test};

/// All that a calibration found. A part that was not asked for, or could not be measured, is empty.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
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
    /// What the user was warned of.
    pub warnings: Vec<String>,
}

/// The size of the data, and who judged it.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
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
}
