//! Which games of a PGN file count in a rating list, and as whose.

use std::{
    collections::{HashMap, HashSet},
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use plylab_formats::reading::excerpt;
use plylab_pgn::{Game, GameResult, PairKey, find_pairs, name_key};
use plylab_rules::Color;
use plylab_stats::{Outcome, ratings::Results};

/// Two players may well repeat fewer half-moves than this by choice, and end the game there.
const MIN_PLIES_OF_A_REPEAT: usize = 10;
/// The warning about spellings names this many players.
const NAMED: usize = 4;

/// What a rating list needs of a game.
pub(crate) enum Rateable {
    Game {
        /// White's, and Black's.
        names: [String; 2],
        /// White's.
        outcome: Outcome,
        pair: Option<PairKey>,
        /// A hash of the start and the moves, unless they could recur by chance.
        moves: Option<u64>,
    },
    Unplayed,
    Incomplete,
}

impl Rateable {
    pub(crate) fn of(game: &Game) -> Self {
        let names @ [white, black] = Color::ALL.map(|color| game.player(color));
        let outcome = match game.result {
            _ if game.is_unplayed() => return Self::Unplayed,
            _ if white == black || names.contains(&"?") => return Self::Incomplete,
            GameResult::WhiteWins => Outcome::Win,
            GameResult::Draw => Outcome::Draw,
            GameResult::BlackWins => Outcome::Loss,
            GameResult::Unknown => return Self::Incomplete,
        };
        let is_telling =
            game.moves.len() >= game.book_plies() + MIN_PLIES_OF_A_REPEAT && !game.is_forfeit();
        let hash =
            || BuildHasherDefault::<DefaultHasher>::new().hash_one((game.start.key(), &game.moves));
        Self::Game {
            names: names.map(str::to_owned),
            outcome,
            pair: PairKey::of(game),
            moves: is_telling.then(hash),
        }
    }
}

/// The games read so far. A name is a place in `spellings`.
#[derive(Default)]
pub(crate) struct RatedGames {
    spellings: Vec<String>,
    places: HashMap<String, usize>,
    /// For each [`name_key`], its first spelling. There is none if two of them have played each other.
    firsts: HashMap<String, Option<usize>>,
    games: Vec<Option<([usize; 2], Outcome)>>,
    pair_keys: Vec<Option<PairKey>>,
    seen: HashSet<([usize; 2], Outcome, u64)>,
    repeats: u64,
    unplayed: u64,
    incomplete: u64,
}

impl RatedGames {
    pub(crate) fn add(&mut self, game: Rateable) {
        match game {
            Rateable::Unplayed => self.unplayed += 1,
            Rateable::Incomplete => self.incomplete += 1,
            Rateable::Game { names, outcome, pair, moves } => {
                let [white, black] = names.each_ref().map(|name| name_key(name));
                let names = names.map(|name| self.place(name));
                if white == black {
                    self.firsts.insert(white, None);
                }
                if moves.is_some_and(|moves| !self.seen.insert((names, outcome, moves))) {
                    self.repeats += 1;
                } else {
                    self.games.push(Some((names, outcome)));
                    self.pair_keys.push(pair);
                }
            }
        }
    }

    fn place(&mut self, name: String) -> usize {
        *self.places.entry(name).or_insert_with_key(|name| {
            self.firsts.entry(name_key(name)).or_insert(Some(self.spellings.len()));
            self.spellings.push(name.clone());
            self.spellings.len() - 1
        })
    }

    /// The spelling under which the player of this name is listed.
    pub(crate) fn listed_name<'a>(&'a self, name: &'a str) -> &'a str {
        let first = self.firsts.get(&name_key(name)).copied().flatten();
        first.map_or(name, |first| &self.spellings[first])
    }

    /// The results, and a warning for each way in which they differ from the files.
    pub(crate) fn results(mut self) -> (Results, Vec<String>) {
        let mut results = Results::default();
        let ids: Vec<_> =
            self.spellings.iter().map(|name| results.player(self.listed_name(name))).collect();
        for pair in find_pairs(&self.pair_keys) {
            if let [Some(([white, black], first)), Some((_, second))] =
                pair.map(|game| self.games[game].take())
            {
                results.add_pair(ids[white], ids[black], [first, second.reversed()]);
            }
        }
        for &([white, black], outcome) in self.games.iter().flatten() {
            results.add_game(ids[white], ids[black], outcome);
        }
        (results, self.warnings())
    }

    fn warnings(&self) -> Vec<String> {
        let left_out = [
            (self.incomplete, "have no result or lack two different names, and are not rated"),
            (self.unplayed, "are byes or walkovers, and are not rated"),
            (
                self.repeats,
                "repeat an earlier game of the same players move for move, and count only once",
            ),
        ];
        let left_out = left_out.into_iter().filter(|&(games, _)| games > 0);
        let mut warnings: Vec<_> =
            left_out.map(|(games, why)| format!("{games} games {why}")).collect();
        let others: Vec<_> =
            self.spellings.iter().filter(|name| self.listed_name(name) != *name).collect();
        if !others.is_empty() {
            let named = others.iter().take(NAMED).map(|name| {
                format!("`{}` as `{}`", excerpt(name), excerpt(self.listed_name(name)))
            });
            let more = if others.len() > NAMED {
                format!(", and {} more", others.len() - NAMED)
            } else {
                String::new()
            };
            warnings.push(format!(
                "names that differ only in case or spacing are rated as one player: {}{more}",
                named.collect::<Vec<_>>().join(", ")
            ));
        }
        warnings
    }
}
