//! `summary.json` of a test suite.

use plylab_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::games::Participant;

/// How an engine did on a suite of positions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SuiteSummary {
    /// The engine, and its limit.
    pub engine: Participant,
    /// Of all the positions searched.
    #[serde(flatten)]
    pub total: Tally,
    /// In the file's order. Empty unless the ids name two or more.
    pub themes: Vec<Theme>,
    /// The positions that were not solved, in the file's order.
    pub missed: Vec<Miss>,
    /// Whether the run was stopped before its end.
    pub interrupted: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The result of some positions.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tally {
    /// How many there are.
    pub positions: u64,
    /// How many were solved.
    pub solved: u64,
    /// The same as a share, from 0 to 1, with Wilson's interval.
    pub share: Estimate,
    /// Of those among them that give points.
    pub points: Option<Points>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Points for moves, as the Strategic Test Suite gives them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Points {
    /// The points of the moves played.
    pub won: u64,
    /// The points of the best moves.
    pub most: u64,
    /// `won / most`.
    pub share: Estimate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The positions whose ids differ only in their numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Theme {
    /// The id without its number.
    pub name: String,
    /// Their result.
    #[serde(flatten)]
    pub tally: Tally,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A position that was not solved. Its moves are in SAN.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Miss {
    /// Its `id`, or else `line N`.
    pub id: String,
    /// The position.
    pub fen: String,
    /// The engine's move.
    pub played: String,
    /// The moves of which it had to play one.
    pub best: Vec<String>,
    /// The moves that it had to avoid.
    pub avoid: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Miss {
    /// What was asked, as EPD writes it: `bm Rb6 Rg5+; am Rd6`.
    #[doc(hidden)]
    pub fn wanted(&self) -> String {
        let operations = [("bm", &self.best), ("am", &self.avoid)].into_iter();
        let given = operations.filter(|(_, moves)| !moves.is_empty());
        let words = given.map(|(opcode, moves)| format!("{opcode} {}", moves.join(" ")));
        words.collect::<Vec<_>>().join("; ")
    }
}
