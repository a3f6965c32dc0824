//! The miner's own way to follow a run, from before all runs shared one.

#![expect(deprecated, reason = "this is where they are kept working")]

use std::{path::Path, sync::atomic::AtomicBool};

use plylab_formats::{Event as Shared, Unit, Watch};
use plylab_pgn::Problem;

use crate::{Error, Settings, Summary};

/// News of a run.
#[non_exhaustive]
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub enum Event<'a> {
    /// So many puzzles have been mined.
    Mined(usize),
    /// So many have been checked.
    Checked(usize),
    /// A game was skipped or repaired.
    Problem(&'a Problem),
    /// A row of the reference was skipped.
    Skipped(&'a str),
}

/// Fills the run folder `folder`, or resumes the run in it, on rayon's threads.
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub fn run(
    settings: &Settings,
    folder: &Path,
    stop: &AtomicBool,
    watch: &(dyn Fn(Event) + Sync),
) -> Result<Summary, Error> {
    let listener = |event| match event {
        Shared::Count { unit: Unit::PuzzlesMined, done, .. } => watch(Event::Mined(done as usize)),
        Shared::Count { done, .. } => watch(Event::Checked(done as usize)),
        Shared::Problem(problem) => watch(Event::Problem(&problem)),
        Shared::Warning { text } => watch(Event::Skipped(&text)),
        _ => {}
    };
    settings.run(folder, &Watch::new(listener).with_flag(stop))
}
