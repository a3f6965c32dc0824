//! Where knights, bishops, rooks and queens stand, and where they can go.

use plylab_rules::{Bitboard, Role, attacks};

use super::{Reach, Side, Tally};
use crate::eval::terms::*;

impl<T: Tally> Side<'_, T> {
    #[inline(always)]
    pub(super) fn pieces(&mut self) -> Reach {
        let us = self.us;
        let guarded = attacks::pawns(!us, self.theirs(Role::Pawn));
        let reachable = !(guarded | self.ours(Role::Pawn) | self.ours(Role::King));
        let (mut reach, ahead) = (Reach::default(), self.ours(Role::Pawn).forward(us));
        reach.add(Role::Pawn, ahead.west());
        reach.add(Role::Pawn, ahead.east());
        reach.add(Role::King, attacks::king(self.position.king(us)));
        self.activity(Role::Knight, KNIGHT_MOBILITY, reachable, &mut reach);
        self.activity(Role::Bishop, BISHOP_MOBILITY, reachable, &mut reach);
        self.activity(Role::Rook, ROOK_MOBILITY, reachable, &mut reach);
        self.activity(Role::Queen, QUEEN_MOBILITY, reachable, &mut reach);
        self.add(BISHOP_PAIR, self.ours(Role::Bishop).many().into());
        reach
    }

    #[inline(always)]
    fn activity(&mut self, role: Role, mobility: usize, reachable: Bitboard, reach: &mut Reach) {
        let beside_their_king = attacks::king(self.position.king(!self.us));
        let blockers = self.position.occupied();
        for square in self.ours(role) {
            let attacked = attacks::of(role.of(self.us), square, blockers);
            reach.add(role, attacked);
            self.place(role, square);
            self.add(mobility + (attacked & reachable).count() as usize, 1);
            self.add_each(KNIGHT_ATTACK + role.index() - 1, attacked & beside_their_king);
            if role == Role::Rook {
                self.rook_file(Bitboard::file(square.file()));
            }
        }
    }

    #[inline(always)]
    fn rook_file(&mut self, file: Bitboard) {
        let pawns = file & self.position.by_role(Role::Pawn);
        let term = if pawns.is_empty() { ROOK_OPEN_FILE } else { ROOK_HALF_OPEN_FILE };
        self.add(term, (pawns & self.ours(Role::Pawn)).is_empty().into());
    }
}
