//! Pawn structure.

use plylab_rules::{Bitboard, Role, attacks};

use super::{Side, Tally, beside, files_of};
use crate::eval::terms::*;

impl<T: Tally> Side<'_, T> {
    /// Returns the passed pawns.
    #[inline(always)]
    pub(super) fn pawns(&mut self) -> Bitboard {
        let us = self.us;
        let (ours, theirs) = (self.ours(Role::Pawn), self.theirs(Role::Pawn));
        let doubled = ours & ours.front_span(!us);
        let isolated = ours & !beside(files_of(ours));
        let opposed = theirs.front_span(!us);

        self.add_each(DOUBLED, doubled);
        self.add_each(ISOLATED, isolated);
        self.add_each(DEFENDED, ours & attacks::pawns(us, ours));
        for pawn in ours {
            self.place(Role::Pawn, pawn);
        }
        for pawn in ours & beside(ours) {
            self.add_rank(PHALANX, pawn, 1);
        }
        ours & !doubled & !opposed & !beside(opposed)
    }
}
