//! One page for each kind of run.

mod analyse;
mod bisect;
mod calibrate;
mod datagen;
mod games;
mod pipeline;
mod plain;
mod puzzles;
mod rated;
mod suite;
mod train;
mod tune;
mod viewer;

use plylab_formats::Kind;

use crate::Result;
use crate::kit::{Folder, Page};

/// The page for the kind of run that `folder` holds.
pub(crate) fn page(folder: &Folder) -> Result<Page> {
    let kind = Kind::named(&folder.manifest().kind);
    let Some(shard) = folder.manifest().shard else { return page_of_kind(folder, kind) };
    // A shard of an SPRT has games, and no test.
    let page =
        page_of_kind(folder, if kind == Some(Kind::Sprt) { Some(Kind::Match) } else { kind })?;
    let warning =
        format!("This is shard {shard} alone. For the result, join the shards with plylab merge.");
    Ok(page.warnings([warning]))
}

/// The pages that go with it, each with its path within the folder.
pub(crate) fn further_pages(folder: &Folder) -> Result<Vec<(String, Page)>> {
    match Kind::named(&folder.manifest().kind) {
        Some(Kind::Analyse) => analyse::member_pages(folder),
        _ => Ok(Vec::new()),
    }
}

fn page_of_kind(folder: &Folder, kind: Option<Kind>) -> Result<Page> {
    match kind {
        Some(Kind::Match) => games::matches::page(folder),
        Some(Kind::Sprt) => games::sprt::page(folder),
        Some(Kind::Spsa) => games::spsa::page(folder),
        Some(Kind::Analyse) => analyse::page(folder),
        Some(Kind::Calibrate) => calibrate::page(folder),
        Some(Kind::Pipeline) => pipeline::page(folder),
        Some(Kind::Puzzles) => puzzles::page(folder),
        Some(Kind::Datagen) => datagen::page(folder),
        Some(Kind::Train) => train::page(folder),
        Some(Kind::Tune) => tune::page(folder),
        Some(Kind::Bisect) => bisect::page(folder),
        Some(Kind::Suite) => suite::page(folder),
        _ => plain::page(folder),
    }
}
