//! `run.json`: everything that decides a run's results.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, FORMAT_VERSION, MANIFEST_FILE, Result, Shard, hash_file};

/// What a run is, as stored in its `run.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The version of the folder's layout.
    pub format: u32,
    /// The release that wrote the manifest.
    pub plylab: String,
    /// The command that makes the run, such as `match` or `tune`.
    pub kind: String,
    /// The seed of all its random choices.
    pub seed: u64,
    /// The command's settings, as a JSON object.
    pub settings: Value,
    /// The engines, in order.
    #[serde(default)]
    pub engines: Vec<Fingerprint>,
    /// The input files, in order.
    #[serde(default)]
    pub inputs: Vec<Fingerprint>,
    /// Which part of the run the folder holds, if not all of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

/// An engine or an input. A resume compares the hash alone, so files may move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fingerprint {
    /// What the user calls it.
    pub name: String,
    /// A hash of its contents.
    pub hash: String,
}

impl Fingerprint {
    /// Pairs a name with a hash of what it stands for.
    pub fn new(name: impl Into<String>, hash: impl Into<String>) -> Self {
        Self { name: name.into(), hash: hash.into() }
    }

    /// Hashes a file. A pipe, or `-` for standard input, can be read only once, so it gets the
    /// hash `stream`, which a resume never takes for the same input.
    pub fn of_file(path: &Path) -> Result<Self> {
        let is_stream = path == Path::new("-") || {
            let metadata = fs::metadata(path).map_err(Error::reading(path))?;
            !metadata.is_file() && !metadata.is_dir()
        };
        let hash = if is_stream { STREAM.to_owned() } else { hash_file(path)? };
        Ok(Self::new(path.to_string_lossy(), hash))
    }

    pub(crate) fn is_stream(&self) -> bool {
        self.hash == STREAM
    }
}

const STREAM: &str = "stream";

impl Manifest {
    /// A manifest with no engines or inputs yet.
    pub fn new(kind: &str, seed: u64, settings: &impl Serialize) -> Result<Self> {
        Ok(Self {
            format: FORMAT_VERSION,
            plylab: env!("CARGO_PKG_VERSION").to_owned(),
            kind: kind.to_owned(),
            seed,
            settings: serde_json::to_value(settings).map_err(Error::Encode)?,
            engines: Vec::new(),
            inputs: Vec::new(),
            shard: None,
        })
    }

    /// Adds an engine, with a hash of whatever decides how it plays.
    #[must_use]
    pub fn with_engine(mut self, name: impl Into<String>, hash: impl Into<String>) -> Self {
        self.engines.push(Fingerprint::new(name, hash));
        self
    }

    /// Hashes an input file and adds it.
    pub fn with_input(mut self, path: &Path) -> Result<Self> {
        self.inputs.push(Fingerprint::of_file(path)?);
        Ok(self)
    }

    /// Reads the manifest of the run in `folder`. It takes no lock, so the run may be going on.
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(MANIFEST_FILE);
        let bytes = fs::read(&path).map_err(|cause| match cause.kind() {
            ErrorKind::NotFound | ErrorKind::NotADirectory => {
                Error::NotARun { path: folder.to_owned() }
            }
            _ => Error::reading(&path)(cause),
        })?;
        // A newer format may have any shape, so its version is looked at before the rest.
        let json: Value = serde_json::from_slice(&bytes).map_err(Error::malformed(&path))?;
        match json["format"].as_u64() {
            Some(found) if found > u64::from(FORMAT_VERSION) => {
                Err(Error::NewerFormat { path, found })
            }
            _ => serde_json::from_value(json).map_err(Error::malformed(&path)),
        }
    }
}
