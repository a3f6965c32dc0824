//! `summary.json` of an analysis.

use serde::{Deserialize, Serialize};

use crate::{Limit, lesson::Person, reading::Counts};

/// What `summary.json` holds. With players named, the figures from `moves` on are theirs alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    /// What became of the input.
    #[serde(flatten)]
    pub counts: Counts,
    /// The games analysed.
    pub games: u64,
    /// Those of them that have moves but no embedded evaluations.
    pub games_without_evals: u64,
    /// Where the evaluations came from.
    pub evals: Evals,
    /// The engine's name.
    pub engine: String,
    /// Its search for each position.
    pub limit: Limit,
    /// How often a position may be searched, each time four times as long. Release 0.1.0 does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks: Option<u8>,
    /// The searches that this run made, because they were not in the journal.
    pub searched: u64,
    /// The puzzles found.
    pub puzzles: u64,
    /// The names that the report is about; none for everyone.
    pub players: Vec<String>,
    /// The one person that those names stand for, or the members of a club.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub people: Vec<Person>,
    /// Whether the names came from a roster.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_club: bool,
    /// Whether they are engines, by more than three quarters of their games.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_engines: bool,
    /// Whether the report was asked to advise them, or not to. By default it advises people only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub advice: Option<Advice>,
    /// The moves judged.
    pub moves: u64,
    /// The mean of the games' accuracies.
    pub accuracy: Option<f64>,
    /// Its 95% interval, given two games or more.
    pub accuracy_ci95: Option<[f64; 2]>,
    /// The mean of the games' average centipawn losses.
    pub acpl: Option<f64>,
    /// Its 95% interval.
    pub acpl_ci95: Option<[f64; 2]>,
    /// The moves marked `?!`.
    pub inaccuracies: u64,
    /// The moves marked `?`.
    pub mistakes: u64,
    /// The moves marked `??`.
    pub blunders: u64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Whether a report tells the players what to work on, as it would a beginner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "a variant's documentation would lengthen the flag's help")]
pub enum Advice {
    Always,
    Never,
}

/// Where evaluations come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evals {
    /// The engine searches every position.
    #[default]
    Search,
    /// The games' own [%eval] comments; the engine only explains mistakes and finds puzzles.
    Embedded,
}

/// Why a move was a mistake: the `reason` column of the tables. The simplest that fits is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It stalemates the opponent.
    Stalemate,
    /// It draws by any other rule.
    Draw,
    /// There was a forced mate.
    MissedMate,
    /// It allows a forced mate.
    AllowedMate,
    /// It leaves a piece to be taken.
    HungPiece,
    /// It allows a fork.
    AllowedFork,
    /// A capture would have won material.
    MissedCapture,
    /// A fork was there to be played.
    MissedFork,
    /// The engine's line loses two pawns' worth or more.
    LostMaterial,
    /// The engine's line loses one pawn's worth.
    LostPawn,
    /// The line of the better move wins material.
    MissedMaterial,
    /// None of these, or one that a later release added.
    #[serde(other)]
    Other,
}

impl Reason {
    /// Its value in the `reason` column, which is also the name of its column in `seats`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Stalemate => "stalemate",
            Self::Draw => "draw",
            Self::MissedMate => "missed_mate",
            Self::AllowedMate => "allowed_mate",
            Self::HungPiece => "hung_piece",
            Self::AllowedFork => "allowed_fork",
            Self::MissedCapture => "missed_capture",
            Self::MissedFork => "missed_fork",
            Self::LostMaterial => "lost_material",
            Self::LostPawn => "lost_pawn",
            Self::MissedMaterial => "missed_material",
            Self::Other => "other",
        }
    }

    /// Whether the sentence that explains it names the better move.
    #[doc(hidden)]
    pub const fn names_better_move(self) -> bool {
        matches!(self, Self::MissedCapture | Self::MissedFork | Self::MissedMaterial)
    }
}
