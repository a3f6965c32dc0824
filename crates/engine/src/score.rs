use std::{fmt, ops};

use plylab_rules::Eval;

/// The deepest ply that the search reaches.
pub(crate) const MAX_PLY: usize = 128;

/// How good a position is for the side to move: centipawns, or the distance to a mate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Score(pub(crate) i32);

impl Score {
    /// A level position.
    pub const DRAW: Self = Self(0);
    pub(crate) const INFINITE: Self = Self(Self::MATE + 1);

    const MATE: i32 = 32_000;
    const MAX_CENTIPAWNS: i32 = 30_000;
    /// The centipawns that tools have come to know as a win in the tablebases.
    const TABLEBASE_WIN: i32 = 20_000;
    /// Far enough below that, so that no margin on an evaluation reaches it.
    const MAX_EVAL: i32 = 15_000;
    const MAX_MATE_MOVES: i32 = 900;

    /// A score in centipawns, held within ±30,000.
    #[inline(always)]
    pub fn from_centipawns(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::MAX_CENTIPAWNS, Self::MAX_CENTIPAWNS))
    }

    /// A mate in this many moves, as UCI counts them: zero or less for the side that is mated.
    pub fn from_mate_in(moves: i32) -> Self {
        match moves.clamp(-Self::MAX_MATE_MOVES, Self::MAX_MATE_MOVES) {
            moves @ 1.. => Self(Self::MATE - (2 * moves - 1)),
            moves => Self(-Self::MATE - 2 * moves),
        }
    }

    /// The centipawns, unless this is a mate.
    pub fn centipawns(self) -> Option<i32> {
        (!self.is_mate()).then_some(self.0)
    }

    /// The moves to mate, as [`from_mate_in`](Self::from_mate_in) takes them.
    pub fn mate_in(self) -> Option<i32> {
        let plies = Self::MATE - self.0.abs();
        self.is_mate().then_some(if self.0 > 0 { (plies + 1) / 2 } else { -plies / 2 })
    }

    #[inline(always)]
    pub(crate) fn is_mate(self) -> bool {
        self.0.abs() > Self::MAX_CENTIPAWNS
    }

    /// Whether it is a proven result, by a mate or by the tablebases.
    #[inline(always)]
    pub(crate) fn is_decisive(self) -> bool {
        self.0.abs() >= Self::tablebase_win_at(MAX_PLY).0
    }

    #[inline(always)]
    pub(crate) fn is_lost(self) -> bool {
        self <= -Self::tablebase_win_at(MAX_PLY)
    }

    /// An evaluation in centipawns, held short of any proven result.
    #[inline(always)]
    pub(crate) fn from_eval(centipawns: i32) -> Self {
        Self(centipawns.clamp(-Self::MAX_EVAL, Self::MAX_EVAL))
    }

    #[inline(always)]
    pub(crate) fn tablebase_win_at(ply: usize) -> Self {
        Self(Self::TABLEBASE_WIN - ply as i32)
    }

    #[inline(always)]
    pub(crate) fn mated_at(ply: usize) -> Self {
        Self(ply as i32 - Self::MATE)
    }

    /// The same score with a proven result counted from `plies` further down the tree, or up if negative.
    #[inline(always)]
    pub(crate) fn rebased(self, plies: i32) -> Self {
        if self.is_decisive() { self + plies * self.0.signum() } else { self }
    }
}

/// A side that is already mated has no moves to count, and so `Eval::Mate(0)` would have no sign.
/// It becomes `Eval::Mate(-1)`, the worst that an evaluation can be.
impl From<Score> for Eval {
    fn from(score: Score) -> Self {
        match score.mate_in() {
            Some(0) => Self::Mate(-1),
            Some(moves) => Self::Mate(moves),
            None => Self::Centipawns(score.0),
        }
    }
}

impl From<Eval> for Score {
    fn from(eval: Eval) -> Self {
        match eval {
            Eval::Centipawns(centipawns) => Self::from_centipawns(centipawns),
            Eval::Mate(moves) => Self::from_mate_in(moves),
        }
    }
}

impl ops::Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// Adds a margin in centipawns.
impl ops::Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, margin: i32) -> Self {
        Self(self.0 + margin)
    }
}

/// Takes off a margin in centipawns.
impl ops::Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, margin: i32) -> Self {
        Self(self.0 - margin)
    }
}

/// As UCI writes it: `cp 25` or `mate -3`.
impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(f, "mate {moves}"),
            None => write!(f, "cp {}", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mates_keep_their_distance_and_outrank_any_centipawns() {
        for moves in -900..=900 {
            assert_eq!(Score::from_mate_in(moves).mate_in(), Some(moves));
        }
        let (mate, cp) = (Score::from_mate_in, Score::from_centipawns);
        assert!([mate(0), mate(-9), cp(i32::MIN), cp(i32::MAX), mate(9), mate(1)].is_sorted());
        assert_eq!(cp(i32::MAX).mate_in(), None);
    }

    #[test]
    fn an_evaluation_survives_as_a_score_and_a_mate_on_the_board_stays_a_loss() {
        for eval in [Eval::Centipawns(-35), Eval::Centipawns(0), Eval::Mate(3), Eval::Mate(-2)] {
            assert_eq!(Eval::from(Score::from(eval)), eval);
        }
        assert_eq!(-Eval::from(Score::from_mate_in(0)), Eval::Mate(1));
    }
}
