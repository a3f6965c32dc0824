//! Jobs as the stages of a pipeline.

mod commands;
mod key;

use std::path::Path;

use plylab_formats::Event;
use plylab_pipeline::{Ending, Mishap, Need, Plan, Step, Summary};

pub(crate) use self::commands::Stages;
use crate::{Failure, Finished, Runner, Status, finish::how_to_resume};

/// Why a walk through the stages ended before the last.
pub(crate) enum Halt {
    /// Other jobs of a cluster carry on from here.
    HandedOver,
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Halt {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// Runs every stage in this process.
pub(crate) fn here(
    plan: &Plan,
    out: &Path,
    keep_going: bool,
    runner: &Runner,
) -> Result<Finished<Summary>, Failure> {
    let execute = |step: &Step| Ok(runner.catalogue().parse(&step.arguments)?.run(runner)?);
    walk(plan, out, None, keep_going, runner, execute).map_err(|halt| match halt {
        Halt::Failed(failure) => failure,
        Halt::HandedOver => unreachable!("no stage is handed over here"),
    })
}

/// Has `execute` run each stage that is not current, and writes the report. The stages up to
/// `announced` are not announced again. A broken stage ends the walk, unless it is to `keep_going`.
pub(crate) fn walk(
    plan: &Plan,
    out: &Path,
    mut announced: Option<String>,
    keep_going: bool,
    runner: &Runner,
    mut execute: impl FnMut(&Step) -> Result<Finished, Halt>,
) -> Result<Finished<Summary>, Halt> {
    let (watch, steps, mut number) = (runner.watch(), plan.steps(), 0);
    let announce = |need: &Need| {
        number += 1;
        if announced.is_some() {
            announced.take_if(|last| *last == need.stage);
        } else {
            watch.tell(Event::Stage { number, steps, need: need.clone() });
        }
    };
    let run_step = |step: &Step| {
        if watch.is_stopped() {
            return Err(Failure::interrupted().into());
        }
        let Finished { status, text, summary } = execute(step)?;
        watch.tell(Event::StageEnded { text });
        Ok((ending(status)?, summary))
    };
    let mut fatal = None;
    let weigh = |step: &Step, halt| match halt {
        // A stop may have cut short the build or the start of an engine, which is not to blame.
        Halt::Failed(failure) if failure.status == Status::Interrupted || watch.is_stopped() => {
            let message = format!("interrupted in stage `{}`; {}", step.name, how_to_resume(out));
            Mishap::Abort(Halt::Failed(Failure { message, ..Failure::interrupted() }))
        }
        Halt::Failed(Failure { status, message }) => {
            let at_stage = format!("stage `{}`: ", step.name);
            let reason = message.strip_prefix(&at_stage).unwrap_or(&message).to_owned();
            if keep_going {
                watch.tell(Event::StageEnded { text: format!("error: {reason}") });
            } else {
                fatal = Some(Failure { status, message: at_stage + &reason });
            }
            Mishap::Broke { reason, keep_going }
        }
        Halt::HandedOver => Mishap::Abort(halt),
    };
    let summary = plan.run_through(out, announce, run_step, weigh).inspect_err(|halt| {
        if matches!(halt, Halt::Failed(Failure { status: Status::Interrupted, .. })) {
            // The interruption is what there is to tell.
            _ = crate::lab::report(out);
        }
    })?;
    let report = plylab_report::write(out);
    if let Some(failure) = fatal {
        report.iter().for_each(|it| watch.note(format_args!("so far: {}", it.path.display())));
        return Err(failure.into());
    }
    let report = report?;
    let status = match summary.ending {
        Ending::Done => Status::Done,
        Ending::Undecided => Status::Undecided,
        Ending::Failed => Status::SprtFailed,
        Ending::Invalid => Status::Broken,
    };
    let text = format!("{}\n{}", report.answer, report.path.display());
    Ok(Finished::new(text, summary).with_status(status))
}

fn ending(status: Status) -> Result<Ending, Failure> {
    match status {
        Status::Done => Ok(Ending::Done),
        Status::SprtFailed => Ok(Ending::Failed),
        Status::Undecided => Ok(Ending::Undecided),
        Status::Broken => Ok(Ending::Invalid),
        Status::BadInput => Err(Failure::bad_input("its input was refused")),
        Status::Interrupted => Err(Failure::interrupted()),
    }
}
