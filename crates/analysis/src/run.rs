//! An analysis from its settings to its run folder.

use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use plylab_formats::{Event, Kind, Unit, Watch, lab::Snapshot};
use plylab_pgn::{Counts, Filter, Game, Reader, ScoreCheck, ScoreRules};
use plylab_players::{Entrant, Limit};
use plylab_stats::Estimate;
use plylab_store::{Manifest, Resume, Run, SUMMARY_FILE, Shard, ShardFolder};
use rayon::prelude::*;
use serde_json::json;

use crate::error::{Error, Result};
use crate::output::{Entry, Output, TABLES};
use crate::{Advice, Evals, Summary, assess};
use plylab_judge::{Pool, Searcher};

/// The search for each position, unless another is asked for.
pub const DEFAULT_LIMIT: Limit = Limit::Nodes(150_000);

/// With embedded evaluations nothing else is searched, so by default only this many puzzles are tried.
const EMBEDDED_PUZZLES: usize = 20;
/// Games are searched this many at a time for each thread, so that few threads wait at the end.
const GAMES_PER_THREAD: usize = 2;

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
    /// How to read embedded ones.
    pub scores: ScoreRules,
    /// Which games to analyse. If it names players, the report is about them.
    pub filter: Filter,
    /// Whether a game that cannot be read is an error.
    pub strict: bool,
    /// Whether to write each table as CSV too.
    pub csv: bool,
    /// How many mistakes to try as puzzles, the worst first. By default all, or 20 with embedded evaluations.
    pub puzzles: Option<usize>,
    /// Whether the report advises the players. By default it does unless they are engines.
    pub advice: Option<Advice>,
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
            scores: ScoreRules::default(),
            filter: Filter::default(),
            strict: false,
            csv: false,
            puzzles: None,
            advice: None,
            threads: 0,
            shard: None,
        }
    }

    /// Analyses the games into `folder`, searching only what its journal does not hold yet.
    pub fn run(&self, folder: &Path, watch: &Watch) -> Result<Summary> {
        run_with(self, &[], folder, watch)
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
        let mut manifest = Manifest::new(Kind::Analyse.name(), 0, &settings)?
            .with_engine(self.engine.spec().name(), self.engine.fingerprint());
        if !self.scores.is_default() {
            manifest.settings["scores"] = json!(self.scores);
        }
        if let Some(advice) = self.advice {
            manifest.settings["advice"] = json!(advice);
        }
        if self.shard.is_some() {
            manifest.shard = self.shard;
            manifest.settings["engine"] = self.engine.spec().to_string().into();
        }
        Ok(self.files.iter().try_fold(manifest, |manifest, file| manifest.with_input(file))?)
    }

    fn open(&self, folder: &Path) -> Result<Run> {
        // The journal holds positions, whichever games they came from and whatever is made of them.
        let resume = Resume::new().may_change("inputs").may_change("csv").may_change("puzzles");
        let earlier = Manifest::read(folder).ok().filter(|it| it.kind == Kind::Analyse.name());
        let had_csv = earlier.map(|earlier| earlier.settings["csv"] == true);
        let mut csv_files = TABLES.iter().map(|table| folder.join(table).with_extension("csv"));
        if self.csv
            && had_csv == Some(false)
            && let Some(path) = csv_files.find(|path| path.exists())
        {
            return Err(plylab_store::Error::NotOurs { path }.into());
        }
        let run = Run::open(
            folder,
            self.manifest()?,
            &resume.may_change("engine").may_change("scores").may_change("advice"),
        )?;
        if !self.csv && had_csv == Some(true) {
            // They would not match the new tables.
            csv_files.try_for_each(|path| plylab_store::remove_file(&path))?;
        }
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

/// An analysis that starts from what `shards` have searched.
pub(crate) fn run_with(
    settings: &Settings,
    shards: &[ShardFolder],
    folder: &Path,
    watch: &Watch,
) -> Result<Summary> {
    let total = count_games(settings, watch)?;
    let run = settings.open(folder)?;
    let searcher =
        Searcher::open(&run, Pool::new(settings.engine.clone(), settings.limit(), watch))?;
    shards.iter().try_for_each(|shard| searcher.learn_from(&shard.path))?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    let is_embedded = settings.evals == Evals::Embedded;
    let max_puzzles =
        settings.puzzles.unwrap_or(if is_embedded { EMBEDDED_PUZZLES } else { usize::MAX });
    let mut output = Output::create(&run, settings.csv, max_puzzles)?;

    let mut add = |entry| {
        output.add(entry)?;
        watch.count(Unit::Games, output.tally.games, total);
        run.publish(|| Snapshot::new(Unit::Games, output.tally.games, total));
        Ok(())
    };
    let counts = if is_embedded {
        read_embedded(settings, watch, add)?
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
        let counts = read(settings, watch, Game::clone, gather)?;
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

    let tally = output.finish(&searcher, &pool, |done, total| {
        watch.count(Unit::PuzzlesTried, done, Some(total))
    })?;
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
        by_engines: tally.is_of_engines(),
        advice: settings.advice,
        moves: tally.moves,
        accuracy: (tally.accuracy.count() > 0).then(|| tally.accuracy.mean()),
        accuracy_ci95: ci95(tally.accuracy.estimate(), 100.0),
        acpl: (tally.acpl.count() > 0).then(|| tally.acpl.mean()),
        acpl_ci95: ci95(tally.acpl.estimate(), f64::INFINITY),
        inaccuracies: tally.inaccuracies,
        mistakes: tally.mistakes,
        blunders: tally.blunders,
        _non_exhaustive: (),
    };
    run.write_summary(&summary)?;
    Ok(summary)
}

/// Reading takes a thousandth of the time of searching, so files are read once beforehand. That gives
/// the progress bar its length, and finds a wrong name or a broken game before any work is done.
fn count_games(settings: &Settings, watch: &Watch) -> Result<Option<u64>> {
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
    if settings.files.iter().any(is_stream) {
        return Ok(None);
    }
    if settings.evals == Evals::Embedded {
        return require_scores(settings, watch).map(|()| None);
    }
    let mut problems = Vec::new();
    let keep = |problem| problems.extend((problems.len() < PROBLEMS_SHOWN).then_some(problem));
    let counts = settings.reader(watch.flag()).read(|_| (), Continue, keep)?;
    if counts.kept() == 0 && !watch.is_stopped() {
        problems.into_iter().for_each(|problem| watch.tell(Event::Problem(problem)));
        return Err(Error::NoGames(counts));
    }
    let shard = settings.shard.unwrap_or(Shard::WHOLE);
    Ok(Some((0..counts.kept()).filter(|&game| shard.owns(game)).count() as u64))
}

/// Reads the input, and judges each game by its own scores.
fn read_embedded(
    settings: &Settings,
    watch: &Watch,
    mut add: impl FnMut(Entry) -> Result<()>,
) -> Result<Counts> {
    /// A stream cannot be looked through beforehand, so it gets a warning after this many games.
    const GAMES_BEFORE_WARNING: u64 = 1_000;
    let judge = |game: &Game| {
        let scores = game.scores(settings.scores);
        let entry = Entry::new(game, assess::embedded(game, &scores), &settings.filter, None);
        (entry, game.file.clone(), scores.doubt(game), scores)
    };
    let (mut check, mut has_doubted, mut games, mut has_scores) =
        (ScoreCheck::default(), false, 0, false);
    let counts = read(settings, watch, judge, |(entry, file, doubt, scores)| {
        check.add(&file, scores.evidence)?;
        if let Some(doubt) = doubt.filter(|_| !has_doubted) {
            has_doubted = true;
            watch.warn(doubt);
        }
        (games, has_scores) = (games + 1, has_scores || !scores.evals.is_empty());
        if games == GAMES_BEFORE_WARNING && !has_scores {
            watch.warn(format_args!("none of the first {games} games has a score in its comments"));
        }
        add(entry)
    })?;
    check.finish()?;
    Ok(counts)
}

/// Looks for one game with scores, so that a large file with none is refused at the speed of reading.
fn require_scores(settings: &Settings, watch: &Watch) -> Result<()> {
    let has_scores = |game: &Game| !game.scores(settings.scores).evals.is_empty();
    let (mut is_found, mut has_moves) = (false, false);
    let look = |(scores, moves)| {
        (is_found, has_moves) = (scores, has_moves || moves);
        if is_found { Break(()) } else { Continue(()) }
    };
    settings.reader(watch.flag()).read(
        |game| (has_scores(game), !game.moves.is_empty()),
        look,
        drop,
    )?;
    if is_found || !has_moves || watch.is_stopped() { Ok(()) } else { Err(Error::NoEvals) }
}

/// Reads the input until `consume` fails.
fn read<T: Send>(
    settings: &Settings,
    watch: &Watch,
    map: impl Fn(&Game) -> T + Sync,
    consume: impl FnMut(T) -> Result<()>,
) -> Result<Counts> {
    let mut consume = settings.only_own(consume);
    let mut outcome = Ok(());
    let on_game = |value| {
        outcome = consume(value);
        if outcome.is_ok() { Continue(()) } else { Break(()) }
    };
    let counts = settings
        .reader(watch.flag())
        .read(map, on_game, |problem| watch.tell(Event::Problem(problem)))?;
    if watch.is_stopped() {
        return Err(Error::Interrupted);
    }
    outcome.map(|()| counts)
}
