//! Content hashes, which tell whether an input or an engine is still the same.

use std::fs::File;
use std::path::Path;

use crate::{Error, Result};

/// The BLAKE3 hash of `bytes`, in hexadecimal.
pub fn hash_bytes(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_string()
}

/// The BLAKE3 hash of a file's contents, in hexadecimal, as `b3sum` prints it.
pub fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    File::open(path).and_then(|file| hasher.update_reader(file)).map_err(Error::reading(path))?;
    Ok(hasher.finalize().to_string())
}
