//! Where a pipeline's text comes from: a file, or the program itself.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use crate::error::{Error, Mistake, unknown};

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// Far above any real pipeline, and soon reached by a games file that was given by mistake.
const MAX_BYTES: u64 = 1 << 20;

/// The names of the pipelines that are built in.
pub fn built_in() -> impl Iterator<Item = &'static str> {
    BUILT_IN.iter().map(|(name, _)| *name)
}

/// The text of a pipeline, and the name that errors call it by.
#[derive(Clone, Debug)]
pub struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl Source {
    /// A pipeline from memory.
    pub fn new(name: impl Into<String>, text: &str) -> Self {
        Self { name: name.into(), text: text.trim_start_matches('\u{feff}').to_owned() }
    }

    /// Reads the file at `path` or, if there is none, the built-in pipeline of that name.
    pub fn find(path: &Path) -> Result<Self, Error> {
        let name = path.to_string_lossy();
        if path.exists() && !path.is_dir() {
            let text = read(path).map_err(|cause| Error::Request(format!("{name}: {cause}")))?;
            return Ok(Self::new(name, &text));
        }
        match BUILT_IN.iter().find(|(known, _)| *known == name) {
            Some((_, text)) => Ok(Self::new(name, text)),
            None => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                let advice = unknown("built-in pipeline", &stem, built_in());
                let advice = advice.split_once("; ").map_or("", |(_, advice)| advice);
                Err(Error::Request(format!(
                    "{name} is neither a file nor a built-in pipeline; {advice}"
                )))
            }
        }
    }

    /// Every built-in pipeline.
    pub fn all_built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.iter().map(|(name, text)| Self::new(*name, text))
    }

    /// The file's path, or the built-in pipeline's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The TOML.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The name without folder or extension.
    pub fn stem(&self) -> String {
        Path::new(&self.name).file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(crate) fn folder(&self) -> PathBuf {
        let parent = Path::new(&self.name).parent().filter(|parent| *parent != Path::new(""));
        parent.unwrap_or(Path::new(".")).to_owned()
    }

    pub(crate) fn locate(&self, mistake: Mistake) -> Error {
        let before = self.text.bytes().take(mistake.offset);
        Error::Mistake {
            file: self.name.clone(),
            line: 1 + before.filter(|&byte| byte == b'\n').count(),
            message: mistake.message,
        }
    }
}

fn read(path: &Path) -> Result<String, String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| format!("cannot read: {cause}"))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err("is over 1 MB, too large for a pipeline".to_owned());
    }
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    text.ok_or_else(|| "is not UTF-8 text, which TOML must be; save it as UTF-8".to_owned())
}
