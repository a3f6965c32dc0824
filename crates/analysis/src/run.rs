//! An analysis from its settings to its run folder.

use std::cell::RefCell;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use plylab_pgn::{Counts, Filter, Game, Problem, Reader};
use plylab_players::{Entrant, Limit};
use plylab_stats::Estimate;
use plylab_store::{Manifest, Resume, Run, SUMMARY_FILE, Shard, ShardFolder};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::assess;
use crate::error::{Error, Result};
use crate::output::{Entry, Output};
use crate::search::Searcher;

/// The search for each position, unless another is asked for.
pub const DEFAULT_LIMIT: Limit = Limit::Nodes(150_000);

/// With embedded evaluations nothing else is searched, so by default only this many puzzles are tried.
const EMBEDDED_PUZZLES: usize = 20;
/// Games are searched this many at a time for each thread, so that few threads wait at the end.
const GAMES_PER_THREAD: usize = 2;

/// Where evaluations come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Evals {
    /// The engine searches every position.
    #[default]
    Search,
    /// The games' own comments have them. The engine searches only the worst moments and the puzzles.
    Embedded,
}

/// What to analyse, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// PGN files, where `-` is standard input.
    pub files: Vec<PathBuf>,
    /// The engine that judges.
    pub engine: Entrant,
    /// Its search for each position. A limit in the engine's spec overrides this.
    pub limit: Limit,
    /// Where evaluations come from.
    pub evals: Evals,
    /// Which games to analyse. If it names players, the report is about them.
    pub filter: Filter,
    /// Whether a game that cannot be read is an error.
    pub strict: bool,
    /// Whether to write each table as CSV too.
    pub csv: bool,
    /// How many mistakes to try as puzzles, the worst first. By default all, or 20 with embedded evaluations.
    pub puzzles: Option<usize>,
    /// Threads to work on, or 0 for all cores.
    pub threads: usize,
    /// The part of the games to analyse, for a later [`Merge`](crate::Merge).
    pub shard: Option<Shard>,
}

impl Settings {
    /// Searches every game of `files` at the default limit.
    pub fn new(files: Vec<PathBuf>, engine: Entrant) -> Self {
        Self {
            files,
            engine,
            limit: DEFAULT_LIMIT,
            evals: Evals::Search,
            filter: Filter::default(),
            strict: false,
            csv: false,
            puzzles: None,
            threads: 0,
            shard: None,
        }
    }

    fn limit(&self) -> Limit {
        self.engine.spec().limit().unwrap_or(self.limit)
    }

    fn reader<'a>(&self, stop: &'a AtomicBool) -> Reader<'a> {
        Reader::new(&self.files)
            .filter(self.filter.clone())
            .strict(self.strict)
            .threads(self.threads)
            .stop(stop)
    }

    pub(crate) fn manifest(&self) -> Result<Manifest> {
        let Self { evals, filter, csv, puzzles, .. } = self;
        let settings = json!({ "evals": evals, "limit": self.limit(), "filter": filter, "csv": csv, "puzzles": puzzles });
        let mut manifest = Manifest::new("analyse", 0, &settings)?
            .with_engine(self.engine.spec().name(), self.engine.fingerprint());
        if self.shard.is_some() {
            manifest.shard = self.shard;
            manifest.settings["engine"] = self.engine.spec().to_string().into();
        }
        Ok(self.files.iter().try_fold(manifest, |manifest, file| manifest.with_input(file))?)
    }

    fn open(&self, folder: &Path) -> Result<Run> {
        // The journal holds positions, whichever games they came from and whatever is made of them.
        let resume = Resume::new().may_change("inputs").may_change("csv").may_change("puzzles");
        let run = Run::open(folder, self.manifest()?, &resume.may_change("engine"))?;
        if self.shard.is_some() {
            // A merge takes a summary as the sign that the shard is finished.
            let _ = std::fs::remove_file(run.path(SUMMARY_FILE));
        }
        Ok(run)
    }

    /// Passes on those of a series of games that are this shard's.
    fn only_own<T>(&self, mut consume: impl FnMut(T) -> Result<()>) -> impl FnMut(T) -> Result<()> {
        let (shard, mut games) = (self.shard.unwrap_or(Shard::WHOLE), 0);
        move |game| {
            games += 1;
            if shard.owns(games - 1) { consume(game) } else { Ok(()) }
        }
    }
}

/// What happens on the way.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are counts")]
pub enum Event {
    /// A game was skipped, or read with a warning.
    Problem(Problem),
    /// So many games are done. The total is known if the input could be counted first.
    Games { done: u64, total: Option<u64> },
    /// So many mistakes have been tried as puzzles.
    Puzzles { done: u64, total: u64 },
}

/// What `summary.json` holds. With players named, the figures from `moves` on are theirs alone.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// What became of the input.
    #[serde(flatten)]
    pub counts: Counts,
    /// The games analysed.
    pub games: u64,
    /// Those of them that have moves but no embedded evaluations.
    pub games_without_evals: u64,
    /// Where the evaluations came from.
    pub evals: Evals,
    /// The engine's name.
    pub engine: String,
    /// Its search for each position.
    pub limit: Limit,
    /// The searches that this run made, because they were not in the journal.
    pub searched: u64,
    /// The puzzles found.
    pub puzzles: u64,
    /// The names that the report is about; none for everyone.
    pub players: Vec<String>,
    /// The moves judged.
    pub moves: u64,
    /// The mean of the games' accuracies.
    pub accuracy: Option<f64>,
    /// Its 95% interval, given two games or more.
    pub accuracy_ci95: Option<[f64; 2]>,
    /// The mean of the games' average centipawn losses.
    pub acpl: Option<f64>,
    /// Its 95% interval.
    pub acpl_ci95: Option<[f64; 2]>,
    /// The moves marked `?!`.
    pub inaccuracies: u64,
    /// The moves marked `?`.
    pub mistakes: u64,
    /// The moves marked `??`.
    pub blunders: u64,
}

/// Analyses games into `folder`, searching only what its journal does not hold yet.
pub fn run(
    settings: &Settings,
    folder: &Path,
    stop: &AtomicBool,
    report: impl FnMut(Event),
) -> Result<Summary> {
    run_with(settings, &[], folder, stop, report)
}

/// The same, with what `shards` have searched.
pub(crate) fn run_with(
    settings: &Settings,
    shards: &[ShardFolder],
    folder: &Path,
    stop: &AtomicBool,
    report: impl FnMut(Event),
) -> Result<Summary> {
    let report = RefCell::new(report);
    let report = |event| report.borrow_mut()(event);
    let total = count_games(settings, stop, &report)?;
    let run = settings.open(folder)?;
    let searcher = Searcher::open(&run, &settings.engine, settings.limit(), stop)?;
    shards.iter().try_for_each(|shard| searcher.learn_from(&shard.path))?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    let is_embedded = settings.evals == Evals::Embedded;
    let max_puzzles =
        settings.puzzles.unwrap_or(if is_embedded { EMBEDDED_PUZZLES } else { usize::MAX });
    let mut output = Output::create(&run, settings.csv, max_puzzles)?;

    let mut add = |entry| {
        output.add(entry)?;
        report(Event::Games { done: output.tally.games, total });
        Ok(())
    };
    let counts = if is_embedded {
        let judge = |game: &Game| Entry::new(game, assess::embedded(game), &settings.filter, None);
        read(settings, stop, judge, add, &report)?
    } else {
        let annotator = format!("{} ({})", settings.engine.spec().name(), settings.limit());
        let judge = |game: &Game| {
            Ok(Entry::new(
                game,
                assess::searched(game, &searcher)?,
                &settings.filter,
                Some(&annotator),
            ))
        };
        let mut search = |games: Vec<Game>| {
            let entries: Result<Vec<Entry>> =
                pool.install(|| games.par_iter().map(judge).collect());
            entries?.into_iter().try_for_each(&mut add)
        };
        let mut waiting = Vec::new();
        let gather = |game| {
            waiting.push(game);
            let is_full = waiting.len() == GAMES_PER_THREAD * pool.current_num_threads();
            if is_full { search(std::mem::take(&mut waiting)) } else { Ok(()) }
        };
        let counts = read(settings, stop, Game::clone, gather, &report)?;
        search(waiting)?;
        counts
    };
    // A shard may have no games, or none with evaluations, where the others do.
    if counts.kept() == 0 {
        return Err(Error::NoGames(counts));
    }
    if settings.shard.is_none() && output.tally.games_without_evals == output.tally.games {
        return Err(Error::NoEvals);
    }

    let tally =
        output.finish(&searcher, &pool, |done, total| report(Event::Puzzles { done, total }))?;
    let ci95 = |estimate: Option<Estimate>, most: f64| {
        estimate.map(|estimate| estimate.ci95.map(|end| end.clamp(0.0, most)))
    };
    let summary = Summary {
        counts,
        games: tally.games,
        games_without_evals: tally.games_without_evals,
        evals: settings.evals,
        engine: settings.engine.spec().name().into(),
        limit: settings.limit(),
        searched: searcher.searched(),
        puzzles: tally.puzzles,
        players: settings.filter.players.clone(),
        moves: tally.moves,
        accuracy: (tally.accuracy.count() > 0).then(|| tally.accuracy.mean()),
        accuracy_ci95: ci95(tally.accuracy.estimate(), 100.0),
        acpl: (tally.acpl.count() > 0).then(|| tally.acpl.mean()),
        acpl_ci95: ci95(tally.acpl.estimate(), f64::INFINITY),
        inaccuracies: tally.inaccuracies,
        mistakes: tally.mistakes,
        blunders: tally.blunders,
    };
    run.write_summary(&summary)?;
    Ok(summary)
}

/// Reading takes a thousandth of the time of searching, so files are read once beforehand. That gives
/// the progress bar its length, and finds a wrong name or a broken game before any work is done.
fn count_games(
    settings: &Settings,
    stop: &AtomicBool,
    report: &impl Fn(Event),
) -> Result<Option<u64>> {
    /// With nothing to analyse, this many problems are shown to say why.
    const PROBLEMS_SHOWN: usize = 20;
    let is_stream = |file: &PathBuf| {
        file == Path::new("-")
            || file.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    };
    if settings.shard.is_some() && settings.files.iter().any(is_stream) {
        return Err(Error::Shards(
            "the merge reads the games again, so --shard needs files".into(),
        ));
    }
    if settings.evals == Evals::Embedded || settings.files.iter().any(is_stream) {
        return Ok(None);
    }
    let mut problems = Vec::new();
    let keep = |problem| problems.extend((problems.len() < PROBLEMS_SHOWN).then_some(problem));
    let counts = settings.reader(stop).read(|_| (), Continue, keep)?;
    if counts.kept() == 0 && !stop.load(Ordering::Relaxed) {
        problems.into_iter().for_each(|problem| report(Event::Problem(problem)));
        return Err(Error::NoGames(counts));
    }
    let shard = settings.shard.unwrap_or(Shard::WHOLE);
    Ok(Some((0..counts.kept()).filter(|&game| shard.owns(game)).count() as u64))
}

/// Reads the input until `consume` fails.
fn read<T: Send>(
    settings: &Settings,
    stop: &AtomicBool,
    map: impl Fn(&Game) -> T + Sync,
    consume: impl FnMut(T) -> Result<()>,
    report: &impl Fn(Event),
) -> Result<Counts> {
    let mut consume = settings.only_own(consume);
    let mut outcome = Ok(());
    let on_game = |value| {
        outcome = consume(value);
        if outcome.is_ok() { Continue(()) } else { Break(()) }
    };
    let counts =
        settings.reader(stop).read(map, on_game, |problem| report(Event::Problem(problem)))?;
    if stop.load(Ordering::Relaxed) {
        return Err(Error::Interrupted);
    }
    outcome.map(|()| counts)
}
