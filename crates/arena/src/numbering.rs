//! Which of a run's games a folder holds: all of them, or a shard's.

use plylab_store::Shard;

/// A game has a number in the whole run, and a place among the folder's games. Both are from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numbering {
    shard: Shard,
    /// Shards take whole rounds, so that each has whole pairs, and every pairing of a tournament.
    games_a_round: u64,
}

impl Numbering {
    pub(crate) const WHOLE: Self = Self { shard: Shard::WHOLE, games_a_round: 1 };

    pub(crate) fn new(shard: Option<Shard>, games_a_round: u64) -> Self {
        Self { shard: shard.unwrap_or(Shard::WHOLE), games_a_round }
    }

    /// The place of a game, if it is this folder's.
    pub(crate) fn place(self, number: u64) -> Option<u64> {
        let round = number.checked_sub(1)? / self.games_a_round;
        self.shard.owns(round).then(|| self.games_up_to(number))
    }

    pub(crate) fn number(self, place: u64) -> u64 {
        let (turn, within) = ((place - 1) / self.games_a_round, (place - 1) % self.games_a_round);
        let round = turn * u64::from(self.shard.count()) + u64::from(self.shard.index() - 1);
        round * self.games_a_round + within + 1
    }

    /// How many of the run's first `games` are this folder's.
    pub(crate) fn games_up_to(self, games: u64) -> u64 {
        let cycle = self.games_a_round * u64::from(self.shard.count());
        let before = self.games_a_round * u64::from(self.shard.index() - 1);
        games / cycle * self.games_a_round
            + (games % cycle).saturating_sub(before).min(self.games_a_round)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_has_every_third_pair() {
        let shard = Numbering::new("2/3".parse().ok(), 2);
        let numbers: Vec<u64> =
            (1..=shard.games_up_to(15)).map(|place| shard.number(place)).collect();
        assert_eq!(numbers, [3, 4, 9, 10, 15]);
        let places: Vec<_> = (0..=15).filter_map(|number| shard.place(number)).collect();
        assert_eq!(places, [1, 2, 3, 4, 5]);
    }
}
