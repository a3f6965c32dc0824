//! Openings for OpenBench's data generation: `genfens N seed S book None|FILE`.

use std::{fs, io, path::Path};

use plylab_rules::{Epd, Game, Position, Variant};

use crate::{Engine, Limits};

/// Random plies from the start position, and from a book's. Half of the openings get one more, so
/// that each side is to move as often.
const PLIES_FROM_START: u64 = 8;
const PLIES_FROM_BOOK: u64 = 4;
/// An opening is kept if a search of this many nodes finds neither side further ahead than this.
const CHECK_NODES: u64 = 2_000;
const MAX_CENTIPAWNS: i32 = 300;
/// A book that gives no such opening in this many tries has none to give.
const MAX_TRIES: u32 = 5_000;

/// Why no openings can be made.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages say what the fields hold")]
pub enum GenfensError {
    #[error("genfens takes `N seed S book None` or `N seed S book FILE.epd`, not `{0}`")]
    Arguments(String),
    #[error("{path}: cannot read: {cause}")]
    Read { path: String, cause: io::Error },
    #[error("{path}:{line}: {cause}")]
    Line { path: String, line: usize, cause: String },
    #[error("the book leads to no playable, roughly level position")]
    Barren,
}

/// Random openings that are not over and not lopsided. The same arguments give the same ones.
pub struct Genfens {
    left: u64,
    /// The state of a SplitMix64 generator.
    random: u64,
    starts: Vec<Position>,
    plies: u64,
    engine: Engine,
    ignored: String,
}

impl Genfens {
    /// Reads the words after `genfens`, and the book that they name.
    pub fn new(arguments: &str) -> Result<Self, GenfensError> {
        let parse = || {
            let (numbers, book) = arguments.split_once(" book ")?;
            let (count, seed) = numbers.split_once(" seed ")?;
            Some((count.trim().parse().ok()?, seed.trim().parse().ok()?, book.trim()))
        };
        let (left, seed, book) =
            parse().ok_or_else(|| GenfensError::Arguments(arguments.into()))?;
        let (book, ignored) = split_book(book);
        let (starts, plies) = match book {
            "None" => (vec![Position::default()], PLIES_FROM_START),
            path => (read_book(path)?, PLIES_FROM_BOOK),
        };
        Ok(Self {
            left,
            random: seed,
            starts,
            plies,
            engine: Engine::default(),
            ignored: ignored.trim().into(),
        })
    }

    /// The words after the book. OpenBench passes on a workload's extra arguments, and none applies here.
    #[doc(hidden)]
    pub fn ignored(&self) -> &str {
        &self.ignored
    }

    fn below(&mut self, bound: usize) -> Option<usize> {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let word = (self.random ^ (self.random >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (word ^ (word >> 31)).checked_rem(bound as u64).map(|index| index as usize)
    }

    fn attempt(&mut self) -> Option<Position> {
        let start = self.below(self.starts.len())?;
        let mut position = self.starts[start];
        for _ in 0..self.plies + self.left % 2 {
            let moves = position.legal_moves();
            position.play(moves[self.below(moves.len())?]);
        }
        let game = Game::new(position, Variant::Standard);
        let found = self.engine.search(&game, &Limits::default().nodes(CHECK_NODES));
        let is_level = found.best()?.score.centipawns()?.abs() <= MAX_CENTIPAWNS;
        (is_level && game.outcome().is_none()).then_some(position)
    }
}

impl Iterator for Genfens {
    type Item = Result<Position, GenfensError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.left = self.left.checked_sub(1)?;
        Some((0..MAX_TRIES).find_map(|_| self.attempt()).ok_or(GenfensError::Barren))
    }
}

/// The book and the words after it. Its path may have spaces.
fn split_book(text: &str) -> (&str, &str) {
    let ends = || text.match_indices(' ').map(|(at, _)| at).chain([text.len()]);
    let is_book = |&end: &usize| &text[..end] == "None" || Path::new(&text[..end]).is_file();
    text.split_at(ends().rfind(is_book).unwrap_or(text.len()))
}

fn read_book(path: &str) -> Result<Vec<Position>, GenfensError> {
    let text = fs::read_to_string(path)
        .map_err(|cause| GenfensError::Read { path: path.into(), cause })?;
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let lines = lines.filter(|(_, text)| !text.is_empty() && !text.starts_with('#'));
    let position = |(line, text): (usize, &str)| {
        let read = || -> Result<Position, Box<dyn std::error::Error>> {
            Ok(text.parse::<Epd>()?.fen().to_position(Variant::Chess960)?)
        };
        read().map_err(|cause| GenfensError::Line {
            path: path.into(),
            line,
            cause: cause.to_string(),
        })
    };
    lines.map(position).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use plylab_rules::Color;

    use super::*;

    fn openings(arguments: &str) -> Vec<Position> {
        Genfens::new(arguments).unwrap().map(Result::unwrap).collect()
    }

    #[test]
    fn a_seed_gives_its_own_distinct_openings_with_either_side_to_move() {
        let first = openings("40 seed 18446744073709551615 book None ");
        assert_eq!(first, openings("40 seed 18446744073709551615 book None plies=8 -x"));
        assert_eq!(first.iter().filter(|opening| opening.turn() == Color::White).count(), 20);
        let both = first.into_iter().chain(openings("40 seed 0 book None"));
        assert_eq!(both.map(|opening| opening.key()).collect::<HashSet<_>>().len(), 80);
    }

    #[test]
    fn wrong_words_are_refused() {
        for arguments in ["", "x seed 1 book None", "1 seed 1", "1 seed 1 book lost.epd"] {
            assert!(Genfens::new(arguments).is_err(), "{arguments}");
        }
    }
}
