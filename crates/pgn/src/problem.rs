//! What can go wrong, from a whole input down to the spelling of one move.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

use serde::Serialize;

use crate::UnknownPlayer;

/// The most text that one game may take.
pub const MAX_GAME_BYTES: usize = 4 << 20;
/// The most half-moves in one line of play. The rules end every game before this.
pub const MAX_PLIES: usize = 20_000;
/// The deepest that variations may be nested.
pub const MAX_NESTING: usize = 100;

/// Why reading stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields are")]
pub enum Error {
    /// An input could not be opened.
    #[error("{file}: cannot be read: {source}")]
    Open { file: String, source: io::Error },
    /// An input is not text in any form that we read.
    #[error("{file}: this file is {what}")]
    Format { file: String, what: &'static str },
    /// A game was skipped while reading strictly.
    #[error("{0}")]
    Strict(Problem),
    /// The filter names players, and no game has any of them.
    #[error("{0}")]
    UnknownPlayer(UnknownPlayer),
    /// The worker threads could not be started.
    #[error("cannot start the threads that read games: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

/// A skipped game or a warning, shown as `club.pgn:212: game 14 skipped: cause`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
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
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unknown_players: Vec<UnknownPlayer>,
}

impl Counts {
    #[inline]
    pub(crate) fn add_game(&mut self, repairs: &[Repair], passed: bool, is_duplicate: bool) {
        self.read += 1;
        self.repaired += u64::from(!repairs.is_empty());
        self.filtered += u64::from(!passed || is_duplicate);
        self.duplicates += u64::from(is_duplicate);
        repairs.iter().for_each(|&repair| *self.repairs.entry(repair).or_default() += 1);
    }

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

/// A problem within one game, before it is given a file and a line.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    /// The byte at fault, from the start of the game's text.
    pub(crate) at: usize,
    pub(crate) cause: String,
}

impl Fault {
    pub(crate) fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into() }
    }
}

/// The start of someone's text, made safe to print on one line of a terminal.
pub(crate) fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 40;
    let mut chars = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut shown: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() {
        shown.push('…');
    }
    shown
}
