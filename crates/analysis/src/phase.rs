//! The phase of a position.

use plylab_rules::{Bitboard, Color, Position, Role};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    Opening,
    Middlegame,
    Endgame,
}

impl Phase {
    /// Counts of knights, bishops, rooks and queens, of both sides together.
    const MAX_MIDDLEGAME_PIECES: u32 = 10;
    const MAX_ENDGAME_PIECES: u32 = 6;
    /// A side with fewer men than this on its first rank has developed.
    const UNDEVELOPED_RANK: u32 = 4;
    const LAST_OPENING_MOVE: u16 = 15;

    /// The phase that a position looks like. A game never goes back to an earlier one.
    pub(crate) fn of(position: &Position) -> Self {
        let pieces =
            (position.occupied() & !position.by_role(Role::Pawn) & !position.by_role(Role::King))
                .count();
        let has_developed = |color| {
            (position.by_color(color) & Bitboard::relative_rank(color, 0)).count()
                < Self::UNDEVELOPED_RANK
        };
        if pieces <= Self::MAX_ENDGAME_PIECES {
            Self::Endgame
        } else if pieces <= Self::MAX_MIDDLEGAME_PIECES
            || position.fullmove_number() > Self::LAST_OPENING_MOVE
            || Color::ALL.into_iter().any(has_developed)
        {
            Self::Middlegame
        } else {
            Self::Opening
        }
    }

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middlegame => "middlegame",
            Self::Endgame => "endgame",
        }
    }
}
