//! `plylab bisect`.

use std::path::PathBuf;

use plylab_formats::{
    Kind,
    bisect::{BisectSummary, BisectVerdict, Suspect, percent, short_hash},
};
use plylab_probe::Bisect;

use super::probe::failure;
use crate::{
    Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Status, games::write_report,
};

/// Of more suspects than this, only the likeliest are printed.
const SHOWN_SUSPECTS: usize = 32;

/// Find the commit that lost Elo, playing the games that tell most
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab bisect --good v1.0 --bad HEAD --tc 8+0.08\n\n\
    Exit status: 0 found, or no loss; 3 undecided.")]
pub(super) struct BisectJob {
    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    bisect: Bisect,
}

impl Job for BisectJob {
    const COMMAND: &str = Kind::Bisect.name();
    const EFFECTS: &[(&str, Effect)] = &[
        ("max-games", Effect::Extends),
        ("confidence", Effect::KeepsWork),
        ("good", Effect::None),
        ("bad", Effect::None),
    ];
    const IS_JOURNALLED: bool = true;
    type Summary = BisectSummary;

    fn reads(&self) -> Vec<Input<'_>> {
        Input::files(&self.bisect.conditions.openings.book).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        self.bisect.check().map_err(Failure::bad_input)
    }

    fn rehearse(&self, _: &Runner) -> Result<(), Failure> {
        self.bisect.rehearse().map_err(Failure::bad_input)
    }

    fn commits(&self) -> Result<Option<String>, Failure> {
        self.bisect.range().map(Some).map_err(Failure::bad_input)
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<BisectSummary>, Failure> {
        let watch = runner.watch();
        let prepared = self.bisect.prepare(self.machine.host(runner)?).map_err(failure(watch))?;
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary = prepared.run(&folder, watch).map_err(failure(watch))?;
        let status = match summary.verdict {
            _ if summary.interrupted => Status::Interrupted,
            BisectVerdict::Undecided => Status::Undecided,
            _ => Status::Done,
        };
        let report = write_report(&folder, summary.interrupted, watch)?;
        let text = format!("{}\n{}\n{report}", table(&summary), summary.answer());
        Ok(Finished::new(text, summary).with_status(status))
    }
}

fn table(summary: &BisectSummary) -> String {
    let mut ranked: Vec<_> = summary.suspects.iter().enumerate().collect();
    ranked.sort_by(|a, b| b.1.probability.total_cmp(&a.1.probability));
    let rest = ranked.split_off(SHOWN_SUSPECTS.min(ranked.len()));
    ranked.sort_by_key(|&(place, _)| place);

    let mut text = "Commit      Probability   Games  Subject\n".to_owned();
    for (_, Suspect { commit, probability, games, skipped, .. }) in ranked {
        let (hash, probability) = (short_hash(&commit.hash), percent(*probability));
        let note =
            skipped.as_ref().map(|cause| format!("  [skipped: {cause}]")).unwrap_or_default();
        text += &format!("{hash}  {probability:>11}  {games:>6}  {}{note}\n", commit.subject);
    }
    if !rest.is_empty() {
        let probability = percent(rest.iter().map(|(_, suspect)| suspect.probability).sum());
        text += &format!("{:10}  {probability:>11}\n", format!("{} others", rest.len()));
    }
    text + &format!("no loss     {:>11}\n", percent(summary.no_loss))
}
