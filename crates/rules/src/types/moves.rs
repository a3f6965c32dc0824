use std::{fmt, num::NonZeroU16};

use crate::{CastlingSide, Role, Square, UciMove, Variant};

/// What a move does besides taking a piece from one square to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Nothing, or a capture on the square it goes to.
    Normal,
    /// Castling. The move goes from the king's square to the rook's.
    Castle,
    /// A capture en passant.
    EnPassant,
    /// A promotion, with or without a capture.
    Promotion,
}

/// A move in 16 bits, as is `Option<Move>`. It has meaning only in the position that gave it.
///
/// ```
/// use plylab_rules::{MoveKind, Position, San, Square, Variant};
///
/// let mv = "Nf3".parse::<San>()?.to_move(&Position::default())?;
/// assert_eq!((mv.from(), mv.to(), mv.kind()), (Square::G1, Square::F3, MoveKind::Normal));
/// assert_eq!(mv.to_uci(Variant::Standard).to_string(), "g1f3");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

// From the lowest bit: origin (6), destination (6), and a tag (4) that is never zero.
const NORMAL: u16 = 1;
const CASTLE: u16 = 2;
const EN_PASSANT: u16 = 3;
/// Plus the new role's index, from 1 to 4.
const PROMOTION: u16 = 3;

impl Move {
    #[inline(always)]
    const fn pack(from: Square, to: Square, tag: u16) -> Self {
        match NonZeroU16::new(from as u16 | (to as u16) << 6 | tag << 12) {
            Some(bits) => Self(bits),
            None => unreachable!(),
        }
    }

    #[inline(always)]
    pub(crate) const fn normal(from: Square, to: Square) -> Self {
        Self::pack(from, to, NORMAL)
    }

    #[inline(always)]
    pub(crate) const fn castle(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLE)
    }

    #[inline(always)]
    pub(crate) const fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    #[inline(always)]
    pub(crate) const fn promote(from: Square, to: Square, role: Role) -> Self {
        Self::pack(from, to, PROMOTION + role as u16)
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub const fn from(self) -> Square {
        Square::from_index(self.0.get() as usize)
    }

    /// The square that the piece goes to; for castling, the rook's square.
    #[inline(always)]
    pub const fn to(self) -> Square {
        Square::from_index(self.0.get() as usize >> 6)
    }

    /// The kind of move.
    #[inline(always)]
    pub const fn kind(self) -> MoveKind {
        match self.0.get() >> 12 {
            ..=NORMAL => MoveKind::Normal,
            CASTLE => MoveKind::Castle,
            EN_PASSANT => MoveKind::EnPassant,
            _ => MoveKind::Promotion,
        }
    }

    /// What the pawn becomes, if this is a promotion.
    #[inline(always)]
    pub const fn promotion(self) -> Option<Role> {
        match (self.0.get() >> 12).saturating_sub(PROMOTION) {
            0 => None,
            1 => Some(Role::Knight),
            2 => Some(Role::Bishop),
            3 => Some(Role::Rook),
            _ => Some(Role::Queen),
        }
    }

    /// The side castled to, if this is castling.
    #[inline(always)]
    pub fn castling_side(self) -> Option<CastlingSide> {
        (self.kind() == MoveKind::Castle).then(|| CastlingSide::of(self.from(), self.to()))
    }

    /// The move as UCI writes it.
    #[inline]
    pub fn to_uci(self, variant: Variant) -> UciMove {
        UciMove::new(self, variant)
    }

    /// The packed form, for tables in memory. It is never zero.
    #[inline(always)]
    pub const fn to_bits(self) -> u16 {
        self.0.get()
    }

    /// Unpacks [`to_bits`](Self::to_bits). Check the result with
    /// [`Position::is_legal`](crate::Position::is_legal) unless its position is known.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.to_uci(Variant::Chess960))
    }
}
