//! The page of a run whose kind this release does not know: its summary as it stands.

use crate::Result;
use crate::kit::{Folder, Page, Section, Table, html};

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let kind = &folder.manifest().kind;
    let answer = html!("This is the summary of a <code>{}</code> run.", kind);
    let summary = Table::of_json(&folder.summary()?);
    Ok(Page::new(kind, answer).section(Section::new("Summary").with(summary)))
}
