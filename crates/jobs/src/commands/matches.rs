//! `plylab match`.

use std::path::PathBuf;

use plylab_arena::{Conditions, Contest, Summary};
use plylab_formats::Kind;
use plylab_players::{Limit, Spec};
use plylab_stats::ratings::{Anchor, SoftAnchor};

use crate::{
    Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Sharding, Sharing, games,
};

/// Play a match between two engines, or a tournament between more
#[derive(Clone, Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  plylab match --engine builtin --engine stockfish,nodes=200 --games 200 --nodes 5000\n  \
    plylab match --gauntlet --engine ./mine --engine stash --anchor stash=3000:15 --games 400 --tc 8+0.08\n  \
    plylab match --swiss 3 --engine a --engine b --engine c --engine d --engine e --games 10 --nodes 5000"
)]
#[non_exhaustive]
pub struct MatchJob {
    /// A player: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long = "engine", value_name = "SPEC", required = true)]
    pub engines: Vec<Spec>,

    /// Games for each two players who meet
    #[arg(long, value_name = "N")]
    pub games: u64,

    /// The first player meets each other one, and they do not meet. To add an opponent later, repeat the command with one more --engine at the end
    #[arg(long)]
    pub gauntlet: bool,

    /// Play this many rounds of a Swiss: in each, a player meets one with a like score
    #[arg(long, value_name = "ROUNDS")]
    pub swiss: Option<u64>,

    /// Play each opening once, as games for the tuner should
    #[arg(long)]
    pub no_pairs: bool,

    /// A player whose rating is fixed, besides the `anchors`.
    #[arg(skip)]
    pub anchor: Option<Anchor>,

    /// A player's known rating, and its ± if it has one; repeat it for more
    #[arg(long = "anchor", value_name = "NAME=ELO[:MARGIN]")]
    pub anchors: Vec<SoftAnchor>,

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
            swiss: None,
            anchor: None,
            anchors: Vec::new(),
            out,
            machine,
            conditions,
            sharding,
        }
    }

    fn contest(&self) -> Contest {
        let mut contest = Contest::games(self.engines.clone(), self.games, self.conditions.clone());
        (contest.gauntlet, contest.swiss, contest.no_pairs) =
            (self.gauntlet, self.swiss, self.no_pairs);
        (contest.anchor, contest.anchors) =
            match (&self.anchor, SoftAnchor::as_plain(&self.anchors)) {
                (None, Some(plain)) => (Some(plain), Vec::new()),
                _ => (self.anchor.clone(), self.anchors.clone()),
            };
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
        Ok(match self.swiss {
            Some(_) => Sharing::Whole,
            None => games::sharing(self.contest(), &self.machine),
        })
    }

    fn effect(&self, flag: &str) -> Option<Effect> {
        match flag {
            "engine" => (self.gauntlet && self.sharding.shard.is_none()).then_some(Effect::Extends),
            "swiss" => self.swiss.map(|_| Effect::Extends),
            "games" if self.swiss.is_some() => None,
            _ => Effect::among(Self::EFFECTS, flag),
        }
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        games::run(self.contest(), &self.machine, &self.out, runner)
    }
}
