//! A tuning run's folder: the journal, what was learnt from it, and the files at the end.

use std::path::Path;

use plylab_formats::lab::Snapshot;
use plylab_store::{Journal, Run, Table};

use super::{Plan, Spsa, learner::Learner, list};
use crate::{
    Error, GameRecord, Method, Pace, SpsaSummary,
    contest::{JOURNAL, Uncounted},
    event::Reporter,
    field::same_players,
    numbering::Numbering,
    tables::GameFiles,
};

plylab_store::row! {
    /// One line of `parameters.parquet`.
    struct PathRow<'a> { games: u64, name: &'a str, value: f64 }
}

pub(super) struct Ledger<'a> {
    plan: &'a Plan,
    run: Run,
    journal: Journal<GameRecord>,
    uncounted: Uncounted,
    pub(super) learner: Learner<'a>,
}

impl<'a> Ledger<'a> {
    /// Starts the run in `folder`, or learns from the games that are there.
    pub(super) fn open(
        folder: &Path,
        plan: &'a Plan,
        method: Method,
        reporter: &mut Reporter,
    ) -> Result<Self, Error> {
        let run = Run::open(folder, plan.manifest(method)?, &same_players().may_grow("games"))?;
        let (mut learner, mut uncounted) = (Learner::new(plan, method), Uncounted::default());
        let journal = run.journal(JOURNAL, |offset, record: GameRecord| {
            uncounted.note(offset, record.number, learner.games());
            learner.add(record, reporter);
        })?;
        let ledger = Self { plan, run, journal, uncounted, learner };
        ledger.run.publish_now(ledger.snapshot());
        Ok(ledger)
    }

    /// Adds a game that this process has played, with the values that it was given.
    pub(super) fn add_played(
        &mut self,
        mut record: GameRecord,
        reporter: &mut Reporter,
    ) -> Result<(), Error> {
        record.tried = self.learner.values_of(record.number);
        self.add(record, reporter)
    }

    /// Adds a game, unless it has one of that number.
    pub(super) fn add(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        if !self.learner.has(record.number) {
            let offset = self.journal.append(&record)?;
            self.uncounted.note(offset, record.number, self.learner.games());
            self.learner.add(record, reporter);
            self.run.publish(|| self.snapshot());
        }
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<(), Error> {
        Ok(self.journal.sync()?)
    }

    fn snapshot(&self) -> Snapshot {
        let (progress, end) = (self.learner.progress(), self.journal.end());
        let counts = self.uncounted.counts(progress, Default::default(), end);
        Snapshot { charts: self.learner.charts(), ..counts }
    }

    /// Writes the files that are derived from the journal.
    pub(super) fn close(mut self, pace: Pace, reporter: Reporter) -> Result<SpsaSummary, Error> {
        self.sync()?;
        self.run.publish_now(self.snapshot());
        let Self { plan, run, journal, learner, .. } = self;
        let (field, games) = (&*plan.field, learner.games());
        GameFiles { field, is_paired: true, numbering: Numbering::WHOLE, last_game: games }
            .write(&run, &journal)?;
        let mut table = Table::<PathRow>::create(run.path("parameters.parquet"))?;
        for (games, values) in &learner.path {
            for (axis, &value) in plan.axes.iter().zip(values) {
                table.push(&PathRow { games: *games, name: &axis.name, value })?;
            }
        }
        table.finish()?;

        let (parameters, flaw) = (learner.results(), learner.flaw());
        let path = run.path(Spsa::TUNED_FILE);
        match flaw {
            None => plylab_store::write_file(&path, list::text(&plan.axes, &parameters))?,
            Some(_) => plylab_store::remove_file(&path)?,
        }
        let summary = SpsaSummary {
            players: field.participants.clone(),
            games,
            method: Some(learner.method),
            parameters,
            endings: learner.endings,
            interrupted: games < plan.spsa.games && flaw.is_none(),
            flaw,
            warnings: reporter.warnings,
            pace,
            _non_exhaustive: (),
        };
        run.write_summary(&summary)?;
        Ok(summary)
    }
}
