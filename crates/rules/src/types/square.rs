use std::fmt;

use crate::{Bitboard, Color};

/// One of the 64 squares, numbered from a1 along each rank to h8.
///
/// ```
/// use plylab_rules::{Color, Square};
///
/// assert_eq!(Square::from_name("e4"), Some(Square::new(4, 3)));
/// assert_eq!(Square::E4.relative(Color::Black), Square::E5);
/// assert_eq!(Square::A1.distance(Square::H3), 7);
/// ```
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Square {
    A1, B1, C1, D1, E1, F1, G1, H1,
    A2, B2, C2, D2, E2, F2, G2, H2,
    A3, B3, C3, D3, E3, F3, G3, H3,
    A4, B4, C4, D4, E4, F4, G4, H4,
    A5, B5, C5, D5, E5, F5, G5, H5,
    A6, B6, C6, D6, E6, F6, G6, H6,
    A7, B7, C7, D7, E7, F7, G7, H7,
    A8, B8, C8, D8, E8, F8, G8, H8,
}

impl Square {
    /// The square with this number, modulo 64.
    #[inline(always)]
    pub const fn from_index(index: usize) -> Self {
        // SAFETY: `Square` is a `u8` with a variant for each of 0..64.
        unsafe { std::mem::transmute((index & 63) as u8) }
    }

    /// The square on `file` (0 is a) and `rank` (0 is the first), each modulo 8.
    #[inline(always)]
    pub const fn new(file: u8, rank: u8) -> Self {
        Self::from_index(8 * (rank & 7) as usize + (file & 7) as usize)
    }

    /// The square with this name, such as `e4`.
    #[inline]
    pub fn from_name(name: &str) -> Option<Self> {
        match *name.as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    /// The square's number, from 0 to 63.
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The file, from 0 (a) to 7 (h).
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self as u8 & 7
    }

    /// The rank, from 0 (the first) to 7.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        self as u8 >> 3
    }

    /// The set of this square alone.
    #[inline(always)]
    pub const fn bit(self) -> Bitboard {
        Bitboard(1 << self as u8)
    }

    /// The square as `color` sees it: mirrored top to bottom for Black.
    #[inline(always)]
    pub const fn relative(self, color: Color) -> Self {
        Self::from_index(self.index() ^ (56 * color.index()))
    }

    /// The square one step ahead for `color`. It wraps around from the last rank.
    #[inline(always)]
    pub fn forward(self, color: Color) -> Self {
        self.offset(color.pick(8, -8))
    }

    /// The number of king moves to `other`.
    #[inline(always)]
    pub fn distance(self, other: Self) -> u8 {
        self.file().abs_diff(other.file()).max(self.rank().abs_diff(other.rank()))
    }

    #[inline(always)]
    pub(crate) const fn offset(self, by: isize) -> Self {
        Self::from_index(self.index().wrapping_add_signed(by))
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use fmt::Write;
        f.write_char(char::from(b'a' + self.file()))?;
        f.write_char(char::from(b'1' + self.rank()))
    }
}
