//! What became of the games and lines of some input.

use std::{collections::BTreeMap, fmt, sync::Arc};

use serde::{Deserialize, Serialize};

/// A skipped game or a warning, shown as `club.pgn:212: game 14 skipped: cause`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Problem {
    /// The input's name.
    pub file: Arc<str>,
    /// The line at fault, from 1.
    pub line: u64,
    /// The game's place in its file, from 1, if the problem is within a game.
    pub game: Option<u64>,
    /// Whether a game was lost.
    pub skipped: bool,
    /// What is wrong, in words.
    pub cause: String,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: ", self.file, self.line)?;
        match self.game {
            Some(game) if self.skipped => write!(f, "game {game} skipped: ")?,
            Some(game) => write!(f, "game {game}: ")?,
            None => {}
        }
        f.write_str(&self.cause)
    }
}

/// A kind of departure from the PGN standard that was put right.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Repair {
    /// Tags were missing, or their quotes, brackets or names were not standard.
    Tags,
    /// Moves were not in standard algebraic notation.
    Notation,
    /// Piece letters were in another language, or in the wrong case.
    PieceLetters,
    /// The result was missing, misspelt or contradicted.
    Result,
    /// Loose words, or a variation that cannot be played, became a comment.
    Comment,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Tags => "tags",
            Self::Notation => "move notation",
            Self::PieceLetters => "piece letters",
            Self::Result => "result",
            Self::Comment => "text kept as a comment",
        })
    }
}

/// What became of the games in the input.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Games read, including the repaired and the filtered.
    pub read: u64,
    /// Games that were read after a repair.
    pub repaired: u64,
    /// Games that could not be read.
    pub skipped: u64,
    /// Games that were read and then left out by a filter.
    pub filtered: u64,
    /// The filtered games that were left out as duplicates.
    pub duplicates: u64,
    /// How many games needed each kind of repair.
    pub repairs: BTreeMap<Repair, u64>,
    /// The names in the filter that no game has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_players: Vec<UnknownPlayer>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Counts {
    /// The games that were read and passed the filters.
    pub fn kept(&self) -> u64 {
        self.read - self.filtered
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { read, repaired, skipped, filtered, duplicates, .. } = self;
        let games = if *read == 1 { "game" } else { "games" };
        write!(f, "{read} {games} read, {repaired} repaired, {skipped} skipped")?;
        if *filtered > 0 {
            write!(f, "; {filtered} left out by filters")?;
        }
        if *duplicates > 0 {
            write!(f, " ({duplicates} as duplicates)")?;
        }
        Ok(())
    }
}

/// A name that was asked for and that no game has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnknownPlayer {
    /// The name as it was given.
    pub name: String,
    /// The names in the input that are most like it, the nearest first.
    pub nearest: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl fmt::Display for UnknownPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no game has a player called `{}`", self.name)?;
        let nearest: Vec<_> =
            self.nearest.iter().map(|name| format!("`{}`", excerpt(name))).collect();
        if nearest.is_empty() {
            Ok(())
        } else {
            write!(f, "; the nearest names are {}", nearest.join(", "))
        }
    }
}

/// The part of a text or a PGN that gave no samples.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    /// Lines that could not be read.
    pub lines: u64,
    /// Games that could not be read.
    pub games: u64,
    /// Games with no result, or that were lost on time, by a crash or by leaving.
    pub undecided_games: u64,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Skipped {
    /// `3 bad lines, 1 unreadable games`, unless there were none.
    pub fn describe(&self) -> Option<String> {
        let counts = [
            (self.lines, "bad line"),
            (self.games, "unreadable game"),
            (self.undecided_games, "unfinished or forfeited game"),
        ];
        let counted = counts.into_iter().filter(|&(count, _)| count > 0);
        let plural = |count| if count == 1 { "" } else { "s" };
        let list: Vec<_> =
            counted.map(|(count, what)| format!("{count} {what}{}", plural(count))).collect();
        (!list.is_empty()).then(|| list.join(", "))
    }
}

/// The start of someone's text, made safe to print on one line of a terminal.
#[doc(hidden)]
pub fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    shown
}
