//! The transposition table, which all threads of a search share without a lock.
//!
//! A race or a clash of keys may pair a position with another's entry. That is rare and does
//! little harm, since a move from the table is played only if it is legal.

use std::{
    collections::TryReserveError,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use plylab_rules::{Move, Position};

use super::memory;
use crate::Score;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Lower = 1,
    Upper = 2,
    Exact = 3,
}

/// A transposition entry: what an earlier search found out about a position.
#[derive(Clone, Copy)]
pub(super) struct TtEntry {
    pub(super) mv: Option<Move>,
    pub(super) score: Score,
    pub(super) eval: Score,
    pub(super) depth: i32,
    pub(super) bound: Bound,
    /// Whether the position has been on the principal variation.
    pub(super) was_pv: bool,
}

impl TtEntry {
    /// An upper bound with no move, which a search then raises.
    #[inline(always)]
    pub(super) fn at_most(score: Score, eval: Score, depth: i32, was_pv: bool) -> Self {
        Self { mv: None, score, eval, depth, bound: Bound::Upper, was_pv }
    }

    /// Whether it is a lower bound of at least `beta`, an upper bound below `beta`, or exact.
    #[inline(always)]
    pub(super) fn cuts_off(&self, beta: Score) -> bool {
        self.bound != if self.score >= beta { Bound::Upper } else { Bound::Lower }
    }

    /// Its score, if its bound shows that to be nearer the truth than `eval`. A side in check has none.
    #[inline(always)]
    pub(super) fn refine(&self, eval: Score) -> Score {
        let is_nearer = self.cuts_off(eval) && !self.score.is_decisive() && !eval.is_decisive();
        if is_nearer { self.score } else { eval }
    }
}

/// From the lowest bit: move (16), score (16), evaluation (16), depth (7), `was_pv` (1), [`Bound`] (2)
/// and the search's age (6). The bound is zero in an empty slot.
#[derive(Clone, Copy)]
struct PackedEntry(u64);

const AGES: u8 = 1 << 6;
const MAX_DEPTH: u8 = (1 << 7) - 1;

impl PackedEntry {
    #[inline(always)]
    fn new(entry: TtEntry, age: u8) -> Self {
        Self(
            u64::from(entry.mv.map_or(0, Move::to_bits))
                | u64::from(entry.score.0 as u16) << 16
                | u64::from(entry.eval.0 as u16) << 32
                | u64::from(entry.depth.min(MAX_DEPTH.into()) as u8) << 48
                | u64::from(entry.was_pv) << 55
                | (entry.bound as u64) << 56
                | u64::from(age) << 58,
        )
    }

    #[inline(always)]
    fn unpack(self) -> Option<TtEntry> {
        let bound = match self.0 >> 56 & 3 {
            0 => return None,
            1 => Bound::Lower,
            2 => Bound::Upper,
            _ => Bound::Exact,
        };
        let score = |shift: u32| Score(((self.0 >> shift) as i16).into());
        Some(TtEntry {
            mv: self.mv(),
            score: score(16),
            eval: score(32),
            depth: self.depth(),
            bound,
            was_pv: self.0 >> 55 & 1 != 0,
        })
    }

    #[inline(always)]
    fn mv(self) -> Option<Move> {
        Move::from_bits(self.0 as u16)
    }

    #[inline(always)]
    fn depth(self) -> i32 {
        ((self.0 >> 48) as u8 & MAX_DEPTH).into()
    }

    /// How many searches ago it was written.
    #[inline(always)]
    fn relative_age(self, age: u8) -> i32 {
        (age.wrapping_sub((self.0 >> 58) as u8) % AGES).into()
    }
}

const SLOTS: usize = 3;
const CHECK_BITS: usize = 21;
const CHECK_MASK: u64 = (1 << CHECK_BITS) - 1;

/// A new entry replaces one of the same position and search unless it is more than this much shallower.
const DEPTH_TOLERANCE: i32 = 3;
/// The slot to replace is the one with the least `depth − AGEING × searches since it was written`.
const AGEING: i32 = 4;

#[derive(Default)]
#[repr(align(32))]
struct Bucket {
    /// The low bits of each slot's key. The high bits chose the bucket.
    checks: AtomicU64,
    entries: [AtomicU64; SLOTS],
}

impl Bucket {
    /// The slot that holds `key`. All three are compared at once, without a branch.
    #[inline(always)]
    fn find(&self, key: u64) -> Option<usize> {
        const ONES: u64 = 1 | 1 << CHECK_BITS | 1 << (2 * CHECK_BITS);
        let differences = self.checks.load(Relaxed) ^ ((key & CHECK_MASK) * ONES);
        let zeros = differences.wrapping_sub(ONES) & !differences & ONES << (CHECK_BITS - 1);
        (zeros != 0).then(|| (zeros.trailing_zeros() as usize / CHECK_BITS).min(SLOTS - 1))
    }

    #[inline(always)]
    fn entry(&self, slot: usize) -> PackedEntry {
        PackedEntry(self.entries[slot].load(Relaxed))
    }

    /// Gives the least useful slot to `key`.
    #[inline(always)]
    fn claim(&self, key: u64, age: u8) -> usize {
        let worth = |slot: usize| {
            let entry = self.entry(slot);
            (entry.depth() - AGEING * entry.relative_age(age)) << 2 | slot as i32
        };
        let slot = ((worth(0).min(worth(1)).min(worth(2)) & 3) as usize).min(SLOTS - 1);
        let others = self.checks.load(Relaxed) & !(CHECK_MASK << (slot * CHECK_BITS));
        self.checks.store(others | (key & CHECK_MASK) << (slot * CHECK_BITS), Relaxed);
        slot
    }
}

#[derive(Default)]
pub(super) struct TranspositionTable {
    /// Only the first `used` are in play, so a small search stays in cache and is cheap to clear.
    buckets: Vec<Bucket>,
    used: usize,
    age: u8,
}

impl TranspositionTable {
    pub(super) const ENTRIES_PER_MB: usize = SLOTS * (1 << 20) / size_of::<Bucket>();

    /// Has the memory for `entries` ready, without using it yet.
    pub(super) fn allocate(&mut self, entries: usize) -> Result<(), TryReserveError> {
        if let Some(more) =
            (entries / SLOTS).checked_sub(self.buckets.len()).filter(|&more| more > 0)
        {
            self.buckets.try_reserve_exact(more)?;
            memory::prefer_large_pages(self.buckets.spare_capacity_mut());
            self.buckets.resize_with(entries / SLOTS, Bucket::default);
        }
        Ok(())
    }

    /// Uses at least `entries` from now on, or as many as memory allows.
    pub(super) fn grow(&mut self, mut entries: usize) {
        while self.allocate(entries).is_err() {
            entries /= 2;
        }
        self.used = self.used.max(entries / SLOTS);
    }

    pub(super) fn clear(&mut self) {
        self.buckets[..self.used].fill_with(Bucket::default);
        (self.used, self.age) = (0, 0);
    }

    pub(super) fn start_search(&mut self) {
        self.age = (self.age + 1) % AGES;
    }

    /// The share of a sample of slots that this search has written, in thousandths.
    pub(super) fn permille_full(&self) -> u32 {
        let sample = &self.buckets[..self.used.min(40)];
        let entries = sample.iter().flat_map(|bucket| (0..SLOTS).map(|slot| bucket.entry(slot)));
        let current = entries.filter(|entry| entry.0 != 0 && entry.relative_age(self.age) == 0);
        (1000 * current.count() / (SLOTS * sample.len()).max(1)) as u32
    }

    #[inline(always)]
    fn index(&self, key: u64) -> usize {
        ((u128::from(key) * self.used as u128) >> 64) as usize
    }

    /// Starts loading the bucket of the position after `mv`, if there is one. Memory takes far longer
    /// to answer than a move takes to play, so call this as soon as the move is in sight.
    #[inline(always)]
    pub(super) fn prefetch_move(&self, position: &Position, mv: Option<Move>) {
        if mv.is_some() {
            self.prefetch(position.likely_key_after(mv));
        }
    }

    #[inline(always)]
    pub(super) fn prefetch_pass(&self, position: &Position) {
        self.prefetch(position.likely_key_after(None));
    }

    #[inline(always)]
    fn prefetch(&self, key: u64) {
        memory::prefetch(self.buckets.as_ptr().wrapping_add(self.index(key)));
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<TtEntry> {
        let bucket = self.buckets.get(self.index(key))?;
        let entry = bucket.entry(bucket.find(key)?).unpack()?;
        Some(TtEntry { score: entry.score.rebased(-(ply as i32)), ..entry })
    }

    /// A win is stored by its distance from this position, which holds wherever it recurs.
    #[inline(always)]
    pub(super) fn store(&self, key: u64, ply: usize, mut entry: TtEntry) {
        let Some(bucket) = self.buckets.get(self.index(key)) else { return };
        let slot = match bucket.find(key) {
            None => bucket.claim(key, self.age),
            Some(slot) => {
                let earlier = bucket.entry(slot);
                if entry.bound != Bound::Exact
                    && earlier.relative_age(self.age) == 0
                    && earlier.depth() > entry.depth + DEPTH_TOLERANCE
                {
                    return;
                }
                entry.mv = entry.mv.or(earlier.mv());
                slot
            }
        };
        entry.score = entry.score.rebased(ply as i32);
        bucket.entries[slot].store(PackedEntry::new(entry, self.age).0, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry_and_keeps_the_rest_whole() {
        let mut table = TranspositionTable::default();
        table.grow(SLOTS);
        table.start_search();
        let (score, eval) = (-Score::mated_at(9), Score(-77));
        for (key, depth) in [(11, 5), (12, 2), (13, 7), (14, 3)] {
            table.store(
                key,
                4,
                TtEntry { mv: None, score, eval, depth, bound: Bound::Lower, was_pv: true },
            );
        }
        let depths = [11, 12, 13, 14].map(|key| table.probe(key, 4).map(|entry| entry.depth));
        assert_eq!(depths, [Some(5), None, Some(7), Some(3)]);
        let nearer = table.probe(13, 2).unwrap();
        assert_eq!((nearer.score, nearer.eval, nearer.was_pv), (-Score::mated_at(7), eval, true));
    }
}
