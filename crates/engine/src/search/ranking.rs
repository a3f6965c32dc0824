//! Moves that are given out best first. Most nodes need few of them, so they are never sorted.

use arrayvec::ArrayVec;
use plylab_rules::{Color, MAX_MOVES, Move};

/// So many moves are compared at once.
const LANES: usize = 8;
/// The bits of a move that mirror both of its squares top to bottom.
const MIRROR: u16 = 56 | 56 << 6;
/// Below every move.
const NONE: i32 = i32::MIN;

pub(super) struct Ranking {
    /// A rank in the high half and a move in the low half, so that the best is the greatest.
    entries: ArrayVec<i32, { MAX_MOVES + LANES }>,
    /// The entry that is to be given next.
    upcoming: i32,
    /// Moves of equal rank are ordered by their squares. Each side must see those from its own end of
    /// the board, or one would try its advances first and the other its retreats, and play better for it.
    tie_break: u16,
}

impl Ranking {
    #[inline(always)]
    pub(super) fn new(turn: Color) -> Self {
        Self { entries: ArrayVec::new(), upcoming: NONE, tie_break: turn.pick(0, MIRROR) }
    }

    /// `rank` lies strictly within the range of 16 bits.
    #[inline(always)]
    pub(super) fn add(&mut self, mv: Move, rank: i32) {
        let entry = rank << 16 | i32::from(mv.to_bits() ^ self.tie_break);
        self.entries.push(entry);
        self.upcoming = self.upcoming.max(entry);
    }

    /// To be called once, between the last move added and the first taken.
    #[inline(always)]
    pub(super) fn close(&mut self) {
        let _ = self.entries.try_extend_from_slice(&[NONE; LANES]);
    }

    /// The move that [`take`](Self::take) will give.
    #[inline(always)]
    pub(super) fn peek(&self) -> Option<Move> {
        Move::from_bits(self.upcoming as u16 ^ self.tie_break).filter(|_| self.upcoming != NONE)
    }

    #[inline(always)]
    pub(super) fn take(&mut self) -> Option<Move> {
        let mv = self.peek()?;
        self.upcoming = self.best_below(self.upcoming);
        Some(mv)
    }

    /// Passes over the moves of at least this rank.
    #[inline(always)]
    pub(super) fn skip_to_below(&mut self, rank: i32) {
        if self.upcoming >= rank << 16 {
            self.upcoming = self.best_below(rank << 16);
        }
    }

    /// Nothing is removed and nothing branches on an entry, so this compiles to vector code.
    #[inline(always)]
    fn best_below(&self, limit: i32) -> i32 {
        let mut best = [NONE; LANES];
        for entries in self.entries.as_chunks::<LANES>().0 {
            for (best, &entry) in best.iter_mut().zip(entries) {
                *best = (*best).max(if entry < limit { entry } else { NONE });
            }
        }
        best.into_iter().fold(NONE, i32::max)
    }
}

#[cfg(test)]
mod tests {
    use std::{cmp::Reverse, iter};

    use plylab_rules::Position;

    use super::*;

    #[test]
    fn any_number_of_moves_comes_out_in_the_order_of_a_sort_and_a_skip_leaves_the_low_ones() {
        let moves = Position::default().legal_moves();
        let rank = |place: usize| (place * 7 % 20) as i32 * 3_000 - 32_000;
        for (count, turn) in (0..=moves.len()).zip(Color::ALL.into_iter().cycle()) {
            let taken = |below| {
                let mut ranking = Ranking::new(turn);
                (0..count).for_each(|place| ranking.add(moves[place], rank(place)));
                ranking.close();
                ranking.skip_to_below(below);
                iter::from_fn(|| ranking.take()).collect::<Vec<_>>()
            };
            for below in [30_000, -2_000] {
                let mut places: Vec<_> = (0..count).filter(|&place| rank(place) < below).collect();
                places.sort_by_key(|&place| Reverse(rank(place)));
                assert_eq!(taken(below), Vec::from_iter(places.iter().map(|&place| moves[place])));
            }
        }
    }
}
