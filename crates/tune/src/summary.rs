//! `summary.json`.

use plylab_stats::Estimate;
use serde::Serialize;

use crate::Input;

/// The worth of each piece in pawns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Pieces {
    pub pawn: Estimate,
    pub knight: Estimate,
    pub bishop: Estimate,
    pub rook: Estimate,
    pub queen: Estimate,
}

impl Pieces {
    /// Each piece's name and worth, from the pawn up.
    pub fn named(&self) -> [(&'static str, Estimate); 5] {
        [
            ("pawn", self.pawn),
            ("knight", self.knight),
            ("bishop", self.bishop),
            ("rook", self.rook),
            ("queen", self.queen),
        ]
    }
}

/// What an exchange of unlike pieces gains, in pawns.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Trade {
    /// What is given up, in words.
    pub give: &'static str,
    /// What is got for it.
    pub get: &'static str,
    /// By the fitted values.
    pub gain: Estimate,
    /// By 1/3/3/5/9.
    pub beginner_gain: f64,
}

/// The fit of one pool's games in one band of mean rating.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Band {
    /// The site and the speed.
    pub pool: String,
    /// The lowest and the highest rating in the band.
    pub ratings: [u16; 2],
    /// Games that gave a position.
    pub games: u64,
    /// Positions fitted.
    pub positions: u64,
    /// What a pawn adds to the expected score, as an Elo difference. `None` with too few games.
    pub pawn_elo: Option<Estimate>,
    /// `None` with too few games to tell what a pawn is worth.
    pub piece_values: Option<Pieces>,
    /// Empty in that case.
    pub trades: Vec<Trade>,
}

/// What a run found. Intervals are 95%, and clustered by game.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Positions chosen, the held-out ones among them.
    pub positions: u64,
    /// The mean squared error of the expected score, on the positions fitted.
    pub train_loss: f64,
    /// The same on those held out, if any are.
    pub validation_loss: Option<f64>,
    /// In pawns, averaged over the phases in the data. `None` for a tracer with no `material`.
    pub piece_values: Option<Pieces>,
    /// With all pieces on the board, in the same average pawns. `None` if weights are not tapered.
    pub middlegame_values: Option<Pieces>,
    /// With only kings and pawns left, in the same average pawns.
    pub endgame_values: Option<Pieces>,
    /// What the values say of some common trades.
    pub trades: Vec<Trade>,
    /// What a pawn adds to the expected score, as an Elo difference.
    pub pawn_elo: Option<Estimate>,
    /// What being rated 100 points higher is worth in pawns, if the rating gap was allowed for.
    pub rating_lead: Option<Estimate>,
    /// The expected score of an evaluation is `1 / (1 + exp(-scale * centipawns))`.
    pub scale: f64,
    /// The middlegame's mean share in the positions.
    pub mean_phase: f64,
    /// `train_loss` of the starting weights, at the scale that suits them best.
    pub start_train_loss: f64,
    /// Their `validation_loss`.
    pub start_validation_loss: Option<f64>,
    /// Positions held out.
    pub validation_positions: u64,
    /// The independent units behind the intervals: games, pairs, sets of duplicates, or lone lines.
    pub clusters: u64,
    /// The terms fitted.
    pub terms: Vec<String>,
    /// Numbers fitted: a tapered weight is two.
    pub weights_fitted: u64,
    /// The prior's strength, as given or as validation chose it.
    pub prior: f64,
    /// Steps of the optimiser.
    pub steps: u64,
    /// Whether it reached the minimum.
    pub converged: bool,
    /// What became of the input.
    pub input: Input,
    /// With `--by rating`.
    pub bands: Vec<Band>,
    /// Reasons to doubt the result.
    pub warnings: Vec<String>,
}
