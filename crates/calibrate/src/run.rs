//! A calibration from start to end.

use std::{collections::HashSet, path::Path, sync::Arc, time::Duration};

use plylab_engine::levels::Levels;
use plylab_formats::{Kind, Watch};
use plylab_players::{Context, Limit, Spec};
use plylab_rules::Game;
use plylab_store::{Manifest, Resume, Run, write_file};

use crate::{
    Check, Data, Error, Settings, Style, Summary, Unit, control,
    crew::Crew,
    error::Result,
    figures::Figures,
    fingerprint,
    fit::{Models, fit},
    gauging,
    habits::{self, Seen},
    implied::{self, shift},
    judge::Judge,
    ladder::{self, Ladder},
    people::{Moment, People},
    portrait, results, style,
    trial::{Contest, Trial},
    unseen::{self, Unseen},
    verdict::Topic,
    work::Work,
};

/// Its hash table is cleared for each position, so a small one is quicker.
const DEFAULT_JUDGE: &str = "stockfish,option.Hash=1";
const JUDGE_LIMIT: Limit = Limit::Depth(7);
const ENGINE_LIMIT: Limit = Limit::MoveTime(Duration::from_millis(20));
const RATING_TOLERANCE: f64 = 75.0;
const JUDGE_TOLERANCE: f64 = 50.0;

/// The outside programs.
struct Engines<'a> {
    judge: Crew<'a>,
    second_judge: Option<Crew<'a>>,
    bots: Vec<Crew<'a>>,
}

impl Settings {
    /// Does what they ask for in the run folder `folder`, on rayon's current pool.
    pub fn run(&self, folder: &Path, context: &Context, watch: &Watch) -> Result<Summary> {
        calibrate(self, folder, context, watch)
    }
}

fn calibrate(
    settings: &Settings,
    folder: &Path,
    context: &Context,
    watch: &Watch,
) -> Result<Summary> {
    settings.check()?;
    let cache = settings.cache.clone().unwrap_or_else(|| folder.join("cache"));
    let work = &Work::new(cache, watch);
    let when = match settings.player {
        Some(_) => "with --player",
        None if settings.human.is_empty() => "without --human",
        None => "without --fit",
    };
    for flag in settings.unused() {
        work.warn(format!("{flag} is not used {when}"));
    }
    let measured = [settings.lowest, settings.highest];
    let mut summary = Summary { focus: settings.focus, measured, ..Summary::default() };
    if let Some(bot) = &settings.bot {
        summary.performance =
            Some(results::rate(&settings.results, bot, settings.time_class, work)?);
    }

    let run = if let Some(name) = &settings.player {
        let (portrait, levels) = portrait::paint(name, settings, work)?;
        let run = open(settings, folder, None)?;
        write_file(run.path("levels.toml"), levels.to_toml())?;
        (summary.pool, summary.measured) = (levels.pool, levels.measured);
        summary.player = Some(portrait);
        run
    } else if !settings.human.is_empty() {
        let engines = Engines::prepare(settings, context, work)?;
        let people = People::read(settings, work)?;
        let run = open(settings, folder, Some(&engines))?;
        with_people(&Trial::new(&people, settings, work), engines, &run, &mut summary)?;
        run
    } else if settings.bot.is_some() {
        open(settings, folder, None)?
    } else {
        let levels = match &settings.levels {
            Some(path) => Levels::shared(path)?,
            None => Levels::shipped().clone(),
        };
        let figures = settings
            .figures
            .as_deref()
            .map_or_else(|| Figures::shipped(&levels.pool), Figures::load)?;
        let settings = &settings.focused_within(levels.measured);
        summary.focus = settings.focus;
        figures.style(settings.focus)?;
        let run = open(settings, folder, None)?;
        without_people(&levels, &figures, settings, work, &mut summary)?;
        run
    };
    summary.tests.sort_by_key(|test| test.number);
    summary.warnings = work.warnings();
    run.write_summary(&summary)?;
    Ok(summary)
}

impl<'a> Engines<'a> {
    fn prepare(settings: &Settings, context: &Context, work: &Work<'a>) -> Result<Self> {
        let default: Spec = DEFAULT_JUDGE.parse().map_err(|it| Error::Input(format!("{it}")))?;
        let second = settings.second_judge.as_ref().filter(|_| settings.fits());
        let judge = |spec| Crew::new(spec, JUDGE_LIMIT, context, work);
        let engine = |spec| Crew::new(spec, ENGINE_LIMIT, context, work);
        Ok(Self {
            judge: judge(settings.judge.as_ref().unwrap_or(&default))?,
            second_judge: second.map(judge).transpose()?,
            bots: settings.engines.iter().map(engine).collect::<Result<_>>()?,
        })
    }

    fn judges(&self) -> impl Iterator<Item = &Crew<'a>> {
        [&self.judge].into_iter().chain(&self.second_judge)
    }
}

fn open(settings: &Settings, folder: &Path, engines: Option<&Engines>) -> Result<Run> {
    let mut manifest = Manifest::new(Kind::Calibrate.name(), settings.seed, settings)?;
    for engine in engines.into_iter().flat_map(|engines| engines.judges().chain(&engines.bots)) {
        manifest = manifest.with_engine(engine.name(), engine.fingerprint());
    }
    for path in settings.files() {
        manifest = manifest.with_input(path)?;
    }
    for name in settings.levels.iter().chain(&settings.start) {
        if let Some(levels) = Levels::meant_by(name) {
            let hash = plylab_store::hash_bytes(levels.to_toml().as_bytes());
            manifest = manifest.with_engine(name.to_string_lossy(), hash);
        }
    }
    let resume = Resume::new().may_grow("moves").may_grow("engine_moves").may_grow("games");
    Ok(Run::open(folder, manifest, &resume)?)
}

fn without_people(
    levels: &Arc<Levels>,
    figures: &Figures,
    settings: &Settings,
    work: &Work,
    summary: &mut Summary,
) -> Result<()> {
    if levels.pool != figures.pool {
        work.warn(format!(
            "the levels are of {}, but the figures of {}",
            levels.pool, figures.pool
        ));
    }
    (summary.pool, summary.measured) = (levels.pool.clone(), levels.measured);
    let topics =
        [Topic::Rating, Topic::Prediction, Topic::Habits, Topic::SecondJudge, Topic::Control];
    summary.tests.extend(topics.map(|topic| topic.needs("people's games (--human)")));
    play(levels, figures.style(settings.focus)?, &Ladder { settings, work }, summary)
}

/// The two tests that take games alone.
fn play(
    levels: &Arc<Levels>,
    people: &Style,
    ladder: &Ladder,
    summary: &mut Summary,
) -> Result<()> {
    let Ladder { settings, work } = ladder;
    let pick = |game: &Game, seed| levels.pick(game, settings.focus, seed);
    let key = (levels.to_toml(), settings.focus);
    let own = style::of_player(key, pick, settings.games, settings, work)?;
    summary.fingerprint = Some(fingerprint::of_moves(levels));
    summary.ladder = ladder.climb(levels)?;
    summary.tests.extend([style::compare(&own, people), ladder::test(&summary.ladder, levels)]);
    summary.games = Some([people.clone(), own]);
    Ok(())
}

fn with_people(trial: &Trial, engines: Engines, run: &Run, summary: &mut Summary) -> Result<()> {
    let Trial { people, settings, work, .. } = *trial;
    let moments = people.moments();
    let mut data = Data {
        sources: people.sources.clone(),
        credits: settings.credits.clone(),
        moves: moments.len(),
        players: moments.iter().map(Moment::player).collect::<HashSet<_>>().len(),
        player_games: settings.player_games,
        folds: settings.folds,
        focus_moves: people.band(settings.focus).len(),
        judges: engines.judges().map(Crew::label).collect(),
        ..Data::default()
    };
    summary.pool.clone_from(&people.pool_name);
    let mut judge = Judge::new(engines.judge, work)?;
    if settings.fits() {
        let figures = Figures::of(people, settings);
        write_file(run.path("figures.toml"), figures.to_toml())?;
        let mut models = fit(people, settings, work)?;
        let ladder = Ladder { settings, work };
        trial.tune(&mut models, &mut judge)?;
        (data.shape_moves, data.sharpness) = (models.shape_moves, Some(models.whole.sharpness));
        data.judged_moves = trial.sample.len();
        let second = engines.second_judge.map(|crew| Judge::new(crew, work)).transpose()?;
        test_moves(trial, &models, &mut judge, second, summary)?;
        predict(trial, &mut models, &judge, summary)?;

        let style = figures.style(settings.focus)?;
        let control = control::run(trial, &mut judge, style)?;
        summary.tests.push(control::test(&control));
        summary.control = Some(control);
        summary.rungs = ladder.place_rungs(&mut models.whole)?;
        write_file(run.path("levels.toml"), models.whole.to_toml())?;
        play(&Arc::new(models.whole), style, &ladder, summary)?;
    }
    for engine in engines.bots {
        let excesses = trial.engine_contest(&engine)?.judged(&mut judge, work)?;
        summary.engines.push(implied::rating(engine.label(), &excesses, settings.ratings()));
    }
    summary.data = Some(data);
    Ok(())
}

/// Gives the levels their gauge, and measures all that the likelihoods are used for.
fn predict(trial: &Trial, models: &mut Models, judge: &Judge, summary: &mut Summary) -> Result<()> {
    let unseen = Unseen::mark(trial, models)?;
    let players = unseen.players();
    summary.predictions = unseen.predictions();
    models.whole.gauge = gauging::fit(players.iter());
    if models.whole.gauge.is_some() {
        summary.readings = gauging::readings(&players, trial.settings.folds, models.whole.range());
    }
    summary.findings = unseen::findings(trial, models, &trial.engine_contest(&judge.crew)?);
    Ok(())
}

/// The four tests that take people's moves.
fn test_moves(
    trial: &Trial,
    models: &Models,
    judge: &mut Judge,
    mut second: Option<Judge>,
    summary: &mut Summary,
) -> Result<()> {
    let Trial { people, settings, work, .. } = *trial;
    let (mut ratings, mut shifts) = (Vec::new(), Vec::new());
    for level in settings.ratings() {
        work.progress("drawing moves", 0, 1)?;
        let (name, contest) = (format!("Level {level}"), trial.contest(models, level));
        let excesses = contest.judged(judge, work)?;
        let implied = implied::rating(name.clone(), &excesses, settings.ratings());
        // The two end levels have people on one side only, so they are reported and not tested.
        if level == settings.focus || !summary.measured.contains(&level) {
            let bounds = [-RATING_TOLERANCE, RATING_TOLERANCE].map(|it| f64::from(level) + it);
            ratings.push(Check::new(&name, Unit::Elo, implied.rating, bounds));
        }
        summary.levels.push(implied);
        if level != settings.focus {
            continue;
        }
        if let Some(second) = &mut second {
            let others = contest.judged(second, work)?;
            let bounds = [-JUDGE_TOLERANCE, JUDGE_TOLERANCE];
            shifts.push(Check::new(&name, Unit::Elo, shift(&excesses, &others), bounds));
            summary.second_opinions.push(implied::rating(name, &others, settings.ratings()));
        }
        let chances =
            |it: &Moment| models.held_out[people.fold(it)].probabilities(&it.game(), level);
        let seen = Seen::all(&people.band(level), chances);
        let Contest { moments, pairs } = contest.within(level);
        let losses = judge.losses(&pairs, work)?;
        summary
            .tests
            .extend([habits::prediction(&seen), habits::habits(&seen, &moments, &pairs, &losses)]);
    }
    let second = match second {
        Some(_) => Topic::SecondJudge.test(shifts),
        None => Topic::SecondJudge.needs("another engine (--second-judge)"),
    };
    summary.tests.extend([Topic::Rating.test(ratings), second]);
    Ok(())
}
