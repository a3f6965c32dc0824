//! `plylab match`.

use std::path::PathBuf;

use plylab_arena::{Conditions, Contest, Summary};
use plylab_formats::Kind;
use plylab_players::{Limit, Spec};
use plylab_stats::ratings::Anchor;

use crate::{
    Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Sharding, Sharing, games,
};

/// Play a match between two engines, or a tournament between more
#[derive(Clone, Debug, clap::Args)]
#[command(
    after_help = "Example:\n  plylab match --engine builtin --engine stockfish,nodes=200 --games 200 --nodes 5000"
)]
#[non_exhaustive]
pub struct MatchJob {
    /// A player: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long = "engine", value_name = "SPEC", required = true)]
    pub engines: Vec<Spec>,

    /// Games for each two players who meet
    #[arg(long, value_name = "N")]
    pub games: u64,

    /// The first player meets each other one, and they do not meet
    #[arg(long)]
    pub gauntlet: bool,

    /// Play each opening once, as games for the tuner should
    #[arg(long)]
    pub no_pairs: bool,

    /// Fix one player's rating
    #[arg(long, value_name = "NAME=ELO")]
    pub anchor: Option<Anchor>,

    /// The run folder.
    #[command(flatten)]
    pub out: Out,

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

impl MatchJob {
    /// A round robin of `games` for each two players. `limit` is for those that have none of their own.
    pub fn new(engines: Vec<Spec>, games: u64, limit: Limit) -> Self {
        let (out, machine, sharding) = Default::default();
        let conditions = Conditions::new(Some(limit));
        Self {
            engines,
            games,
            gauntlet: false,
            no_pairs: false,
            anchor: None,
            out,
            machine,
            conditions,
            sharding,
        }
    }

    fn contest(&self) -> Contest {
        let mut contest = Contest::games(self.engines.clone(), self.games, self.conditions.clone());
        (contest.gauntlet, contest.no_pairs, contest.anchor) =
            (self.gauntlet, self.no_pairs, self.anchor.clone());
        (contest.shard, contest.reference_speed) =
            (self.sharding.shard, self.sharding.reference_speed);
        contest
    }
}

impl Job for MatchJob {
    const COMMAND: &str = Kind::Match.name();
    const WRITES: &[&str] = &["games.pgn", "games.parquet", "final.epd", "incidents.log"];
    const EFFECTS: &[(&str, Effect)] = &[
        ("games", Effect::Extends),
        ("anchor", Effect::KeepsWork),
        ("pgn-comments", Effect::KeepsWork),
    ];
    const IS_JOURNALLED: bool = true;
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        self.engines
            .iter()
            .map(Input::Engine)
            .chain(Input::files(&self.conditions.openings.book))
            .collect()
    }

    fn check(&self) -> Result<(), Failure> {
        self.contest().check().map_err(Failure::bad_input)
    }

    fn sharing(&self) -> Result<Sharing, Failure> {
        Ok(games::sharing(self.contest(), &self.machine))
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        games::run(self.contest(), &self.machine, &self.out, runner)
    }
}
