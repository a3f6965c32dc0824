//! A thread that keeps its share of the games in progress, and plays a move of each in turn.

use std::{
    collections::VecDeque,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    thread,
    time::Instant,
};

use crossbeam_channel::{Receiver, Sender};
use plylab_players::{Fault, Player};

use super::{Assignment, STOP_POLL, board::Board, watchdog::Watchdog};
use crate::{End, Error, GameRecord, field::Field};

/// What the workers have in common.
#[derive(Default)]
pub(super) struct Shared {
    pub(super) is_closed: AtomicBool,
    pub(super) in_progress: AtomicUsize,
    pub(super) most_in_progress: AtomicUsize,
}

pub(super) enum Report {
    Finished(Box<GameRecord>),
    /// The machine slept during this game, so it was started again.
    Replayed(u64),
    Failed(Error),
}

pub(super) struct Worker<'a> {
    pub(super) field: &'a Field,
    pub(super) shared: &'a Shared,
    pub(super) watchdog: &'a Watchdog,
    pub(super) assignments: &'a Receiver<Assignment>,
    pub(super) reports: &'a Sender<Report>,
    /// The most games that it has in progress.
    pub(super) capacity: usize,
}

/// Players between games, with their places in the field, the longest idle first.
type Bench = VecDeque<(usize, Box<dyn Player>)>;

impl Worker<'_> {
    pub(super) fn work(&self) -> Result<(), Error> {
        // Each board comes with the number of times that the machine had slept when its game began.
        let (mut boards, mut bench) = (VecDeque::<(Board, u64)>::new(), Bench::new());
        while !self.shared.is_closed.load(Relaxed) {
            if boards.len() < self.capacity {
                let next = if boards.is_empty() {
                    self.assignments.recv().ok()
                } else {
                    self.assignments.try_recv().ok()
                };
                if let Some(assignment) = next {
                    boards.push_back((
                        self.set_up(assignment, &mut bench, boards.len())?,
                        self.watchdog.naps(),
                    ));
                    self.shared
                        .most_in_progress
                        .fetch_max(self.shared.in_progress.fetch_add(1, Relaxed) + 1, Relaxed);
                    continue;
                }
            }
            let Some((board, naps)) = boards.front_mut() else { break };
            let Some(record) = board.step(self.field)? else {
                boards.rotate_left(1);
                continue;
            };
            let is_spoilt =
                (board.is_timed() || record.end == End::NoAnswer) && self.watchdog.naps() != *naps;
            let Some((Board { assignment, players, .. }, _)) = boards.pop_front() else { break };
            let reusable = assignment
                .players
                .into_iter()
                .zip(players)
                .filter(|_| !self.field.conditions.restart);
            bench.extend(reusable.filter_map(|(place, player)| Some((place, player?))));
            if is_spoilt {
                _ = self.reports.send(Report::Replayed(assignment.number));
                boards.push_back((
                    self.set_up(assignment, &mut bench, boards.len())?,
                    self.watchdog.naps(),
                ));
            } else {
                self.shared.in_progress.fetch_sub(1, Relaxed);
                _ = self.reports.send(Report::Finished(Box::new(record)));
                self.pause();
            }
        }
        Ok(())
    }

    /// In short sleeps, so that the end of the run does not wait for it.
    fn pause(&self) {
        let started = Instant::now();
        while let Some(left) = self.field.pause.checked_sub(started.elapsed())
            && !self.shared.is_closed.load(Relaxed)
        {
            thread::sleep(left.min(STOP_POLL));
        }
    }

    fn set_up(
        &self,
        assignment: Assignment,
        bench: &mut Bench,
        other_games: usize,
    ) -> Result<Board, Error> {
        let is_seated = |side| assignment.seat(side) == side;
        let [white, black] = [0, 1].map(|side| {
            let place = is_seated(side).then_some(assignment.players[side])?;
            let idle = bench.iter().rposition(|&(other, _)| other == place)?;
            bench.remove(idle).map(|(_, player)| player)
        });
        let room =
            (self.capacity * self.field.players_a_game).saturating_sub(2 * (other_games + 1));
        bench.drain(..bench.len().saturating_sub(room));
        let seat = |side, idle| is_seated(side).then(|| self.seat(&assignment, side, idle));
        let players = [seat(0, white).transpose()?, seat(1, black).transpose()?];
        Ok(Board::new(assignment, players, self.field))
    }

    /// Readies the idle player, or a new one if there is none or it has died since its last game.
    fn seat(
        &self,
        assignment: &Assignment,
        side: usize,
        idle: Option<Box<dyn Player>>,
    ) -> Result<Box<dyn Player>, Error> {
        let ready = |mut player: Box<dyn Player>| -> Result<Box<dyn Player>, Fault> {
            assignment.options[side]
                .iter()
                .try_for_each(|(name, value)| player.set_option(name, value))?;
            player.new_game(assignment.opening.game.variant())?;
            Ok(player)
        };
        if let Some(Ok(player)) = idle.map(ready) {
            return Ok(player);
        }
        let place = assignment.players[side];
        let participant = &self.field.participants[place];
        let started = self.field.entrants[place].start(participant.limit).and_then(ready);
        started.map_err(|fault| Error::Player {
            player: participant.name.clone(),
            game: assignment.number,
            fault,
        })
    }
}
