//! Whether scores were read from the wrong side, which turns every other one round.

use std::ops::AddAssign;

use plylab_rules::{Color, Eval};

use super::ScoreSide;
use crate::Error;

/// In centipawns. One judge's scores keep their sign from this size on. Two engines may each think
/// that they are a little ahead, but hardly by a pawn.
const CLEAR_TO_A_JUDGE: i32 = 15;
const CLEAR_TO_BOTH: i32 = 100;
/// The odd signs that it takes to doubt a file. One between two clear leads counts thrice.
const LEAST_ODD: u64 = 9;
const WEIGHT_OF_A_LEAD: u64 = 3;
/// After this many signs the answer will not change.
const PLENTY: u64 = 5_000;

/// Counts of signs that fit the side that scores were read from, and of those that are odd.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[doc(hidden)]
pub struct SideEvidence {
    /// For scores that were read as White's, and then as the mover's.
    fitting: [u64; 2],
    odd: [u64; 2],
}

impl SideEvidence {
    /// A lead seldom changes hands from one half-move to the next.
    pub(super) fn of_game(evals: &[Option<Eval>], side: ScoreSide, has_one_judge: bool) -> Self {
        let (clear, weight) =
            if has_one_judge { (CLEAR_TO_A_JUDGE, 1) } else { (CLEAR_TO_BOTH, WEIGHT_OF_A_LEAD) };
        let favours_white = |eval: Option<Eval>| match eval? {
            Eval::Centipawns(score) => (score.abs() >= clear).then_some(score > 0),
            Eval::Mate(moves) => Some(moves > 0),
        };
        let mut evidence = Self::default();
        for pair in evals.windows(2) {
            if let Some((one, next)) = favours_white(pair[0]).zip(favours_white(pair[1])) {
                evidence.count(side, one == next, weight);
            }
        }
        evidence
    }

    /// Of a lone position whose score was read from `side`. With Black to move the two sides' views
    /// differ, and a clear lead mostly belongs to the winner.
    pub fn of_position(side: ScoreSide, turn: Color, centipawns: f32, white_points: f32) -> Self {
        let mut evidence = Self::default();
        let is_clear =
            centipawns.abs() >= CLEAR_TO_BOTH as f32 && (white_points - 0.5).abs() >= 0.25;
        if turn == Color::Black && is_clear {
            evidence.count(side, (centipawns > 0.0) == (white_points > 0.5), 1);
        }
        evidence
    }

    fn count(&mut self, side: ScoreSide, fits: bool, weight: u64) {
        (if fits { &mut self.fitting } else { &mut self.odd })[side as usize] += weight;
    }

    /// Whether there is no need to wait for the rest of the file.
    fn is_plenty(&self) -> bool {
        self.fitting.iter().chain(&self.odd).sum::<u64>() >= PLENTY
    }

    /// What to tell the user, if two thirds of the signs in `file` are odd and that is no chance.
    pub(super) fn doubt(&self, file: &str) -> Option<String> {
        let side = [ScoreSide::White, ScoreSide::Mover].into_iter().find(|&side| {
            let (odd, fitting) = (self.odd[side as usize], self.fitting[side as usize]);
            odd >= 2 * fitting
                && (odd - fitting).saturating_pow(2) >= LEAST_ODD * (odd + fitting)
                && odd > 0
        })?;
        let ([usual, seeming], [usual_flag, seeming_flag]) = match side {
            ScoreSide::White => (["White's", "the mover's"], ["white", "mover"]),
            ScoreSide::Mover => (["the mover's", "White's"], ["mover", "white"]),
        };
        Some(format!(
            "{file}: its scores seem to be from {seeming} side, though this form has them from {usual}; \
             add --score-side {seeming_flag} if so, and --score-side {usual_flag} if not"
        ))
    }
}

impl AddAssign for SideEvidence {
    fn add_assign(&mut self, other: Self) {
        for side in 0..2 {
            self.fitting[side] += other.fitting[side];
            self.odd[side] += other.odd[side];
        }
    }
}

/// Follows the scores of some files, in order, and objects to a file that has the wrong side.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct ScoreCheck {
    file: String,
    evidence: SideEvidence,
}

impl ScoreCheck {
    /// Takes in the next game or the next lines.
    pub fn add(&mut self, file: &str, evidence: SideEvidence) -> Result<(), Error> {
        if file != self.file {
            self.finish()?;
            (self.file, self.evidence) = (file.into(), SideEvidence::default());
        }
        if !self.evidence.is_plenty() {
            self.evidence += evidence;
        }
        if self.evidence.is_plenty() { self.finish() } else { Ok(()) }
    }

    /// Judges the last file.
    pub fn finish(&self) -> Result<(), Error> {
        self.evidence.doubt(&self.file).map_or(Ok(()), |doubt| Err(Error::ScoreSide(doubt)))
    }
}
