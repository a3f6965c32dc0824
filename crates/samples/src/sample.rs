//! A training position, and a game of them.

use plylab_engine::Score;
use plylab_rules::{Color, Move, Position};
use plylab_stats::{Outcome, Rng};

/// A search's score from White's side, in the 16 bits that the binary formats give it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WhiteScore(pub(crate) i16);

impl WhiteScore {
    /// The position has no score. Trainers take it for a mate, and so leave it out.
    pub const NONE: Self = Self(i16::MIN);

    /// Engines differ in how they store a mate, and all of them store it above this.
    const MAX_CENTIPAWNS: i16 = 30_000;

    /// From the score that `mover` gave.
    pub fn new(score: Option<Score>, mover: Color) -> Self {
        let Some(score) = score else { return Self::NONE };
        let mate = if score > Score::DRAW { i16::MAX } else { -i16::MAX };
        Self(score.centipawns().map_or(mate, |centipawns| centipawns as i16) * mover.pick(1, -1))
    }

    /// From a number as a text gives it. One past what 16 bits hold counts as a mate.
    pub(crate) fn from_number(centipawns: f32) -> Self {
        Self((centipawns.round() as i16).max(-i16::MAX))
    }

    /// White's centipawns, unless it is a mate or there is no score.
    #[inline]
    pub fn centipawns(self) -> Option<i16> {
        (-Self::MAX_CENTIPAWNS..=Self::MAX_CENTIPAWNS).contains(&self.0).then_some(self.0)
    }

    /// The side that mates, if one does.
    #[inline]
    pub fn mating_side(self) -> Option<Color> {
        let is_mate = self != Self::NONE && self.centipawns().is_none();
        is_mate.then_some(if self.0 > 0 { Color::White } else { Color::Black })
    }
}

/// A position, with the score that a search gave it and the result of its game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sample {
    /// The position.
    pub position: Position,
    /// The move that was played from it, if the format keeps games.
    pub played: Option<Move>,
    /// Its score.
    pub score: WhiteScore,
    /// White's result.
    pub result: Outcome,
}

/// A game in which each move comes with the score of the position before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScoredGame {
    /// The position before the first move.
    pub start: Position,
    /// Legal moves, in the order played.
    pub moves: Vec<(Move, WhiteScore)>,
    /// White's result.
    pub result: Outcome,
}

/// A hash that is the same for games with the same start and moves.
pub fn game_hash(start: &Position, moves: impl Iterator<Item = Move>) -> u64 {
    moves.fold(start.key(), |hash, mv| Rng::mix(hash ^ u64::from(mv.to_bits())))
}

impl ScoredGame {
    /// Its [`game_hash`].
    pub fn hash(&self) -> u64 {
        game_hash(&self.start, self.moves.iter().map(|&(mv, _)| mv))
    }

    /// The position before each move.
    #[inline]
    pub fn samples(&self) -> impl Iterator<Item = Sample> {
        let mut next = self.start;
        self.moves.iter().map(move |&(mv, score)| {
            let position = next;
            next.play(mv);
            Sample { position, played: Some(mv), score, result: self.result }
        })
    }
}
