use std::{fmt, ops};

use crate::{Color, Square};

/// A set of squares, one bit each. A `for` loop visits them from a1 to h8.
///
/// ```
/// use plylab_rules::{Bitboard, Square};
///
/// let dark = Bitboard::rank(0) & Bitboard::DARK;
/// assert_eq!(Vec::from_iter(dark), [Square::A1, Square::C1, Square::E1, Square::G1]);
/// assert!(dark.east().contains(Square::H1));
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bitboard(pub u64);

impl Bitboard {
    /// No square.
    pub const EMPTY: Self = Self(0);
    /// Every square.
    pub const FULL: Self = Self(u64::MAX);
    /// The squares of the colour of a1.
    pub const DARK: Self = Self(0xaa55_aa55_aa55_aa55);
    /// The first and the eighth rank.
    pub const BACK_RANKS: Self = Self(0xff00_0000_0000_00ff);

    /// The squares of a file, from 0 (a), modulo 8.
    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << (file & 7))
    }

    /// The squares of a rank, from 0 (the first), modulo 8.
    #[inline(always)]
    pub const fn rank(rank: u8) -> Self {
        Self(0xff << (8 * (rank & 7)))
    }

    /// The squares of a rank, counted from `color`'s own side.
    #[inline(always)]
    pub fn relative_rank(color: Color, rank: u8) -> Self {
        color.pick(Self::rank(rank), Self::rank(!rank))
    }

    /// Whether the set has no square.
    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Whether the set has a square.
    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether the set has more than one square.
    #[inline(always)]
    pub const fn many(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// Whether `square` is in the set.
    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & square.bit().0 != 0
    }

    /// The number of squares.
    #[inline(always)]
    pub const fn count(self) -> u32 {
        self.0.count_ones()
    }

    /// The square nearest a1.
    #[inline(always)]
    pub const fn first(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.trailing_zeros() as usize)) } else { None }
    }

    /// The square nearest h8.
    #[inline(always)]
    pub const fn last(self) -> Option<Square> {
        if self.any() { Some(Square::from_index(self.0.ilog2() as usize)) } else { None }
    }

    /// Every square moved one rank ahead for `color`.
    #[inline(always)]
    pub fn forward(self, color: Color) -> Self {
        Self(color.pick(self.0 << 8, self.0 >> 8))
    }

    /// Every square moved one file towards the a-file.
    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// Every square moved one file towards the h-file.
    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    /// Every square ahead of one in the set, on its file, for `color`.
    #[inline(always)]
    pub fn front_span(self, color: Color) -> Self {
        let mut span = self.forward(color).0;
        for shift in [8, 16, 32] {
            span |= color.pick(span << shift, span >> shift);
        }
        Self(span)
    }
}

macro_rules! set_operator {
    ($Op:ident $op:ident $OpAssign:ident $op_assign:ident) => {
        impl ops::$Op for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $op(self, other: Self) -> Self {
                Self(ops::$Op::$op(self.0, other.0))
            }
        }

        impl ops::$OpAssign for Bitboard {
            #[inline(always)]
            fn $op_assign(&mut self, other: Self) {
                ops::$OpAssign::$op_assign(&mut self.0, other.0);
            }
        }
    };
}

set_operator!(BitAnd bitand BitAndAssign bitand_assign);
set_operator!(BitOr bitor BitOrAssign bitor_assign);
set_operator!(BitXor bitxor BitXorAssign bitxor_assign);

impl ops::Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | square.bit())
    }
}

/// The squares of a [`Bitboard`], from a1 to h8.
#[derive(Clone, Debug)]
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        let square = self.0.first()?;
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}

impl fmt::Debug for Bitboard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}
