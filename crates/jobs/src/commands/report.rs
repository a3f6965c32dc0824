//! `plylab report`.

use std::path::PathBuf;

use serde_json::json;

use crate::{Failure, Finished, Input, Job, Runner};

/// Write a run's report.html from its folder alone; an unfinished run's gives its present standing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab report runs/sprt-001")]
pub(super) struct ReportJob {
    /// The run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Job for ReportJob {
    const COMMAND: &str = "report";
    const STOPS_CLEANLY: bool = false;
    type Summary = serde_json::Value;

    fn reads(&self) -> Vec<Input<'_>> {
        vec![Input::File(&self.folder)]
    }

    fn work(self, _: &Runner) -> Result<Finished, Failure> {
        let report = crate::lab::report(&self.folder)?;
        let (answer, path) = (report.answer, report.path.to_string_lossy());
        Ok(Finished::new(format!("{answer}\n{path}"), json!({ "answer": answer, "report": path })))
    }
}
