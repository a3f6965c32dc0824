//! `summary.json` of a trained network.

use std::fmt;

use plylab_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::reading::Skipped;

/// The `summary.json` of `plylab train`. A loss is the mean squared error of the expected score.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// The network's shape, in words.
    pub architecture: String,
    /// The positions that passed the filter, those held out among them.
    pub positions: u64,
    /// The positions held out.
    pub validation_positions: u64,
    /// The games read, in the formats that have them.
    pub games: u64,
    /// The positions that the filter dropped.
    pub dropped: Dropped,
    /// The input that gave no positions.
    pub skipped: Skipped,
    /// The passes over the data.
    pub epochs: u32,
    /// The batches in all of them.
    pub steps: u64,
    /// The loss on the last fiftieth of the batches.
    pub train_loss: f64,
    /// The finished network's loss on the positions held out.
    pub validation_loss: Option<f64>,
    /// Its 95% interval, which takes the positions of a game together.
    pub validation_loss_ci95: Option<[f64; 2]>,
    /// The speed of the training, from reading each batch to changing the weights.
    pub positions_per_second: f64,
    /// What the network makes of each piece, if enough was held out to tell.
    pub piece_values: Option<PieceValues>,
    /// The held-out positions in which it is furthest from the search, one at most from each game.
    pub worst: Vec<Miss>,
    /// What looks wrong.
    pub warnings: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How far the evaluation of a roughly level position falls, on average, when a piece is taken off.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct PieceValues {
    /// In centipawns.
    pub pawn_centipawns: Estimate,
    /// In pawns.
    pub knight: Estimate,
    /// In pawns.
    pub bishop: Estimate,
    /// In pawns.
    pub rook: Estimate,
    /// In pawns.
    pub queen: Estimate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A position that the network gets wrong. All is from White's side.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Miss {
    /// The position.
    pub fen: String,
    /// The network's centipawns.
    pub network: i32,
    /// The search's.
    pub search: i32,
    /// The points that its game gave.
    pub result: f64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How many positions each rule dropped. One that breaks several counts under the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "each is named after its rule")]
pub struct Dropped {
    pub unscored: u64,
    pub mate: u64,
    pub check: u64,
    pub capture: u64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Dropped {
    /// Each rule in words, with its count.
    pub fn by_rule(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("with no score", self.unscored),
            ("with a mate score", self.mate),
            ("in check", self.check),
            ("before a capture or promotion", self.capture),
        ]
    }

    /// Those of all rules.
    pub fn total(&self) -> u64 {
        self.by_rule().iter().map(|(_, count)| count).sum()
    }
}

/// `12 in check, 40 before a capture or promotion`, or `none`.
impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = self.by_rule().into_iter().filter(|&(_, count)| count > 0);
        let list: Vec<String> = counted.map(|(rule, count)| format!("{count} {rule}")).collect();
        if list.is_empty() { f.write_str("none") } else { f.write_str(&list.join(", ")) }
    }
}
