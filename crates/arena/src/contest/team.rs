//! A contest that the tasks of a cluster share.

use std::sync::atomic::AtomicBool;

use super::{Merge, PreparedContest, ledger::Ledger, merge::Source, schedule::Schedule};
use crate::{
    Error, Event, GameRecord, Progress, Team, error::require, event::Reporter, field::Field,
    openings::Openings, play::Assignment, team::Share,
};

impl PreparedContest {
    /// The most tasks of `team` that would each have a block to play.
    pub fn useful_tasks(&self, team: &Team) -> u32 {
        team.useful_tasks(self.planned)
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
        let share = TaskShare { schedule: &self.schedule, openings: &mut self.openings, ledger };
        team.play(task, (&field, self.planned), share, stop, &mut reporter)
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

struct TaskShare<'a> {
    schedule: &'a Schedule,
    openings: &'a mut Openings,
    ledger: Ledger<'a>,
}

impl Share for TaskShare<'_> {
    fn progress(&self) -> Progress {
        self.ledger.standings.progress()
    }

    fn counted(&self) -> u64 {
        self.ledger.standings.games
    }

    fn has(&self, number: u64) -> bool {
        self.ledger.standings.has(number)
    }

    fn assignment(&mut self, number: u64) -> Option<Assignment> {
        Some(self.schedule.assignment(number, self.openings))
    }

    fn add_own(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.ledger.add(record, reporter)
    }

    fn add_others(&mut self, record: GameRecord, reporter: &mut Reporter) {
        if self.schedule.has(&record) {
            self.ledger.standings.add(record, reporter);
        }
    }

    fn sync(&mut self) -> Result<(), Error> {
        self.ledger.sync()
    }

    fn is_complete(&self) -> bool {
        self.ledger.standings.is_complete()
    }
}
