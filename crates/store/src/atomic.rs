//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{Error, FORMAT_VERSION, Result};

/// Ends the name of a file that is still being written.
pub(crate) const PARTIAL_SUFFIX: &str = ".partial";

const BUFFER_BYTES: usize = 1 << 16;

/// A buffered file that takes its name only on [`commit`](Self::commit).
///
/// Until then an older file of that name stays as it is. Dropping it discards what was written.
#[derive(Debug)]
pub struct AtomicFile {
    // Declared first so that it closes before the partial file is removed, as Windows needs.
    writer: BufWriter<File>,
    partial: Partial,
    path: PathBuf,
}

#[derive(Debug)]
struct Partial(PathBuf);

impl Drop for Partial {
    fn drop(&mut self) {
        // After a commit there is nothing left to remove.
        let _ = fs::remove_file(&self.0);
    }
}

impl AtomicFile {
    /// Starts the file that will become `path`.
    pub fn create(path: impl Into<PathBuf>) -> Result<Self> {
        let path = path.into();
        let partial = Self::partial_path(&path);
        let file = File::create(&partial).map_err(Error::writing(&path))?;
        Ok(Self {
            writer: BufWriter::with_capacity(BUFFER_BYTES, file),
            partial: Partial(partial),
            path,
        })
    }

    /// Where the file that will become `path` is written.
    #[doc(hidden)]
    pub fn partial_path(path: &Path) -> PathBuf {
        let mut partial = path.as_os_str().to_owned();
        partial.push(PARTIAL_SUFFIX);
        partial.into()
    }

    /// Turns a failure of one of the [`Write`] methods into an error that names the file.
    pub fn error(&self, cause: io::Error) -> Error {
        Error::writing(&self.path)(cause)
    }

    /// Sends the contents to the disk and gives the file its name.
    pub fn commit(self) -> Result<()> {
        let file = self.writer.into_inner().map_err(Error::writing(&self.path))?;
        file.sync_data().map_err(Error::writing(&self.path))?;
        drop(file);
        fs::rename(&self.partial.0, &self.path).map_err(Error::writing(&self.path))
    }
}

impl Write for AtomicFile {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Replaces the file at `path` with `contents` in one step.
pub fn write_file(path: impl Into<PathBuf>, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(contents.as_ref()).map_err(|cause| file.error(cause))?;
    file.commit()
}

/// Replaces the file at `path` with `value` as JSON, in one step.
pub fn write_json(path: &Path, value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value).map_err(Error::Encode)?;
    write_file(path, text + "\n")
}

/// Reads a JSON object that has a `format`, unless the file is not there.
pub fn read_versioned<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    let bytes = match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
        read => read.map_err(Error::reading(path))?,
    };
    // A newer format may have any shape, so its version is looked at before the rest.
    let Version { format } = serde_json::from_slice(&bytes).map_err(Error::malformed(path))?;
    if format > u64::from(FORMAT_VERSION) {
        return Err(Error::NewerFormat { path: path.to_owned(), found: format });
    }
    serde_json::from_slice(&bytes).map(Some).map_err(Error::malformed(path))
}
