//! What can go wrong, from a whole input down to the spelling of one move.

use std::io;

pub(crate) use plylab_formats::reading::excerpt;
pub use plylab_formats::reading::{Counts, Problem, Repair, UnknownPlayer};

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
    /// The scores of a file seem to be from the other side than its form has them from.
    #[error("{0}")]
    ScoreSide(String),
    /// The worker threads could not be started.
    #[error("cannot start the threads that read games: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
}

#[inline]
pub(crate) fn count_game(
    counts: &mut Counts,
    repairs: &[Repair],
    passed: bool,
    is_duplicate: bool,
) {
    counts.read += 1;
    counts.repaired += u64::from(!repairs.is_empty());
    counts.filtered += u64::from(!passed || is_duplicate);
    counts.duplicates += u64::from(is_duplicate);
    repairs.iter().for_each(|&repair| *counts.repairs.entry(repair).or_default() += 1);
}

/// A problem within one game, before it is given a file and a line.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    /// The byte at fault, from the start of the game's text.
    pub(crate) at: usize,
    pub(crate) cause: String,
    /// It is a part of any tournament, so a file may have hundreds. Only the first is shown.
    pub(crate) is_routine: bool,
}

impl Fault {
    pub(crate) fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), is_routine: false }
    }

    pub(crate) fn routine(at: usize, cause: &'static str) -> Self {
        Self { is_routine: true, ..Self::new(at, cause) }
    }
}

/// The routine warnings met so far, each kind with its second case and the number after its first.
#[derive(Default)]
pub(crate) struct Routine(Vec<(Problem, u64)>);

impl Routine {
    /// Gives the problem back if it is the first of its kind.
    pub(crate) fn see(&mut self, problem: Problem) -> Option<Problem> {
        let Some((kept, more)) = self.0.iter_mut().find(|(kept, _)| kept.cause == problem.cause)
        else {
            self.0.push((problem.clone(), 0));
            return Some(problem);
        };
        if *more == 0 {
            *kept = problem;
        }
        *more += 1;
        None
    }

    /// One warning for all the others of each kind.
    pub(crate) fn rest(self) -> impl Iterator<Item = Problem> {
        self.0.into_iter().filter(|&(_, more)| more > 0).map(|(mut second, more)| {
            if more > 1 {
                second.cause += &format!(" (and likewise {} more)", more - 1);
            }
            second
        })
    }
}
