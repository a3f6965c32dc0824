//! Lichess's curve from an evaluation to the points that a player can expect.

use plylab_rules::Eval::{self, Centipawns, Mate};

const WIN_SLOPE: f64 = 0.003_682_08;
/// Accuracy and centipawn loss see no difference beyond this, and take a mate for as much.
const CAP: i32 = 1000;

/// The share of the points that a player can expect, from 0 to 100.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct WinPercent(pub f64);

impl WinPercent {
    /// What judgments go by: centipawns are not capped, and a mate is certain.
    pub fn of(eval: Eval) -> Self {
        Self(match eval {
            Centipawns(centipawns) => 100.0 / (1.0 + (-WIN_SLOPE * f64::from(centipawns)).exp()),
            Mate(moves) => 100.0 * f64::from(moves > 0),
        })
    }

    /// What accuracy goes by.
    pub fn capped(eval: Eval) -> Self {
        Self::of(Centipawns(capped(eval)))
    }

    /// The points lost on the way to `after`, or 0 for a gain.
    pub fn drop_to(self, after: Self) -> f64 {
        (self.0 - after.0).max(0.0)
    }
}

/// Centipawns within the cap.
pub fn capped(eval: Eval) -> i32 {
    match eval {
        Centipawns(centipawns) => centipawns.clamp(-CAP, CAP),
        Mate(moves) => CAP * moves.signum(),
    }
}
