//! What the evaluation counts.

mod king;
mod passed;
mod pawns;
mod pieces;
mod placement;
mod threats;

use plylab_rules::{Bitboard, Color, Position, Role, Square};

pub(super) use self::placement::Placement;
use super::terms::TEMPO;
use crate::reach::Reach;

/// Where the counts go: into a score, or into a trace.
pub(super) trait Tally {
    /// Counts a feature for White, or for Black if `count` is negative.
    fn add(&mut self, index: usize, count: i32);

    /// Counts each feature of a placement. A score has their sum at hand.
    #[inline(always)]
    fn place(&mut self, placement: Placement, count: i32) {
        for index in placement.features() {
            self.add(index, count);
        }
    }
}

/// Counts the features that depend on the pawns and kings alone, and returns the passed pawns.
#[inline(always)]
pub(super) fn pawns_and_kings(position: &Position, tally: &mut impl Tally) -> Bitboard {
    Side { us: Color::White, position, tally }.pawns_and_king()
        | Side { us: Color::Black, position, tally }.pawns_and_king()
}

/// Counts all other features.
#[inline(always)]
pub(super) fn pieces(position: &Position, passed: Bitboard, tally: &mut impl Tally) {
    let white = Side { us: Color::White, position, tally }.pieces();
    let black = Side { us: Color::Black, position, tally }.pieces();
    Side { us: Color::White, position, tally }.contest(&white, &black, passed);
    Side { us: Color::Black, position, tally }.contest(&black, &white, passed);
    tally.add(TEMPO, position.turn().pick(1, -1));
}

/// Counts the features of one side.
struct Side<'a, T> {
    us: Color,
    position: &'a Position,
    tally: &'a mut T,
}

impl<T: Tally> Side<'_, T> {
    #[inline(always)]
    fn pawns_and_king(&mut self) -> Bitboard {
        let passed = self.pawns();
        self.passed_pawns(passed);
        self.king_shelter();
        passed
    }

    /// The features that need to know what both sides attack.
    #[inline(always)]
    fn contest(&mut self, ours: &Reach, theirs: &Reach, passed: Bitboard) {
        self.threats(ours, theirs);
        self.king_attack(ours, theirs);
        self.passed_pawn_paths(passed);
    }

    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.tally.add(index, self.us.pick(count, -count));
    }

    #[inline(always)]
    fn add_each(&mut self, index: usize, squares: Bitboard) {
        self.add(index, squares.count() as i32);
    }

    #[inline(always)]
    fn add_rank(&mut self, table: usize, pawn: Square, count: i32) {
        self.add(table + self.rank_index(pawn), count);
    }

    /// From 0 on a pawn's first rank to 5 on its last.
    #[inline(always)]
    fn rank_index(&self, pawn: Square) -> usize {
        usize::from(pawn.relative(self.us).rank()) - 1
    }

    #[inline(always)]
    fn place(&mut self, role: Role, square: Square) {
        let us = self.us;
        let placement = Placement {
            role,
            square: square.relative(us),
            own_king: self.position.king(us).relative(us),
        };
        self.tally.place(placement, us.pick(1, -1));
    }

    #[inline(always)]
    fn ours(&self, role: Role) -> Bitboard {
        self.position.pieces(self.us, role)
    }

    #[inline(always)]
    fn theirs(&self, role: Role) -> Bitboard {
        self.position.pieces(!self.us, role)
    }
}

#[inline(always)]
fn beside(squares: Bitboard) -> Bitboard {
    squares.west() | squares.east()
}

#[inline(always)]
fn files_of(pawns: Bitboard) -> Bitboard {
    pawns | pawns.front_span(Color::White) | pawns.front_span(Color::Black)
}
