//! The run: mine, check, rate, and write `puzzles.csv`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use plylab_formats::{Kind, Unit, Watch};
use plylab_judge::Pool;
use plylab_players::{Entrant, Limit};
use plylab_stats::wilson;
use plylab_store::{Manifest, Resume, Run};
use plylab_tactics::themes::Theme;
use rayon::prelude::*;
use serde_json::json;

use crate::check::{self, Verdict};
use crate::{Checked, Error, Puzzle, Summary, difficulty, harvest};

/// Puzzles below this rating suit a beginner.
const BEGINNER: u32 = 1000;

/// What to mine, and what to hold it against.
#[non_exhaustive]
pub struct Settings {
    /// The games.
    pub files: Vec<PathBuf>,
    /// How many puzzles to mine, if the games have them.
    pub count: usize,
    /// The engine that checks each puzzle, and its limit.
    pub judge: Option<(Entrant, Limit)>,
    /// Puzzles with real ratings, to compare the estimates with.
    pub reference: Option<PathBuf>,
}

impl Settings {
    /// With no judge and no reference.
    pub fn new(files: Vec<PathBuf>, count: usize) -> Self {
        Self { files, count, judge: None, reference: None }
    }

    /// Fills the run folder `folder`, or resumes the run in it, on rayon's threads.
    pub fn run(&self, folder: &Path, watch: &Watch) -> Result<Summary, Error> {
        mine_and_check(self, folder, watch)
    }
}

fn tally<'a>(verdicts: impl Iterator<Item = &'a Verdict> + Clone) -> Checked {
    let (puzzles, clear) =
        (verdicts.clone().count() as u64, verdicts.filter(|it| it.is_clear()).count() as u64);
    Checked { puzzles, clear, share: wilson(clear, puzzles), _non_exhaustive: () }
}

fn mine_and_check(settings: &Settings, folder: &Path, watch: &Watch) -> Result<Summary, Error> {
    let reference = settings.reference.as_ref().map(|path| crate::read_file(path, usize::MAX));
    let reference = reference.transpose()?.unwrap_or_default();
    reference.skipped.iter().for_each(|row| watch.warn(row));
    let run = open(settings, folder)?;
    let (games, mut puzzles) = harvest::from_games(&run, settings, watch)?;
    let mined = puzzles.len();
    let judged = settings.judge.as_ref().map(|(judge, limit)| {
        check_all(&run, &puzzles, &Pool::new(judge.clone(), *limit, watch), watch)
    });
    let verdicts = judged.transpose()?;
    if let Some(verdicts) = &verdicts {
        puzzles.retain(|puzzle| verdicts.get(&puzzle.id).is_some_and(Verdict::is_clear));
    }
    puzzles.par_iter_mut().for_each(difficulty::rate);
    puzzles.sort_by_key(|puzzle| puzzle.rating);
    plylab_store::write_file(run.path("puzzles.csv"), crate::write(&puzzles))?;

    let with_theme = |tag| (tag, puzzles.iter().filter(|puzzle| puzzle.has_theme(tag)).count());
    let agreement_below = |rating| {
        difficulty::agreement(
            &reference.puzzles.iter().filter(|it| it.rating < rating).collect::<Vec<_>>(),
        )
    };
    let summary = Summary {
        games,
        mined,
        checked: verdicts.as_ref().map(|all| tally(all.values())),
        searched: verdicts.as_ref().map(|all| tally(all.values().filter(|it| it.gap.is_some()))),
        kept: puzzles.len(),
        themes: Theme::ALL.iter().map(|theme| with_theme(theme.tag())).collect(),
        under_1000: puzzles.iter().filter(|puzzle| puzzle.rating < BEGINNER).count(),
        reference: agreement_below(u32::MAX),
        reference_under_1000: agreement_below(BEGINNER),
        _non_exhaustive: (),
    };
    run.write_summary(&summary)?;
    Ok(summary)
}

/// The reference is not in the manifest: no journal depends on it.
fn open(settings: &Settings, folder: &Path) -> Result<Run, Error> {
    let limit = settings.judge.as_ref().map(|(_, limit)| limit.to_string());
    let mut manifest = Manifest::new(
        Kind::Puzzles.name(),
        0,
        &json!({ "count": settings.count, "limit": limit }),
    )?;
    if let Some((judge, _)) = &settings.judge {
        manifest = manifest.with_engine(judge.spec().name(), judge.fingerprint());
    }
    for file in &settings.files {
        manifest = manifest.with_input(file)?;
    }
    Ok(Run::open(folder, manifest, &Resume::new())?)
}

fn check_all(
    run: &Run,
    puzzles: &[Puzzle],
    judge: &Pool,
    watch: &Watch,
) -> Result<HashMap<String, Verdict>, Error> {
    let mut verdicts = HashMap::new();
    let journal = run.journal("checked", |_, verdict: Verdict| {
        verdicts.insert(verdict.id.clone(), verdict);
    })?;
    verdicts.retain(|id, _| puzzles.iter().any(|puzzle| puzzle.id == *id));
    let left: Vec<&Puzzle> =
        puzzles.iter().filter(|puzzle| !verdicts.contains_key(&puzzle.id)).collect();
    let shared = Mutex::new((journal, &mut verdicts));
    left.into_iter().par_bridge().try_for_each(|puzzle| {
        let verdict = check::verdict(puzzle, judge)?;
        let (journal, verdicts) = &mut *shared.lock().unwrap_or_else(PoisonError::into_inner);
        journal.append(&verdict)?;
        verdicts.insert(verdict.id.clone(), verdict);
        watch.count(Unit::PuzzlesChecked, verdicts.len() as u64, Some(puzzles.len() as u64));
        Ok::<_, Error>(())
    })?;
    drop(shared);
    Ok(verdicts)
}
