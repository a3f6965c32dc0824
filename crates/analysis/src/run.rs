//! An analysis from its settings to its run folder.

use std::path::Path;

use plylab_formats::{Unit, Watch, lab::Snapshot};
use plylab_judge::{Pool, Searcher};
use plylab_pgn::{Counts, Filter, Game, ScoreAudit, ScoreReading};
use plylab_stats::Estimate;
use plylab_store::{Run, ShardFolder};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::input;
use crate::judge::Judge;
use crate::output::{Entry, Output, Tally};
use crate::roster::People;
use crate::{Evals, Settings, Summary, assess};

/// With embedded evaluations little else is searched, so by default only this many puzzles are tried.
const EMBEDDED_PUZZLES: usize = 20;
/// Games are searched this many at a time for each thread, so that few threads wait at the end.
const GAMES_PER_THREAD: usize = 2;
/// A stream cannot be looked through for scores beforehand, so it gets a warning after this many games.
const GAMES_BEFORE_WARNING: u64 = 1_000;

/// All that it takes to make a game's entry, on any thread.
struct Analyst<'a> {
    settings: &'a Settings,
    judge: Judge<'a>,
    filter: Filter,
    people: People,
}

impl Analyst<'_> {
    /// Whether an entry takes searches, and so is worth sharing between threads.
    fn searches(&self) -> bool {
        self.settings.evals == Evals::Search || !self.people.names.is_empty()
    }

    fn entry(&self, game: &Game) -> Result<(Entry, Option<ScoreReading>)> {
        let Self { settings, judge, filter, people } = self;
        if settings.evals == Evals::Search {
            let annotator = format!("{} ({})", settings.engine.spec().name(), settings.limit());
            let nodes = judge.follow_up(game, judge.search(game)?, |_| true)?;
            return Ok((Entry::new(game, nodes, filter, people, Some(&annotator)), None));
        }
        let scores = game.scores(settings.scores);
        let mut nodes = assess::embedded(game, &scores);
        if let Some(scale) = settings.scale {
            nodes.iter_mut().for_each(|node| node.rescale(scale));
        }
        if self.searches() {
            let is_subject = |color| filter.is_subject(game, color);
            judge.advise(game, &mut nodes, is_subject)?;
            nodes = judge.follow_up(game, nodes, is_subject)?;
        }
        Ok((Entry::new(game, nodes, filter, people, None), Some(ScoreReading::new(game, &scores))))
    }

    /// Reads the input, and passes each game's entry to `add`, in order.
    fn read(
        &self,
        pool: &rayon::ThreadPool,
        watch: &Watch,
        mut add: impl FnMut(Entry) -> Result<()>,
    ) -> Result<Counts> {
        let (mut audit, mut games, mut has_scores) = (ScoreAudit::default(), 0, false);
        let mut add = |made: Result<(Entry, Option<ScoreReading>)>| {
            let (entry, scores) = made?;
            if let Some(scores) = scores {
                (games, has_scores) = (games + 1, has_scores || scores.has_scores);
                audit.add(scores)?.into_iter().for_each(|doubt| watch.warn(doubt));
                if games == GAMES_BEFORE_WARNING && !has_scores {
                    watch.warn(format_args!(
                        "none of the first {games} games has a score in its comments"
                    ));
                }
            }
            add(entry)
        };
        let counts = if self.searches() {
            let mut search = |games: Vec<Game>| {
                let entries: Result<Vec<_>> =
                    pool.install(|| games.par_iter().map(|game| self.entry(game)).collect());
                entries?.into_iter().map(Ok).try_for_each(&mut add)
            };
            let mut waiting = Vec::new();
            let gather = |game| {
                waiting.push(game);
                let is_full = waiting.len() == GAMES_PER_THREAD * pool.current_num_threads();
                if is_full { search(std::mem::take(&mut waiting)) } else { Ok(()) }
            };
            let counts = input::read(self.settings, watch, Game::clone, gather)?;
            search(waiting)?;
            counts
        } else {
            input::read(self.settings, watch, |game| self.entry(game), add)?
        };
        audit.finish()?;
        Ok(counts)
    }
}

/// An analysis that starts from what `shards` have searched.
pub(crate) fn run_with(
    settings: &Settings,
    shards: &[ShardFolder],
    folder: &Path,
    watch: &Watch,
) -> Result<Summary> {
    let total = input::count_games(settings, watch)?;
    let earlier = plylab_store::read_summary::<Summary>(folder).ok();
    let run = settings.open(folder)?;
    let searcher =
        Searcher::open(&run, Pool::new(settings.engine.clone(), settings.limit(), watch))?;
    shards.iter().try_for_each(|shard| searcher.learn_from(&shard.path))?;
    let analyst = Analyst {
        settings,
        judge: Judge { searcher, scale: settings.engine_scale(), looks: settings.looks() },
        filter: settings.whole_filter(),
        people: match &settings.roster[..] {
            [] => People::new([&settings.filter.players]),
            members => People::new(members),
        },
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(settings.threads).build()?;
    let usual_puzzles =
        if settings.evals == Evals::Embedded { EMBEDDED_PUZZLES } else { usize::MAX };
    let mut output = Output::create(
        &run,
        &analyst.people,
        &analyst.filter,
        settings.csv,
        settings.puzzles.unwrap_or(usual_puzzles),
    )?;

    let counts = analyst.read(&pool, watch, |entry| {
        output.add(entry)?;
        watch.count(Unit::Games, output.tally.games, total);
        run.publish(|| Snapshot::new(Unit::Games, output.tally.games, total));
        Ok(())
    })?;
    // A shard may have no games, or none with evaluations, where the others do.
    if counts.kept() == 0 {
        return Err(Error::NoGames(counts));
    }
    if settings.shard.is_none() && output.tally.games_without_evals == output.tally.games {
        return Err(Error::NoEvals);
    }
    let tally = output.finish(&analyst.judge, &pool, |done, total| {
        watch.count(Unit::PuzzlesTried, done, Some(total))
    })?;
    let summary = summarise(&analyst, counts, tally);
    earlier.iter().try_for_each(|earlier| remove_pages(&run, earlier))?;
    run.write_summary(&summary)?;
    Ok(summary)
}

/// Removes the members' pages of an earlier run, whose club may have had other members.
fn remove_pages(run: &Run, earlier: &Summary) -> Result<()> {
    let mut members = (1..).zip(&earlier.people).filter(|_| earlier.is_club);
    Ok(members.try_for_each(|(number, member)| {
        plylab_store::remove_file(&run.path(&member.page(number)))
    })?)
}

fn summarise(
    Analyst { settings, judge, filter, .. }: &Analyst,
    counts: Counts,
    tally: Tally,
) -> Summary {
    let ci95 = |estimate: Option<Estimate>, most: f64| {
        estimate.map(|estimate| estimate.ci95.map(|end| end.clamp(0.0, most)))
    };
    Summary {
        counts,
        games: tally.games,
        games_without_evals: tally.games_without_evals,
        evals: settings.evals,
        engine: settings.engine.spec().name().into(),
        limit: settings.limit(),
        looks: Some(judge.looks),
        searched: judge.searcher.searched(),
        puzzles: tally.puzzles,
        players: filter.players.clone(),
        is_club: !settings.roster.is_empty(),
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
        people: tally.people,
        _non_exhaustive: (),
    }
}
