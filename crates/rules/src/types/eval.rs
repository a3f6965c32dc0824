//! An evaluation, as people and PGN write it.

use std::{fmt, ops};

use crate::Color;

/// An engine's opinion of a position, from one side's view.
///
/// ```
/// use plylab_rules::{Color, Eval};
///
/// assert_eq!(Eval::Centipawns(35).relative(Color::Black).to_string(), "-0.35");
/// assert_eq!((-Eval::Mate(3)).to_string(), "#-3");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Eval {
    /// Hundredths of a pawn.
    Centipawns(i32),
    /// Mate in this many moves: by that side if positive, and against it if negative.
    Mate(i32),
}

impl Eval {
    /// Turns White's view into that of `color`, or back.
    #[inline]
    #[must_use]
    pub fn relative(self, color: Color) -> Self {
        color.pick(self, -self)
    }
}

impl ops::Neg for Eval {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        match self {
            Self::Centipawns(centipawns) => Self::Centipawns(centipawns.saturating_neg()),
            Self::Mate(moves) => Self::Mate(moves.saturating_neg()),
        }
    }
}

/// As `[%eval]` has it: `0.35`, `-1.20` or `#-3`.
impl fmt::Display for Eval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Centipawns(centipawns) => {
                let (sign, size) =
                    (if centipawns < 0 { "-" } else { "" }, centipawns.unsigned_abs());
                write!(f, "{sign}{}.{:02}", size / 100, size % 100)
            }
            Self::Mate(moves) => write!(f, "#{moves}"),
        }
    }
}
