//! The run: mine, check, rate, and write `puzzles.csv`.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use plylab_pgn::Problem;
use plylab_players::{Entrant, Limit};
use plylab_stats::{Estimate, wilson};
use plylab_store::{Manifest, Resume, Run};
use plylab_tactics::themes::Theme;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::json;

use crate::check::{self, Verdict};
use crate::difficulty::{self, Agreement};
use crate::{Error, Puzzle, harvest};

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
}

/// News of a run.
#[non_exhaustive]
pub enum Event<'a> {
    /// So many puzzles have been mined.
    Mined(usize),
    /// So many have been checked.
    Checked(usize),
    /// A game was skipped or repaired.
    Problem(&'a Problem),
    /// A row of the reference was skipped.
    Skipped(&'a str),
}

/// `summary.json`.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The games that were searched.
    pub games: usize,
    /// The puzzles found in them.
    pub mined: usize,
    /// The judge's verdict on all of those.
    pub checked: Option<Checked>,
    /// Its verdict on those that are not a mate in one, which passes by rule.
    pub searched: Option<Checked>,
    /// The puzzles written.
    pub kept: usize,
    /// How many of them have each theme. One may have several.
    pub themes: BTreeMap<&'static str, usize>,
    /// How many of them are rated under 1000.
    pub under_1000: usize,
    /// The estimates against the reference's ratings.
    pub reference: Option<Agreement>,
    /// The same, for the reference's puzzles under 1000.
    pub reference_under_1000: Option<Agreement>,
}

/// How many puzzles have one clearly best line.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Checked {
    /// The puzzles judged.
    pub puzzles: u64,
    /// Those that passed.
    pub clear: u64,
    /// Their share.
    pub share: Estimate,
}

impl Checked {
    fn of<'a>(verdicts: impl Iterator<Item = &'a Verdict> + Clone) -> Self {
        let (puzzles, clear) =
            (verdicts.clone().count() as u64, verdicts.filter(|it| it.is_clear()).count() as u64);
        Self { puzzles, clear, share: wilson(clear, puzzles) }
    }
}

pub(crate) type Watch<'a> = &'a (dyn Fn(Event) + Sync);

/// Fills the run folder `folder`, or resumes the run in it, on rayon's threads.
pub fn run(
    settings: &Settings,
    folder: &Path,
    stop: &AtomicBool,
    watch: Watch,
) -> Result<Summary, Error> {
    let reference = settings.reference.as_ref().map(|path| crate::read_file(path, usize::MAX));
    let reference = reference.transpose()?.unwrap_or_default();
    reference.skipped.iter().for_each(|row| watch(Event::Skipped(row)));
    let run = open(settings, folder)?;
    let (games, mut puzzles) = harvest::from_games(&run, settings, stop, watch)?;
    let mined = puzzles.len();
    let judged = settings
        .judge
        .as_ref()
        .map(|(judge, limit)| check_all(&run, &puzzles, judge, *limit, stop, watch));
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
        checked: verdicts.as_ref().map(|all| Checked::of(all.values())),
        searched: verdicts
            .as_ref()
            .map(|all| Checked::of(all.values().filter(|it| it.gap.is_some()))),
        kept: puzzles.len(),
        themes: Theme::ALL.iter().map(|theme| with_theme(theme.tag())).collect(),
        under_1000: puzzles.iter().filter(|puzzle| puzzle.rating < BEGINNER).count(),
        reference: agreement_below(u32::MAX),
        reference_under_1000: agreement_below(BEGINNER),
    };
    run.write_summary(&summary)?;
    Ok(summary)
}

/// The reference is not in the manifest: no journal depends on it.
fn open(settings: &Settings, folder: &Path) -> Result<Run, Error> {
    let limit = settings.judge.as_ref().map(|(_, limit)| limit.to_string());
    let mut manifest =
        Manifest::new("puzzles", 0, &json!({ "count": settings.count, "limit": limit }))?;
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
    judge: &Entrant,
    limit: Limit,
    stop: &AtomicBool,
    watch: Watch,
) -> Result<HashMap<String, Verdict>, Error> {
    let mut verdicts = HashMap::new();
    let journal = run.journal("checked", |_, verdict: Verdict| {
        verdicts.insert(verdict.id.clone(), verdict);
    })?;
    verdicts.retain(|id, _| puzzles.iter().any(|puzzle| puzzle.id == *id));
    let left: Vec<&Puzzle> =
        puzzles.iter().filter(|puzzle| !verdicts.contains_key(&puzzle.id)).collect();
    let shared = Mutex::new((left.into_iter(), journal, &mut verdicts));
    let lock = || shared.lock().unwrap_or_else(PoisonError::into_inner);
    let next = || lock().0.next().filter(|_| !stop.load(Ordering::Relaxed));
    let work = || -> Result<(), Error> {
        let mut idle = None;
        while let Some(puzzle) = next() {
            let started = idle.take().map_or_else(|| judge.start(limit), Ok);
            let mut player =
                started.map_err(|fault| Error::Judge { fen: puzzle.start().to_string(), fault })?;
            let verdict = check::verdict(puzzle, &mut *player, limit)?;
            let (_, journal, verdicts) = &mut *lock();
            journal.append(&verdict)?;
            verdicts.insert(verdict.id.clone(), verdict);
            watch(Event::Checked(verdicts.len()));
            idle = Some(player);
        }
        Ok(())
    };
    let ended: Result<(), Error> = rayon::broadcast(|_| work()).into_iter().collect();
    // Ctrl-C reaches the judge too, which is no failure of its own.
    if stop.load(Ordering::Relaxed) {
        return Err(Error::Interrupted);
    }
    drop(shared);
    ended.map(|()| verdicts)
}
