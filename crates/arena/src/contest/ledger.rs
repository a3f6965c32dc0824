//! A contest's run folder: the journal, the standings that follow from it, and the files at the end.

use std::path::Path;

use plylab_store::{Journal, Manifest, Resume, Run, Table};

use super::{
    Contest, JOURNAL, Part, SprtState, Summary,
    checkpoint::Uncounted,
    standings::{LlrRow, Standings},
};
use crate::{
    Error, GameRecord, Pace,
    event::Reporter,
    field::{Field, same_players},
    tables::GameFiles,
};

/// The settings that may differ from those of the run that a folder holds.
pub(super) fn resume(contest: &Contest, folder: &Path) -> Resume {
    let resume = same_players().may_change("anchor").may_change("anchors");
    if contest.swiss.is_some() {
        // More games in an early round would have paired the later ones otherwise.
        resume.may_grow("swiss")
    } else if contest.has_grown_from(folder) {
        resume.may_grow("games").may_grow("players").may_grow("engines").may_change("earlier")
    } else {
        resume.may_grow("games")
    }
}

pub(super) struct Ledger<'a> {
    contest: &'a Contest,
    field: &'a Field,
    run: Run,
    journal: Journal<GameRecord>,
    pub(super) standings: Standings<'a>,
    uncounted: Uncounted,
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
        let run = Run::open(folder, manifest, &resume(contest, folder))?;
        let mut standings = Standings::new(contest, field, &schedule, planned);
        let mut uncounted = Uncounted::default();
        let journal = run.journal(JOURNAL, |offset, record: GameRecord| {
            if schedule.has(&record) {
                uncounted.add(offset, record, &mut standings, reporter);
            }
        })?;
        run.publish_now(uncounted.snapshot(&standings, journal.end()));
        Ok(Self { contest, field, run, journal, standings, uncounted })
    }

    pub(super) fn add(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        let offset = self.journal.append(&record)?;
        self.uncounted.add(offset, record, &mut self.standings, reporter);
        self.run.publish(|| self.uncounted.snapshot(&self.standings, self.journal.end()));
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
        let Self { contest, field, run, journal, standings, uncounted } = self;
        run.publish_now(uncounted.snapshot(&standings, journal.end()));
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

/// Writes all the files that follow from the manifest and the journal in `folder`.
pub(crate) fn derive_files(
    folder: &Path,
    manifest: Manifest,
    contest: &Contest,
    field: &Field,
) -> Result<Summary, Error> {
    let mut silence = |_: crate::Event| {};
    let mut reporter = Reporter::new(&mut silence, Vec::new());
    let ledger = Ledger::open(folder, manifest, contest, field, &mut reporter)?;
    ledger.close(Pace::default(), Vec::new(), reporter)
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
    let ratings = standings.results.rate_among(&contest.all_anchors());
    let ratings = ratings.inspect_err(|error| {
        if standings.games > 0 {
            reporter.warn(format!("there are no ratings: {error}"));
        }
    });
    let ratings = ratings.ok();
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
