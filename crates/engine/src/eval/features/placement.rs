//! What a piece is worth for being where it is, given where the kings are.

use plylab_rules::{Role, Square};

use crate::eval::terms::*;

/// A piece other than a king. All squares are seen from its own side.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Placement {
    pub(in crate::eval) role: Role,
    pub(in crate::eval) square: Square,
    pub(in crate::eval) own_king: Square,
}

impl Placement {
    #[inline(always)]
    pub(super) fn each_feature(self, mut visit: impl FnMut(usize)) {
        self.alone().into_iter().for_each(&mut visit);
        self.by_own_king().into_iter().for_each(&mut visit);
    }

    #[inline(always)]
    pub(in crate::eval) fn alone(self) -> [usize; 2] {
        [PAWN + self.role.index(), PAWN_SQUARE + 64 * self.role.index() + self.square.index()]
    }

    #[inline(always)]
    pub(in crate::eval) fn by_own_king(self) -> [usize; 2] {
        let king = self.own_king;
        self.by_king(king, king.rank(), [OWN_KING_OFFSET, OWN_KING_ZONE])
    }

    /// A board for each square of the king would be more weights than games can fit. So one table
    /// goes by the way from the king to the piece, and one has a board for each zone of the king.
    #[inline(always)]
    fn by_king(self, king: Square, advance: u8, [offsets, zones]: [usize; 2]) -> [usize; 2] {
        let Self { role, square, .. } = self;
        let offset = 8 * (7 + square.rank() - king.rank()) + square.file().abs_diff(king.file());
        // The board is mirrored so that the king stands on its right half.
        let mirror = if king.file() < 4 { 7 } else { 0 };
        let zone = match (advance, king.file() ^ mirror) {
            (0..=1, 6..) => 0,
            (0..=1, _) => 1,
            (2..=3, _) => 2,
            _ => 3,
        };
        [
            offsets + OFFSETS * role.index() + usize::from(offset),
            zones + 64 * (ZONES * role.index() + zone) + (square.index() ^ usize::from(mirror)),
        ]
    }
}
