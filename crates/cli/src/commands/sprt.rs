//! `plylab sprt`.

use plylab_arena::Contest;
use plylab_players::Spec;

use crate::{
    bounds::Bounds,
    console::Console,
    finish::{Failure, Finished},
    flags::Out,
    games::{self, GameFlags, ShardFlags},
};

/// Test whether a new engine is stronger than its base, playing only as long as it takes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab sprt --base git=HEAD~1 --new git=HEAD --tc 8+0.08\n\n\
    Exit status: 0 passed, 1 failed, 3 undecided, 4 invalid.")]
pub(crate) struct Args {
    /// The player to beat: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC")]
    base: Spec,

    /// The player under test
    #[arg(long, value_name = "SPEC")]
    new: Spec,

    /// Stop undecided after this many games
    #[arg(long, value_name = "N")]
    max_games: Option<u64>,

    /// The test is invalid if more of its games end in a crash, a time loss or another forfeit
    #[arg(long, value_name = "PERCENT", default_value_t = Contest::MAX_FORFEITS)]
    max_forfeits: f64,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    bounds: Bounds,

    #[command(flatten)]
    pub(crate) flags: GameFlags,

    #[command(flatten)]
    shards: ShardFlags,
}

impl Args {
    pub(crate) fn contest(&self) -> Result<Contest, Failure> {
        let mut contest = Contest::sprt(
            self.new.clone(),
            self.base.clone(),
            self.bounds.sprt()?,
            self.flags.conditions(),
        );
        (contest.games, contest.max_forfeits) = (self.max_games, self.max_forfeits);
        Ok(self.shards.apply(contest))
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        games::run(self.contest()?, self.flags.host(console)?, &self.out, console)
    }
}
