use crate::{Color, Square};

/// Which game is played. The two differ in where castling starts from, and in how UCI writes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Standard chess.
    #[default]
    Standard,
    /// Chess960, with equal or different back ranks.
    Chess960,
}

/// The side of the board that a king castles to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CastlingSide {
    /// Towards the h-file: `O-O`.
    King,
    /// Towards the a-file: `O-O-O`.
    Queen,
}

impl CastlingSide {
    /// The side on which `rook` stands, seen from `king`.
    #[inline(always)]
    pub fn of(king: Square, rook: Square) -> Self {
        if rook > king { Self::King } else { Self::Queen }
    }

    /// Where the king lands.
    #[inline(always)]
    pub fn king_to(self, color: Color) -> Square {
        match self {
            Self::King => Square::G1,
            Self::Queen => Square::C1,
        }
        .relative(color)
    }

    /// Where the rook lands.
    #[inline(always)]
    pub fn rook_to(self, color: Color) -> Square {
        match self {
            Self::King => Square::F1,
            Self::Queen => Square::D1,
        }
        .relative(color)
    }
}
