//! One file of an author's source.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::find::Code;
use super::tokens::{self, Token};
use crate::Error;

const MAX_BYTES: u64 = 4 << 20;

pub(super) struct SourceFile {
    /// As the user gave it.
    pub(super) path: PathBuf,
    /// Its path in a patch.
    pub(super) name: String,
    pub(super) text: Vec<u8>,
    pub(super) tokens: Vec<Token>,
}

impl SourceFile {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let unreadable = |cause| Error::Read { file: path.display().to_string(), cause };
        let mut text = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut text))
            .map_err(unreadable)?;
        if text.len() as u64 > MAX_BYTES {
            return Err(unreadable(io::Error::other("a source file has at most 4 MiB")));
        }
        if text.contains(&0) {
            return Err(unreadable(io::Error::other(
                "it is binary or UTF-16, and not source code in UTF-8",
            )));
        }
        Ok(Self::new(path, name_in_patch(path).map_err(unreadable)?, text))
    }

    pub(super) fn new(path: &Path, name: String, text: Vec<u8>) -> Self {
        Self { path: path.into(), name, tokens: tokens::read(&text, path), text }
    }

    pub(super) fn code(&self) -> Code<'_> {
        Code { text: &self.text, tokens: &self.tokens }
    }

    /// The unified diff from its text to this one, which is empty if they are the same.
    pub(super) fn diff(&self, new: &[u8]) -> Vec<u8> {
        if new == self.text {
            return Vec::new();
        }
        let mut options = diffy::DiffOptions::new();
        options.set_original_filename(format!("a/{}", self.name));
        options.set_modified_filename(format!("b/{}", self.name));
        options.create_patch_bytes(&self.text, new).to_bytes()
    }
}

/// Its path from the top of its git repository, or else from the working folder, or else its name.
fn name_in_patch(path: &Path) -> io::Result<String> {
    let (path, here) = (path.canonicalize()?, Path::new(".").canonicalize()?);
    let repository = path.ancestors().find(|folder| folder.join(".git").exists());
    let mut tops = repository.into_iter().chain([here.as_path()]).chain(path.parent());
    let relative = tops.find_map(|top| path.strip_prefix(top).ok()).unwrap_or(&path);
    Ok(relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/"))
}
