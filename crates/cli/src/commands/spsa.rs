//! `plylab spsa`.

use plylab_arena::{Parameter, Spsa, SpsaSummary};
use plylab_players::Spec;

use crate::{
    console::Console,
    finish::{Failure, Finished, Status},
    flags::Out,
    games::{GameFlags, Watch},
};

/// Tune an engine's numeric UCI options by games
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab spsa --param reverse_futility_margin --param futility_margin=80:20:200 \\\n    --games 20000 --nodes 5000"
)]
pub(crate) struct Args {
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

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    flags: GameFlags,
}

impl Args {
    pub(super) fn spsa(&self) -> Spsa {
        let mut spsa =
            Spsa::new(self.engine.clone(), self.param.clone(), self.games, self.flags.conditions());
        spsa.rate = self.rate;
        spsa
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let (host, mut watch) = (self.flags.host(console)?, Watch::new(console));
        let prepared = self
            .spsa()
            .prepare(host, &mut |event| watch.show(event))
            .map_err(|error| watch.failure(error))?;
        let folder = self.out.folder("spsa")?;
        let summary = prepared.run(&folder, console.stop_flag(), &mut |event| watch.show(event));
        let summary = summary.map_err(|error| watch.failure(error))?;
        let report = watch.finish(&folder, summary.interrupted)?;
        let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
        Ok(Finished::new(format!("{}\n{report}", text(&summary)), &summary)?.with_status(status))
    }
}

fn text(summary: &SpsaSummary) -> String {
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
