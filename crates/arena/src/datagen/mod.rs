//! Self-play for training data. One engine plays both sides, and its games go to `games.viri`.

mod block;
mod ledger;
mod merge;

use std::{
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use plylab_players::Spec;
use plylab_samples::ScoredGame;
use plylab_stats::InOrder;
use plylab_store::Shard;
use serde::{Deserialize, Serialize};

pub(crate) use self::block::{Block, JOURNAL};
use self::ledger::Ledger;
pub use self::merge::DatagenMerge;
use crate::{
    Conditions, DatagenSummary, Error, Event, GameRecord, Host, Progress,
    error::require,
    event::Reporter,
    field::{Field, participants},
    numbering::Numbering,
    openings::VariedOpenings,
    play::{Assignment, Scheduler, play},
};

const MAX_GAMES: u64 = 1_000_000_000_000;
const MAX_RANDOM_PLIES: u32 = 100;
/// An engine that has given no data in this many games in a row is not going to.
const MAX_GAMES_LEFT_OUT_IN_A_ROW: u32 = 20;

/// Games of an engine against itself, to train on.
///
/// ```
/// use std::sync::atomic::AtomicBool;
/// use plylab_arena::{Conditions, Datagen, Host};
/// use plylab_players::Limit;
///
/// let datagen = Datagen::new("builtin".parse()?, 4, Conditions::new(Some(Limit::SoftNodes(100))));
/// # let folder = tempfile::tempdir()?;
/// let prepared = datagen.prepare(Host::new(2), &mut |_| {})?;
/// let summary = prepared.run(folder.path(), &AtomicBool::new(false), &mut |_| {})?;
/// assert_eq!(summary.bytes, 4 * summary.positions + 36 * summary.games);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Datagen {
    /// The engine.
    #[serde(skip)]
    pub engine: Spec,
    /// The games of the whole run, over all its shards.
    pub games: u64,
    /// The random plies that start each game, after the book's. Half of the games get one more.
    pub random_plies: u32,
    /// The part of the games to play, for a later [`DatagenMerge`].
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// The terms of play.
    #[serde(flatten)]
    pub conditions: Conditions,
}

/// The part of a manifest's settings that a merge needs.
#[derive(Deserialize)]
struct Planned {
    games: u64,
}

impl Datagen {
    /// The kind of its run folder.
    pub const KIND: &str = plylab_formats::Kind::Datagen.name();

    /// With 8 random plies from the start position, or 4 after a book's opening.
    pub fn new(engine: Spec, games: u64, conditions: Conditions) -> Self {
        let random_plies = if conditions.openings.book.is_some() { 4 } else { 8 };
        Self { engine, games, random_plies, shard: None, conditions }
    }

    /// Checks the settings, without reading the book or starting the engine.
    pub fn check(&self) -> Result<(), Error> {
        require(
            (1..=MAX_GAMES).contains(&self.games),
            format!("a run has from 1 to {MAX_GAMES} games"),
        )?;
        require(
            self.random_plies <= MAX_RANDOM_PLIES,
            format!("--random-plies is at most {MAX_RANDOM_PLIES}"),
        )?;
        participants(std::slice::from_ref(&self.engine), &[], &self.conditions).map(drop)
    }

    /// Checks the settings, reads the book, and starts the engine once. Nothing is written.
    pub fn prepare(
        self,
        host: Host,
        listener: &mut dyn FnMut(Event),
    ) -> Result<PreparedDatagen, Error> {
        self.check()?;
        let (conditions, mut reporter) = (&self.conditions, Reporter::new(listener, Vec::new()));
        let openings =
            VariedOpenings::open(&conditions.openings, self.random_plies, conditions.seed)?;
        if let Some(distinct) = openings.distinct().filter(|&distinct| distinct < self.games) {
            reporter.warn(format!(
                "with no random plies, {} games share {distinct} openings, so they will be repeated",
                self.games
            ));
        }
        let engine = std::slice::from_ref(&self.engine);
        let field = Field::assemble(engine, &[], self.games, (conditions, &host), &mut reporter)?;
        let (field, warnings) = (Arc::new(field), reporter.warnings);
        Ok(PreparedDatagen { datagen: self, field, openings, warnings })
    }
}

/// Self-play that is ready to start.
pub struct PreparedDatagen {
    datagen: Datagen,
    field: Arc<Field>,
    openings: VariedOpenings,
    warnings: Vec<String>,
}

impl PreparedDatagen {
    /// Plays or resumes the games in `folder`. What is finished is kept, also if `stop` ends it early.
    pub fn run(
        self,
        folder: &Path,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<DatagenSummary, Error> {
        let mut reporter = Reporter::new(listener, self.warnings);
        let mut manifest = self.field.manifest(Datagen::KIND, &self.datagen)?;
        manifest.shard = self.datagen.shard;
        let numbering = Numbering::new(self.datagen.shard, 1);
        let ledger = Ledger::open(folder, manifest, &mut reporter)?;
        let mut running = Running {
            openings: &self.openings,
            numbering,
            planned: numbering.games_up_to(self.datagen.games),
            handed_out: ledger.places(),
            finished: InOrder::starting_at(ledger.places() + 1),
            left_out_in_a_row: 0,
            search_seconds: 0.0,
            ledger,
        };
        reporter.tell(Event::Started(running.progress()));
        let played = play(&self.field, &mut running, stop, &mut reporter);
        let mut summary = running.ledger.summary(running.planned)?;
        let pace = played?;
        require(
            summary.games > 0 || summary.games_left_out == 0,
            "the engine gave no data in any game",
        )?;
        let thread_seconds = pace.seconds * self.field.workers as f64;
        summary.search_share = (pace.games > 0).then(|| running.search_seconds / thread_seconds);
        (summary.pace, summary.warnings) = (pace, reporter.warnings);
        running.ledger.close(summary)
    }
}

struct Running<'a> {
    openings: &'a VariedOpenings,
    numbering: Numbering,
    /// These three count places among the folder's games.
    planned: u64,
    handed_out: u64,
    finished: InOrder<GameRecord>,
    left_out_in_a_row: u32,
    search_seconds: f64,
    ledger: Ledger,
}

impl Running<'_> {
    fn progress(&self) -> Progress {
        Progress::of_games(self.ledger.places(), self.planned)
    }

    /// A forfeit's result says nothing of its positions, and a game with no scores cannot be used.
    fn usable(record: &GameRecord, reporter: &mut Reporter) -> Result<Option<ScoredGame>, Error> {
        let has_scores = record.thoughts.iter().any(|thought| thought.score().is_some());
        let reason = match (record.end.is_forfeit(), has_scores) {
            (false, true) => {
                for warning in &record.warnings {
                    reporter.warn_sparingly(format!("game {}: {warning}", record.number));
                }
                return record.scored_game().map(Some);
            }
            (true, _) => &record.reason,
            (false, false) => "the engine gave no score",
        };
        reporter.warn_sparingly(format!("game {} is left out: {reason}", record.number));
        Ok(None)
    }
}

impl Scheduler for Running<'_> {
    fn next_game(&mut self) -> Option<Assignment> {
        (self.handed_out < self.planned).then(|| {
            self.handed_out += 1;
            let number = self.numbering.number(self.handed_out);
            let opening = self.openings.get(number);
            Assignment { number, players: [0, 0], opening, options: Default::default() }
        })
    }

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.search_seconds += record.thoughts.iter().map(|thought| thought.seconds()).sum::<f64>();
        self.finished.push(self.numbering.games_up_to(record.number), record);
        while let Some(record) = self.finished.pop() {
            let game = Self::usable(&record, reporter)?;
            self.left_out_in_a_row = if game.is_some() { 0 } else { self.left_out_in_a_row + 1 };
            require(
                self.left_out_in_a_row < MAX_GAMES_LEFT_OUT_IN_A_ROW,
                format!("the engine gave no data in {MAX_GAMES_LEFT_OUT_IN_A_ROW} games in a row"),
            )?;
            self.ledger.add(record.number, game.as_ref())?;
        }
        self.ledger.publish(self.planned);
        reporter.tell(Event::Progress(self.progress()));
        Ok(())
    }

    fn is_decided(&self) -> bool {
        false
    }
}
