//! The kinds of file that hold samples.

use std::{fmt, path::Path, str::FromStr};

use serde::Serialize;

/// A kind of file that holds samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// viriformat: whole games, at four bytes a position.
    Viri,
    /// bulletformat: 32 bytes a position, as the side to move sees it.
    Bullet,
    /// marlinformat: 32 bytes a position.
    Marlin,
    /// Lines of `FEN | score | result`.
    Text,
    /// Games with the scores in their comments.
    Pgn,
}

impl Format {
    const ALL: [Self; 5] = [Self::Viri, Self::Bullet, Self::Marlin, Self::Text, Self::Pgn];

    /// The binary format that a file's extension names, if it names one.
    pub fn of_path(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok().filter(|format: &Self| format.is_binary())
    }

    /// Whether it is none of text and PGN.
    pub fn is_binary(self) -> bool {
        !matches!(self, Self::Text | Self::Pgn)
    }

    pub(crate) fn holds_games(self) -> bool {
        matches!(self, Self::Viri | Self::Pgn)
    }

    /// What a sentence calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Viri => "viriformat",
            Self::Bullet => "bulletformat",
            Self::Marlin => "marlinformat",
            Self::Text => "text",
            Self::Pgn => "PGN",
        }
    }
}

/// As a flag takes it, and as a binary file's extension has it.
impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl FromStr for Format {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let is_named = |format: &Self| format.to_string().eq_ignore_ascii_case(text);
        Self::ALL.into_iter().find(is_named).ok_or("it must be viri, bullet, marlin, text or pgn")
    }
}

pub(crate) fn is_named_as_compressed(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "gz" || extension == "zst")
}
