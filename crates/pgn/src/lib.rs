//! Bytes to checked games and back: the one reader of every command, and the one writer.
//!
//! ```
//! use std::ops::ControlFlow;
//! use plylab_pgn::{Reader, Text};
//!
//! let text = Text::new("club.pgn", &b"1. e4 e5 2. nf3 1-0\n\n1. d4 d5 2. Ke3 0-1\n"[..])?;
//! let (mut lengths, mut problems) = (Vec::new(), Vec::new());
//! let counts = Reader::from_text(text).read(
//!     |game| game.moves.len(),
//!     |length| {
//!         lengths.push(length);
//!         ControlFlow::Continue(())
//!     },
//!     |problem| problems.push(problem.to_string()),
//! )?;
//! assert_eq!(lengths, [3]);
//! assert_eq!(problems.last().unwrap(), "club.pgn:3: game 2 skipped: 2.Ke3 is illegal");
//! assert_eq!(counts.to_string(), "1 game read, 1 repaired, 1 skipped");
//! # Ok::<(), plylab_pgn::Error>(())
//! ```
//!
//! Text goes through these modules in turn:
//!
//! 1. `text` unpacks and decodes it, and `frame` cuts it into games. One thread at a time does this.
//!    `download` turns the JSON of chess.com and Lichess into such games.
//! 2. `tags` reads a game's tags, and `start` sets up the board from them.
//! 3. `direct` reads a main line as databases write it. `clean` reads any other standard movetext with
//!    pgn-reader, and makes sure that no byte was passed over. Anything else goes to `lenient`,
//!    which knows how people type, and says where and what is wrong.
//! 4. All three feed `replay`, which plays the moves and checks their numbers. `check` settles the result.

mod check;
mod clean;
mod clocks;
pub mod comment;
mod direct;
mod download;
mod duplicates;
mod endings;
mod filter;
mod frame;
mod game;
mod lenient;
mod notation;
mod notes;
mod opening;
mod ordered;
mod pairs;
mod problem;
mod reader;
mod replay;
mod scores;
mod start;
mod tags;
#[cfg(test)]
mod tests;
mod text;
#[cfg(test)]
mod tournament_tests;
mod values;
mod words;
mod writer;

pub use duplicates::{DuplicateKey, Duplicates};
pub use filter::Filter;
#[doc(hidden)]
pub use filter::{EcoRange, Outcome, Side, WantedPosition, name_key};
pub use game::{Game, Note, Variation};
#[doc(hidden)]
pub use opening::Opening;
pub use pairs::{PairKey, find_pairs};
pub use problem::{
    Counts, Error, MAX_GAME_BYTES, MAX_NESTING, MAX_PLIES, Problem, Repair, UnknownPlayer,
};
pub use reader::Reader;
#[doc(hidden)]
pub use scores::{ScoreAudit, ScoreReading};
pub use scores::{ScoreCheck, ScoreRules, ScoreSide, ScoreUnit, Scores, SideEvidence};
pub use tags::Tags;
pub use text::Text;
pub use values::{Date, GameResult, TimeClass, TimeControl, ValueError};
pub use writer::Writer;
