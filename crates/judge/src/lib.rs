//! Asks engines about positions, for analysis, puzzles and calibration.
//!
//! A `Pool` has the engines, and the rule for one that fails. A `Searcher` adds a journal, so that no
//! question is searched twice. [`WinPercent`] is what a score is worth. `rate` rates a player by their
//! moves.

mod moves;
mod pool;
mod question;
mod searcher;
mod win_percent;

pub use win_percent::WinPercent;
#[doc(hidden)]
pub use {
    moves::{Played, RATED_GAMES, rate},
    pool::{Error, Pool},
    question::{Answer, Question, uci_line},
    searcher::Searcher,
    win_percent::capped,
};
