//! The calibration's own way to follow a run, from before all runs shared one.

#![expect(deprecated, reason = "this is where they are kept working")]

use std::{path::Path, sync::atomic::AtomicBool};

use plylab_formats::{Event as Shared, Unit, Watch};
use plylab_players::Context;

use crate::{Settings, Summary, error::Result};

/// News from a calibration.
#[derive(Debug)]
#[non_exhaustive]
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub enum Event<'a> {
    /// Something that the user should know. It is kept in the summary too.
    Warning(&'a str),
    /// How far a step has come.
    Progress {
        /// What is being done: `judging moves`.
        step: &'a str,
        /// The units done.
        done: u64,
        /// The units in all.
        total: u64,
    },
}

/// Hears [`Event`]s, from any thread.
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

/// Does what `settings` ask for in the run folder `folder`, on rayon's current pool.
#[deprecated(note = "use `Settings::run`, with `plylab_formats::Watch`")]
pub fn calibrate(
    settings: &Settings,
    folder: &Path,
    context: &Context,
    stop: &AtomicBool,
    listener: Listener,
) -> Result<Summary> {
    let relay = |event| match event {
        Shared::Warning { text } => listener(Event::Warning(&text)),
        Shared::Count { unit: Unit::Other(step), done, total: Some(total) } => {
            listener(Event::Progress { step: &step, done, total })
        }
        _ => {}
    };
    settings.run(folder, context, &Watch::new(relay).with_flag(stop))
}
