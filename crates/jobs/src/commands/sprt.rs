//! `plylab sprt`.

use std::path::PathBuf;

use plylab_arena::{Conditions, Contest, Summary};
use plylab_formats::Kind;
use plylab_players::{Limit, Spec};

use crate::{
    Bounds, Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Sharding, Sharing, games,
};

/// Test whether a new engine is stronger than its base, playing only as long as it takes
#[derive(Clone, Debug, clap::Args)]
#[command(after_help = "Example:\n  plylab sprt --base git=HEAD~1 --new git=HEAD --tc 8+0.08\n\n\
    Exit status: 0 passed, 1 failed, 3 undecided, 4 invalid.")]
#[non_exhaustive]
pub struct SprtJob {
    /// The player to beat: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC")]
    pub base: Spec,

    /// The player under test
    #[arg(long, value_name = "SPEC")]
    pub new: Spec,

    /// Stop undecided after this many games
    #[arg(long, value_name = "N")]
    pub max_games: Option<u64>,

    /// The test is invalid if more of its games end in a crash, a time loss or another forfeit
    #[arg(long, value_name = "PERCENT", default_value_t = Contest::MAX_FORFEITS)]
    pub max_forfeits: f64,

    /// The run folder.
    #[command(flatten)]
    pub out: Out,

    /// The hypotheses.
    #[command(flatten)]
    pub bounds: Bounds,

    /// How this machine plays.
    #[command(flatten)]
    pub machine: Machine,

    /// The limit, the openings and the referee.
    #[command(flatten)]
    pub conditions: Conditions,

    /// Its share of the games, if other machines play the rest.
    #[command(flatten)]
    pub sharding: Sharding,
}

impl SprtJob {
    /// A test of `new` against `base`. `limit` is for a player that has none of its own.
    pub fn new(new: Spec, base: Spec, limit: Limit) -> Self {
        let (out, bounds, machine, sharding) = Default::default();
        let (max_forfeits, conditions) = (Contest::MAX_FORFEITS, Conditions::new(Some(limit)));
        Self {
            base,
            new,
            max_games: None,
            max_forfeits,
            out,
            bounds,
            machine,
            conditions,
            sharding,
        }
    }

    fn contest(&self) -> Result<Contest, Failure> {
        let mut contest = Contest::sprt(
            self.new.clone(),
            self.base.clone(),
            self.bounds.sprt()?,
            self.conditions.clone(),
        );
        (contest.games, contest.max_forfeits) = (self.max_games, self.max_forfeits);
        (contest.shard, contest.reference_speed) =
            (self.sharding.shard, self.sharding.reference_speed);
        Ok(contest)
    }
}

impl Job for SprtJob {
    const COMMAND: &str = Kind::Sprt.name();
    const WRITES: &[&str] = games::FILES;
    const EFFECTS: &[(&str, Effect)] =
        &[("max-games", Effect::Extends), ("pgn-comments", Effect::KeepsWork)];
    const IS_JOURNALLED: bool = true;
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        let engines = [&self.base, &self.new].map(Input::Engine);
        Input::files(&self.conditions.openings.book).chain(engines).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        self.contest()?.check().map_err(Failure::bad_input)
    }

    fn sharing(&self) -> Result<Sharing, Failure> {
        Ok(games::sharing(self.contest()?, &self.machine))
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        games::run(self.contest()?, &self.machine, &self.out, runner)
    }
}
