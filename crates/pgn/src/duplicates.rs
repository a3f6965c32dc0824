//! Which games are copies of one another.

use std::collections::{HashMap, HashSet, hash_map::Entry};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZeroU32;

use plylab_rules::Color;

use crate::{Game, GameResult};

/// A game's [`id`](Game::id), and what tells apart two short games of the same players on one day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub struct DuplicateKey {
    id: u64,
    details: Details,
}

/// Hashes of the result, the round, the time of day and the two ratings, where they are known.
type Details = [Option<NonZeroU32>; 5];

impl DuplicateKey {
    /// That of `game`.
    pub fn of(game: &Game) -> Self {
        fn hash(value: impl std::hash::Hash) -> NonZeroU32 {
            NonZeroU32::MIN | BuildHasherDefault::<DefaultHasher>::new().hash_one(value) as u32
        }
        let [white, black] = Color::ALL.map(|color| game.rating(color).map(hash));
        let details = [
            (game.result != GameResult::Unknown).then(|| hash(game.result)),
            game.tags.known("Round").filter(|&round| round != "-").map(hash),
            game.time_of_day().map(hash),
            white,
            black,
        ];
        Self { id: game.id(), details }
    }
}

/// The games met so far.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Duplicates {
    first: HashMap<u64, Details>,
    others: HashSet<DuplicateKey>,
}

impl Duplicates {
    /// Notes a game, and says whether it was met before. A copy may lack some of the details.
    pub fn is_repeat(&mut self, key: DuplicateKey) -> bool {
        match self.first.entry(key.id) {
            Entry::Vacant(place) => {
                place.insert(key.details);
                false
            }
            Entry::Occupied(first) => {
                let mut details = first.get().iter().zip(key.details);
                details.all(|(one, other)| one.zip(other).is_none_or(|(one, other)| one == other))
                    || !self.others.insert(key)
            }
        }
    }
}
