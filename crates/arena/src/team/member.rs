//! One task of a team: which games it takes, and what it learns of the others'.

use std::{
    collections::{BTreeSet, HashSet},
    ops::Range,
    sync::{Arc, atomic::AtomicBool},
    time::{Duration, Instant},
};

use plylab_store::Run;

use super::{Claims, Gatherer, Team};
use crate::{
    Error, Event, GameRecord, Progress,
    event::Reporter,
    field::Field,
    play::{Assignment, Scheduler, play},
};

/// Before it takes a new block, a task looks at this many of the earliest unfinished ones.
const BLOCKS_WATCHED: usize = 16;
const MIN_READ_INTERVAL: Duration = Duration::from_millis(500);
/// A task plays at least this many times as long as it reads the others' journals.
const PLAY_TO_READ: u32 = 20;

/// A task's share of a run. Its journal has the task's own games, and its count has everyone's.
pub(crate) trait Share {
    fn progress(&self) -> Progress;

    /// The games that have been counted, in order.
    fn counted(&self) -> u64;

    fn has(&self, number: u64) -> bool;

    /// The last game that can be played before more results are in.
    fn horizon(&self) -> u64 {
        u64::MAX
    }

    /// A game within the horizon, which it does not have.
    fn assignment(&mut self, number: u64) -> Option<Assignment>;

    fn add_own(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error>;

    fn add_others(&mut self, record: GameRecord, reporter: &mut Reporter);

    fn sync(&mut self) -> Result<(), Error>;

    fn is_complete(&self) -> bool;
}

impl Team {
    /// Plays as `task` until none of the `planned` games is left to take, or `stop` is set. Returns
    /// whether the whole run is over.
    pub(crate) fn play(
        &self,
        task: u32,
        (field, planned): (&Arc<Field>, u64),
        share: impl Share,
        stop: &AtomicBool,
        reporter: &mut Reporter,
    ) -> Result<bool, Error> {
        let mut others = Gatherer::default();
        others.follow(&self.folder);
        let last = self.veterans().pop().unwrap_or(0).max(self.tasks);
        for other in (1..=last).filter(|&other| other != task) {
            others.follow(&self.task_folder(other));
        }
        let mut member = Member {
            team: self,
            task,
            planned,
            share,
            others,
            next_read: Instant::now(),
            claims: self.claims()?,
            frontier: 0,
            taken: HashSet::new(),
            in_hand: BTreeSet::new(),
            is_at_horizon: false,
            failure: None,
        };
        member.read_others(reporter);
        reporter.tell(Event::Started(member.share.progress()));
        play(field, &mut member, stop, reporter)?;
        member.share.sync()?;
        member.read_others(reporter);
        member.failure.map_or(Ok(member.share.is_complete()), Err)
    }
}

struct Member<'a, S> {
    team: &'a Team,
    task: u32,
    planned: u64,
    share: S,
    others: Gatherer,
    next_read: Instant,
    claims: Claims,
    /// Every block before this one is finished or has been taken.
    frontier: u64,
    /// The blocks that this process has taken.
    taken: HashSet<u64>,
    /// Their games that are yet to be handed out.
    in_hand: BTreeSet<u64>,
    /// Whether games are left, and all must wait for a result.
    is_at_horizon: bool,
    failure: Option<Error>,
}

impl<S: Share> Member<'_, S> {
    fn read_others(&mut self, reporter: &mut Reporter) {
        let started = Instant::now();
        // A record that is on its way across the network may look damaged. The merge is strict.
        let _ = self.others.read(|_, record| {
            self.share.add_others(record, reporter);
            Ok(())
        });
        self.next_read = Instant::now() + MIN_READ_INTERVAL.max(PLAY_TO_READ * started.elapsed());
        self.is_at_horizon = false;
    }

    fn read_others_if_due(&mut self, reporter: &mut Reporter) {
        if Instant::now() >= self.next_read {
            self.read_others(reporter);
        }
    }

    fn games(&self, block: u64) -> Range<u64> {
        let first = block * self.team.games_a_block + 1;
        first..(first + self.team.games_a_block).min(self.planned + 1)
    }

    fn is_unfinished(&self, block: u64) -> bool {
        self.games(block).any(|number| !self.share.has(number))
    }

    /// A block whose task has died, or else the first that nobody has taken.
    fn take_block(&mut self) -> Result<Option<u64>, Error> {
        let blocks = self.planned.min(self.share.horizon()).div_ceil(self.team.games_a_block);
        let first = self.share.counted() / self.team.games_a_block;
        let earliest = (first..blocks).filter(|&block| self.is_unfinished(block));
        for block in earliest.take(BLOCKS_WATCHED).filter(|block| !self.taken.contains(block)) {
            let holder = self.claims.holder(block);
            // A claim of this task that this process did not make is from before a requeue.
            let is_held = holder.task.is_some_and(|task| {
                task != self.task && Run::is_in_use(&self.team.task_folder(task))
            });
            if !is_held && self.claims.take(block, holder.turns, self.task)? {
                return Ok(Some(block));
            }
        }
        while self.frontier < blocks {
            let block = self.frontier;
            self.frontier += 1;
            if self.is_unfinished(block) && self.claims.take(block, 0, self.task)? {
                return Ok(Some(block));
            }
        }
        self.is_at_horizon = self.share.horizon() < self.planned;
        Ok(None)
    }
}

impl<S: Share> Scheduler for Member<'_, S> {
    fn next_game(&mut self) -> Option<Assignment> {
        loop {
            while self.in_hand.first().is_some_and(|&number| number <= self.share.horizon()) {
                if let Some(number) = self.in_hand.pop_first().filter(|&it| !self.share.has(it)) {
                    return self.share.assignment(number);
                }
            }
            if self.is_at_horizon {
                return None;
            }
            let block = self.take_block().map_err(|error| self.failure = Some(error)).ok()??;
            self.taken.insert(block);
            self.in_hand.extend(self.games(block));
        }
    }

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        let horizon = self.share.horizon();
        self.share.add_own(record, reporter)?;
        self.is_at_horizon &= self.share.horizon() == horizon;
        self.read_others_if_due(reporter);
        self.failure.take().map_or(Ok(()), Err)
    }

    fn awaits_others(&mut self, reporter: &mut Reporter) -> bool {
        let is_waiting = self.is_at_horizon;
        if is_waiting {
            self.read_others_if_due(reporter);
        }
        is_waiting
    }

    fn is_decided(&self) -> bool {
        self.share.is_complete()
    }
}
