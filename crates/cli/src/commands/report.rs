//! `plylab report`.

use std::path::PathBuf;

use serde_json::json;

use crate::{
    console::Console,
    finish::{Failure, Finished},
};

/// Write a run's report.html again, from its folder alone
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab report runs/sprt-001")]
pub(crate) struct Args {
    /// The run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Args {
    pub(crate) fn run(self, _: &Console) -> Result<Finished, Failure> {
        let report = plylab_report::write(&self.folder)?;
        let path = report.path.to_string_lossy();
        Finished::new(
            format!("{}\n{path}", report.answer),
            &json!({ "answer": report.answer, "report": path }),
        )
    }
}

impl From<plylab_report::Error> for Failure {
    fn from(error: plylab_report::Error) -> Self {
        Self::of(error.is_bad_input(), error)
    }
}
