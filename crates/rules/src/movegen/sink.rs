//! What the generator hands its moves to. It hands over sets, so that counting is a popcount.

use crate::{Bitboard, Move, Role, Square};

pub(super) trait Sink {
    fn one(&mut self, mv: Move);

    /// One piece's moves.
    #[inline(always)]
    fn piece(&mut self, from: Square, targets: Bitboard) {
        for to in targets {
            self.one(Move::normal(from, to));
        }
    }

    /// The moves of several pawns, each of which comes `step` squares to its target.
    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, step: isize) {
        for to in targets {
            self.one(Move::normal(to.offset(-step), to));
        }
    }

    /// The same onto the last rank.
    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, step: isize) {
        for to in targets {
            for role in Role::PROMOTIONS {
                self.one(Move::promote(to.offset(-step), to, role));
            }
        }
    }
}

pub(super) struct Each<F>(pub(super) F);

impl<F: FnMut(Move)> Sink for Each<F> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        (self.0)(mv);
    }
}

pub(super) struct Finds {
    pub(super) mv: Move,
    pub(super) found: bool,
}

impl Sink for Finds {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.found |= mv == self.mv;
    }
}

pub(super) struct Count(pub(super) u32);

impl Sink for Count {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn piece(&mut self, _: Square, targets: Bitboard) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn pawns(&mut self, targets: Bitboard, _: isize) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn promotions(&mut self, targets: Bitboard, _: isize) {
        self.0 += 4 * targets.count();
    }
}
