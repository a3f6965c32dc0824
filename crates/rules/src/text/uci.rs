use std::{
    fmt::{self, Write},
    str::FromStr,
};

use super::excerpt;
use crate::{Bitboard, Move, Position, Role, Square, Variant};

/// A move as UCI writes it: `e2e4`, `e7e8q`. Castling is `e1g1` in standard chess, and the king
/// taking its own rook in Chess960.
///
/// ```
/// use plylab_rules::{Position, UciMove, Variant};
///
/// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K -".parse()?;
/// let mv = "e1g1".parse::<UciMove>()?.to_move(&position)?;
/// assert_eq!(mv.to_uci(Variant::Chess960).to_string(), "e1h1");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UciMove {
    /// The first square.
    pub from: Square,
    /// The second square.
    pub to: Square,
    /// What a pawn becomes.
    pub promotion: Option<Role>,
}

/// What is wrong with a UCI move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum UciError {
    /// The text is not two squares and an optional promotion.
    #[error("`{0}` is not a UCI move such as e2e4 or e7e8q")]
    Syntax(String),
    /// The position has no such move.
    #[error("{0} is illegal")]
    Illegal(UciMove),
}

impl UciMove {
    #[inline]
    pub(crate) fn new(mv: Move, variant: Variant) -> Self {
        let to = match (mv.castling_side(), variant) {
            (Some(side), Variant::Standard) => {
                Square::new(side.king_to(crate::Color::White).file(), mv.from().rank())
            }
            _ => mv.to(),
        };
        Self { from: mv.from(), to, promotion: mv.promotion() }
    }

    /// The legal move that this names. Both ways to write castling are understood.
    pub fn to_move(self, position: &Position) -> Result<Move, UciError> {
        let is_standard_castling = self.from == Square::E1.relative(position.turn());
        let mut found = None;
        position.each_move_between(self.from.bit(), self.to.bit() | corners(), |mv| {
            if self == mv.to_uci(Variant::Chess960)
                || (is_standard_castling && self == mv.to_uci(Variant::Standard))
            {
                found = Some(mv);
            }
        });
        found.ok_or(UciError::Illegal(self))
    }
}

fn corners() -> Bitboard {
    Bitboard::BACK_RANKS & (Bitboard::file(0) | Bitboard::file(7))
}

impl FromStr for UciMove {
    type Err = UciError;

    fn from_str(text: &str) -> Result<Self, UciError> {
        let parse = || {
            let (from, to) =
                (Square::from_name(text.get(..2)?)?, Square::from_name(text.get(2..4)?)?);
            let promotion = match text.as_bytes()[4..] {
                [] => None,
                [letter] => Some(
                    Role::from_letter(letter.into())
                        .filter(|role| Role::PROMOTIONS.contains(role))?,
                ),
                _ => return None,
            };
            Some(Self { from, to, promotion })
        };
        parse().ok_or_else(|| UciError::Syntax(excerpt(text)))
    }
}

impl fmt::Display for UciMove {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.from.fmt(f)?;
        self.to.fmt(f)?;
        self.promotion.map_or(Ok(()), |role| f.write_char(role.letter().to_ascii_lowercase()))
    }
}
