use crate::{Color, Square};

/// Which game is played. The two differ in where castling starts from, and in how UCI writes it.
///
/// ```
/// use plylab_rules::{Fen, San, Variant};
///
/// let position = "4k3/8/8/8/8/8/8/4K2R w K -".parse::<Fen>()?.to_position(Variant::Standard)?;
/// let castle = "O-O".parse::<San>()?.to_move(&position)?;
/// assert_eq!(castle.to_uci(Variant::Standard).to_string(), "e1g1");
/// assert_eq!(castle.to_uci(Variant::Chess960).to_string(), "e1h1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Variant {
    /// Standard chess.
    #[default]
    Standard,
    /// Chess960, with equal or different back ranks.
    Chess960,
}

/// The side of the board that a king castles to.
///
/// ```
/// use plylab_rules::{CastlingSide, Color, Square};
///
/// let side = CastlingSide::of(Square::E8, Square::A8);
/// assert_eq!((side.king_to(Color::Black), side.rook_to(Color::Black)), (Square::C8, Square::D8));
/// ```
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
