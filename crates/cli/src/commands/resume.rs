//! `plylab resume`.

use std::{env, path::PathBuf};

use plylab_jobs::{Failure, Finished, Job, Runner, lab::launch};
use plylab_store::{MANIFEST_FILE, Manifest, STAGE_FILE, invocations};
use serde_json::Value;

/// Carry on with a run, by the command line and the commits that it was started with
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab resume runs/sprt-007")]
pub(crate) struct ResumeJob {
    /// The run folder. A stage's resumes its whole pipeline
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Job for ResumeJob {
    const COMMAND: &str = "resume";
    const IS_STAGE: bool = false;
    type Summary = Value;

    fn work(self, runner: &Runner) -> Result<Finished, Failure> {
        let shown = self.folder.display();
        let folder = self.folder.canonicalize();
        let mut folder =
            folder.map_err(|cause| Failure::bad_input(format_args!("{shown}: {cause}")))?;
        if folder.join(STAGE_FILE).exists() && folder.with_file_name(MANIFEST_FILE).exists() {
            folder.pop();
        } else {
            Manifest::read(&self.folder)?;
        }
        let launch = invocations::read(&folder)?.into_iter().rev().find_map(|it| it.launch);
        let mut launch = launch.ok_or_else(|| {
            Failure::bad_input(format_args!(
                "{shown} has no record of its command line; repeat its command with --out {shown}"
            ))
        })?;
        invocations::read_diffs(&folder, &mut launch.pins)?;

        let here = env::current_dir().map_err(Failure::bad_input)?;
        if !launch.directory.is_dir() {
            let gone = std::mem::replace(&mut launch.directory, here.clone());
            runner.watch().warn(format_args!(
                "it was started in {}, which is gone; its files are looked for from here",
                gone.display()
            ));
        }
        // The paths that the run prints have to hold for whoever reads them here.
        let near =
            folder.strip_prefix(&here).ok().filter(|it| launch.directory == here && *it != "");
        launch::set_out(&mut launch.command, near.unwrap_or(&folder));
        runner.watch().note(crate::table::plain(&launch.command_line()));
        launch::adopt(launch, runner)?.run(runner)
    }
}
