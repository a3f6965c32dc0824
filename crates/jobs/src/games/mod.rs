//! What the jobs that play games share.

mod flags;
mod text;

use std::path::Path;

use plylab_arena::{Conditions, Contest, Error, Merge, Summary};
use plylab_formats::{Event, Watch};
use plylab_stats::Verdict;

pub use self::flags::{Bounds, Machine, Sharding};
use crate::{Failure, Finished, Out, Runner, Sharing, Status};

/// The files of a match or an SPRT.
pub(crate) const FILES: &[&str] =
    &["games.pgn", "games.parquet", "final.epd", "incidents.log", "llr.parquet"];

/// Plays a match or an SPRT, and writes its report.
pub(crate) fn run(
    contest: Contest,
    machine: &Machine,
    out: &Out,
    runner: &Runner,
) -> Result<Finished<Summary>, Failure> {
    let (watch, kind, conditions) = (runner.watch(), contest.kind(), contest.conditions.clone());
    let shard =
        contest.shard.map(|shard| format!("Shard    {shard}; `plylab merge` gives the result\n"));
    let prepared =
        contest.prepare(machine.host(runner)?, &mut relay(watch)).map_err(arena_failure(watch))?;
    let folder = out.given_or_new(kind)?;
    let summary =
        prepared.run(&folder, watch.flag(), &mut relay(watch)).map_err(arena_failure(watch))?;
    let report = write_report(&folder, summary.interrupted, watch)?;
    let text =
        format!("{}{}\n{report}", shard.unwrap_or_default(), text::summary(&summary, &conditions));
    let status = status(&summary);
    Ok(Finished::new(text, summary).with_status(status))
}

/// Joins shards or tasks in `folder`, and writes the report.
pub(crate) fn merge(
    merge: Merge,
    folder: &Path,
    watch: &Watch,
) -> Result<Finished<Summary>, Failure> {
    let conditions = merge.contest().conditions.clone();
    let summary =
        merge.run(folder, watch.flag(), &mut relay_merge(watch)).map_err(arena_failure(watch))?;
    let report = write_report(folder, watch.is_stopped(), watch)?;
    let text = format!("{}\n{report}", text::summary(&summary, &conditions));
    // An SPRT whose shards have not got as far as a verdict is undecided.
    let is_open = summary.interrupted && summary.test.is_some() && !watch.is_stopped();
    let status = if is_open { Status::Undecided } else { status(&summary) };
    Ok(Finished::new(text, summary).with_status(status))
}

/// What the match or SPRT in `folder` printed when it ended.
pub fn summary_text(folder: &Path) -> Result<String, Failure> {
    let manifest = plylab_store::Manifest::read(folder)?;
    let mut conditions: Conditions =
        serde_json::from_value(manifest.settings).map_err(Failure::bad_input)?;
    conditions.openings.book = manifest.inputs.first().map(|book| (&book.name).into());
    Ok(text::summary(&plylab_store::read_summary(folder)?, &conditions))
}

pub(crate) fn sharing(contest: Contest, machine: &Machine) -> Sharing {
    match contest.shard {
        Some(_) => Sharing::Whole,
        None => Sharing::Team { contest: contest.into(), log: machine.log.clone() },
    }
}

/// A listener for the arena, which passes on what is news to a watch.
pub(crate) fn relay(watch: &Watch) -> impl FnMut(plylab_arena::Event) {
    |event| event.shared().into_iter().for_each(|event| watch.tell(event))
}

/// The same for a merge, in which no play begins.
pub(crate) fn relay_merge(watch: &Watch) -> impl FnMut(plylab_arena::Event) {
    |event| match event.shared() {
        Some(Event::Started(progress)) => watch.tell(Event::Games(progress)),
        Some(event) => watch.tell(event),
        None => {}
    }
}

/// An engine that was given up on after a stop is not to blame.
pub fn arena_failure(watch: &Watch) -> impl Fn(Error) -> Failure {
    |error| Failure::unless_stopped(watch, error.is_bad_input(), error)
}

/// Writes the report, and returns its path.
pub fn write_report(folder: &Path, is_interrupted: bool, watch: &Watch) -> Result<String, Failure> {
    if is_interrupted {
        watch.note(Failure::resumable(folder));
    }
    Ok(plylab_report::write(folder)?.path.display().to_string())
}

fn status(summary: &Summary) -> Status {
    match summary.test.as_ref().map(|test| test.verdict) {
        _ if summary.interrupted => Status::Interrupted,
        None | Some(Some(Verdict::Passed)) => Status::Done,
        Some(Some(Verdict::Failed)) => Status::SprtFailed,
        Some(Some(Verdict::Undecided)) => Status::Undecided,
        Some(None) => Status::Broken,
    }
}
