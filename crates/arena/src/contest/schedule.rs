//! Who plays whom in each game. Every pairing plays once a round, so a run that is cut short or
//! extended stays balanced.

use super::growth::Era;
use crate::{GameRecord, openings::Openings, play::Assignment};

pub(crate) struct Schedule {
    /// In a Swiss they are its boards, whose players follow from the results.
    pairings: Vec<[usize; 2]>,
    /// The number of players, if it is a Swiss.
    swiss_players: Option<usize>,
    /// Each time that opponents joined a gauntlet: the pairings and the rounds that it had by then.
    eras: Vec<[u64; 2]>,
    /// 2 if each opening is played with both colours, or else 1.
    pub(super) games_an_opening: u64,
    swaps_colours: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Slot {
    pub(super) round: u64,
    pub(super) pairing: u64,
    /// White and Black.
    pub(super) players: [usize; 2],
}

impl Schedule {
    /// A round robin or, in a gauntlet, the first player against each other.
    pub(super) fn new(players: usize, is_gauntlet: bool, is_paired: bool) -> Self {
        let firsts = 0..if is_gauntlet { 1 } else { players };
        let pairings = firsts
            .flat_map(|first| (first + 1..players).map(move |second| [first, second]))
            .collect();
        Self {
            pairings,
            swiss_players: None,
            eras: Vec::new(),
            games_an_opening: 1 + u64::from(is_paired),
            swaps_colours: true,
        }
    }

    pub(super) fn swiss(players: usize, is_paired: bool) -> Self {
        let boards = (0..players / 2).map(|board| [2 * board, 2 * board + 1]).collect();
        Self { pairings: boards, swiss_players: Some(players), ..Self::new(0, false, is_paired) }
    }

    /// Without `swaps_colours`, the first player of a pairing always has White.
    pub(super) fn swapping(self, swaps_colours: bool) -> Self {
        Self { swaps_colours, ..self }
    }

    /// The same gauntlet, if it began with fewer players. Those who joined first catch up.
    pub(super) fn after(self, eras: &[Era]) -> Self {
        let size = |era: &Era| [era.players as u64 - 1, era.games.div_ceil(self.games_an_opening)];
        Self { eras: eras.iter().map(size).collect(), ..self }
    }

    pub(super) fn pairings(&self) -> u64 {
        self.pairings.len() as u64
    }

    pub(super) fn games_a_round(&self) -> u64 {
        self.pairings() * self.games_an_opening
    }

    /// A record that the schedule does not have is not this run's.
    pub(crate) fn has(&self, record: &GameRecord) -> bool {
        let [white, black] = record.players;
        record.number > 0
            && match self.swiss_players {
                Some(players) => white != black && white.max(black) < players,
                None => record.players == self.slot(record.number).players,
            }
    }

    pub(super) fn assignment(&self, number: u64, openings: &mut Openings) -> Assignment {
        let slot = self.slot(number);
        let opening = if openings.book_size().is_some() {
            // A pairing keeps the place in the book that it got when it joined.
            let peers =
                self.eras.iter().map(|&[pairings, _]| pairings).find(|&it| slot.pairing < it);
            openings.get(slot.round, slot.pairing, peers.unwrap_or(self.pairings()))
        } else {
            openings.get((number - 1) / self.games_an_opening, 0, 1)
        };
        Assignment { number, players: slot.players, opening, options: Default::default() }
    }

    /// The slot of a game, numbered from 1.
    pub(super) fn slot(&self, game: u64) -> Slot {
        let (opening, leg) =
            ((game - 1) / self.games_an_opening, (game - 1) % self.games_an_opening);
        let (round, pairing) = self.round_and_pairing(opening);
        let [first, second] = self.pairings[pairing as usize];
        let first_is_white =
            !self.swaps_colours || (round * self.games_an_opening + leg).is_multiple_of(2);
        Slot {
            round,
            pairing,
            players: if first_is_white { [first, second] } else { [second, first] },
        }
    }

    /// Of the run's opening at this place, from 0. By the end of an era, each of its pairings has
    /// played each of its rounds.
    fn round_and_pairing(&self, opening: u64) -> (u64, u64) {
        let ended = self.eras.partition_point(|[pairings, rounds]| pairings * rounds <= opening);
        let [old_pairings, old_rounds] = self.eras[..ended].last().copied().unwrap_or_default();
        let pairings = self.eras.get(ended).map_or(self.pairings(), |&[pairings, _]| pairings);
        if opening < pairings * old_rounds {
            let (place, joined) = (opening - old_pairings * old_rounds, pairings - old_pairings);
            (place / joined, old_pairings + place % joined)
        } else {
            (opening / pairings, opening % pairings)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn players(schedule: &Schedule, games: u64) -> Vec<[usize; 2]> {
        (1..=games).map(|game| schedule.slot(game).players).collect()
    }

    #[test]
    fn without_swapping_the_first_of_a_pairing_always_has_white() {
        let [paired, single] = [true, false].map(|it| Schedule::new(3, true, it).swapping(false));
        assert_eq!(players(&paired, 6), [[0, 1], [0, 1], [0, 2], [0, 2], [0, 1], [0, 1]]);
        assert_eq!(players(&single, 4), [[0, 1], [0, 2], [0, 1], [0, 2]]);
    }

    #[test]
    fn opponents_who_join_catch_up_and_then_all_play_in_turn() {
        let eras = [Era { players: 3, games: 2 }, Era { players: 4, games: 3 }];
        let schedule = Schedule::new(6, true, false).after(&eras);
        let slots = (1..=20).map(|game| schedule.slot(game));
        let slots: Vec<_> = slots.map(|it| format!("{}{}", it.round, it.pairing)).collect();
        assert_eq!(slots.join(" "), "00 01 10 11 02 12 20 21 22 03 04 13 14 23 24 30 31 32 33 34");
    }

    #[test]
    fn every_pairing_plays_both_colours() {
        assert_eq!(
            players(&Schedule::new(3, false, true), 6),
            [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]
        );
        assert_eq!(players(&Schedule::new(3, true, false), 4), [[0, 1], [0, 2], [1, 0], [2, 0]]);
        assert_eq!(
            Schedule::new(3, true, true).slot(8),
            Slot { round: 1, pairing: 1, players: [2, 0] }
        );
    }
}
