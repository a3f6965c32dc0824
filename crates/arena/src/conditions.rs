//! The terms that every game of a run is played on, and the machine that plays them.

use std::time::Duration;

use plylab_players::{Affinity, Context, Limit};
use serde::{Deserialize, Serialize};

use crate::{Adjudication, CommentField, OpeningRules, SyzygyRules};

/// Engines take all of a fixed move time and then answer, so they need a little more.
const MOVE_TIME_MARGIN: Duration = Duration::from_millis(200);
const BASE_TIMEOUT: Duration = Duration::from_secs(30);
/// The slowest engine that a node limit's default timeout allows for.
const SLOWEST_NODES_PER_SECOND: u64 = 10_000;
/// How far past a soft limit a search may go.
const SOFT_NODES_OVERRUN: u64 = 20;
const DEPTH_TIMEOUT: Duration = Duration::from_secs(600);

/// What decides the games, apart from the players. A run resumes only under the same conditions.
#[derive(Clone, Debug, Serialize, Deserialize, clap::Args)]
#[non_exhaustive]
pub struct Conditions {
    /// The limit of each player that has none of its own.
    #[command(flatten)]
    pub limit: Option<Limit>,
    /// Chooses the openings.
    #[arg(long, value_name = "N", default_value_t = Conditions::new(None).seed, help_heading = "Openings")]
    pub seed: u64,
    /// Where the openings come from.
    #[command(flatten)]
    #[serde(flatten)]
    pub openings: OpeningRules,
    /// What ends a game before the rules do.
    #[command(flatten)]
    #[serde(flatten)]
    pub adjudication: Adjudication,
    /// The tablebases that do the same. The manifest names the tables, and not their folders.
    #[command(flatten)]
    #[serde(skip)]
    pub syzygy: SyzygyRules,
    /// Milliseconds by which a player may overstep its time [default: 0, or 200 with --movetime].
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u64).range(..=u64::from(u32::MAX)), help_heading = "Referee")]
    pub time_margin: Option<u64>,
    /// With no clock, the longest wait for an engine's move [default: 30 and 1 more for each 10,000 nodes; 600 with --depth].
    #[arg(long, value_name = "SECONDS", help_heading = "Referee")]
    pub move_timeout: Option<f64>,
    /// The PGN's Event tag.
    #[arg(long, value_name = "TEXT")]
    pub event: Option<String>,
    /// The PGN's Site tag.
    #[arg(long, value_name = "TEXT")]
    pub site: Option<String>,
    /// Add these to each move's comment in the PGN; a resumed run may ask for others.
    #[arg(long, value_name = "FIELDS", value_delimiter = ',')]
    #[serde(skip)]
    pub pgn_comments: Vec<CommentField>,
    /// Start the engines anew for each game.
    #[arg(long)]
    pub restart: bool,
}

impl Conditions {
    /// Generated openings from seed 1, and no adjudication.
    pub fn new(limit: Option<Limit>) -> Self {
        Self {
            limit,
            seed: 1,
            openings: OpeningRules::default(),
            adjudication: Adjudication::default(),
            syzygy: SyzygyRules::default(),
            time_margin: None,
            move_timeout: None,
            event: None,
            site: None,
            pgn_comments: Vec::new(),
            restart: false,
        }
    }

    pub(crate) fn margin(&self, limit: Limit) -> Duration {
        let default =
            if matches!(limit, Limit::MoveTime(_)) { MOVE_TIME_MARGIN } else { Duration::ZERO };
        self.time_margin.map_or(default, Duration::from_millis)
    }

    pub(crate) fn timeout(&self, limit: Limit) -> Duration {
        let given = self.move_timeout.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        given.unwrap_or(match limit {
            Limit::Nodes(nodes) => {
                BASE_TIMEOUT + Duration::from_secs(nodes / SLOWEST_NODES_PER_SECOND)
            }
            Limit::SoftNodes(nodes) => self.timeout(Limit::Nodes(SOFT_NODES_OVERRUN * nodes)),
            _ => DEPTH_TIMEOUT,
        })
    }
}

/// How this machine plays a run. None of it changes the games, so all may change on a resume.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Host {
    /// The games in progress at once.
    pub concurrency: usize,
    /// What preparing the players may use.
    pub context: Context,
    /// The processors of each game in progress, if they have their own.
    pub affinity: Option<Affinity>,
    /// How long a thread waits after each of its games.
    pub pause: Duration,
}

impl Host {
    /// Plays `concurrency` games at once.
    pub fn new(concurrency: usize) -> Self {
        Self { concurrency, context: Context::default(), affinity: None, pause: Duration::ZERO }
    }
}
