//! `plylab init`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use plylab_pipeline::Source;
use serde_json::json;

use crate::{Failure, Finished, Job, Runner};

/// Write the built-in pipelines out as files, to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab init\n  plylab run pipelines/quick.toml")]
pub(super) struct InitJob {
    /// Where to put them. A file that is there already is left as it is
    #[arg(value_name = "DIR", default_value = "pipelines")]
    folder: PathBuf,
}

impl Job for InitJob {
    const COMMAND: &str = "init";
    const STOPS_CLEANLY: bool = false;
    type Summary = serde_json::Value;

    fn work(self, _: &Runner) -> Result<Finished, Failure> {
        let refuse =
            |path: &Path, cause| Failure::bad_input(format!("{}: {cause}", path.display()));
        fs::create_dir_all(&self.folder).map_err(|cause| refuse(&self.folder, cause))?;
        let (mut written, mut kept, mut text) = (Vec::new(), Vec::new(), String::new());
        for source in Source::all_built_in() {
            let path = self.folder.join(format!("{}.toml", source.name()));
            let shown = path.display().to_string();
            if path.symlink_metadata().is_ok() {
                text += &format!("kept your {shown}\n");
                kept.push(shown);
            } else {
                plylab_store::write_file(&path, source.text())?;
                text += &format!("wrote {shown}\n");
                written.push(shown);
            }
        }
        Ok(Finished::new(text, json!({ "written": written, "kept": kept })))
    }
}
