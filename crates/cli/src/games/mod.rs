//! What the commands that play games share: flags, progress and the summary's wording.

mod flags;
mod text;
mod watch;

use std::{path::Path, sync::atomic::Ordering::Relaxed};

use plylab_arena::{Contest, Event, Host, Merge, Summary};
use plylab_stats::Verdict;

pub(crate) use self::{
    flags::{GameFlags, PlayFlags, ShardFlags},
    watch::{Watch, standing},
};
use crate::{
    console::Console,
    finish::{Failure, Finished, Status},
    flags::Out,
};

/// Plays a match or an SPRT, and writes its report.
pub(crate) fn run(
    contest: Contest,
    host: Host,
    out: &Out,
    console: &Console,
) -> Result<Finished, Failure> {
    let (stop, kind, conditions) =
        (console.stop_flag(), contest.kind(), contest.conditions.clone());
    let shard =
        contest.shard.map(|shard| format!("Shard    {shard}; `plylab merge` gives the result\n"));
    let mut watch = Watch::new(console);
    let prepared = contest
        .prepare(host, &mut |event| watch.show(event))
        .map_err(|error| watch.failure(error))?;
    let folder = out.folder(kind)?;
    let summary = prepared
        .run(&folder, stop, &mut |event| watch.show(event))
        .map_err(|error| watch.failure(error))?;
    let report = watch.finish(&folder, summary.interrupted)?;
    let text =
        format!("{}{}\n{report}", shard.unwrap_or_default(), text::summary(&summary, &conditions));
    Ok(Finished::new(text, &summary)?.with_status(status(&summary)))
}

/// Joins shards or tasks in `folder`, and writes the report.
pub(crate) fn merge(merge: Merge, folder: &Path, console: &Console) -> Result<Finished, Failure> {
    let (stop, conditions) = (console.stop_flag(), merge.contest().conditions.clone());
    let mut watch = Watch::new(console);
    let summary = merge.run(folder, stop, &mut |event| match event {
        Event::Started(progress) => watch.start(&progress),
        event => watch.show(event),
    });
    let summary = summary.map_err(|error| watch.failure(error))?;
    let report = watch.finish(folder, stop.load(Relaxed))?;
    let text = format!("{}\n{report}", text::summary(&summary, &conditions));
    // An SPRT whose shards have not got as far as a verdict is undecided.
    let is_open = summary.interrupted && summary.test.is_some() && !stop.load(Relaxed);
    let status = if is_open { Status::Undecided } else { status(&summary) };
    Ok(Finished::new(text, &summary)?.with_status(status))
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
