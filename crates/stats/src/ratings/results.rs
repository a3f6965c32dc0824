//! What the ratings are fitted to.

use std::collections::{BTreeMap, HashMap};

use crate::{Outcome, Pentanomial, Trinomial};

/// A player of one [`Results`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlayerId(pub(super) usize);

/// Counts of results for each two players. Its size does not depend on the number of games.
#[derive(Clone, Debug, Default)]
pub struct Results {
    pub(super) names: Vec<String>,
    ids: HashMap<String, PlayerId>,
    /// Keyed by the two players, lower number first.
    pub(super) pairings: BTreeMap<[usize; 2], Pairing>,
    /// Of a pairing's single games, the openings played twice with the same colours: by side, and
    /// then by the half points of each game.
    pub(super) played_twice: BTreeMap<[usize; 2], [[[u64; 3]; 3]; 2]>,
    pub(super) is_swiss: bool,
}

/// The games of two players, from the view of the one with the lower number. Side 0 is the games
/// in which that player moved first, and side 1 the others.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pairing {
    /// By half points on side 0, then on side 1.
    pub(super) pairs: [[u64; 3]; 3],
    /// By side, then half points.
    pub(super) singles: [[u64; 3]; 2],
}

impl Pairing {
    /// All games, paired or not, by side and half points.
    pub(super) fn by_side(&self) -> [[u64; 3]; 2] {
        let mut games = self.singles;
        for (first, second, count) in self.pair_cells() {
            games[0][first] += count;
            games[1][second] += count;
        }
        games
    }

    pub(super) fn pair_cells(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        (0..9).map(|cell| (cell / 3, cell % 3, self.pairs[cell / 3][cell % 3]))
    }

    pub(super) fn games(&self) -> Trinomial {
        let [first, second] = self.by_side();
        Trinomial::new(std::array::from_fn(|i| first[i] + second[i]))
    }

    pub(super) fn pentanomial(&self) -> Pentanomial {
        let mut cells = [0; 5];
        self.pair_cells().for_each(|(first, second, count)| cells[first + second] += count);
        Pentanomial::new(cells)
    }
}

impl Results {
    /// The player of this name, added if new. One who plays no game is left out of the list.
    pub fn player(&mut self, name: &str) -> PlayerId {
        if let Some(&id) = self.ids.get(name) {
            return id;
        }
        let id = PlayerId(self.names.len());
        self.names.push(name.to_owned());
        self.ids.insert(name.to_owned(), id);
        id
    }

    /// Counts a game that belongs to no pair. `first` moved first, and `outcome` is theirs.
    /// A game against oneself says nothing of strength, and is not counted.
    pub fn add_game(&mut self, first: PlayerId, second: PlayerId, outcome: Outcome) {
        if let Some(pairing) = self.pairing(first, second) {
            let (side, outcome) =
                if first < second { (0, outcome) } else { (1, outcome.reversed()) };
            pairing.singles[side][outcome.half_points()] += 1;
        }
    }

    /// Counts two games from one opening. Both `outcomes` are `player`'s: the first from the game
    /// in which `player` moved first (had White), the second from the one with colours reversed.
    pub fn add_pair(&mut self, player: PlayerId, opponent: PlayerId, outcomes: [Outcome; 2]) {
        if let Some(pairing) = self.pairing(player, opponent) {
            let [first, second] = outcomes;
            let [first, second] =
                if player < opponent { outcomes } else { [second.reversed(), first.reversed()] };
            pairing.pairs[first.half_points()][second.half_points()] += 1;
        }
    }

    /// Counts two games from one opening, in both of which `first` moved first. Both `outcomes` are
    /// theirs. Such games tend to end alike, so they narrow an interval less than two others would.
    pub fn add_played_twice(&mut self, first: PlayerId, second: PlayerId, outcomes: [Outcome; 2]) {
        outcomes.into_iter().for_each(|outcome| self.add_game(first, second, outcome));
        let (side, [one, other]) =
            if first < second { (0, outcomes) } else { (1, outcomes.map(Outcome::reversed)) };
        let players = [first.0.min(second.0), first.0.max(second.0)];
        self.played_twice.entry(players).or_default()[side][one.half_points()]
            [other.half_points()] += 1;
    }

    fn pairing(&mut self, a: PlayerId, b: PlayerId) -> Option<&mut Pairing> {
        (a != b).then(|| self.pairings.entry([a.0.min(b.0), a.0.max(b.0)]).or_default())
    }

    /// Says that earlier results chose the opponents, as in a Swiss. A lucky player then meets other
    /// lucky ones, and plain maximum likelihood spreads the ratings too wide. So they get a normal
    /// prior, whose spread is fitted too.
    pub fn mark_as_swiss(&mut self) {
        self.is_swiss = true;
    }

    /// The number of games counted.
    pub fn games(&self) -> u64 {
        self.pairings.values().map(|pairing| pairing.games().total()).sum()
    }

    /// Removes the games of every player who has fewer than `games` of them. It makes one pass, so
    /// a player may be left with fewer once the opponents are gone.
    pub fn keep_players_with(&mut self, games: u64) {
        let records = self.records();
        self.pairings.retain(|players, _| players.iter().all(|&p| records[p].total() >= games));
    }

    /// Each player's losses, draws and wins.
    pub(super) fn records(&self) -> Vec<Trinomial> {
        let mut records = vec![Trinomial::default(); self.names.len()];
        for (&[a, b], pairing) in &self.pairings {
            records[a] += pairing.games();
            records[b] += pairing.games().reversed();
        }
        records
    }
}
