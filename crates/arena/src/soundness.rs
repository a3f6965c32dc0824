//! Whether a result can be trusted, given its forfeits and its repeated games.

use std::{
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash},
};

use crate::GameRecord;

/// The share of repeated games, in percent, past which a result is unsound.
const MAX_REPEATS: f64 = 5.0;
/// A share is not judged in mid-run until it rests on this many cases.
const ENOUGH_CASES: u64 = 10;

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

pub(crate) struct Soundness {
    /// In percent.
    max_forfeits: f64,
    /// For each opening and seating, the last game played from it. It is no larger than the book,
    /// and generated openings, which never recur, need none.
    last_games: Option<HashMap<u64, u64>>,
    games: u64,
    repeats: u64,
    /// Second games of pairs that keep their colours, with the moves of the first. They are no
    /// flaw, as a pair is one observation.
    copies: u64,
    pub(crate) forfeits: u64,
    pairs: u64,
    /// Pairs whose two games had the same moves.
    pub(crate) identical_pairs: u64,
}

impl Soundness {
    pub(crate) fn new(max_forfeits: f64, has_book: bool) -> Self {
        let last_games = has_book.then(HashMap::new);
        Self {
            max_forfeits,
            last_games,
            games: 0,
            repeats: 0,
            copies: 0,
            forfeits: 0,
            pairs: 0,
            identical_pairs: 0,
        }
    }

    /// Notes a pair, or an unpaired game.
    pub(crate) fn add(&mut self, games: &[GameRecord]) {
        let is_copy = matches!(games, [first, second]
            if first.players == second.players && first.moves == second.moves && !first.end.is_forfeit());
        for (leg, game) in games.iter().enumerate() {
            self.games += 1;
            self.forfeits += u64::from(game.end.is_forfeit());
            if is_copy && leg == 1 {
                self.copies += 1;
            } else if let Some(last_games) = &mut self.last_games {
                let moves = hash(&game.moves);
                let last = last_games.insert(hash((game.opening_key, game.players)), moves);
                self.repeats += u64::from(last == Some(moves) && !game.end.is_forfeit());
            }
        }
        if let [first, second] = games {
            self.pairs += 1;
            self.identical_pairs +=
                u64::from(first.moves == second.moves && !first.end.is_forfeit());
        }
    }

    /// Why the result cannot be trusted. Before the end, only what is beyond doubt counts.
    pub(crate) fn flaw(&self, is_final: bool) -> Option<String> {
        let exceeds = |cases: u64, percent: f64| {
            (is_final || cases >= ENOUGH_CASES)
                && 100.0 * cases as f64 > percent * self.games as f64
        };
        let Self { games, repeats, forfeits, max_forfeits, .. } = *self;
        if exceeds(forfeits, max_forfeits) {
            Some(format!(
                "{forfeits} of {games} games ended in a crash, a time loss or another forfeit, over the {max_forfeits}% allowed"
            ))
        } else if exceeds(repeats, MAX_REPEATS) {
            Some(format!(
                "{repeats} of {games} games repeat an earlier game, over the {MAX_REPEATS}% allowed: the players are \
                 deterministic and the book is used up; take a larger book, or none"
            ))
        } else {
            None
        }
    }

    pub(crate) fn distinct_games(&self) -> u64 {
        self.games - self.repeats - self.copies
    }

    pub(crate) fn players_are_identical(&self, is_final: bool) -> bool {
        self.is_every_pair(self.identical_pairs - self.copies, is_final)
    }

    pub(crate) fn pairs_are_one_game(&self, is_final: bool) -> bool {
        self.is_every_pair(self.copies, is_final)
    }

    fn is_every_pair(&self, pairs: u64, is_final: bool) -> bool {
        pairs == self.pairs && self.pairs >= if is_final { 1 } else { ENOUGH_CASES }
    }
}
