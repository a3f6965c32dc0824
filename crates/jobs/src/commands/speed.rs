//! `plylab speed`.

use indicatif::HumanCount;
use plylab_probe::{EngineSpeed, Faster, Searches, Speed, SpeedSummary};
use plylab_stats::Estimate;

use super::probe::failure;
use crate::{Failure, Finished, Input, Job, Runner, Status};

/// Compare two builds' nodes a second, and say whether they search the same nodes
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab speed --engine git=worktree --engine git=HEAD\n\n\
    Without a limit, each search is to --depth 12.")]
pub(super) struct SpeedJob {
    #[command(flatten)]
    speed: Speed,
}

impl Job for SpeedJob {
    const COMMAND: &str = "speed";
    type Summary = SpeedSummary;

    fn reads(&self) -> Vec<Input<'_>> {
        let engines = self.speed.engine.iter().map(Input::Engine);
        Input::files(&self.speed.positions).chain(engines).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        self.speed.limit().map(drop).map_err(Failure::bad_input)
    }

    fn work(self, runner: &Runner) -> Result<Finished<SpeedSummary>, Failure> {
        let watch = runner.watch();
        let summary = self.speed.run(&runner.context(), watch).map_err(failure(watch))?;
        let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
        Ok(Finished::new(text(&summary), summary).with_status(status))
    }
}

fn text(summary: &SpeedSummary) -> String {
    let engine = |EngineSpeed { spec, nodes, nodes_per_second: speed, .. }: &EngineSpeed| {
        let [low, high] = speed.ci95.map(|end| HumanCount(end as u64));
        let (speed, nodes) = (HumanCount(speed.value as u64), HumanCount(*nodes));
        format!("{spec}: {nodes} nodes at {speed} a second ({low} to {high})")
    };
    let [first, second] = summary.engines.each_ref().map(engine);
    let Estimate { value, ci95: [low, high] } = summary.ratio;
    let verdict = match summary.faster {
        Faster::First => format!("the first is {:.1}% faster", 100.0 * (value - 1.0)),
        Faster::Second => format!("the first is {:.1}% slower", 100.0 * (1.0 - value)),
        Faster::NotShown => "no difference shown".into(),
    };
    let searches = match summary.searches {
        Searches::Same => "the same nodes, moves and scores in each position: no functional change",
        Searches::Different => {
            "differ in nodes, move or score: a functional change, which only games can judge"
        }
        Searches::Unrepeatable => {
            "cannot be compared: an engine's own searches differ from round to round"
        }
    };
    let SpeedSummary { rounds, positions, limit, .. } = summary;
    format!(
        "First    {first}\nSecond   {second}\nRounds   {rounds}, at {limit}; positions in each: {positions}\n\
         Searches {searches}\nRatio    {value:.4} (95% interval {low:.4} to {high:.4}): {verdict}"
    )
}
