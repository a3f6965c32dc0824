//! The evaluation as the search calls it.

use std::sync::Arc;

use plylab_rules::{Bitboard, Color, Position, Role};

use super::{
    Weights,
    features::{self, Placement, Tally},
    folded::Folded,
    phase, taper,
    weights::{Packed, unpack},
};
use crate::Score;

const MIN_PAWN_ENTRIES: usize = 1 << 7;
const MAX_PAWN_ENTRIES: usize = 1 << 13;

struct Sum<'a> {
    weights: &'a Weights,
    folded: &'a Folded,
    total: Packed,
}

impl Tally for Sum<'_> {
    #[inline(always)]
    fn add(&mut self, index: usize, count: i32) {
        self.total += self.weights.packed[index] * Packed::from(count);
    }

    #[inline(always)]
    fn place(&mut self, placement: Placement, count: i32) {
        self.total += self.folded.get(placement) * Packed::from(count);
    }
}

/// What the pawns and kings alone are worth. It holds them and not a hash, so the cache never
/// changes a score.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct PawnEntry {
    /// Each side's pawns, with its king's square in the first rank, where no pawn stands.
    key: [u64; 2],
    passed: Bitboard,
    total: Packed,
}

pub(crate) struct Evaluator {
    weights: Arc<Weights>,
    pawn_cache: Vec<PawnEntry>,
}

impl Evaluator {
    pub(crate) fn new(weights: Arc<Weights>) -> Self {
        weights.folded();
        Self { weights, pawn_cache: vec![PawnEntry::default(); MIN_PAWN_ENTRIES] }
    }

    fn pawn_entries(table_entries: usize) -> usize {
        (table_entries / 32).clamp(MIN_PAWN_ENTRIES, MAX_PAWN_ENTRIES)
    }

    pub(crate) fn memory(table_entries: usize) -> usize {
        Self::pawn_entries(table_entries) * size_of::<PawnEntry>()
    }

    /// Grows the pawn cache to suit a hash table of this size.
    pub(crate) fn reserve(&mut self, table_entries: usize) {
        let wanted = Self::pawn_entries(table_entries);
        if wanted > self.pawn_cache.len() {
            self.pawn_cache = vec![PawnEntry::default(); wanted];
        }
    }

    /// The score for the side to move.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, position: &Position) -> Score {
        let side = |color| position.pieces(color, Role::Pawn).0 | position.king(color) as u64;
        let key = [side(Color::White), side(Color::Black)];
        let hash = (key[0].wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ key[1].rotate_left(32) ^ key[1])
            .wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let slot = ((hash >> 32) * self.pawn_cache.len() as u64) >> 32;
        let entry = &mut self.pawn_cache[slot as usize];
        let mut sum = Sum { weights: &self.weights, folded: self.weights.folded(), total: 0 };
        if entry.key != key {
            let passed = features::pawns_and_kings(position, &mut sum);
            *entry = PawnEntry { key, passed, total: sum.total };
        }
        sum.total = entry.total;
        features::pieces(position, entry.passed, &mut sum);
        let (middlegame, endgame) = unpack(sum.total);
        let for_white = taper(middlegame, endgame, phase(position));
        Score::from_centipawns(position.turn().pick(for_white, -for_white))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::{TERMS, Term, Trace, WEIGHT_COUNT, Weight};

    /// The positions of seeded random games.
    fn positions() -> impl Iterator<Item = Position> {
        (0..200).flat_map(|seed: u64| {
            let next = move |position: &Position| {
                let moves = position.legal_moves();
                let choice = (position.key() ^ seed).checked_rem(moves.len() as u64)?;
                Some(position.after(moves[choice as usize]))
            };
            std::iter::successors(Some(Position::default()), next).take(200)
        })
    }

    fn scattered_weights() -> Weights {
        let mut weights = Weights::zero();
        for index in 0..WEIGHT_COUNT {
            let value = |factor: usize| (index * factor % 401) as i16 - 200;
            weights.set(index, Weight { middlegame: value(7919), endgame: value(104_729) });
        }
        weights
    }

    #[test]
    fn trace_times_weights_equals_the_evaluation() {
        let weights = Arc::new(scattered_weights());
        let mut evaluator = Evaluator::new(weights.clone());
        let mut used = [false; WEIGHT_COUNT];
        for position in positions() {
            let trace = Trace::of(&position);
            let expected = trace.centipawns(&weights) * position.turn().pick(1, -1);
            assert_eq!(evaluator.evaluate(&position).0, expected, "{position}");
            trace.features().iter().for_each(|feature| used[usize::from(feature.index)] = true);
        }
        for term in TERMS {
            assert!(used[term.indexes()].contains(&true), "{term:?} never came up");
        }
    }

    #[test]
    fn swapping_the_colours_changes_nothing_for_the_side_to_move() {
        let mut evaluator = Evaluator::new(Arc::new(scattered_weights()));
        for position in positions().step_by(7) {
            let fen = position.to_string();
            let ranks: Vec<_> = fen.split(' ').next().unwrap().rsplit('/').collect();
            let swap = |c: char| if c.is_alphabetic() { (c as u8 ^ 32) as char } else { c };
            let board: String = ranks.join("/").chars().map(swap).collect();
            let mirror = format!("{board} {} - -", position.turn().pick('b', 'w')).parse().unwrap();
            assert_eq!(evaluator.evaluate(&position), evaluator.evaluate(&mirror), "{position}");
        }
    }

    #[test]
    fn features_are_counted_as_on_the_board() {
        let trace = Trace::of(&"6k1/8/8/3P4/8/P7/P4PP1/2R3K1 w - -".parse().unwrap());
        for (group, name, entry, expected) in [
            ("material", "pawn", 0, 5),
            ("pawns", "doubled", 0, 1),
            ("pawns", "isolated", 0, 3),
            ("pawns", "phalanx", 0, 2),
            ("pawns", "passed", 3, 1),
            ("pawns", "passed_escort", 3, -2),
            ("own_king", "rook_offset", 7 * 8 + 4, 1),
            ("own_king", "rook_zone", 2, 1),
            ("king", "safe_check", 2, 1),
            ("mobility", "rook", 12, 1),
            ("king", "shelter_near", 0, 2),
            ("king", "open_file", 0, -1),
            ("pieces", "rook_open_file", 0, 1),
        ] {
            let index = Term::find(group, name).unwrap().offset + entry;
            let feature =
                trace.features().iter().find(|feature| usize::from(feature.index) == index);
            assert_eq!(feature.map(|feature| feature.count), Some(expected), "{group}.{name}");
        }
    }
}
