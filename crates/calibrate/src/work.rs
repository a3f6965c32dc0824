//! What every step of a calibration shares: the watch and the cache.

use std::{
    fmt::{Debug, Display},
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, PoisonError},
};

use plylab_formats::{Event, Unit, Watch};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Error, error::Result};

/// Part of every key in the cache. It changes when the same key would give another result.
const CACHE_VERSION: u32 = 2;
const MAX_WARNINGS: usize = 30;

/// All that an entry of the cache depends on. Its JSON names the entry.
pub(crate) trait Key: Serialize + Debug {}

impl<T: Serialize + Debug> Key for T {}

pub(crate) struct Work<'a> {
    /// The caller's watch, wrapped so that warnings are also kept for the summary.
    pub(crate) watch: Watch<'a>,
    cache: PathBuf,
    warnings: Arc<Mutex<Vec<String>>>,
}

impl<'a> Work<'a> {
    pub(crate) fn new(cache: PathBuf, watch: &Watch<'a>) -> Self {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let (kept, caller) = (warnings.clone(), watch.clone());
        let watch = watch.clone().with_listener(move |event| {
            let Event::Warning { text } = event else { return caller.tell(event) };
            let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
            let text = match kept.len() {
                ..MAX_WARNINGS => text,
                MAX_WARNINGS => "further warnings are not shown".into(),
                _ => return,
            };
            caller.warn(&text);
            kept.push(text);
        });
        Self { watch, cache, warnings }
    }

    /// Fails if the run is to stop.
    pub(crate) fn go_on(&self) -> Result<()> {
        if self.watch.is_stopped() { Err(Error::Interrupted) } else { Ok(()) }
    }

    /// Reports progress, and fails if the run is to stop.
    pub(crate) fn progress(&self, step: &str, done: usize, total: usize) -> Result<()> {
        self.watch.count(Unit::Other(step.into()), done as u64, Some(total as u64));
        self.go_on()
    }

    pub(crate) fn warn(&self, warning: impl Display) {
        self.watch.warn(warning);
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// The file in the cache for work of this kind that depends on `key` alone.
    pub(crate) fn cached(&self, kind: &str, key: impl Key) -> Result<PathBuf> {
        fs::create_dir_all(&self.cache).map_err(cache_error(&self.cache))?;
        let named = |key: String| {
            let hash = plylab_store::hash_bytes(format!("{CACHE_VERSION} {key}").as_bytes());
            self.cache.join(format!("{kind}-{}", &hash[..24]))
        };
        let path = named(serde_json::json!(key).to_string());
        // Release 0.1.0 hashed the key's `Debug` text, which Rust may change at any time.
        let former = named(format!("{key:?}"));
        Ok(if !path.exists() && former.exists() { former } else { path })
    }

    /// What `make` gives, from the cache if it was made before under the same `key`.
    pub(crate) fn remember<T: Serialize + DeserializeOwned>(
        &self,
        kind: &str,
        key: impl Key,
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_is_named_by_its_json_and_found_under_the_name_that_the_first_release_gave_it() {
        let folder = tempfile::tempdir().unwrap();
        let work = Work::new(folder.path().into(), &Watch::default());
        let file = |key: &str| {
            folder.path().join(format!("match-{}", &plylab_store::hash_bytes(key.as_bytes())[..24]))
        };
        fs::write(file(r#"2 ("old", Some(7), [300, 500])"#), "1").unwrap();
        let remember =
            |name| work.remember("match", (name, Some(7), [300, 500]), || Ok(2)).unwrap();
        assert_eq!((remember("old"), remember("new")), (1, 2));
        assert!(file(r#"2 ["new",7,[300,500]]"#).exists());
    }
}
