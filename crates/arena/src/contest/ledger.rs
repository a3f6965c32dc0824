//! A contest's run folder: the journal, the standings that follow from it, and the files at the end.

use std::path::Path;

use plylab_store::{Journal, Manifest, Resume, Run, Table};

use super::{
    Contest, JOURNAL, Part, SprtState, Summary,
    standings::{LlrRow, Standings},
};
use crate::{Error, GameRecord, Pace, event::Reporter, field::Field, tables::GameFiles};

/// The settings that may differ from those of the run that a folder holds.
pub(super) fn resume() -> Resume {
    Resume::new().may_grow("games").may_change("anchor")
}

pub(super) struct Ledger<'a> {
    contest: &'a Contest,
    field: &'a Field,
    run: Run,
    journal: Journal<GameRecord>,
    pub(super) standings: Standings<'a>,
}

impl<'a> Ledger<'a> {
    /// Starts the run in `folder`, or counts the games that are there.
    pub(super) fn open(
        folder: &Path,
        manifest: Manifest,
        contest: &'a Contest,
        field: &'a Field,
        reporter: &mut Reporter,
    ) -> Result<Self, Error> {
        let (schedule, planned) = contest.plan(field.participants.len())?;
        let run = Run::open(folder, manifest, &resume())?;
        let mut standings = Standings::new(contest, field, &schedule, planned);
        let journal = run.journal(JOURNAL, |_, record: GameRecord| {
            if schedule.has(&record) {
                standings.add(record, reporter);
            }
        })?;
        Ok(Self { contest, field, run, journal, standings })
    }

    pub(super) fn add(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.journal.append(&record)?;
        self.standings.add(record, reporter);
        Ok(())
    }

    pub(super) fn sync(&mut self) -> Result<(), Error> {
        Ok(self.journal.sync()?)
    }

    /// Writes the files that are derived from the journal.
    pub(super) fn close(
        mut self,
        pace: Pace,
        parts: Vec<Part>,
        reporter: Reporter,
    ) -> Result<Summary, Error> {
        self.sync()?;
        let Self { contest, field, run, journal, standings } = self;
        let files = GameFiles {
            field,
            is_paired: !contest.no_pairs,
            numbering: standings.numbering,
            last_game: standings.games,
        };
        files.write(&run, &journal)?;
        if standings.test.is_some() {
            let mut table = Table::<LlrRow>::create(run.path("llr.parquet"))?;
            standings.llr_path.iter().try_for_each(|point| table.push(point))?;
            table.finish()?;
        }
        let summary = Summary { parts, ..summarise(contest, field, standings, pace, reporter) };
        run.write_summary(&summary)?;
        Ok(summary)
    }
}

fn summarise(
    contest: &Contest,
    field: &Field,
    standings: Standings,
    pace: Pace,
    mut reporter: Reporter,
) -> Summary {
    let is_complete = standings.is_complete();
    let flaw = standings.soundness.flaw(is_complete);
    standings.warn_if_identical(true, &mut reporter);
    let ratings = standings.results.rate(contest.anchor.as_ref()).ok();
    if contest.sprt.is_none() {
        let of_ratings = ratings.iter().flat_map(|list| &list.warnings);
        flaw.iter().chain(of_ratings).for_each(|warning| reporter.warn(warning.clone()));
    }
    Summary {
        players: field.participants.clone(),
        games: standings.games,
        duel: standings.duel(),
        test: standings.test.as_ref().map(|test| SprtState {
            sprt: *test.sprt(),
            llr: test.llr(),
            llr_bounds: [test.sprt().lower(), test.sprt().upper()],
            verdict: flaw.is_none().then(|| test.verdict()),
            _non_exhaustive: (),
        }),
        ratings,
        distinct_games: standings.soundness.distinct_games(),
        forfeits: standings.soundness.forfeits,
        identical_pairs: standings.soundness.identical_pairs,
        endings: standings.endings,
        flaw,
        interrupted: !is_complete,
        warnings: reporter.warnings,
        parts: Vec::new(),
        pace,
        _non_exhaustive: (),
    }
}
