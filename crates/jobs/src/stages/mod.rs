//! Jobs as the stages of a pipeline.

mod commands;
mod key;

use std::path::Path;

use plylab_formats::Event;
use plylab_pipeline::{Ending, Need, Plan, Step, Summary};

pub(crate) use self::commands::Stages;
use crate::{Failure, Finished, Runner, Status};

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
pub(crate) fn here(plan: &Plan, out: &Path, runner: &Runner) -> Result<Finished<Summary>, Failure> {
    let execute = |step: &Step| Ok(runner.catalogue().parse(&step.arguments)?.run(runner)?);
    walk(plan, out, None, runner, execute).map_err(|halt| match halt {
        Halt::Failed(failure) => failure,
        Halt::HandedOver => unreachable!("no stage is handed over here"),
    })
}

/// Has `execute` run each stage that is not current, and writes the report. The stages up to
/// `announced` are not announced again.
pub(crate) fn walk(
    plan: &Plan,
    out: &Path,
    mut announced: Option<String>,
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
    let mut run_step = |step: &Step| {
        if watch.is_stopped() {
            return Err(Failure::interrupted().into());
        }
        let Finished { status, text, summary } = execute(step)?;
        watch.tell(Event::StageEnded { text });
        Ok((ending(status)?, summary))
    };
    let summary = plan.run(out, announce, |step| {
        run_step(step).map_err(|halt| match halt {
            Halt::Failed(failure) => Halt::Failed(at_stage(failure, step, out)),
            halt => halt,
        })
    });
    let summary = summary.map_err(|halt| match halt {
        // A stop cut short the build or the start of an engine, which is not to blame.
        Halt::Failed(Failure { status: Status::BadInput, .. }) if watch.is_stopped() => {
            Failure::interrupted().into()
        }
        halt => halt,
    })?;
    let report = plylab_report::write(out)?;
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

fn at_stage(failure: Failure, step: &Step, out: &Path) -> Failure {
    let message = match failure.status {
        Status::Interrupted => format!(
            "interrupted in stage `{}`; to resume the whole pipeline, repeat its command with --out {}",
            step.name,
            out.display()
        ),
        _ => format!("stage `{}`: {}", step.name, failure.message),
    };
    Failure { message, ..failure }
}
