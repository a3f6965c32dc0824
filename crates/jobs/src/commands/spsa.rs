//! `plylab spsa`.

use std::path::PathBuf;

use plylab_arena::{Conditions, Contest, Parameter, Spsa, SpsaSummary};
use plylab_formats::Kind;
use plylab_players::Spec;

use crate::{
    Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Status,
    games::{arena_failure, relay, write_report},
};

/// Tune an engine's numeric UCI options by games
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab spsa --param reverse_futility_margin --param futility_margin=80:20:200 \\\n    --games 20000 --nodes 5000"
)]
pub(super) struct SpsaJob {
    /// The engine: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    engine: Spec,

    /// An option to tune: NAME, NAME=START or NAME=START:MIN:MAX[:STEP]. The step is a tenth of
    /// the range unless given
    #[arg(long, value_name = "OPTION", required = true)]
    param: Vec<Parameter>,

    /// Games to play
    #[arg(long, value_name = "N")]
    games: u64,

    /// The part of its step by which a parameter moves for each game won, at first
    #[arg(long, default_value_t = Spsa::RATE)]
    rate: f64,

    /// End as invalid when more than this percentage of games are forfeits
    #[arg(long, value_name = "PERCENT", default_value_t = Contest::MAX_FORFEITS)]
    max_forfeits: f64,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    conditions: Conditions,
}

impl SpsaJob {
    fn spsa(&self) -> Spsa {
        let mut spsa =
            Spsa::new(self.engine.clone(), self.param.clone(), self.games, self.conditions.clone());
        (spsa.rate, spsa.max_forfeits) = (self.rate, self.max_forfeits);
        spsa
    }
}

impl Job for SpsaJob {
    const COMMAND: &str = Kind::Spsa.name();
    const WRITES: &[&str] =
        &["games.pgn", "games.parquet", "final.epd", "incidents.log", "parameters.parquet"];
    const EFFECTS: &[(&str, Effect)] = &[
        ("games", Effect::Extends),
        ("max-forfeits", Effect::KeepsWork),
        ("pgn-comments", Effect::KeepsWork),
    ];
    const IS_JOURNALLED: bool = true;
    type Summary = SpsaSummary;

    fn reads(&self) -> Vec<Input<'_>> {
        Input::files(&self.conditions.openings.book).chain([Input::Engine(&self.engine)]).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        self.spsa().check().map_err(Failure::bad_input)
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<SpsaSummary>, Failure> {
        let (host, watch) = (self.machine.host(runner)?, runner.watch());
        let prepared =
            self.spsa().prepare(host, &mut relay(watch)).map_err(arena_failure(watch))?;
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary =
            prepared.run(&folder, watch.flag(), &mut relay(watch)).map_err(arena_failure(watch))?;
        let report = write_report(&folder, summary.interrupted, watch)?;
        let status = match summary.flaw {
            Some(_) => Status::Broken,
            None if summary.interrupted => Status::Interrupted,
            None => Status::Done,
        };
        Ok(Finished::new(format!("{}\n{report}", text(&summary)), summary).with_status(status))
    }
}

fn text(summary: &SpsaSummary) -> String {
    if let Some(flaw) = &summary.flaw {
        return format!("The run is invalid: {flaw}. See incidents.log.\n");
    }
    let mut text = format!("After {} games:\n", summary.games);
    let mut settings = String::new();
    for tuned in &summary.parameters {
        let (name, [low, high]) = (&tuned.name, tuned.range95);
        text += &format!(
            "  {name}: {} to {} (lately between {low:.1} and {high:.1})\n",
            tuned.start, tuned.value
        );
        settings += &format!(",option.{}={}", name.replace(',', ",,"), tuned.value);
    }
    format!("{text}To test them by SPRT, add this to the engine's spec:\n  {settings}\n")
}
