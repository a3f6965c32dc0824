//! Finds the runs under a folder.

use std::{
    fs,
    path::{Path, PathBuf},
};

use plylab_formats::{Kind, lab::RunStatus};
use plylab_store::{MANIFEST_FILE, STAGE_FILE};
use rayon::prelude::*;

use super::status::status;

/// How far below the folder a run may lie. It also ends a loop of links.
const MAX_DEPTH: usize = 5;

/// The run in `folder` or all those under it, the oldest first. A pipeline's stages follow it.
pub fn survey(folder: &Path) -> Vec<RunStatus> {
    let mut runs: Vec<_> = find(folder, MAX_DEPTH).par_iter().map(|run| with_stages(run)).collect();
    runs.sort_by(|a, b| (&a[0].started, &a[0].folder).cmp(&(&b[0].started, &b[0].folder)));
    runs.concat()
}

fn find(folder: &Path, depth: usize) -> Vec<PathBuf> {
    match depth {
        _ if folder.join(MANIFEST_FILE).exists() => vec![folder.into()],
        0 => Vec::new(),
        _ => subfolders(folder).flat_map(|inner| find(&inner, depth - 1)).collect(),
    }
}

fn with_stages(folder: &Path) -> Vec<RunStatus> {
    let mut runs = vec![status(folder)];
    if Kind::named(&runs[0].kind) == Some(Kind::Pipeline) {
        let stages = subfolders(folder).filter(|stage| stage.join(MANIFEST_FILE).exists());
        // Several stages can start within one second.
        let mut stages: Vec<_> = stages
            .map(|stage| {
                (stage.join(STAGE_FILE).metadata().and_then(|it| it.modified()).ok(), stage)
            })
            .collect();
        stages.sort();
        runs.extend(stages.iter().map(|(_, stage)| status(stage)));
    }
    runs
}

fn subfolders(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    shown.map(|entry| entry.path()).filter(|path| path.is_dir())
}
