//! A contest played by the tasks of a cluster, which share a folder and nothing else.
//!
//! Each task takes the next short block of games whenever it has room, so one that is still queued
//! holds none. It follows the others' journals, so it stops at the verdict. And it takes over the
//! block of a task that has died, which would hold up the count.

use std::{
    collections::HashSet,
    fs,
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
    time::{Duration, Instant},
};

use plylab_store::{Run, TASKS_FOLDER};

use super::{
    Merge, PreparedContest, claims::Claims, gather::Gatherer, ledger::Ledger, merge::Source,
    schedule::Schedule,
};
use crate::{
    Error, Event, GameRecord,
    error::require,
    event::Reporter,
    field::Field,
    openings::Openings,
    play::{Assignment, Scheduler, play},
};

/// A block has this many pairs for each game that a task plays at once.
const PAIRS_A_CORE: u64 = 2;
/// Before it takes a new block, a task looks at this many of the earliest unfinished ones.
const BLOCKS_WATCHED: usize = 16;
const MIN_READ_INTERVAL: Duration = Duration::from_millis(500);
/// A task plays at least this many times as long as it reads the others' journals.
const PLAY_TO_READ: u32 = 20;

/// The tasks that play a contest.
#[derive(Clone, Debug)]
pub struct Team {
    /// The contest's own run folder. The tasks' are within it.
    folder: PathBuf,
    tasks: u32,
    games_a_block: u64,
}

impl Team {
    /// At most `tasks`, each of which plays `cores` games at once, for the run in `folder`.
    pub fn new(folder: &Path, tasks: u32, cores: u32) -> Self {
        let games_a_block = 2 * PAIRS_A_CORE * u64::from(cores.max(1));
        Self { folder: folder.to_owned(), tasks, games_a_block }
    }

    /// The run folder of a task, numbered from 1.
    pub fn task_folder(&self, task: u32) -> PathBuf {
        self.folder.join(TASKS_FOLDER).join(task.to_string())
    }

    /// Frees every block for a new team. No task may be running.
    pub fn disband(&self) -> Result<(), Error> {
        self.claims()?.clear()
    }

    fn claims(&self) -> Result<Claims, Error> {
        Claims::open(self.folder.join(TASKS_FOLDER).join("claims"))
    }

    /// The tasks that have started so far, also in an earlier and larger team.
    fn veterans(&self) -> Vec<u32> {
        let entries = fs::read_dir(self.folder.join(TASKS_FOLDER)).into_iter().flatten();
        let mut tasks: Vec<u32> =
            entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok()).collect();
        tasks.sort_unstable();
        tasks
    }
}

impl PreparedContest {
    /// The most tasks of `team` that would each have a block to play.
    pub fn useful_tasks(&self, team: &Team) -> u32 {
        self.planned.div_ceil(team.games_a_block).min(team.tasks.into()) as u32
    }

    /// Plays as one of `team` until no block is left, or `stop` is set. Returns whether the whole
    /// contest is over.
    pub fn play_as_task(
        mut self,
        team: &Team,
        task: u32,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<bool, Error> {
        require(
            self.contest.swiss.is_none(),
            "tasks cannot share a Swiss, whose rounds wait for each other",
        )?;
        self.carry_on_from(&team.folder)?;
        let mut reporter = Reporter::new(listener, self.warnings.clone());
        let (field, manifest) = (self.timed_field(&mut reporter), self.manifest_of(&self.contest)?);
        let folder = team.task_folder(task);
        let ledger = Ledger::open(&folder, manifest, &self.contest, &field, &mut reporter)?;
        let mut others = Gatherer::default();
        others.follow(&team.folder);
        let last = team.veterans().pop().unwrap_or(0).max(team.tasks);
        for other in (1..=last).filter(|&other| other != task) {
            others.follow(&team.task_folder(other));
        }
        let mut member = Member {
            team,
            task,
            schedule: &self.schedule,
            planned: self.planned,
            openings: &mut self.openings,
            ledger,
            others,
            next_read: Instant::now(),
            claims: team.claims()?,
            frontier: 0,
            taken: HashSet::new(),
            block: 0..0,
            failure: None,
        };
        member.read_others(&mut reporter);
        reporter.tell(Event::Started(member.ledger.standings.progress()));
        play(&field, &mut member, stop, &mut reporter)?;
        member.ledger.sync()?;
        member.read_others(&mut reporter);
        member.failure.map_or(Ok(member.ledger.standings.is_complete()), Err)
    }

    /// What the tasks of `team` have played so far, to be merged into its folder.
    pub fn merge_of(&self, team: &Team) -> Result<Merge, Error> {
        let source = |task| Source {
            name: format!("task {task}"),
            folder: team.task_folder(task),
            numbering: None,
        };
        let contest = self.carried_on_from(&team.folder).unwrap_or_else(|| self.contest.clone());
        Ok(Merge {
            manifest: self.manifest_of(&contest)?,
            contest,
            field: Field::absent(self.field.participants.clone(), self.field.conditions.clone()),
            sources: team.veterans().into_iter().map(source).collect(),
            warnings: self.warnings.clone(),
        })
    }
}

struct Member<'a> {
    team: &'a Team,
    task: u32,
    schedule: &'a Schedule,
    planned: u64,
    openings: &'a mut Openings,
    /// Its journal has this task's games, and its standings have everyone's.
    ledger: Ledger<'a>,
    others: Gatherer,
    next_read: Instant,
    claims: Claims,
    /// Every block before this one is finished or has been taken.
    frontier: u64,
    /// The blocks that this process has taken.
    taken: HashSet<u64>,
    /// What is left to hand out of the last of them.
    block: Range<u64>,
    failure: Option<Error>,
}

impl Member<'_> {
    fn read_others(&mut self, reporter: &mut Reporter) {
        let started = Instant::now();
        let standings = &mut self.ledger.standings;
        // A record that is on its way across the network may look damaged. The merge is strict.
        let _ = self.others.read(|_, record| {
            if self.schedule.has(&record) {
                standings.add(record, reporter);
            }
            Ok(())
        });
        self.next_read = Instant::now() + MIN_READ_INTERVAL.max(PLAY_TO_READ * started.elapsed());
    }

    fn games(&self, block: u64) -> Range<u64> {
        let first = block * self.team.games_a_block + 1;
        first..(first + self.team.games_a_block).min(self.planned + 1)
    }

    fn is_unfinished(&self, block: u64) -> bool {
        self.games(block).any(|number| !self.ledger.standings.has(number))
    }

    /// A block whose task has died, or else the first that nobody has taken.
    fn take_block(&mut self) -> Result<Option<u64>, Error> {
        let blocks = self.planned.div_ceil(self.team.games_a_block);
        let first = self.ledger.standings.games / self.team.games_a_block;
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
        Ok(None)
    }
}

impl Scheduler for Member<'_> {
    fn next_game(&mut self) -> Option<Assignment> {
        loop {
            if let Some(number) = self.block.find(|&number| !self.ledger.standings.has(number)) {
                return Some(self.schedule.assignment(number, self.openings));
            }
            let block = self.take_block().map_err(|error| self.failure = Some(error)).ok()??;
            self.taken.insert(block);
            self.block = self.games(block);
        }
    }

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.ledger.add(record, reporter)?;
        if Instant::now() >= self.next_read {
            self.read_others(reporter);
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    fn is_decided(&self) -> bool {
        self.ledger.standings.is_complete()
    }
}
