//! `plylab check-engine`.

use std::time::Duration;

use plylab_players::Spec;
use plylab_probe::{Conduct, Finding, Severity, check_engine};

use super::probe::failure;
use crate::{Failure, Finished, Input, Job, Runner, Status};

/// Test whether an engine keeps to UCI, and name what it does wrong
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab check-engine ./my-engine,option.Hash=16\n\n\
    Exit status: 0 passed, 1 failed.")]
pub(super) struct CheckEngineJob {
    /// The engine: a program or `git=REVISION`, then `,key=value` settings
    #[arg(value_name = "SPEC")]
    engine: Spec,

    /// Milliseconds by which an answer may be late
    #[arg(long, value_name = "MS", default_value_t = 300, value_parser = clap::value_parser!(u64).range(..=60_000))]
    time_margin: u64,

    /// Fail on a warning too
    #[arg(long)]
    strict: bool,
}

impl Job for CheckEngineJob {
    const COMMAND: &str = "check-engine";
    type Summary = Conduct;

    fn reads(&self) -> Vec<Input<'_>> {
        vec![Input::Engine(&self.engine)]
    }

    fn work(self, runner: &Runner) -> Result<Finished<Conduct>, Failure> {
        let (watch, terms) =
            (runner.watch(), (Duration::from_millis(self.time_margin), self.strict));
        let conduct =
            check_engine(&self.engine, terms, &runner.context(), watch).map_err(failure(watch))?;
        let status = if conduct.passed { Status::Done } else { Status::SprtFailed };
        Ok(Finished::new(text(&conduct), conduct).with_status(status))
    }
}

fn text(conduct: &Conduct) -> String {
    let mut text = String::new();
    for check in &conduct.checks {
        let is_its = |it: &&Finding| it.check == check.name || it.again_in.contains(&check.name);
        let findings: Vec<_> = conduct.findings.iter().filter(is_its).collect();
        let mark = match findings[..] {
            [] if check.ran => "ok",
            [] => "not run",
            _ if findings.iter().any(|it| it.severity == Severity::Fault) => "FAULT",
            _ => "warning",
        };
        text += &format!("{mark:8} {}\n", check.name);
        for finding in findings {
            if finding.check != check.name {
                text += &format!("         {} again\n", finding.kind);
                continue;
            }
            text += &format!("         {}: {}\n", finding.kind, finding.detail);
            for line in finding.sent.iter().filter(|line| *line != "isready") {
                text += &format!("           > {line}\n");
            }
        }
    }
    let named = |severity, label| {
        let of_it = conduct.findings.iter().filter(|finding| finding.severity == severity);
        let kinds: Vec<_> = of_it.map(|finding| finding.kind.to_string()).collect();
        if kinds.is_empty() { String::new() } else { format!(" {label}: {}.", kinds.join(", ")) }
    };
    let (faults, warnings) =
        (named(Severity::Fault, "Faults"), named(Severity::Warning, "Warnings"));
    let verdict = if conduct.passed { "passed" } else { "failed" };
    format!("{text}\n{} {verdict}.{faults}{warnings}", conduct.name)
}
