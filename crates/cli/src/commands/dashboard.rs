//! `plylab dashboard`.

use std::{path::PathBuf, thread};

use plylab_jobs::{Failure, Finished, Job, Runner};
use plylab_store::RUNS_FOLDER;
use serde_json::{Value, json};

use crate::console;

/// Serve a live page of the queue and the runs. It only reads
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab dashboard runs --port 8065")]
pub(crate) struct DashboardJob {
    /// A folder of runs [default: runs]
    #[arg(value_name = "DIR")]
    folder: Option<PathBuf>,

    /// The queue's folder [default: queue, in that folder]
    #[arg(long, value_name = "DIR")]
    queue: Option<PathBuf>,

    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8065)]
    port: u16,
}

impl Job for DashboardJob {
    const COMMAND: &str = "dashboard";
    const IS_STAGE: bool = false;
    const STOPS_CLEANLY: bool = false;
    type Summary = Value;

    fn work(self, _: &Runner) -> Result<Finished, Failure> {
        // The usual folder may come into being later.
        if let Some(folder) = &self.folder {
            let refuse = |cause| Failure::bad_input(format_args!("{}: {cause}", folder.display()));
            folder.read_dir().map_err(refuse)?;
        }
        let folder = self.folder.unwrap_or(RUNS_FOLDER.into());
        let url =
            plylab_dashboard::serve(folder, self.queue, self.port).map_err(Failure::bad_input)?;
        console::summarise(&Finished::new(&url, json!({ "url": url })))?;
        console::note("Open it in a browser. Ctrl-C stops.");
        loop {
            thread::park();
        }
    }
}
