//! `plylab match`.

use plylab_arena::Contest;
use plylab_players::Spec;
use plylab_stats::ratings::Anchor;

use crate::{
    console::Console,
    finish::{Failure, Finished},
    flags::Out,
    games::{self, GameFlags, ShardFlags},
};

/// Play a match between two engines, or a tournament between more
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab match --engine builtin --engine stockfish,nodes=200 --games 200 --nodes 5000"
)]
pub(crate) struct Args {
    /// A player: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC", required = true)]
    engine: Vec<Spec>,

    /// Games for each two players who meet
    #[arg(long, value_name = "N")]
    games: u64,

    /// The first player meets each other one, and they do not meet
    #[arg(long)]
    gauntlet: bool,

    /// Play each opening once, as games for the tuner should
    #[arg(long)]
    no_pairs: bool,

    /// Fix one player's rating
    #[arg(long, value_name = "NAME=ELO")]
    anchor: Option<Anchor>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    pub(crate) flags: GameFlags,

    #[command(flatten)]
    shards: ShardFlags,
}

impl Args {
    pub(crate) fn contest(&self) -> Contest {
        let mut contest = Contest::games(self.engine.clone(), self.games, self.flags.conditions());
        (contest.gauntlet, contest.no_pairs, contest.anchor) =
            (self.gauntlet, self.no_pairs, self.anchor.clone());
        self.shards.apply(contest)
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        games::run(self.contest(), self.flags.host(console)?, &self.out, console)
    }
}
