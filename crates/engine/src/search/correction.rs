//! Correction history: how far the search has found the static evaluation to be off, in positions that
//! share a key, such as their pawn structure.

use plylab_rules::{Color, Position, Role};

use super::history::{MAX_HISTORY, Played, nudge};

const MIN_ENTRIES: usize = 1 << 9;
const MAX_ENTRIES: usize = 1 << 15;
const TABLE_ENTRIES_PER_ENTRY: usize = 4;

/// All kinds of key share one table, with a value for each side to move.
#[derive(Default)]
pub(super) struct Corrections(Vec<[i16; 2]>);

impl Corrections {
    fn entries_for(table_entries: usize) -> usize {
        1 << (table_entries / TABLE_ENTRIES_PER_ENTRY).clamp(MIN_ENTRIES, MAX_ENTRIES).ilog2()
    }

    pub(super) fn memory(table_entries: usize) -> usize {
        Self::entries_for(table_entries) * size_of::<[i16; 2]>()
    }

    pub(super) fn grow(&mut self, table_entries: usize) {
        self.0.resize(Self::entries_for(table_entries).max(self.0.len()), [0; 2]);
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// The entries for the same pawns, the same pieces of either side, and the same last move.
    #[inline(always)]
    fn entries(&self, position: &Position, last: Played) -> [usize; 4] {
        let pawns = position.by_role(Role::Pawn);
        let (white, black) = (position.by_color(Color::White), position.by_color(Color::Black));
        let entry = |a: u64, b: u64| {
            let product =
                u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xbf58_476d_1ce4_e5b9);
            ((product >> 64) as usize ^ product as usize) & (self.0.len() - 1)
        };
        let straight = position.straight_sliders();
        [
            entry((white & pawns).0, (black & pawns).0),
            entry((white & !pawns).0, (white & straight).0),
            entry((black & straight).0, (black & !pawns).0),
            usize::from(last.0) & (self.0.len() - 1),
        ]
    }

    /// The centipawns to add to the evaluation, where one full entry is worth `weight`.
    #[inline(always)]
    pub(super) fn get(&self, position: &Position, last: Played, weight: i32) -> i32 {
        let mut sum = 0;
        for entry in self.entries(position, last) {
            sum += i32::from(self.0[entry][position.turn().index()]);
        }
        sum * weight / MAX_HISTORY
    }

    /// Takes in that a search to `depth` ended `error` above the corrected evaluation.
    #[inline(always)]
    pub(super) fn learn(&mut self, position: &Position, last: Played, error: i32, depth: i32) {
        let bonus = (error * depth).clamp(-MAX_HISTORY / 4, MAX_HISTORY / 4);
        for entry in self.entries(position, last) {
            nudge(&mut self.0[entry][position.turn().index()], bonus);
        }
    }
}
