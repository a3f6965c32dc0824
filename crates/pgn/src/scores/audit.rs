//! Follows the scores of many games in order, and objects to those that cannot be as they were read.

use std::sync::Arc;

use super::{ScoreCheck, Scores, SideEvidence};
use crate::{Error, Game};

/// What is to be checked of the scores of one game.
pub struct ScoreReading {
    file: Arc<str>,
    evidence: SideEvidence,
    doubt: Option<String>,
    /// Whether the game has any.
    pub has_scores: bool,
}

impl ScoreReading {
    /// That of `game`, whose `scores` these are.
    pub fn new(game: &Game, scores: &Scores) -> Self {
        let (evidence, has_scores) = (scores.evidence, !scores.evals.is_empty());
        Self { file: game.file.clone(), evidence, doubt: scores.doubt(game), has_scores }
    }
}

/// The readings so far.
#[derive(Default)]
pub struct ScoreAudit {
    sides: ScoreCheck,
    has_doubted: bool,
}

impl ScoreAudit {
    /// Takes in the next game. It returns a warning for the first whose unit is a guess.
    pub fn add(&mut self, reading: ScoreReading) -> Result<Option<String>, Error> {
        self.sides.add(&reading.file, reading.evidence)?;
        Ok(reading.doubt.filter(|_| !std::mem::replace(&mut self.has_doubted, true)))
    }

    /// Judges the last file.
    pub fn finish(&self) -> Result<(), Error> {
        self.sides.finish()
    }
}
