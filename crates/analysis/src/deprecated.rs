//! The analysis's own way to follow a run, from before all runs shared one.

#![expect(deprecated, reason = "this is where they are kept working")]

use std::{
    panic::resume_unwind,
    path::Path,
    sync::{atomic::AtomicBool, mpsc},
    thread,
};

use plylab_formats::{Event as Shared, Unit, Watch};
use plylab_pgn::Problem;

use crate::{Merge, Settings, Summary, error::Result};

/// What happens on the way.
#[derive(Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are counts")]
#[deprecated(note = "use `Settings::run` or `Merge::join`, with `plylab_formats::Watch`")]
pub enum Event {
    /// A game was skipped, or read with a warning.
    Problem(Problem),
    /// So many games are done. The total is known if the input could be counted first.
    Games { done: u64, total: Option<u64> },
    /// So many mistakes have been tried as puzzles.
    Puzzles { done: u64, total: u64 },
}

/// Analyses games into `folder`, searching only what its journal does not hold yet.
#[deprecated(note = "use `Settings::run` or `Merge::join`, with `plylab_formats::Watch`")]
pub fn run(
    settings: &Settings,
    folder: &Path,
    stop: &AtomicBool,
    report: impl FnMut(Event),
) -> Result<Summary> {
    relay(stop, report, |watch| settings.run(folder, watch))
}

impl Merge {
    /// Writes the whole analysis to `folder`.
    #[deprecated(note = "use `Settings::run` or `Merge::join`, with `plylab_formats::Watch`")]
    pub fn run(
        &self,
        folder: &Path,
        stop: &AtomicBool,
        report: impl FnMut(Event),
    ) -> Result<Summary> {
        relay(stop, report, |watch| self.join(folder, watch))
    }
}

/// `report` may not leave its thread, so the work does.
fn relay(
    stop: &AtomicBool,
    mut report: impl FnMut(Event),
    work: impl FnOnce(&Watch) -> Result<Summary> + Send,
) -> Result<Summary> {
    // With no room in the channel, a `report` that sets `stop` is heeded at once.
    let (sender, events) = mpsc::sync_channel(0);
    thread::scope(|scope| {
        let worker = scope
            .spawn(move || work(&Watch::new(move |event| _ = sender.send(event)).with_flag(stop)));
        for event in events {
            match event {
                Shared::Problem(problem) => report(Event::Problem(problem)),
                Shared::Count { unit: Unit::Games, done, total } => {
                    report(Event::Games { done, total })
                }
                Shared::Count { done, total: Some(total), .. } => {
                    report(Event::Puzzles { done, total })
                }
                _ => {}
            }
        }
        worker.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}
