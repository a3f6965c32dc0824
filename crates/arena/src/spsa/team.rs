//! A tuning run that the tasks of a cluster share. Each learns from everyone's games, and so each
//! comes to the same values for a pair.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Instant,
};

use super::{Ledger, PreparedSpsa};
use crate::{
    Error, Event, GameRecord, Pace, Progress, REFERENCE_SPEED, SpsaSummary, Team,
    event::Reporter,
    openings::Openings,
    play::Assignment,
    team::{Gatherer, Share},
};

impl PreparedSpsa {
    /// The most tasks of `team` that would each have a block to play.
    #[doc(hidden)]
    pub fn useful_tasks(&self, team: &Team) -> u32 {
        team.useful_tasks(self.plan.spsa.games)
    }

    /// Plays as one of `team` until no block is left, or `stop` is set. Returns whether the whole
    /// run is over.
    #[doc(hidden)]
    pub fn play_as_task(
        mut self,
        team: &Team,
        task: u32,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<bool, Error> {
        let (plan, mut reporter) = (&self.plan, Reporter::new(listener, self.warnings));
        if plan.field.is_timed() {
            plan.field.scale_clocks(REFERENCE_SPEED, &mut reporter);
        }
        let method = plan.method(&team.folder);
        let ledger = Ledger::open(&team.task_folder(task), plan, method, &mut reporter)?;
        let share = TaskShare { openings: &mut self.openings, ledger };
        team.play(task, (&plan.field, plan.spsa.games), share, stop, &mut reporter)
    }

    /// Adds what the tasks of `team` have played so far to its folder, and writes the run's files.
    #[doc(hidden)]
    pub fn merge(
        &self,
        team: &Team,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<SpsaSummary, Error> {
        let (plan, mut reporter) = (&self.plan, Reporter::new(listener, Vec::new()));
        self.warnings.iter().for_each(|warning| reporter.warn(warning.clone()));
        let mut ledger =
            Ledger::open(&team.folder, plan, plan.method(&team.folder), &mut reporter)?;
        reporter.tell(Event::Started(ledger.learner.progress()));
        let (mut tasks, mut pace, started) = (Gatherer::default(), Pace::default(), Instant::now());
        team.veterans().into_iter().for_each(|task| tasks.follow(&team.task_folder(task)));
        let gathered = tasks.read(|_, record| {
            if stop.load(Relaxed) {
                return Err(Error::Interrupted);
            }
            if !ledger.learner.has(record.number) {
                pace.games += 1;
                pace.plies += record.thoughts.len() as u64;
            }
            ledger.add(record, &mut reporter)
        });
        pace.seconds = started.elapsed().as_secs_f64();
        match gathered {
            Ok(()) | Err(Error::Interrupted) => ledger.close(pace, reporter),
            Err(error) => Err(error),
        }
    }
}

struct TaskShare<'a> {
    openings: &'a mut Openings,
    ledger: Ledger<'a>,
}

impl Share for TaskShare<'_> {
    fn progress(&self) -> Progress {
        self.ledger.learner.progress()
    }

    fn counted(&self) -> u64 {
        self.ledger.learner.games()
    }

    fn has(&self, number: u64) -> bool {
        self.ledger.learner.has(number)
    }

    fn horizon(&self) -> u64 {
        self.ledger.learner.horizon()
    }

    fn assignment(&mut self, number: u64) -> Option<Assignment> {
        self.ledger.learner.assignment(number, self.openings)
    }

    fn add_own(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.ledger.add_played(record, reporter)
    }

    fn add_others(&mut self, record: GameRecord, reporter: &mut Reporter) {
        self.ledger.learner.add(record, reporter);
    }

    fn sync(&mut self) -> Result<(), Error> {
        self.ledger.sync()
    }

    fn is_complete(&self) -> bool {
        self.ledger.learner.is_finished() || self.ledger.learner.flaw().is_some()
    }
}
