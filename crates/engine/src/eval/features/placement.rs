//! What a piece is worth for being where it is.

use plylab_rules::{Role, Square};

use crate::eval::terms::*;

/// A piece other than a king. All squares are seen from its own side.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Placement {
    pub(in crate::eval) role: Role,
    pub(in crate::eval) square: Square,
}

impl Placement {
    #[inline(always)]
    pub(super) fn each_feature(self, mut visit: impl FnMut(usize)) {
        self.alone().into_iter().for_each(&mut visit);
    }

    #[inline(always)]
    pub(in crate::eval) fn alone(self) -> [usize; 2] {
        [PAWN + self.role.index(), PAWN_SQUARE + 64 * self.role.index() + self.square.index()]
    }
}
