//! The grammar that cutechess-cli and fastchess share: `-flag`, and then words or `key=value`.

use std::{fmt::Display, str::FromStr};

/// What is wrong with the command line, starting with the flag at fault.
pub(super) type Refusal = String;

/// A flag and the words that follow it.
#[derive(Clone, Copy)]
pub(super) struct Flag<'a> {
    pub(super) name: &'a str,
    pub(super) words: &'a [String],
}

/// One word of a flag, split at its first `=`. A bare word is a key with an empty value.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    flag: &'a str,
    word: &'a str,
    pub(super) key: &'a str,
    pub(super) value: &'a str,
}

pub(super) fn flags(words: &[String]) -> Result<Vec<Flag<'_>>, Refusal> {
    let is_flag = |word: &str| {
        word.starts_with('-') && word.trim_start_matches('-').starts_with(char::is_alphabetic)
    };
    let groups = words.chunk_by(|_, next| !is_flag(next)).map(|group| match group {
        [name, words @ ..] if is_flag(name) => {
            Ok(Flag { name: name.trim_start_matches('-'), words })
        }
        _ => Err(format!("expected a flag such as -engine, not {:?}", group[0])),
    });
    groups.collect()
}

impl<'a> Flag<'a> {
    pub(super) fn refuse(&self, reason: impl Display) -> Refusal {
        let given = self.words.iter().fold(format!("-{}", self.name), |all, word| all + " " + word);
        format!("{given}: {reason}")
    }

    pub(super) fn text(&self) -> Result<String, Refusal> {
        if self.words.is_empty() {
            Err(self.refuse("needs a value"))
        } else {
            Ok(self.words.join(" "))
        }
    }

    pub(super) fn number<T: FromStr>(&self) -> Result<T, Refusal> {
        self.text()?.parse().map_err(|_| self.refuse("needs one whole number"))
    }

    pub(super) fn settings(&self) -> impl Iterator<Item = Setting<'a>> + use<'a> {
        let flag = self.name;
        self.words.iter().map(move |word| {
            let (key, value) = word.split_once('=').unwrap_or((word, ""));
            Setting { flag, word, key, value }
        })
    }
}

impl Setting<'_> {
    pub(super) fn refuse(&self, reason: impl Display) -> Refusal {
        format!("-{} {}: {reason}", self.flag, self.word)
    }

    pub(super) fn unsupported(&self) -> Refusal {
        self.refuse("not supported")
    }

    pub(super) fn number<T: FromStr>(&self) -> Result<T, Refusal> {
        self.value.parse().map_err(|_| self.refuse("not a number that it can take"))
    }
}
