//! What every step of a calibration shares: the stop flag, the listener and the cache.

use std::{
    fmt::Debug,
    fs, io,
    path::{Path, PathBuf},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, error::Result};

/// Part of every key in the cache. It changes when the same key would give another result.
const CACHE_VERSION: u32 = 2;
const MAX_WARNINGS: usize = 30;

/// News from a calibration.
#[derive(Debug)]
#[non_exhaustive]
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
pub type Listener<'a> = &'a (dyn Fn(Event) + Sync);

pub(crate) struct Work<'a> {
    pub(crate) stop: &'a AtomicBool,
    listener: Listener<'a>,
    cache: PathBuf,
    warnings: Mutex<Vec<String>>,
}

impl<'a> Work<'a> {
    pub(crate) fn new(cache: PathBuf, stop: &'a AtomicBool, listener: Listener<'a>) -> Self {
        Self { stop, listener, cache, warnings: Mutex::default() }
    }

    /// Fails if the run is to stop.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Reports progress, and fails if the run is to stop.
    pub(crate) fn progress(&self, step: &str, done: usize, total: usize) -> Result<()> {
        (self.listener)(Event::Progress { step, done: done as u64, total: total as u64 });
        self.go_on()
    }

    pub(crate) fn warn(&self, warning: impl Into<String>) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        let warning = match warnings.len() {
            ..MAX_WARNINGS => warning.into(),
            MAX_WARNINGS => "further warnings are not shown".into(),
            _ => return,
        };
        (self.listener)(Event::Warning(&warning));
        warnings.push(warning);
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The file in the cache for work of this kind that depends on `key` alone.
    pub(crate) fn cached(&self, kind: &str, key: impl Debug) -> Result<PathBuf> {
        fs::create_dir_all(&self.cache).map_err(cache_error(&self.cache))?;
        let hash = plylab_store::hash_bytes(format!("{CACHE_VERSION} {key:?}").as_bytes());
        Ok(self.cache.join(format!("{kind}-{}", &hash[..24])))
    }

    /// What `make` gives, from the cache if it was made before under the same `key`.
    pub(crate) fn remember<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        key: impl Debug,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let path = self.cached(kind, key)?;
        if let Ok(bytes) = fs::read(&path) {
            match serde_json::from_slice(&bytes) {
                Ok(value) => return Ok(value),
                Err(_) => self.warn(format!("{} is damaged, and is made anew", path.display())),
            }
        }
        let value = make()?;
        let bytes = serde_json::to_vec(&value).map_err(|it| cache_error(&path)(it.into()))?;
        plylab_store::write_file(path, bytes)?;
        Ok(value)
    }
}

pub(crate) fn cache_error(path: &Path) -> impl Fn(io::Error) -> Error {
    move |cause| Error::Cache { path: path.into(), cause }
}
