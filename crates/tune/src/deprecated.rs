//! The tuner's own way to follow a run, from before all runs shared one.

#![expect(deprecated, reason = "this is where they are kept working")]

use std::{
    path::{Path, PathBuf},
    sync::atomic::AtomicBool,
};

use plylab_formats::Event as Shared;

use crate::{Band, Error, Settings, Summary};

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the variants say what the fields hold")]
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub enum Event<'a> {
    /// This many positions have been chosen so far.
    Read { positions: u64 },
    /// The optimiser took a step, to this training loss.
    Step { number: usize, loss: f64 },
    /// The weights are fitted, and their intervals come next.
    Intervals,
    /// The fit of this rating band begins.
    Band(&'a Band),
    /// Some input was skipped or is suspect.
    Warning(&'a str),
}

/// How a caller follows a run, and stops it.
#[derive(Clone, Copy)]
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub struct Watch<'a> {
    /// Once set, the run soon ends with [`Error::Interrupted`].
    pub stop: &'a AtomicBool,
    /// Called with each event.
    pub tell: &'a (dyn Fn(Event) + Sync),
}

/// Fits weights to `files`, and writes the run folder `folder`.
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub fn tune(
    files: &[PathBuf],
    settings: &Settings,
    folder: &Path,
    watch: &Watch,
) -> Result<Summary, Error> {
    let listener = |event| match event {
        Shared::Count { done, .. } => (watch.tell)(Event::Read { positions: done }),
        Shared::Loss { step, train_loss, .. } => {
            (watch.tell)(Event::Step { number: step as usize, loss: train_loss })
        }
        Shared::Intervals => (watch.tell)(Event::Intervals),
        Shared::Band(band) => (watch.tell)(Event::Band(&band)),
        Shared::Warning { text } => (watch.tell)(Event::Warning(&text)),
        _ => {}
    };
    settings.run(files, folder, &plylab_formats::Watch::new(listener).with_flag(watch.stop))
}
