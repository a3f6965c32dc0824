//! Swiss pairing: in each round, a player meets the nearest in score whom it has not met.
//!
//! A round's pairings follow from the seed and the games of the rounds before it, so a round starts
//! only when the last has ended.

mod matching;

use std::cmp::Ordering;

use plylab_stats::{Outcome, Rng};

use super::Contest;
use crate::{Error, error::require};

const MAX_ROUNDS: u64 = 10_000;
/// The streams of the seed from here on break ties, one for each round.
const FIRST_STREAM: u64 = 1 << 62;

impl Contest {
    pub(super) fn check_swiss(&self, rounds: u64) -> Result<(), Error> {
        require(
            (1..=MAX_ROUNDS).contains(&rounds),
            format!("--swiss is from 1 to {MAX_ROUNDS} rounds"),
        )?;
        let clashes = [
            (
                self.shard.is_some(),
                "--shard, as each round is paired from all the results before it",
            ),
            (self.gauntlet, "--gauntlet, which pairs the players in another way"),
            (self.sprt.is_some() || self.games.is_none(), "an SPRT, which is of two players"),
            (self.no_swap, "colours that are never swapped"),
        ];
        clashes.iter().try_for_each(|(is_set, what)| {
            require(!is_set, format!("--swiss does not work with {what}"))
        })
    }
}

#[derive(Clone, Copy, Default)]
struct Record {
    half_points: u64,
    games: u64,
    /// Games with White, less those with Black.
    whites: i64,
}

impl Record {
    /// By the share of the points, so that a bye neither helps nor harms. With no games it is half.
    fn compare(&self, other: &Self) -> Ordering {
        let share = |it: &Self| if it.games == 0 { (1, 1) } else { (it.half_points, it.games) };
        let ((own, own_games), (others, other_games)) = (share(self), share(other));
        (own * other_games).cmp(&(others * own_games))
    }
}

pub(super) struct Swiss {
    seed: u64,
    games_an_encounter: u64,
    games_an_opening: u64,
    /// The rounds that have ended.
    rounds: u64,
    /// Each player's, in those rounds.
    records: Vec<Record>,
    /// How often each two have met. An odd field has one more player here, to meet whom is a bye.
    meetings: Vec<Vec<u16>>,
    /// The games that are in of the round in progress.
    games: Vec<([usize; 2], Outcome)>,
    /// That round's pairings, once they have been asked for.
    boards: Vec<[usize; 2]>,
}

impl Swiss {
    pub(super) fn new(
        players: usize,
        games_an_encounter: u64,
        games_an_opening: u64,
        seed: u64,
    ) -> Self {
        let seats = players.next_multiple_of(2);
        Self {
            seed,
            games_an_encounter,
            games_an_opening,
            rounds: 0,
            records: vec![Record::default(); players],
            meetings: vec![vec![0; seats]; seats],
            games: Vec::new(),
            boards: Vec::new(),
        }
    }

    fn games_a_round(&self) -> u64 {
        self.games_an_encounter * (self.records.len() / 2) as u64
    }

    /// White and Black of a game, unless it has to wait for an earlier round.
    pub(super) fn players(&mut self, number: u64) -> Option<[usize; 2]> {
        let (round, place) =
            ((number - 1) / self.games_a_round(), (number - 1) % self.games_a_round());
        if round != self.rounds {
            return None;
        }
        if self.boards.is_empty() {
            self.boards = self.pair();
        }
        let (opening, leg) = (place / self.games_an_opening, place % self.games_an_opening);
        let boards = self.boards.len() as u64;
        let [first, second] = self.boards[(opening % boards) as usize];
        let earlier_games = opening / boards * self.games_an_opening + leg;
        Some(if earlier_games.is_multiple_of(2) { [first, second] } else { [second, first] })
    }

    /// Takes in the games in the order of their numbers. The `result` is White's.
    pub(super) fn add(&mut self, number: u64, players: [usize; 2], result: Outcome) {
        self.games.push((players, result));
        if number.is_multiple_of(self.games_a_round()) {
            self.end_round();
        }
    }

    fn end_round(&mut self) {
        let bye = self.records.len();
        let mut opponents = vec![bye; bye];
        for ([white, black], result) in self.games.drain(..) {
            (opponents[white], opponents[black]) = (black, white);
            for (player, result, whites) in [(white, result, 1), (black, result.reversed(), -1)] {
                let record = &mut self.records[player];
                record.half_points += result.half_points() as u64;
                record.games += 1;
                record.whites += whites;
            }
        }
        for (player, opponent) in opponents.into_iter().enumerate() {
            if opponent != bye {
                self.meetings[player][opponent] += 1;
            } else if bye < self.meetings.len() {
                self.meetings[player][bye] += 1;
                self.meetings[bye][player] += 1;
            }
        }
        self.rounds += 1;
        self.boards.clear();
    }

    /// On each board, the first player has had White no more than the second.
    fn pair(&self) -> Vec<[usize; 2]> {
        let players = self.records.len();
        let mut waiting: Vec<usize> = (0..players).collect();
        Rng::stream(self.seed, FIRST_STREAM + self.rounds).shuffle(&mut waiting);
        waiting.sort_by(|&a, &b| self.records[b].compare(&self.records[a]));
        waiting.extend(players..self.meetings.len());

        // As many as can be meet someone new. The rest meet whom they have met least often.
        let (mut boards, mut most_meetings) = (Vec::new(), 0);
        while !waiting.is_empty() {
            let may_meet =
                |a: usize, b: usize| self.meetings[waiting[a]][waiting[b]] <= most_meetings;
            let mates = matching::largest(waiting.len(), may_meet);
            let mut left = Vec::new();
            for (place, mate) in mates.into_iter().enumerate() {
                match mate {
                    Some(mate) if place < mate => boards.push([waiting[place], waiting[mate]]),
                    Some(_) => {}
                    None => left.push(waiting[place]),
                }
            }
            (waiting, most_meetings) = (left, most_meetings + 1);
        }
        boards.retain(|board| !board.contains(&players));
        boards.iter_mut().for_each(|board| board.sort_by_key(|&it| self.records[it].whites));
        boards
    }
}

#[cfg(test)]
mod tests;
