//! One page for each kind of run.

mod analyse;
mod calibrate;
mod datagen;
mod games;
mod pipeline;
mod plain;
mod puzzles;
mod train;
mod tune;

use crate::Result;
use crate::kit::{Folder, Page};

/// The page for the kind of run that `folder` holds.
pub(crate) fn page(folder: &Folder) -> Result<Page> {
    let Some(shard) = folder.manifest().shard else {
        return page_of_kind(folder, &folder.manifest().kind);
    };
    // A shard of an SPRT has games, and no test.
    let page = page_of_kind(folder, &folder.manifest().kind.replace("sprt", "match"))?;
    let warning =
        format!("This is shard {shard} alone. For the result, join the shards with plylab merge.");
    Ok(page.warnings([warning]))
}

fn page_of_kind(folder: &Folder, kind: &str) -> Result<Page> {
    match kind {
        "match" => games::matches::page(folder),
        "sprt" => games::sprt::page(folder),
        "spsa" => games::spsa::page(folder),
        "analyse" => analyse::page(folder),
        "calibrate" => calibrate::page(folder),
        "pipeline" => pipeline::page(folder),
        "puzzles" => puzzles::page(folder),
        "datagen" => datagen::page(folder),
        "train" => train::page(folder),
        "tune" => tune::page(folder),
        _ => plain::page(folder),
    }
}
