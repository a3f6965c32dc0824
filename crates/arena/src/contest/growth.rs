//! Opponents that join a gauntlet which has games already.
//!
//! The manifest keeps what the gauntlet was before each addition. The schedule follows from that, so
//! every game that has been played keeps its number, its opening and its colours.

use std::path::Path;

use plylab_store::{Manifest, journal_path};
use serde::{Deserialize, Serialize};

use super::{Contest, JOURNAL, MAX_GAMES, PreparedContest, read};
use crate::{Error, Participant, error::require};

/// A gauntlet's players, and the games of each pairing, when more players joined it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Era {
    pub(super) players: usize,
    pub(super) games: u64,
}

impl Contest {
    /// Whether its eras grow, up to what it is now.
    pub(super) fn follows_its_eras(&self, players: usize) -> bool {
        let now = Era { players, games: self.games.unwrap_or(MAX_GAMES) };
        let later = self.earlier.iter().skip(1).chain([&now]);
        self.earlier.iter().zip(later).all(|(era, next)| {
            self.gauntlet
                && (2..next.players).contains(&era.players)
                && era.games <= next.games.min(MAX_GAMES)
        })
    }

    /// Whether the run in `folder` is this gauntlet as it was in one of its eras.
    pub(super) fn has_grown_from(&self, folder: &Path) -> bool {
        held_gauntlet(folder).is_some_and(|(earlier, held)| {
            let next = self.earlier.strip_prefix(&earlier[..]).and_then(<[Era]>::first);
            next.is_some_and(|era| era.players == held.players)
        })
    }
}

impl PreparedContest {
    /// Takes over the history of the gauntlet in `folder`. Any other difference from that run is
    /// left for the folder to refuse when it is opened.
    pub(super) fn carry_on_from(&mut self, folder: &Path) -> Result<(), Error> {
        if let Some(contest) = self.carried_on_from(folder) {
            self.check_newcomers_are_last(folder)?;
            (self.schedule, self.planned) = contest.plan(contest.players.len())?;
            self.contest = contest;
        }
        Ok(())
    }

    fn check_newcomers_are_last(&self, folder: &Path) -> Result<(), Error> {
        let Some((_, held)) = held_run(folder) else { return Ok(()) };
        let [held, now] = [&held, &self.field.participants]
            .map(|players| players.iter().map(|it| it.name.as_str()).collect::<Vec<_>>());
        require(
            now.len() <= held.len() || now.starts_with(&held),
            format!(
                "{} holds a gauntlet of {}: to add an opponent, keep those in their order and put it last",
                folder.display(),
                held.join(", ")
            ),
        )
    }

    pub(super) fn carried_on_from(&self, folder: &Path) -> Option<Contest> {
        let (mut earlier, held) = held_gauntlet(folder)?;
        let (players, games) = (self.contest.players.len(), self.contest.games?);
        if held.players < players {
            earlier.push(Era { games: held.games.min(games), ..held });
        }
        let contest = Contest { earlier, ..self.contest.clone() };
        // Shards take whole rounds, which a new opponent would deal out anew.
        (contest.shard.is_none() && contest.follows_its_eras(players)).then_some(contest)
    }
}

/// The earlier eras and the present one of the gauntlet in `folder`, if it has played a game.
fn held_gauntlet(folder: &Path) -> Option<(Vec<Era>, Era)> {
    let (contest, players) = held_run(folder)?;
    let held = Era { players: players.len(), games: contest.games? };
    contest.gauntlet.then_some((contest.earlier, held))
}

fn held_run(folder: &Path) -> Option<(Contest, Vec<Participant>)> {
    journal_path(folder, JOURNAL).metadata().ok().filter(|journal| journal.len() > 0)?;
    read(&Manifest::read(folder).ok()?).ok()
}
