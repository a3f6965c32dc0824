//! Passed pawns.

use plylab_rules::Bitboard;

use super::{Side, Tally};
use crate::eval::terms::*;

impl<T: Tally> Side<'_, T> {
    /// What the pawns and kings alone say of them.
    #[inline(always)]
    pub(super) fn passed_pawns(&mut self, passed: Bitboard) {
        let (us, position) = (self.us, self.position);
        for pawn in passed {
            let next = pawn.forward(us);
            let lead = i32::from(position.king(!us).distance(next))
                - i32::from(position.king(us).distance(next));
            self.add_rank(PASSED, pawn, 1);
            self.add_rank(PASSED_ESCORT, pawn, lead);
        }
    }

    /// What lies between them and the last rank.
    #[inline(always)]
    pub(super) fn passed_pawn_paths(&mut self, passed: Bitboard) {
        let (us, position) = (self.us, self.position);
        for pawn in passed & position.by_color(us) {
            self.add_rank(
                PASSED_BLOCKED,
                pawn,
                position.occupied().contains(pawn.forward(us)).into(),
            );
        }
    }
}
