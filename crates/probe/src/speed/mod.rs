//! The ratio of two engines' nodes a second.
//!
//! A machine's speed drifts, so the two search each position straight after each other, in random
//! order. A process's speed depends on where its memory happens to lie, so each round starts new
//! ones, and the interval is Student's over the rounds' log ratios.

mod round;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use plylab_formats::{Unit, Watch};
use plylab_pgn::Text;
use plylab_players::{Context, Limit, Spec};
use plylab_stats::{Estimate, Mean, Rng};
use serde::Serialize;

use self::round::{Bench, Round};
use crate::{Error, epd, error::require};

const POSITIONS: &str = include_str!("../../../../data/bench.epd");
const DEFAULT_LIMIT: Limit = Limit::Depth(12);

/// Two engines, and what to time them on.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Speed {
    /// Twice: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC", required = true)]
    pub engine: Vec<Spec>,

    /// The positions, as FEN or EPD [default: the 16 of plylab-engine's bench]
    #[arg(long, value_name = "FILE")]
    pub positions: Option<PathBuf>,

    /// How often each engine searches them all
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u32).range(2..=100_000))]
    rounds: u32,

    /// Chooses which engine searches first
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,

    #[command(flatten)]
    limit: Option<Limit>,
}

/// How two engines' speeds compare.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SpeedSummary {
    /// In the order given.
    pub engines: [EngineSpeed; 2],
    /// The first one's nodes a second over the second one's.
    pub ratio: Estimate,
    /// What that interval shows.
    pub faster: Faster,
    /// Whether the two searched the same nodes.
    pub searches: Searches,
    /// The limit of each search.
    pub limit: Limit,
    /// The positions of a round.
    pub positions: usize,
    /// The rounds that were finished.
    pub rounds: usize,
    /// Whether it was stopped before the last.
    pub interrupted: bool,
}

/// One of the two engines.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct EngineSpeed {
    /// Its spec, with a commit in place of a revision.
    pub spec: String,
    /// Its nodes in the first round.
    pub nodes: u64,
    /// The geometric mean over the rounds.
    pub nodes_per_second: Estimate,
}

/// Which engine is shown to be faster.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Faster {
    First,
    Second,
    NotShown,
}

/// How the nodes, moves and scores of two engines compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Searches {
    /// They are the same in every position.
    Same,
    /// They are not.
    Different,
    /// An engine's differ from its own in another round, as with several threads.
    Unrepeatable,
}

impl Speed {
    /// The limit of both engines, if the settings are sound.
    pub fn limit(&self) -> Result<Limit, Error> {
        require(self.engine.len() == 2, "give --engine twice")?;
        let has_own = self.engine.iter().any(|spec| spec.limit().is_some());
        require(!has_own, "both engines have to do the same work, so give the limit as a flag")?;
        let limit = self.limit.unwrap_or(DEFAULT_LIMIT);
        let reason = "under a time limit no two searches are the same; give --depth or --nodes";
        require(!limit.is_timed(), reason).map(|()| limit)
    }

    /// Times the engines. If it is stopped after two rounds or more, those give the result.
    pub fn run(&self, context: &Context, watch: &Watch) -> Result<SpeedSummary, Error> {
        let limit = self.limit()?;
        let text = match &self.positions {
            Some(path) => Text::open(path)?,
            None => Text::new("bench.epd", POSITIONS.as_bytes())?,
        };
        let games = epd::read(text, |game, _, _| Ok(game))?;
        let entrants = [self.engine[0].prepare(context)?, self.engine[1].prepare(context)?];
        let start = |side: usize| entrants[side].start(limit);
        let specs = entrants.each_ref().map(|entrant| entrant.spec());
        measure(
            &Bench { specs, start: &start, games: &games, limit },
            self.rounds,
            self.seed,
            watch,
        )
    }
}

fn measure(bench: &Bench, planned: u32, seed: u64, watch: &Watch) -> Result<SpeedSummary, Error> {
    let (mut rounds, mut rng) = (Vec::<Round>::new(), Rng::new(seed));
    for done in 0..planned {
        watch.count(Unit::Other("rounds".into()), done.into(), Some(planned.into()));
        match bench.round(&mut rng, watch) {
            Ok(round) => rounds.push(round),
            Err(_) if watch.is_stopped() => break,
            Err(error) => return Err(error),
        }
    }
    let geometric_mean = |of: &dyn Fn(&Round) -> f64| {
        let logs: Mean = rounds.iter().map(|round| of(round).ln()).collect();
        let Estimate { value, ci95 } = logs.estimate().ok_or(Error::Interrupted)?;
        Ok::<_, Error>(Estimate { value: value.exp(), ci95: ci95.map(f64::exp) })
    };
    let ratio = geometric_mean(&|round| round[0].speed() / round[1].speed())?;
    let engine = |side: usize| {
        let nodes_per_second = geometric_mean(&|round| round[side].speed())?;
        let (spec, nodes) = (bench.specs[side].to_string(), rounds[0][side].nodes);
        Ok::<_, Error>(EngineSpeed { spec, nodes, nodes_per_second })
    };
    let signatures = |round: &Round| round.each_ref().map(|work| work.signature());
    let [first, second] = signatures(&rounds[0]);
    Ok(SpeedSummary {
        engines: [engine(0)?, engine(1)?],
        ratio,
        faster: match ratio.value {
            _ if ratio.covers(1.0) => Faster::NotShown,
            1.0.. => Faster::First,
            _ => Faster::Second,
        },
        searches: match rounds.iter().all(|round| signatures(round) == [first, second]) {
            true if first == second => Searches::Same,
            true => Searches::Different,
            false => Searches::Unrepeatable,
        },
        limit: bench.limit,
        positions: bench.games.len(),
        rounds: rounds.len(),
        interrupted: rounds.len() < planned as usize,
    })
}
