//! Who plays whom in each game. Every pairing plays once a round, so a run that is cut short or
//! extended stays balanced.

use crate::{GameRecord, openings::Openings, play::Assignment};

pub(crate) struct Schedule {
    pairings: Vec<[usize; 2]>,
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
        Self { pairings, games_an_opening: 1 + u64::from(is_paired), swaps_colours: true }
    }

    /// Without `swaps_colours`, the first player of a pairing always has White.
    pub(super) fn swapping(self, swaps_colours: bool) -> Self {
        Self { swaps_colours, ..self }
    }

    pub(super) fn pairings(&self) -> u64 {
        self.pairings.len() as u64
    }

    pub(super) fn games_a_round(&self) -> u64 {
        self.pairings() * self.games_an_opening
    }

    /// A record that the schedule does not have is not this run's.
    pub(crate) fn has(&self, record: &GameRecord) -> bool {
        record.number > 0 && record.players == self.slot(record.number).players
    }

    pub(super) fn assignment(&self, number: u64, openings: &mut Openings) -> Assignment {
        let slot = self.slot(number);
        let opening = openings.get(slot.round, slot.pairing, self.pairings());
        Assignment { number, players: slot.players, opening, options: Default::default() }
    }

    /// The slot of a game, numbered from 1.
    pub(super) fn slot(&self, game: u64) -> Slot {
        let (opening, leg) =
            ((game - 1) / self.games_an_opening, (game - 1) % self.games_an_opening);
        let (round, pairing) = (opening / self.pairings(), opening % self.pairings());
        let [first, second] = self.pairings[pairing as usize];
        let first_is_white =
            !self.swaps_colours || (round * self.games_an_opening + leg).is_multiple_of(2);
        Slot {
            round,
            pairing,
            players: if first_is_white { [first, second] } else { [second, first] },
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
