//! Attacks on their men, and squares taken from them.

use plylab_rules::{Bitboard, Role, attacks};

use super::{Reach, Side, Tally};
use crate::eval::terms::*;

impl<T: Tally> Side<'_, T> {
    #[inline(always)]
    pub(super) fn threats(&mut self, ours: &Reach, theirs: &Reach) {
        let (us, position) = (self.us, self.position);
        let (pawns, rooks) = (self.theirs(Role::Pawn), self.theirs(Role::Rook));
        let minors = self.theirs(Role::Knight) | self.theirs(Role::Bishop);
        let queens = self.theirs(Role::Queen);
        let pieces = minors | rooks | queens;
        let held = theirs.of(Role::Pawn) | (theirs.twice & !ours.twice);

        let by_pawn = ours.of(Role::Pawn);
        self.add_each(PAWN_ON_MINOR, by_pawn & minors);
        self.add_each(PAWN_ON_MAJOR, by_pawn & (rooks | queens));
        let by_minor = ours.of(Role::Knight) | ours.of(Role::Bishop);
        self.add_each(MINOR_ON_PAWN, by_minor & pawns & !held);
        self.add_each(MINOR_ON_MINOR, by_minor & minors);
        self.add_each(MINOR_ON_ROOK, by_minor & rooks);
        self.add_each(MINOR_ON_QUEEN, by_minor & queens);
        let by_rook = ours.of(Role::Rook);
        self.add_each(ROOK_ON_PAWN, by_rook & pawns & !held);
        self.add_each(ROOK_ON_MINOR, by_rook & minors & !held);
        self.add_each(ROOK_ON_QUEEN, by_rook & queens);
        self.add_each(KING_ON_MAN, ours.of(Role::King) & (pawns | pieces) & !held);

        let hanging = ours.once & !theirs.once;
        self.add_each(HANGING_PAWN, hanging & pawns);
        self.add_each(HANGING_PIECE, hanging & pieces);
        self.add_each(OUTNUMBERED_PIECE, ours.twice & !held & theirs.once & pieces);
        let major_targets = (by_pawn & pieces) | (by_minor & (rooks | queens)) | (by_rook & queens);
        self.add(DOUBLE_THREAT, (major_targets | (hanging & pieces)).many().into());

        let empty = !position.occupied();
        let steps = self.ours(Role::Pawn).forward(us) & empty;
        let pushes = steps | ((steps & Bitboard::relative_rank(us, 2)).forward(us) & empty);
        let safe = !theirs.of(Role::Pawn) & (ours.once | !theirs.once);
        self.add_each(PAWN_PUSH, attacks::pawns(us, pushes & safe) & pieces);
        self.add_each(CONTESTED, ours.once & theirs.once & !held);
    }
}
