//! Legal moves: listing them, counting them and checking one.

mod generate;
mod shortcut;
mod sink;
mod threats;

use arrayvec::ArrayVec;
use generate::Wanted;
use sink::{Count, Each, Finds};

use crate::{Bitboard, Move, Position};

/// Room for the moves of any position. A game has 218 at most, and a board full of queens 271.
pub const MAX_MOVES: usize = 288;

/// A position's moves, on the stack.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

impl Position {
    /// Every legal move.
    #[inline(always)]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate(
            Wanted::ALL,
            &mut Each(
                #[inline(always)]
                |mv| moves.push(mv),
            ),
        );
        moves
    }

    /// Calls `visit` with each legal capture and promotion.
    #[inline(always)]
    pub fn each_noisy_move(&self, visit: impl FnMut(Move)) {
        self.generate(Wanted { quiet: false, ..Wanted::ALL }, &mut Each(visit));
    }

    /// Calls `visit` with each legal move that neither captures nor promotes.
    #[inline(always)]
    pub fn each_quiet_move(&self, visit: impl FnMut(Move)) {
        self.generate(Wanted { noisy: false, ..Wanted::ALL }, &mut Each(visit));
    }

    /// Calls `visit` with each legal move that starts in `from` and ends in `to`.
    #[inline(always)]
    pub fn each_move_between(&self, from: Bitboard, to: Bitboard, visit: impl FnMut(Move)) {
        self.generate(Wanted { from, to, ..Wanted::ALL }, &mut Each(visit));
    }

    /// The number of legal moves, without listing them.
    #[inline(always)]
    pub fn count_moves(&self) -> u32 {
        let mut count = Count(0);
        self.generate(Wanted::ALL, &mut count);
        count.0
    }

    /// Whether `mv`, which may come from any position, is legal here.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let mut finds = Finds { mv, found: false };
        self.generate(
            Wanted { from: mv.from().bit(), to: mv.to().bit(), ..Wanted::ALL },
            &mut finds,
        );
        finds.found
    }

    /// Whether the side to move is mated.
    #[inline]
    pub fn is_checkmate(&self) -> bool {
        self.is_check() && self.count_moves() == 0
    }

    /// Whether the side to move has no move and is not in check.
    #[inline]
    pub fn is_stalemate(&self) -> bool {
        !self.is_check() && self.count_moves() == 0
    }
}
