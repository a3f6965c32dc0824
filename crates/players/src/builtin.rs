//! The built-in engine as a player, in process.

use std::{sync::Arc, time::Duration};

use plylab_engine::{
    Engine, Evaluation, Limits, Line, OptionError, Signals, Weights, levels::Levels, nnue::Network,
};
use plylab_rules::Variant;

use crate::{Fault, FaultKind, Limit, Player, Reply, Request, entrant::Factory, uci::Declared};

/// Unless `option.Hash` is given, a player gets a megabyte for this much search a move, and at
/// most what `plylab-engine` has by default.
const NODES_PER_MB: u64 = 500_000;
const TIME_PER_MB: Duration = Duration::from_millis(200);
const DEPTH_OF_ONE_MB: u32 = 13;
const MAX_DEFAULT_MB: u64 = 16;

/// No pipe lies between the player and its clock, but the thread may still be put aside.
const MOVE_OVERHEAD_MS: &str = "5";

pub(crate) struct Builtin {
    /// Read once, so that all players share it and a later change to the file has no effect.
    evaluation: Option<Evaluation>,
    levels: Option<Arc<Levels>>,
    options: Vec<(String, String)>,
}

impl Builtin {
    pub(crate) fn new(all_options: &[(String, String)]) -> Result<Self, OptionError> {
        let mut builtin = Self { evaluation: None, levels: None, options: Vec::new() };
        for (name, value) in all_options {
            if name.eq_ignore_ascii_case("Weights") {
                builtin.evaluation = Some(Evaluation::Linear(Weights::load(value)?.into()));
            } else if name.eq_ignore_ascii_case("EvalFile") {
                builtin.evaluation = Some(Evaluation::Network(Network::load(value)?.into()));
            } else if name.eq_ignore_ascii_case("Levels") {
                builtin.levels = Some(Levels::shared(value)?);
            } else {
                Engine::default().set_option(name, value)?;
                builtin.options.push((name.clone(), value.clone()));
            }
        }
        Ok(builtin)
    }

    fn engine(&self, limit: Limit) -> Result<Engine, OptionError> {
        let megabytes = match (limit, limit.typical_time()) {
            (Limit::Nodes(nodes) | Limit::SoftNodes(nodes), _) => nodes / NODES_PER_MB,
            (Limit::Depth(depth), _) => 1 << depth.saturating_sub(DEPTH_OF_ONE_MB).min(32),
            (_, time) => time.unwrap_or_default().div_duration_f64(TIME_PER_MB) as u64,
        };
        let mut engine =
            self.evaluation.clone().map_or_else(Engine::default, Engine::with_evaluation);
        engine.set_option("Hash", &megabytes.clamp(1, MAX_DEFAULT_MB).to_string())?;
        engine.set_option("Move Overhead", MOVE_OVERHEAD_MS)?;
        if let Some(levels) = &self.levels {
            engine.set_levels(levels.clone());
        }
        for (name, value) in &self.options {
            engine.set_option(name, value)?;
        }
        Ok(engine)
    }
}

/// What the level that `options` choose searches, if they choose one below full strength.
pub(crate) fn level_effort(options: &[(String, String)]) -> Option<String> {
    let is_of_level = |name: &str| {
        ["Levels", "UCI_LimitStrength", "UCI_Elo"].iter().any(|it| it.eq_ignore_ascii_case(name))
    };
    let mut engine = None;
    for (name, value) in options.iter().filter(|(name, _)| is_of_level(name)) {
        engine.get_or_insert_with(Engine::default).set_option(name, value).ok()?;
    }
    engine?.level_effort()
}

/// The name `level 500`, made to tell apart the Lichess set; with no level, that of a person's bot.
pub(crate) fn level_name(level: Option<String>, options: &[(String, String)]) -> Option<String> {
    let levels = options.iter().rev().find(|(name, _)| name.eq_ignore_ascii_case("Levels"));
    let Some((_, levels)) = levels else { return level };
    match level {
        Some(level) if levels.eq_ignore_ascii_case(Levels::name_for(Some("Lichess"))) => {
            Some(format!("Lichess {level}"))
        }
        Some(level) => Some(level),
        None => {
            let person = Levels::shared(levels).ok()?.person.as_ref()?.name.clone();
            Some(format!("like {}", person.replace(char::is_control, " ")))
        }
    }
}

fn setup_fault(cause: impl ToString) -> Fault {
    Fault::new(FaultKind::Setup, cause.to_string())
}

/// The limit without the state of the clock.
fn limits(limit: Limit) -> Limits {
    match limit {
        Limit::Nodes(nodes) => Limits::default().nodes(nodes),
        Limit::SoftNodes(nodes) => Limits::default().soft_nodes(nodes),
        Limit::Depth(depth) => Limits::default().depth(depth),
        Limit::MoveTime(time) => Limits::default().move_time(time),
        _ => Limits::default(),
    }
}

impl Factory for Builtin {
    fn start(&self, limit: Limit) -> Result<Box<dyn Player>, Fault> {
        let mut engine = self.engine(limit).map_err(setup_fault)?;
        engine
            .reserve(&limits(limit))
            .map_err(|_| setup_fault("has not enough memory for its hash table"))?;
        Ok(Box::new(engine))
    }

    fn fingerprint(&self) -> String {
        let mut identity =
            format!("{} {:?} ", plylab_engine::fingerprint(), self.options).into_bytes();
        identity.extend(self.evaluation.clone().unwrap_or_default().to_bytes());
        let is_personal = self.levels.as_ref().is_some_and(|it| it.person.is_some());
        if is_personal
            || self.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("UCI_LimitStrength"))
        {
            identity.extend(self.evaluation.clone().unwrap_or_else(Evaluation::linear).to_bytes());
            identity.extend(
                self.levels.as_ref().unwrap_or_else(|| Levels::shipped()).to_toml().bytes(),
            );
        }
        blake3::hash(&identity).to_hex()[..32].to_owned()
    }

    fn declared_options(&self) -> Vec<Declared> {
        plylab_engine::uci::declarations().lines().filter_map(Declared::parse).collect()
    }

    fn is_in_process(&self) -> bool {
        true
    }

    fn memory(&self, limit: Limit) -> u64 {
        self.engine(limit).map_or(0, |engine| engine.memory(&limits(limit)))
    }
}

impl Player for Engine {
    fn new_game(&mut self, _: Variant) -> Result<(), Fault> {
        Engine::new_game(self);
        Ok(())
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        Engine::set_option(self, name, value).map_err(setup_fault)
    }

    fn think(&mut self, request: &Request) -> Result<Reply, Fault> {
        let mut limits = limits(request.limit).root_moves(request.root_moves);
        if let Some(clock) = request.clocks[request.game.position().turn().index()] {
            limits = limits.clock(clock);
        }
        if let Some(seed) = request.seed {
            self.seed_game(seed);
        }
        // As with a program, a bound counts only for want of an exact score of the same move.
        let mut scored: Option<(Line, u32)> = None;
        let found = self.search_with(request.game, &limits, &Signals::default(), &mut |found| {
            let Some(best) = found.best() else { return };
            let is_known = scored.as_ref().is_some_and(|(line, _)| line.moves[0] == best.moves[0]);
            if !(best.is_lower_bound && is_known) {
                scored = Some((best.clone(), found.deepest_ply));
            }
        });
        let Some((best, seldepth)) = scored else {
            return Err(Fault::new(
                FaultKind::IllegalMove,
                "was asked to move, and has no legal move",
            ));
        };
        Ok(Reply {
            mv: best.moves[0],
            score: Some(best.score),
            depth: best.depth,
            seldepth,
            nodes: found.nodes,
            elapsed: found.elapsed,
            line: best.moves,
            warnings: Vec::new(),
            quotes: Vec::new(),
        })
    }
}
