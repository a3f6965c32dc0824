//! What the caller lends to the players of a run.

use std::{
    fmt,
    fs::OpenOptions,
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError, atomic::AtomicBool},
};

use plylab_formats::{Event, Watch};

use crate::Audit;

/// What preparing and running a player may use.
#[derive(Clone, Default)]
pub struct Context {
    pub(crate) logs: Vec<Arc<Log>>,
    pub(crate) build_cache: Option<PathBuf>,
    pub(crate) audit: Option<Arc<Audit>>,
    watch: Watch<'static>,
}

impl Context {
    /// Appends the whole exchange with every UCI process to the file at `path`.
    pub fn with_log(self, path: &Path) -> io::Result<Self> {
        Ok(self.with_log_to(OpenOptions::new().create(true).append(true).open(path)?))
    }

    /// Writes that exchange to `writer`, as well as to any log given before.
    #[must_use]
    pub fn with_log_to(mut self, writer: impl Write + Send + 'static) -> Self {
        self.logs.push(Arc::new(Log(Mutex::new(Some(Box::new(writer))))));
        self
    }

    /// Keeps `git=` builds in `folder`, and not in `$PLYLAB_CACHE` or the user's cache folder.
    #[must_use]
    pub fn with_build_cache(self, folder: PathBuf) -> Self {
        Self { build_cache: Some(folder), ..self }
    }

    /// Has `watch` told of what takes long or goes wrong outside a game, such as a build. Once it is
    /// stopped, every wait for a process soon ends with
    /// [`FaultKind::Interrupted`](crate::FaultKind::Interrupted), which is no fault of the player.
    #[must_use]
    pub fn with_watch(self, watch: &Watch<'static>) -> Self {
        Self { watch: watch.clone(), ..self }
    }

    /// Sets the listener of that watch alone.
    #[must_use]
    pub fn with_notes(self, note: impl Fn(&str) + Send + Sync + 'static) -> Self {
        let listener = move |event| {
            if let Event::Note { text } = event {
                note(&text);
            }
        };
        Self { watch: self.watch.with_listener(listener), ..self }
    }

    /// Sets the stop flag of that watch alone.
    #[must_use]
    pub fn with_stop(self, stop: &'static AtomicBool) -> Self {
        Self { watch: self.watch.with_flag(stop), ..self }
    }

    /// Puts every UCI process under `audit`.
    #[doc(hidden)]
    #[must_use]
    pub fn with_audit(self, audit: Audit) -> Self {
        Self { audit: Some(Arc::new(audit)), ..self }
    }

    pub(crate) fn note(&self, text: impl fmt::Display) {
        self.watch.note(text);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.watch.is_stopped()
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Context").finish_non_exhaustive()
    }
}

/// What all processes log to, until writing to it fails.
pub(crate) struct Log(Mutex<Option<Box<dyn Write + Send>>>);

impl Log {
    /// Appends whole lines. Only the first failure is returned.
    pub(crate) fn append(&self, lines: &str) -> io::Result<()> {
        let mut file = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let written = file.as_mut().map_or(Ok(()), |file| file.write_all(lines.as_bytes()));
        written.inspect_err(|_| *file = None)
    }
}
