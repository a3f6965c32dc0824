//! Tuning an engine's numeric options by games between two perturbed copies of it.

mod parameter;
mod walk;

use std::{
    collections::BTreeMap,
    ops::RangeInclusive,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use plylab_formats::lab::{Chart, Line, Snapshot};
use plylab_players::Spec;
use plylab_stats::InOrder;
use plylab_store::{Journal, Offset, Run, Table};
use serde::Serialize;

pub use self::parameter::Parameter;
use self::{parameter::Axis, walk::Walk};
use crate::{
    Conditions, Contest, End, Error, Event, GameRecord, Host, MAX_GAMES, Progress, SpsaSummary,
    Tuned,
    contest::Uncounted,
    error::require,
    event::Reporter,
    field::{Field, participants, same_players},
    numbering::Numbering,
    openings::Openings,
    play::{Assignment, Scheduler, play},
    soundness::Soundness,
    tables::GameFiles,
};

/// About how many points of each parameter's path are kept.
const PATH_POINTS: u64 = 1_000;

/// A tuning run.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Spsa {
    /// The engine to tune.
    #[serde(skip)]
    pub engine: Spec,
    /// The options to tune.
    #[serde(skip)]
    pub parameters: Vec<Parameter>,
    /// An even number.
    pub games: u64,
    /// At first, the part of its step by which a parameter moves for each game won.
    pub rate: f64,
    /// The percentage of forfeits past which the run ends as invalid.
    #[serde(skip)]
    pub max_forfeits: f64,
    /// The terms of play.
    #[serde(flatten)]
    pub conditions: Conditions,
}

plylab_store::row! {
    /// One line of `parameters.parquet`.
    struct PathRow<'a> { games: u64, name: &'a str, value: f64 }
}

impl Spsa {
    /// The default of [`rate`](Self::rate).
    pub const RATE: f64 = 0.02;

    /// Tunes `parameters` of `engine` for `games`.
    pub fn new(
        engine: Spec,
        parameters: Vec<Parameter>,
        games: u64,
        conditions: Conditions,
    ) -> Self {
        Self {
            engine,
            parameters,
            games,
            rate: Self::RATE,
            max_forfeits: Contest::MAX_FORFEITS,
            conditions,
        }
    }

    /// Checks the settings, without reading the book or starting the engine.
    pub fn check(&self) -> Result<(), Error> {
        let is_even = (2..=MAX_GAMES).contains(&self.games) && self.games.is_multiple_of(2);
        require(is_even, format!("--games is an even number from 2 to {MAX_GAMES}"))?;
        require(self.rate > 0.0 && self.rate <= 1.0, "--rate is above 0 and at most 1")?;
        require((0.0..=100.0).contains(&self.max_forfeits), "--max-forfeits is a percentage")?;
        require(!self.parameters.is_empty(), "there is no parameter to tune")?;
        participants(std::slice::from_ref(&self.engine), &[], &self.conditions).map(drop)
    }

    /// Checks the settings, reads the book, and starts the engine once. Nothing is written.
    pub fn prepare(
        self,
        host: Host,
        listener: &mut dyn FnMut(Event),
    ) -> Result<PreparedSpsa, Error> {
        self.check()?;
        let mut reporter = Reporter::new(listener, Vec::new());
        let openings = Openings::open(&self.conditions.openings, self.conditions.seed)?;
        let copies = [self.engine.named("plus"), self.engine.named("minus")];
        let field = Field::assemble(
            &copies,
            &[],
            self.games.min(2 * walk::LAG),
            (&self.conditions, &host),
            &mut reporter,
        )?;

        let mut axes: Vec<Axis> = Vec::new();
        for parameter in &self.parameters {
            let name = parameter.name();
            require(
                axes.iter().all(|axis| !axis.name.eq_ignore_ascii_case(name)),
                format!("{name} is given twice"),
            )?;
            let (default, range) = field.entrants[0].spin_option(name)?;
            axes.push(parameter.resolve(default, range).map_err(Error::Settings)?);
        }
        Ok(PreparedSpsa {
            spsa: self,
            field: Arc::new(field),
            axes,
            openings,
            warnings: reporter.warnings,
        })
    }
}

/// A tuning run that is ready to be played.
pub struct PreparedSpsa {
    spsa: Spsa,
    field: Arc<Field>,
    axes: Vec<Axis>,
    openings: Openings,
    warnings: Vec<String>,
}

impl PreparedSpsa {
    /// Plays or resumes the run in `folder`, and writes its files, also if `stop` ends it early.
    pub fn run(
        mut self,
        folder: &Path,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<SpsaSummary, Error> {
        let mut reporter = Reporter::new(listener, self.warnings);
        let mut manifest = self.field.manifest(plylab_formats::Kind::Spsa.name(), &self.spsa)?;
        manifest.settings["parameters"] = serde_json::json!(self.axes);
        let run = Run::open(folder, manifest, &same_players().may_grow("games"))?;

        let walk = Walk::new(&self.axes, self.spsa.rate, self.spsa.conditions.seed);
        let mut learner = Learner::new(walk, &self.spsa);
        let journal = run.journal("games", |at, record| learner.add(at, record, &mut reporter))?;
        reporter.tell(Event::Started(learner.progress()));
        let numbers = learner.order.next_index()..=self.spsa.games;
        run.publish_now(learner.snapshot(&self.axes, journal.end()));
        let (axes, openings) = (&self.axes, &mut self.openings);
        let mut running = Running { run: &run, axes, openings, numbers, learner, journal };
        let pace = play(&self.field, &mut running, stop, &mut reporter)?;
        let Running { learner, mut journal, .. } = running;
        journal.sync()?;
        run.publish_now(learner.snapshot(&self.axes, journal.end()));

        let games = 2 * learner.walk.pairs;
        GameFiles {
            field: &self.field,
            is_paired: true,
            numbering: Numbering::WHOLE,
            last_game: games,
        }
        .write(&run, &journal)?;
        let mut table = Table::<PathRow>::create(run.path("parameters.parquet"))?;
        for (games, values) in &learner.path {
            for (axis, &value) in self.axes.iter().zip(values) {
                table.push(&PathRow { games: *games, name: &axis.name, value })?;
            }
        }
        table.finish()?;
        let flaw = learner.soundness.flaw(games == self.spsa.games);
        let summary = SpsaSummary {
            players: self.field.participants.clone(),
            games,
            parameters: self
                .axes
                .iter()
                .enumerate()
                .map(|(place, axis)| learner.tuned(place, axis))
                .collect(),
            endings: learner.endings,
            interrupted: games < self.spsa.games && flaw.is_none(),
            flaw,
            warnings: reporter.warnings,
            pace,
            _non_exhaustive: (),
        };
        run.write_summary(&summary)?;
        Ok(summary)
    }
}

/// Feeds the walk its pairs in start order, and keeps its path.
struct Learner<'a> {
    walk: Walk<'a>,
    planned: u64,
    soundness: Soundness,
    order: InOrder<GameRecord>,
    uncounted: Uncounted,
    /// The first player's wins less its losses in the pair being counted.
    lead: f64,
    /// The games played, and the values then.
    path: Vec<(u64, Vec<f64>)>,
    endings: BTreeMap<End, u64>,
}

impl<'a> Learner<'a> {
    fn new(walk: Walk<'a>, spsa: &Spsa) -> Self {
        let path = vec![(0, walk.values().to_vec())];
        Self {
            walk,
            planned: spsa.games,
            soundness: Soundness::new(spsa.max_forfeits, false),
            order: InOrder::starting_at(1),
            uncounted: Uncounted::default(),
            lead: 0.0,
            path,
            endings: BTreeMap::new(),
        }
    }

    fn add(&mut self, offset: Offset, record: GameRecord, reporter: &mut Reporter) {
        self.uncounted.note(offset, record.number, 2 * self.walk.pairs);
        self.order.push(record.number, record);
        while let Some(record) = self.order.pop() {
            reporter.warn_of_game(&record);
            self.soundness.add(std::slice::from_ref(&record));
            *self.endings.entry(record.end).or_default() += 1;
            self.lead += 2.0 * record.outcome_of(0).score() - 1.0;
            let games = record.number;
            if games.is_multiple_of(2) {
                self.walk.learn(std::mem::take(&mut self.lead));
                if self.walk.pairs.is_multiple_of(self.planned.div_ceil(2 * PATH_POINTS))
                    || games == self.planned
                {
                    self.path.push((games, self.walk.values().to_vec()));
                }
                reporter.tell(Event::Progress(self.progress()));
            }
        }
    }

    fn progress(&self) -> Progress {
        let (games, planned) = (2 * self.walk.pairs, self.planned);
        Progress::of_games(games, planned)
    }

    fn snapshot(&self, axes: &[Axis], journal_end: Offset) -> Snapshot {
        let charts = axes.iter().enumerate().map(|(place, Axis { name, .. })| {
            let point = |(games, values): &(u64, Vec<f64>)| Some((*games as f64, values[place]));
            Chart::new(name, "Games", vec![Line::through(name, &self.path, point)])
        });
        let counts = self.uncounted.counts(self.progress(), Default::default(), journal_end);
        Snapshot { charts: charts.collect(), ..counts }
    }

    fn tuned(&self, place: usize, axis: &Axis) -> Tuned {
        let mut late: Vec<f64> =
            self.path[self.path.len() * 3 / 4..].iter().map(|(_, values)| values[place]).collect();
        late.sort_by(f64::total_cmp);
        let tail = late.len() / 40;
        Tuned {
            name: axis.name.clone(),
            start: axis.start,
            min: axis.min,
            max: axis.max,
            value: (late.iter().sum::<f64>() / late.len() as f64).round() as i64,
            range95: [late[tail], late[late.len() - 1 - tail]],
            _non_exhaustive: (),
        }
    }
}

struct Running<'a> {
    run: &'a Run,
    axes: &'a [Axis],
    openings: &'a mut Openings,
    numbers: RangeInclusive<u64>,
    learner: Learner<'a>,
    journal: Journal<GameRecord>,
}

impl Scheduler for Running<'_> {
    fn next_game(&mut self) -> Option<Assignment> {
        let mut rest = self.numbers.clone();
        let number = rest.find(|&number| !self.learner.order.has(number))?;
        let pair = (number - 1) / 2;
        let values = self.learner.walk.players(pair)?;
        self.numbers = rest;
        let players = if number.is_multiple_of(2) { [1, 0] } else { [0, 1] };
        let options = players.map(|player: usize| {
            self.axes
                .iter()
                .zip(&values[player])
                .map(|(axis, value)| (axis.name.clone(), value.to_string()))
                .collect()
        });
        Some(Assignment { number, players, opening: self.openings.get(pair, 0, 1), options })
    }

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        let offset = self.journal.append(&record)?;
        self.learner.add(offset, record, reporter);
        self.run.publish(|| self.learner.snapshot(self.axes, self.journal.end()));
        Ok(())
    }

    fn is_decided(&self) -> bool {
        self.learner.soundness.flaw(false).is_some()
    }
}
