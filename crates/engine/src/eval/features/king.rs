//! King safety.

use plylab_rules::{Bitboard, Role};

use super::{Side, Tally, beside};
use crate::eval::terms::*;

impl<T: Tally> Side<'_, T> {
    #[inline(always)]
    pub(super) fn king_shelter(&mut self) {
        let (king, pawns) = (self.position.king(self.us), self.ours(Role::Pawn));
        let near = (king.bit() | beside(king.bit())).forward(self.us);
        self.add(KING_SQUARE + king.relative(self.us).index(), 1);
        self.add_each(SHELTER_NEAR, pawns & near);
        self.add_each(SHELTER_FAR, pawns & near.forward(self.us));
        self.add(KING_OPEN_FILE, (pawns & Bitboard::file(king.file())).is_empty().into());
    }
}
