//! Tuning an engine's numeric options by games between two perturbed copies of it.
//!
//! The `ledger` keeps the games, the `learner` puts them in order, and the `tuner` chooses each pair's
//! values: by the `model` and its `steering`, or by SPSA's `walk`.

mod axis;
mod learner;
mod ledger;
mod list;
mod model;
mod parameter;
mod steering;
mod team;
#[cfg(test)]
mod tests;
mod tuner;
mod walk;

use std::{
    ops::RangeInclusive,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use plylab_formats::Kind;
use plylab_players::Spec;
use plylab_store::Manifest;
use serde::Serialize;

use self::ledger::Ledger;
pub use self::{axis::Axis, parameter::Parameter, tuner::Tuner};
use crate::{
    Conditions, Contest, Error, Event, GameRecord, Host, MAX_GAMES, Method, SpsaSummary,
    error::require,
    event::Reporter,
    field::{Field, participants},
    openings::Openings,
    play::{Assignment, Scheduler, play},
};

const MAX_PARAMETERS: usize = 2_000;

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
    /// Without one, a run keeps the method that it began with. A new run takes the model, unless it
    /// has a [`rate`](Self::rate) other than the default.
    #[serde(skip)]
    pub method: Option<Method>,
    /// In a plain run, the part of its step by which a parameter moves for each game won, at first.
    pub rate: f64,
    /// The percentage of forfeits past which the run ends as invalid.
    #[serde(skip)]
    pub max_forfeits: f64,
    /// The terms of play.
    #[serde(flatten)]
    pub conditions: Conditions,
}

impl Spsa {
    /// The default of [`rate`](Self::rate).
    pub const RATE: f64 = 0.02;

    /// The file of a run folder that has the result as a list.
    #[doc(hidden)]
    pub const TUNED_FILE: &str = "tuned.txt";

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
            method: None,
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
        let at_once = match self.method {
            Some(Method::Plain) => self.games.min(2 * walk::LAG),
            _ => self.games,
        };
        let field =
            Field::assemble(&copies, &[], at_once, (&self.conditions, &host), &mut reporter)?;
        let axes = parameter::resolve(&self.parameters, &field.entrants[0], &mut reporter)?;
        let plan = Plan { spsa: self, field: Arc::new(field), axes };
        Ok(PreparedSpsa { plan, openings, warnings: reporter.warnings })
    }
}

/// What a run is to do, with nothing left open but its method.
struct Plan {
    spsa: Spsa,
    field: Arc<Field>,
    axes: Vec<Axis>,
}

impl Plan {
    /// The method of the run in `folder`, which need not have begun.
    fn method(&self, folder: &Path) -> Method {
        let began_plain = || Manifest::read(folder).is_ok_and(|it| it.settings["method"].is_null());
        let is_plain = || self.spsa.rate != Spsa::RATE || began_plain();
        self.spsa.method.unwrap_or_else(|| if is_plain() { Method::Plain } else { Method::Model })
    }

    fn manifest(&self, method: Method) -> Result<Manifest, Error> {
        let mut manifest = self.field.manifest(Kind::Spsa.name(), &self.spsa)?;
        manifest.settings["parameters"] = serde_json::json!(self.axes);
        if method != Method::Plain {
            manifest.settings["method"] = serde_json::json!(method);
        } else if self.axes.iter().any(|axis| axis.rate.is_some()) {
            // A list's schedule is laid out for the run's length, which therefore cannot grow.
            manifest.settings["scheduled_games"] = self.spsa.games.into();
        }
        Ok(manifest)
    }
}

/// A tuning run that is ready to be played.
pub struct PreparedSpsa {
    plan: Plan,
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
        let (plan, mut reporter) = (&self.plan, Reporter::new(listener, self.warnings));
        let ledger = Ledger::open(folder, plan, plan.method(folder), &mut reporter)?;
        reporter.tell(Event::Started(ledger.learner.progress()));
        let numbers = ledger.learner.games() + 1..=plan.spsa.games;
        let mut running = Running { openings: &mut self.openings, numbers, ledger };
        let pace = play(&plan.field, &mut running, stop, &mut reporter)?;
        running.ledger.close(pace, reporter)
    }
}

struct Running<'a> {
    openings: &'a mut Openings,
    numbers: RangeInclusive<u64>,
    ledger: Ledger<'a>,
}

impl Scheduler for Running<'_> {
    fn next_game(&mut self) -> Option<Assignment> {
        let (mut rest, learner) = (self.numbers.clone(), &self.ledger.learner);
        let number = rest.find(|&number| !learner.has(number))?;
        let assignment = learner.assignment(number, self.openings)?;
        self.numbers = rest;
        Some(assignment)
    }

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.ledger.add_played(record, reporter)
    }

    fn is_decided(&self) -> bool {
        self.ledger.learner.flaw().is_some()
    }
}
