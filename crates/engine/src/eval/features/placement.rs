//! What a piece is worth for being where it is, given where its king is.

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
    /// The indexes of its material, its square, and its two places beside the king.
    ///
    /// A board for each square of the king would be more weights than games can fit. So one table
    /// goes by the way from the king to the piece, and one has a board for each zone of the king.
    #[inline(always)]
    pub(in crate::eval) fn features(self) -> [usize; 4] {
        let Self { role, square, own_king: king } = self;
        let offset = 8 * (7 + square.rank() - king.rank()) + square.file().abs_diff(king.file());
        // The board is mirrored so that the king stands on its right half.
        let mirror = if king.file() < 4 { 7 } else { 0 };
        let zone = match (king.rank(), king.file() ^ mirror) {
            (0..=1, 6..) => 0,
            (0..=1, _) => 1,
            (2..=3, _) => 2,
            _ => 3,
        };
        let (role, square) = (role.index(), square.index());
        [
            PAWN + role,
            PAWN_SQUARE + 64 * role + square,
            OWN_KING_OFFSET + OFFSETS * role + usize::from(offset),
            OWN_KING_ZONE + 64 * (ZONES * role + zone) + (square ^ usize::from(mirror)),
        ]
    }
}
