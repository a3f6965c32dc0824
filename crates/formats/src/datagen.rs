//! `summary.json` of self-play for training data.

use serde::{Deserialize, Serialize};

use crate::games::Pace;

/// The `summary.json` of `plylab datagen`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct DatagenSummary {
    /// The games in `games.viri`.
    pub games: u64,
    /// Games that were played and not written, as they were forfeited or had no scores.
    pub games_left_out: u64,
    /// The positions in the file, before any filter.
    pub positions: u64,
    /// The size of the file.
    pub bytes: u64,
    /// The games that White won.
    pub white_wins: u64,
    /// The games that were drawn.
    pub draws: u64,
    /// The games that Black won.
    pub black_wins: u64,
    /// Whether games are still to be played.
    pub interrupted: bool,
    /// What the user was warned of.
    pub warnings: Vec<String>,
    /// How fast the games were played.
    pub pace: Pace,
    /// The share of the playing threads' time that the engine spent searching, since the last resume.
    pub search_share: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}
