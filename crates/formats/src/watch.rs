//! How a caller follows a run, and stops it.

use std::{
    borrow::Borrow,
    fmt,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use crate::Event;

/// Hears a run's [`Event`]s, from any thread, and can ask the run to stop. Its clones are one watch.
///
/// ```
/// use plylab_formats::Watch;
///
/// let watch = Watch::new(|event| println!("{}", serde_json::json!(event)));
/// let remote = watch.clone();
/// std::thread::spawn(move || remote.stop()).join().unwrap();
/// assert!(watch.is_stopped());
/// ```
#[derive(Clone)]
pub struct Watch<'a> {
    stop: Arc<dyn Borrow<AtomicBool> + Send + Sync + 'a>,
    listener: Arc<dyn Fn(Event) + Send + Sync + 'a>,
}

impl<'a> Watch<'a> {
    /// Has `listener` told of each event.
    pub fn new(listener: impl Fn(Event) + Send + Sync + 'a) -> Self {
        Self { stop: Arc::new(AtomicBool::new(false)), listener: Arc::new(listener) }
    }

    /// The same listener, with a flag of the caller's own to stop by.
    #[must_use]
    pub fn with_flag(self, flag: impl Borrow<AtomicBool> + Send + Sync + 'a) -> Self {
        Self { stop: Arc::new(flag), ..self }
    }

    /// Another listener, for a watch that stops when this one does.
    #[must_use]
    pub fn with_listener(self, listener: impl Fn(Event) + Send + Sync + 'a) -> Self {
        Self { listener: Arc::new(listener), ..self }
    }

    /// Asks the run to keep its finished work and end soon.
    pub fn stop(&self) {
        self.flag().store(true, Relaxed);
    }

    /// Whether that has been asked.
    pub fn is_stopped(&self) -> bool {
        self.flag().load(Relaxed)
    }

    /// The flag that says so.
    pub fn flag(&self) -> &AtomicBool {
        (*self.stop).borrow()
    }

    /// Passes an event to the listener.
    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }

    /// Tells of an [`Event::Warning`].
    pub fn warn(&self, text: impl fmt::Display) {
        self.tell(Event::Warning { text: text.to_string() });
    }

    /// Tells of an [`Event::Note`].
    pub fn note(&self, text: impl fmt::Display) {
        self.tell(Event::Note { text: text.to_string() });
    }

    /// Tells of an [`Event::Count`].
    pub fn count(&self, unit: crate::Unit, done: u64, total: Option<u64>) {
        self.tell(Event::Count { unit, done, total });
    }
}

/// Hears nothing.
impl Default for Watch<'_> {
    fn default() -> Self {
        Self::new(drop)
    }
}

impl fmt::Debug for Watch<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Watch").field("is_stopped", &self.is_stopped()).finish_non_exhaustive()
    }
}
