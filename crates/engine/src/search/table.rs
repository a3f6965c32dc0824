//! The transposition table.

use std::collections::TryReserveError;

use plylab_rules::Move;

use crate::Score;

/// What a stored score says of the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    AtLeast = 1,
    AtMost = 2,
    Exact = 3,
}

/// What an earlier search found out about a position.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) mv: Option<Move>,
    pub(super) score: Score,
    pub(super) eval: Score,
    pub(super) depth: i32,
    pub(super) bound: Bound,
}

impl Known {
    /// Whether the score is enough to say on which side of `beta` the position lies.
    #[inline(always)]
    pub(super) fn settles(&self, beta: Score) -> bool {
        self.bound != if self.score >= beta { Bound::AtMost } else { Bound::AtLeast }
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    /// The low half of the key. The high half chose the slot.
    check: u32,
    mv: u16,
    score: i16,
    eval: i16,
    depth: u8,
    /// The search's age above two bits of [`Bound`], which are zero in an empty slot.
    age_and_bound: u8,
}

const BOUND_BITS: u8 = 0b11;
/// An entry of this search yields to one that is at most this much shallower.
const DEPTH_TOLERANCE: i32 = 3;

#[derive(Default)]
pub(super) struct Table {
    /// Only the first `used` are in play, so a small search stays in cache and is cheap to clear.
    entries: Vec<Entry>,
    used: usize,
    age: u8,
}

impl Table {
    pub(super) const ENTRIES_PER_MB: usize = (1 << 20) / size_of::<Entry>();

    /// Has the memory for `entries` ready, without using it yet.
    pub(super) fn allocate(&mut self, entries: usize) -> Result<(), TryReserveError> {
        if let Some(more) = entries.checked_sub(self.entries.len()) {
            self.entries.try_reserve_exact(more)?;
            self.entries.resize(entries, Entry::default());
        }
        Ok(())
    }

    /// Uses at least `entries` from now on, or as many as memory allows.
    pub(super) fn grow(&mut self, mut entries: usize) {
        while self.allocate(entries).is_err() {
            entries /= 2;
        }
        self.used = self.used.max(entries);
    }

    pub(super) fn clear(&mut self) {
        self.entries[..self.used].fill(Entry::default());
        (self.used, self.age) = (0, 0);
    }

    pub(super) fn start_search(&mut self) {
        self.age = self.age.wrapping_add(BOUND_BITS + 1);
    }

    /// The share of a sample of slots that this search has written, in thousandths.
    pub(super) fn permille_full(&self) -> u32 {
        let sample = &self.entries[..self.used.min(100)];
        let is_current =
            |entry: &&Entry| (1..=BOUND_BITS).contains(&(entry.age_and_bound ^ self.age));
        (1000 * sample.iter().filter(is_current).count() / sample.len().max(1)) as u32
    }

    #[inline(always)]
    fn slot(&self, key: u64) -> usize {
        ((u128::from(key) * self.used as u128) >> 64) as usize
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: u64) {
        let entry = self.entries.as_ptr().wrapping_add(self.slot(key));
        #[cfg(target_arch = "x86_64")]
        // SAFETY: a prefetch is only a hint, and SSE is part of x86-64.
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(entry.cast());
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = entry;
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: u64, ply: usize) -> Option<Known> {
        let entry = self.entries.get(self.slot(key)).filter(|entry| entry.check == key as u32)?;
        let bound = match entry.age_and_bound & BOUND_BITS {
            0 => return None,
            1 => Bound::AtLeast,
            2 => Bound::AtMost,
            _ => Bound::Exact,
        };
        Some(Known {
            mv: Move::from_bits(entry.mv),
            score: Score(entry.score.into()).rebased(-(ply as i32)),
            eval: Score(entry.eval.into()),
            depth: entry.depth.into(),
            bound,
        })
    }

    /// A mate is stored by its distance from this position, which holds wherever it recurs.
    #[inline(always)]
    pub(super) fn store(&mut self, key: u64, ply: usize, known: Known) {
        let (slot, age) = (self.slot(key), self.age);
        let Some(entry) = self.entries.get_mut(slot) else { return };
        let is_current = entry.age_and_bound & !BOUND_BITS == age;
        if is_current
            && known.bound != Bound::Exact
            && i32::from(entry.depth) > known.depth + DEPTH_TOLERANCE
        {
            return;
        }
        let earlier_move = if entry.check == key as u32 { entry.mv } else { 0 };
        *entry = Entry {
            check: key as u32,
            mv: known.mv.map_or(earlier_move, Move::to_bits),
            score: known.score.rebased(ply as i32).0 as i16,
            eval: known.eval.0 as i16,
            depth: known.depth as u8,
            age_and_bound: age | known.bound as u8,
        };
    }
}
