//! One HTML file from a run folder: no network, no script, and the answer in its first sentence.
//!
//! A page reads the folder alone, so a report can be remade at any time and on any machine.

#![expect(deprecated, reason = "the pages are made of `kit`")]

mod error;
#[deprecated(note = "it is for plylab's own pages, and gets nothing new; `write` makes a report")]
#[doc(hidden)]
pub mod kit;
mod pages;
#[doc(hidden)]
pub mod standing;

use std::path::{Path, PathBuf};

pub use error::{Error, Result};

use kit::{Folder, Page};
use plylab_formats::lab::RunStatus;

/// The name of the report in a run folder.
pub const REPORT_FILE: &str = "report.html";

/// The style sheet of every page.
#[doc(hidden)]
pub const STYLE: &str = include_str!("kit/style.css");

/// A report that has been written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// The HTML file.
    pub path: PathBuf,
    /// The sentence that it opens with, as plain text.
    pub answer: String,
}

/// Writes the `report.html` of the run in `folder`, replacing any older one.
pub fn write(folder: &Path) -> Result<Report> {
    let folder = Folder::open(folder)?;
    let page = page(&folder)?;
    // A member's page is sent on alone, and should not name the rest of the club.
    let mut manifest = folder.manifest().clone();
    manifest.settings.as_object_mut().map(|settings| settings.shift_remove("roster"));
    for (file, page) in pages::further_pages(&folder)? {
        let path = folder.path(&file);
        let made = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        made.map_err(|cause| plylab_store::Error::Write { path: path.clone(), cause })?;
        plylab_store::write_file(path, page.document(&manifest))?;
    }
    save(&page, &folder)
}

/// The same for a run that has not ended. `results` is a folder with its files as they stand.
#[doc(hidden)]
pub fn write_unfinished(
    folder: &Path,
    run: &RunStatus,
    stages: &[RunStatus],
    results: Option<&Path>,
) -> Result<Report> {
    let mut page = match results {
        Some(results) => page(&Folder::open(results)?)?,
        None => standing::page(run, stages),
    };
    page.answer = [standing::preamble(run), page.answer].into_iter().collect();
    save(&page, &Folder::open(folder)?)
}

fn page(folder: &Folder) -> Result<Page> {
    pages::page(folder).map_err(|error| match error {
        Error::Query(_) => folder.damaged_table().unwrap_or(error),
        error => error,
    })
}

fn save(page: &Page, folder: &Folder) -> Result<Report> {
    let path = folder.path(REPORT_FILE);
    plylab_store::write_file(&path, page.document(folder.manifest()))?;
    Ok(Report { path, answer: page.answer.plain_text().trim_end().into() })
}
