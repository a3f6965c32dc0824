//! How a caller follows the reading, and stops it.

use std::sync::atomic::AtomicBool;

/// How a caller follows the reading, and stops it.
#[derive(Clone, Copy)]
pub struct Watch<'a> {
    /// Once set, the work soon ends with [`Error::Interrupted`](crate::Error::Interrupted).
    pub stop: &'a AtomicBool,
    /// Called now and then with the positions read so far.
    pub progress: &'a dyn Fn(u64),
    /// Called when some input is skipped or is suspect.
    pub warn: &'a dyn Fn(&str),
}

impl Watch<'static> {
    /// Never stops the work, and is told nothing.
    pub const IDLE: Self = {
        static NEVER: AtomicBool = AtomicBool::new(false);
        Self { stop: &NEVER, progress: &|_| {}, warn: &|_| {} }
    };
}
