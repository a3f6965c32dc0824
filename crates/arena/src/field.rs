//! The players of a run: prepared, named, and shown to start.

use std::{cmp::Reverse, sync::OnceLock, time::Duration};

use plylab_players::{Affinity, Capacity, Entrant, Limit, Spec};
use plylab_rules::cpu::cores;
use plylab_store::{Manifest, Resume};
use serde::Serialize;

use crate::{
    Conditions, Error, Event, Host, Participant, error::require, event::Reporter, speed,
    syzygy::Tablebases,
};

const MAX_CONCURRENCY: usize = 1 << 16;

/// All that a worker needs to play any game of a run.
pub(crate) struct Field {
    pub(crate) participants: Vec<Participant>,
    pub(crate) entrants: Vec<Entrant>,
    pub(crate) conditions: Conditions,
    pub(crate) tablebases: Option<Tablebases>,
    /// The games in progress at once.
    pub(crate) concurrency: usize,
    /// The threads that share those games.
    pub(crate) workers: usize,
    /// The players kept alive for each of those games: all of them, or only the two that play.
    pub(crate) players_a_game: usize,
    pub(crate) affinity: Option<Affinity>,
    pub(crate) pause: Duration,
    /// The factor on the time limits, once this machine's speed has been measured.
    pub(crate) clock_scale: OnceLock<f64>,
}

impl Field {
    /// A player without a `name=` gets the one at its place in `default_names`, or its spec's own.
    /// No more than `games` are ever in progress.
    pub(crate) fn assemble(
        specs: &[Spec],
        default_names: &[&str],
        games: u64,
        (conditions, host): (&Conditions, &Host),
        reporter: &mut Reporter,
    ) -> Result<Self, Error> {
        require(
            (1..=MAX_CONCURRENCY).contains(&host.concurrency),
            format!("--concurrency is from 1 to {MAX_CONCURRENCY}"),
        )?;
        participants(specs, default_names, conditions)?;
        let tablebases = Tablebases::open(&conditions.syzygy, reporter)?;
        // Every revision is settled before the first build, during which its author may commit.
        let specs: Vec<Spec> = specs.iter().map(Spec::pinned).collect::<Result<_, _>>()?;
        let entrants: Vec<Entrant> =
            specs.iter().map(|spec| spec.prepare(&host.context)).collect::<Result<_, _>>()?;
        let mut participants = participants(&specs, default_names, conditions)?;
        for (participant, entrant) in participants.iter_mut().zip(&entrants) {
            participant.source = entrant.revision().cloned();
        }
        let concurrency = host.concurrency.min(games as usize).max(1);
        let mut field = Self {
            entrants,
            tablebases,
            concurrency,
            workers: concurrency,
            affinity: host.affinity.clone(),
            pause: host.pause,
            ..Self::absent(participants, conditions.clone())
        };
        field.try_each_player()?;
        field.fit_to_machine(reporter);
        field.warn_of_crowding(specs.iter().map(Spec::threads).max().unwrap_or(1), reporter);
        Ok(field)
    }

    /// The players of games that have been played elsewhere. It cannot play any.
    pub(crate) fn absent(participants: Vec<Participant>, conditions: Conditions) -> Self {
        Self {
            participants,
            entrants: Vec::new(),
            conditions,
            tablebases: None,
            concurrency: 0,
            workers: 0,
            players_a_game: 2,
            affinity: None,
            pause: Duration::ZERO,
            clock_scale: OnceLock::new(),
        }
    }

    pub(crate) fn is_timed(&self) -> bool {
        self.participants.iter().any(|player| player.limit.is_timed())
    }

    /// Makes the time limits buy here what they would on a machine of the `reference` speed.
    pub(crate) fn scale_clocks(&self, reference: u64, reporter: &mut Reporter) {
        let measure = || speed::clock_scale(reference, self.concurrency);
        reporter.tell(Event::ClockScale(*self.clock_scale.get_or_init(measure)));
    }

    /// What a player gets on this machine.
    pub(crate) fn limit(&self, player: usize) -> Limit {
        let limit = self.participants[player].limit;
        self.clock_scale.get().map_or(limit, |&scale| limit.scaled(scale))
    }

    pub(crate) fn names(&self, players: [usize; 2]) -> [&str; 2] {
        players.map(|player| {
            self.participants.get(player).map_or("?", |participant| &participant.name)
        })
    }

    /// A manifest that names the players' contents and the book's, and not where they are kept.
    pub(crate) fn manifest(
        &self,
        kind: &str,
        settings: &impl Serialize,
    ) -> Result<Manifest, Error> {
        let mut manifest = Manifest::new(kind, self.conditions.seed, settings)?;
        let players =
            self.participants.iter().map(|Participant { name, limit, source, .. }| {
                let mut player = serde_json::json!({ "name": name, "limit": limit });
                if let Some(source) = source {
                    player["source"] = serde_json::json!(source);
                }
                player
            });
        manifest.settings["players"] = players.collect();
        if let Some(tablebases) = &self.tablebases {
            manifest.settings["syzygy"] = tablebases.identity();
        }
        for (participant, entrant) in self.participants.iter().zip(&self.entrants) {
            manifest = manifest.with_engine(&participant.spec, entrant.fingerprint());
        }
        match &self.conditions.openings.book {
            Some(book) => Ok(manifest.with_input(book)?),
            None => Ok(manifest),
        }
    }

    fn try_each_player(&self) -> Result<(), Error> {
        for (participant, entrant) in self.participants.iter().zip(&self.entrants) {
            entrant
                .start(participant.limit)
                .and_then(|mut player| player.new_game(self.conditions.openings.variant()))
                .map_err(|fault| Error::Start { player: participant.name.clone(), fault })?;
        }
        Ok(())
    }

    fn fit_to_machine(&mut self, reporter: &mut Reporter) {
        let mut players: Vec<_> =
            self.entrants.iter().zip(self.participants.iter().map(|player| player.limit)).collect();
        players.sort_by_key(|&(entrant, limit)| {
            Reverse((!entrant.is_in_process(), entrant.memory(limit)))
        });
        if let Some(room) = Capacity::of(players.iter().copied().take(2))
            .filter(|room| room.sets < self.concurrency)
        {
            reporter.warn(format!(
                "{} allows {} games at once, not {}",
                room.bound_by, room.sets, self.concurrency
            ));
            self.concurrency = room.sets;
        }
        if Capacity::of(players).is_none_or(|room| room.sets >= self.concurrency) {
            self.players_a_game = self.entrants.len();
        }

        // Built-in players think on the worker's thread, and their clocks run only then. So one
        // thread a core takes turns over all the games. A process needs a thread to wait for it.
        let is_in_process = self.entrants.iter().all(Entrant::is_in_process);
        self.workers = if is_in_process { self.concurrency.min(cores()) } else { self.concurrency };
    }

    fn warn_of_crowding(&self, threads_a_game: usize, reporter: &mut Reporter) {
        let (threads, cores) = (self.concurrency.saturating_mul(threads_a_game), cores());
        if threads > cores && self.is_timed() {
            reporter.warn(format!(
                "{threads} threads in timed games outnumber the {cores} cores, so players get less \
                 than their time buys; lower --concurrency or Threads"
            ));
        }
    }
}

/// Players are known by what was built, so their names and their commits may change.
pub(crate) fn same_players() -> Resume {
    Resume::new().may_change("players.*.name").may_change("players.*.source")
}

/// Names the players and settles their limits, without starting any.
pub(crate) fn participants(
    specs: &[Spec],
    default_names: &[&str],
    conditions: &Conditions,
) -> Result<Vec<Participant>, Error> {
    let is_sane = |seconds: f64| (0.001..=1e6).contains(&seconds);
    require(
        conditions.move_timeout.is_none_or(is_sane),
        "--move-timeout is from 0.001 to 1000000 seconds",
    )?;
    let given: Vec<&str> = specs.iter().filter_map(Spec::given_name).collect();
    let mut participants: Vec<Participant> = Vec::new();
    for (place, spec) in specs.iter().enumerate() {
        let is_taken = |name: &str| participants.iter().any(|other| other.name == name);
        let name = if let Some(name) = spec.given_name() {
            require(!is_taken(name), format!("two players are named {name:?}"))?;
            name.to_owned()
        } else {
            let stem = default_names.get(place).copied().unwrap_or(spec.name());
            let mut names = std::iter::once(stem.to_owned())
                .chain((2..).map(|number| format!("{stem}-{number}")));
            names
                .find(|name| !is_taken(name) && !given.contains(&name.as_str()))
                .unwrap_or_default()
        };
        let no_limit = || {
            Error::Settings(format!(
                "{name} has no limit: give --nodes, --soft-nodes, --depth, --movetime or --tc"
            ))
        };
        let limit =
            spec.limit().or(conditions.limit).or(spec.default_limit()).ok_or_else(no_limit)?;
        let (effort, spec, source) = (spec.effort(limit), spec.to_string(), None);
        participants.push(Participant { name, spec, source, limit, effort, _non_exhaustive: () });
    }
    Ok(participants)
}
