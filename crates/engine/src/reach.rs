//! The squares that one side attacks.

use plylab_rules::{Bitboard, Role};

#[derive(Default)]
pub(crate) struct Reach {
    by_role: [Bitboard; 6],
    pub(crate) once: Bitboard,
    pub(crate) twice: Bitboard,
}

impl Reach {
    #[inline(always)]
    pub(crate) fn add(&mut self, role: Role, attacked: Bitboard) {
        self.by_role[role.index()] |= attacked;
        self.twice |= self.once & attacked;
        self.once |= attacked;
    }

    #[inline(always)]
    pub(crate) fn of(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }
}
