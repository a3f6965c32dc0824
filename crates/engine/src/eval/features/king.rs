//! King safety.

use plylab_rules::{Bitboard, Role, attacks};

use super::{Reach, Side, Tally, beside, files_of};
use crate::eval::terms::*;

impl<T: Tally> Side<'_, T> {
    #[inline(always)]
    pub(super) fn king_shelter(&mut self) {
        let (king, pawns) = (self.position.king(self.us), self.ours(Role::Pawn));
        let around = king.bit() | beside(king.bit());
        let near = around.forward(self.us);
        self.add(KING_SQUARE + king.relative(self.us).index(), 1);
        self.add_each(SHELTER_NEAR, pawns & near);
        self.add_each(SHELTER_FAR, pawns & near.forward(self.us));
        self.add(KING_OPEN_FILE, (pawns & Bitboard::file(king.file())).is_empty().into());
        self.add_each(BARE_FILE, beside(king.bit()) & !files_of(pawns));
        self.add_each(EXPOSING_FILE, around & !files_of(self.theirs(Role::Pawn)));
    }

    /// The attack on their king.
    #[inline(always)]
    pub(super) fn king_attack(&mut self, ours: &Reach, theirs: &Reach) {
        let (us, position) = (self.us, self.position);
        let king = position.king(!us);
        let (ring, occupied) = (attacks::king(king), position.occupied());
        let poor_defence = theirs.of(Role::King) | theirs.of(Role::Queen);
        let weak = ours.once & !theirs.twice & (!theirs.once | poor_defence);
        let safe = !position.by_color(us) & (!theirs.once | (weak & ours.twice));

        let (diagonal, straight) = (attacks::bishop(king, occupied), attacks::rook(king, occupied));
        let checks = [
            ours.of(Role::Knight) & attacks::knight(king),
            ours.of(Role::Bishop) & diagonal,
            ours.of(Role::Rook) & straight,
            ours.of(Role::Queen) & (diagonal | straight),
        ];
        for (piece, squares) in checks.into_iter().enumerate() {
            self.add(SAFE_CHECK + piece, (squares & safe).any().into());
        }
        let minor_checks = checks[0] | checks[1] | checks[2];
        self.add_each(UNSAFE_CHECK, minor_checks & !safe & !position.by_color(us));
        self.add(CONTACT_CHECK, (checks[3] & safe & ring).any().into());
        let flights = ring & !ours.once & !position.by_color(!us);
        self.add(KING_FLIGHTS + flights.count() as usize, 1);

        // Danger grows faster than the attacks that make it, which a table by their number can show.
        let zone = ring | ring.forward(!us);
        let pressure = (zone & ours.once).count()
            + (ring & ours.twice).count()
            + (ring & weak).count()
            + 2 * u32::from(((minor_checks | checks[3]) & safe).any());
        let has_queen = self.ours(Role::Queen).any();
        let table = if has_queen { PRESSURE_WITH_QUEEN } else { PRESSURE };
        self.add(table + (pressure as usize).min(PRESSURES - 1), 1);
        self.add(OPEN_LINES, i32::from(has_queen) * (diagonal | straight).count() as i32);
    }
}
