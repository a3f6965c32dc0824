//! Matches, tournaments and SPRTs: a schedule of games, played until it ends or the test does.

mod checkpoint;
mod growth;
mod ledger;
mod merge;
mod parts;
mod schedule;
mod standings;
mod swiss;
mod team;

use std::{
    iter::Peekable,
    path::Path,
    sync::{Arc, atomic::AtomicBool},
};

use plylab_formats::Kind;
use plylab_players::Spec;
use plylab_stats::{
    Sprt,
    ratings::{Anchor, SoftAnchor},
};
use plylab_store::{Manifest, Shard};
use serde::{Deserialize, Serialize};

pub use self::merge::Merge;
pub(crate) use self::{
    checkpoint::Uncounted,
    ledger::derive_files,
    merge::{is_same_folder, played_again, read},
    standings::Standings,
};
use self::{growth::Era, ledger::Ledger, schedule::Schedule};
use crate::{
    Conditions, Duel, Error, Event, GameRecord, Host, Part, REFERENCE_SPEED, SprtState, Summary,
    error::require,
    event::Reporter,
    field::{Field, participants},
    openings::Openings,
    play::{Assignment, Scheduler, play},
};

/// The most games in one run.
pub const MAX_GAMES: u64 = 20_000_000;
const MAX_PLAYERS: usize = 1_000;
pub(crate) const JOURNAL: &str = "games";

/// A match, a tournament or an SPRT.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contest {
    /// Two or more.
    #[serde(skip)]
    pub players: Vec<Spec>,
    /// The games of each pairing. Without a number, an SPRT goes on until its verdict.
    pub games: Option<u64>,
    /// The first player meets each other one, and they do not meet.
    pub gauntlet: bool,
    /// What a gauntlet was before each time that opponents joined it. It comes from the run folder.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    earlier: Vec<Era>,
    /// Play this many rounds of a Swiss, in each of which a player meets one with a like score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub swiss: Option<u64>,
    /// Each opening is played once, and not again with the colours reversed.
    pub no_pairs: bool,
    /// The first player of a pairing always has White, so a pair is one opening played twice the
    /// same way. The Elo of two players then includes the advantage of the first move.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_swap: bool,
    /// The test of the first player against the second that ends the games.
    pub sprt: Option<Sprt>,
    /// The percentage of forfeits past which the result is unsound.
    pub max_forfeits: f64,
    /// A player whose rating is fixed.
    pub anchor: Option<Anchor>,
    /// More players whose ratings are known, each to within its margin.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<SoftAnchor>,
    /// The part of the games to play, for a later [`Merge`]. A shard of an SPRT gives no verdict.
    #[serde(skip)]
    pub shard: Option<Shard>,
    /// Scales the time limits so that they buy what they would on a machine of this speed, in nodes
    /// a second of the built-in engine. For a shard it is [`REFERENCE_SPEED`] unless given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reference_speed: Option<u64>,
    /// The terms of play.
    #[serde(flatten)]
    pub conditions: Conditions,
}

impl Contest {
    /// The default of [`max_forfeits`](Self::max_forfeits).
    pub const MAX_FORFEITS: f64 = 5.0;

    /// A round robin of `games` for each two players.
    pub fn games(players: Vec<Spec>, games: u64, conditions: Conditions) -> Self {
        let (games, max_forfeits) = (Some(games), Self::MAX_FORFEITS);
        Self {
            players,
            games,
            gauntlet: false,
            earlier: Vec::new(),
            swiss: None,
            no_pairs: false,
            no_swap: false,
            sprt: None,
            max_forfeits,
            anchor: None,
            anchors: Vec::new(),
            shard: None,
            reference_speed: None,
            conditions,
        }
    }

    /// A test of `new` against `base`.
    pub fn sprt(new: Spec, base: Spec, sprt: Sprt, conditions: Conditions) -> Self {
        Self { games: None, sprt: Some(sprt), ..Self::games(vec![new, base], 0, conditions) }
    }

    /// The kind of its run folder.
    pub fn kind(&self) -> &'static str {
        if self.sprt.is_some() { Kind::Sprt } else { Kind::Match }.name()
    }

    /// Checks the settings, without reading the book or starting a player.
    pub fn check(&self) -> Result<(), Error> {
        self.schedule().map(drop)
    }

    fn default_names(&self) -> &'static [&'static str] {
        let same_names = self.sprt.is_some() && self.players[0].name() == self.players[1].name();
        if same_names { &["new", "base"] } else { &[] }
    }

    fn all_anchors(&self) -> Vec<SoftAnchor> {
        self.anchor.iter().cloned().map(SoftAnchor::from).chain(self.anchors.clone()).collect()
    }

    /// The schedule of so many players, and the games that it plans.
    pub(crate) fn plan(&self, players: usize) -> Result<(Schedule, u64), Error> {
        require(
            (2..=MAX_PLAYERS).contains(&players),
            format!("a match takes 2 to {MAX_PLAYERS} players"),
        )?;
        let schedule = match self.swiss {
            Some(rounds) => {
                self.check_swiss(rounds)?;
                Schedule::swiss(players, !self.no_pairs)
            }
            None => {
                require(self.follows_its_eras(players), "the gauntlet's history is damaged")?;
                Schedule::new(players, self.gauntlet, !self.no_pairs).after(&self.earlier)
            }
        };
        let schedule = schedule.swapping(!self.no_swap);
        let encounters = schedule.pairings().saturating_mul(self.swiss.unwrap_or(1));
        let planned = self.games.map_or(MAX_GAMES, |games| games.saturating_mul(encounters));
        require(
            (1..=MAX_GAMES).contains(&planned),
            format!("a run has from 1 to {MAX_GAMES} games"),
        )?;
        let is_whole_pairs =
            self.games.is_none_or(|games| games.is_multiple_of(schedule.games_an_opening));
        require(
            is_whole_pairs
                || (self.sprt.is_none()
                    && !self.no_swap
                    && self.swiss.is_none()
                    && encounters == 1),
            "games are played in pairs, so their number must be even",
        )?;
        require(
            self.sprt.is_none() || (players == 2 && !self.no_pairs),
            "an SPRT takes two players, in pairs",
        )?;
        Ok((schedule, planned))
    }

    /// The same for its own players, if all the settings are sound.
    fn schedule(&self) -> Result<(Schedule, u64), Error> {
        let (schedule, planned) = self.plan(self.players.len())?;
        require(
            self.shard.is_none() || self.games.is_some(),
            "a shard cannot know when the SPRT ends, so --shard needs --max-games",
        )?;
        require((0.0..=100.0).contains(&self.max_forfeits), "--max-forfeits is a percentage")?;
        let players = participants(&self.players, self.default_names(), &self.conditions)?;
        let anchors = self.all_anchors();
        SoftAnchor::check(&anchors).map_err(|error| Error::Settings(error.to_string()))?;
        for anchor in anchors {
            let names: Vec<&str> = players.iter().map(|player| player.name.as_str()).collect();
            require(
                names.contains(&anchor.name.as_str()),
                format!("the anchor {:?} is none of {}", anchor.name, names.join(", ")),
            )?;
        }
        Ok((schedule, planned))
    }

    /// Checks the settings, reads the book, and starts each player once. Nothing is written.
    pub fn prepare(
        mut self,
        host: Host,
        listener: &mut dyn FnMut(Event),
    ) -> Result<PreparedContest, Error> {
        let (schedule, planned) = self.schedule()?;
        let mut reporter = Reporter::new(listener, Vec::new());
        let openings = Openings::open(&self.conditions.openings, self.conditions.seed)?;
        let field = Field::assemble(
            &self.players,
            self.default_names(),
            planned,
            (&self.conditions, &host),
            &mut reporter,
        )?;
        // An anchor may be called `HEAD`, and its player is now called by its commit.
        let given = participants(&self.players, self.default_names(), &self.conditions)?;
        let soft = self.anchors.iter_mut().map(|anchor| &mut anchor.name);
        for name in self.anchor.iter_mut().map(|anchor| &mut anchor.name).chain(soft) {
            if let Some(place) = given.iter().position(|player| player.name == *name) {
                name.clone_from(&field.participants[place].name);
            }
        }
        if let (Some(size), Some(games)) = (openings.book_size(), self.games)
            && size < games.div_ceil(schedule.games_an_opening)
        {
            reporter.warn(format!(
                "the book's {size} openings are too few for {games} games, so they will be repeated"
            ));
        }
        if self.no_swap && self.players.len() == 2 {
            let white = &field.participants[0].name;
            reporter.warn(format!(
                "{white} always has White, so its Elo includes the advantage of the first move"
            ));
        }
        let default_speed = self.shard.map(|_| REFERENCE_SPEED);
        self.reference_speed = self.reference_speed.or(default_speed).filter(|_| field.is_timed());
        Ok(PreparedContest {
            contest: self,
            field: Arc::new(field),
            schedule,
            planned,
            openings,
            warnings: reporter.warnings,
        })
    }
}

/// A contest that is ready to be played.
pub struct PreparedContest {
    contest: Contest,
    field: Arc<Field>,
    schedule: Schedule,
    planned: u64,
    openings: Openings,
    warnings: Vec<String>,
}

impl PreparedContest {
    /// Plays or resumes the contest in `folder`, and writes its files, also if `stop` ends it early.
    pub fn run(
        mut self,
        folder: &Path,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<Summary, Error> {
        self.carry_on_from(folder)?;
        let mut reporter = Reporter::new(listener, self.warnings.clone());
        let manifest = self.manifest_of(&self.contest)?;
        let ledger = Ledger::open(folder, manifest, &self.contest, &self.field, &mut reporter)?;
        let field = if ledger.standings.is_complete() {
            self.field.clone()
        } else {
            self.timed_field(&mut reporter)
        };
        reporter.tell(Event::Started(ledger.standings.progress()));
        let mut running = Running {
            schedule: &self.schedule,
            openings: &mut self.openings,
            numbers: ledger.standings.numbers_left().peekable(),
            ledger,
        };
        let pace = play(&field, &mut running, stop, &mut reporter)?;
        running.ledger.close(pace, Vec::new(), reporter)
    }

    fn manifest_of(&self, contest: &Contest) -> Result<Manifest, Error> {
        let mut manifest = self.field.manifest(contest.kind(), contest)?;
        manifest.shard = contest.shard;
        Ok(manifest)
    }

    /// The field, with its clocks set for this machine if the contest asks for that.
    fn timed_field(&self, reporter: &mut Reporter) -> Arc<Field> {
        if let Some(reference) = self.contest.reference_speed {
            self.field.scale_clocks(reference, reporter);
        }
        self.field.clone()
    }
}

struct Running<'a, Numbers: Iterator> {
    schedule: &'a Schedule,
    openings: &'a mut Openings,
    numbers: Peekable<Numbers>,
    ledger: Ledger<'a>,
}

impl<Numbers: Iterator<Item = u64>> Scheduler for Running<'_, Numbers> {
    fn next_game(&mut self) -> Option<Assignment> {
        let standings = &mut self.ledger.standings;
        while self.numbers.next_if(|&number| standings.has(number)).is_some() {}
        let number = *self.numbers.peek()?;
        let assignment = match &mut standings.swiss {
            Some(swiss) => {
                let players = swiss.players(number)?;
                Assignment { players, ..self.schedule.assignment(number, self.openings) }
            }
            None => self.schedule.assignment(number, self.openings),
        };
        self.numbers.next();
        Some(assignment)
    }

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error> {
        self.ledger.add(record, reporter)
    }

    fn is_decided(&self) -> bool {
        self.ledger.standings.is_decided()
    }
}
