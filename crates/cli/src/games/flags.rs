//! The flags that say how games are played.

use std::path::PathBuf;

use plylab_arena::{Conditions, Contest, DrawRule, Host, REFERENCE_SPEED, ResignRule};
use plylab_players::{Context, Limit};
use plylab_store::Shard;

use crate::{console::Console, finish::Failure, flags::cores};

#[derive(clap::Args)]
#[group(id = "limit", multiple = false)]
#[command(next_help_heading = "Limit (one of them, unless every player has its own)")]
struct LimitFlags {
    /// Nodes for each move
    #[arg(long, value_name = "N", value_parser = |text: &str| Limit::parse("nodes", text))]
    nodes: Option<Limit>,

    /// Nodes for each move, after which the iteration in progress finishes
    #[arg(long, value_name = "N", value_parser = |text: &str| Limit::parse("soft-nodes", text))]
    soft_nodes: Option<Limit>,

    /// Plies for each move
    #[arg(long, value_name = "N", value_parser = |text: &str| Limit::parse("depth", text))]
    depth: Option<Limit>,

    /// Milliseconds for each move
    #[arg(long, value_name = "MS", value_parser = |text: &str| Limit::parse("movetime", text))]
    movetime: Option<Limit>,

    /// A clock in seconds, such as 8+0.08 or 40/60
    #[arg(long, value_name = "CLOCK", value_parser = |text: &str| Limit::parse("tc", text))]
    tc: Option<Limit>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Openings")]
struct OpeningFlags {
    /// An EPD or PGN book, shuffled by the seed [default: generated openings]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// Play the book in the file's order
    #[arg(long, requires = "book")]
    book_in_order: bool,

    /// Cut each line of a PGN book to this length
    #[arg(long, value_name = "N", requires = "book")]
    book_plies: Option<usize>,

    /// Pass over this many openings, such as those that an earlier run with this seed played
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip_openings: u64,

    /// Play Chess960
    #[arg(long)]
    chess960: bool,

    /// Chooses the openings
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Referee")]
struct RefereeFlags {
    /// Call a draw when both scores stay level: after=40,moves=8,score=10
    #[arg(long, value_name = "RULE")]
    draw: Option<DrawRule>,

    /// Call a win when both scores agree on it: moves=3,score=600 (add sides=1 for the loser's alone)
    #[arg(long, value_name = "RULE")]
    resign: Option<ResignRule>,

    /// Call a draw after this many moves by each player
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_moves: Option<u32>,

    /// Milliseconds by which a player may overstep its time [default: 0, or 200 with --movetime]
    #[arg(long, value_name = "MS", value_parser = clap::value_parser!(u32))]
    time_margin: Option<u32>,

    /// With no clock, the longest wait for an engine's move [default: 30 and 1 more for each 10,000 nodes; 600 with --depth]
    #[arg(long, value_name = "SECONDS")]
    move_timeout: Option<f64>,
}

#[derive(clap::Args)]
pub(crate) struct PlayFlags {
    /// Games in progress at once [default: the cores]
    #[arg(long, value_name = "N")]
    concurrency: Option<usize>,

    /// Append the whole UCI exchange to this file
    #[arg(long, value_name = "FILE")]
    log: Option<PathBuf>,

    /// Start the engines anew for each game
    #[arg(long)]
    restart: bool,

    #[command(flatten)]
    limit: LimitFlags,

    #[command(flatten)]
    openings: OpeningFlags,

    #[command(flatten)]
    referee: RefereeFlags,
}

impl PlayFlags {
    pub(crate) fn conditions(&self) -> Conditions {
        let Self { limit, openings, referee, .. } = self;
        let mut conditions = Conditions::new(
            limit.nodes.or(limit.soft_nodes).or(limit.depth).or(limit.movetime).or(limit.tc),
        );
        conditions.seed = openings.seed;
        conditions.openings.book = openings.book.clone();
        conditions.openings.book_in_order = openings.book_in_order;
        conditions.openings.book_plies = openings.book_plies;
        conditions.openings.skip_openings = openings.skip_openings;
        conditions.openings.chess960 = openings.chess960;
        conditions.adjudication.draw = referee.draw;
        conditions.adjudication.resign = referee.resign;
        conditions.adjudication.max_moves = referee.max_moves;
        conditions.time_margin = referee.time_margin.map(u64::from);
        conditions.move_timeout = referee.move_timeout;
        conditions.restart = self.restart;
        conditions
    }

    pub(crate) fn host(&self, console: &Console) -> Result<Host, Failure> {
        let notes = console.clone();
        let mut host = Host::new(self.concurrency.unwrap_or_else(cores));
        host.context = Context::default()
            .with_stop(console.stop_flag())
            .with_notes(move |note| notes.note(note));
        if let Some(path) = &self.log {
            let refuse =
                |cause| Failure::bad_input(format_args!("--log {}: {cause}", path.display()));
            host.context = host.context.with_log(path).map_err(refuse)?;
        }
        Ok(host)
    }
}

// The flags of games that are written as PGN. A doc comment here would become the command's help.
#[derive(clap::Args)]
pub(crate) struct GameFlags {
    /// The PGN's Event tag
    #[arg(long, value_name = "TEXT")]
    event: Option<String>,

    /// The PGN's Site tag
    #[arg(long, value_name = "TEXT")]
    site: Option<String>,

    #[command(flatten)]
    play: PlayFlags,
}

impl GameFlags {
    pub(crate) fn conditions(&self) -> Conditions {
        let mut conditions = self.play.conditions();
        (conditions.event, conditions.site) = (self.event.clone(), self.site.clone());
        conditions
    }

    pub(crate) fn host(&self, console: &Console) -> Result<Host, Failure> {
        self.play.host(console)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Several machines")]
pub(crate) struct ShardFlags {
    /// Play part I of N, for `plylab merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[arg(long, value_name = "NPS", value_parser = clap::value_parser!(u64).range(1..))]
    #[arg(help = format!(
        "Scale the clock to play as a machine whose built-in engine has this speed [default for a shard: {REFERENCE_SPEED}]"
    ))]
    reference_speed: Option<u64>,
}

impl ShardFlags {
    pub(crate) fn apply(&self, mut contest: Contest) -> Contest {
        (contest.shard, contest.reference_speed) = (self.shard, self.reference_speed);
        contest
    }
}
