//! Openings from an EPD, PGN or Polyglot file.

use std::{
    fs,
    io::{BufRead, Read},
    ops::ControlFlow,
    path::Path,
};

use plylab_pgn::{Reader, Text};
use plylab_rules::{Epd, Game, Move, Position, PositionError, Variant};
use plylab_stats::Rng;

use super::{Opening, OpeningRules, name_by_moves, polyglot};
use crate::Error;

const MAX_OPENINGS: usize = 10_000_000;
const MAX_EPD_LINE_BYTES: u64 = 1 << 16;

struct Entry {
    number: u64,
    name: Option<Box<str>>,
    start: Position,
    moves: Box<[Move]>,
}

pub(super) struct Book {
    /// At least one.
    entries: Vec<Entry>,
    variant: Variant,
}

/// The line at fault, and the cause.
type Fault = (u64, String);

impl Book {
    /// A book with any bad line is refused: a test should play the openings that its author chose.
    pub(super) fn read(path: &Path, rules: &OpeningRules, seed: u64) -> Result<Self, Error> {
        let refuse = |line, cause| Error::Book { path: path.to_owned(), line, cause };
        let mut book = Self { entries: Vec::new(), variant: rules.variant() };
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bin")) {
            let bytes = fs::read(path).map_err(|error| refuse(None, error.to_string()))?;
            let lines = polyglot::lines(bytes, rules.book_plies, seed);
            for moves in
                lines.map_err(|error| refuse(None, format!("not a Polyglot book: {error}")))?
            {
                book.add(Position::default(), &moves, None).map_err(|cause| refuse(None, cause))?;
            }
        } else {
            let mut text = Text::open(path)?;
            let start = text.fill_buf().map_err(|error| refuse(None, error.to_string()))?;
            let read = if looks_like_epd(start) {
                book.read_epd(text)
            } else {
                book.read_pgn(text, rules.book_plies)?
            };
            read.map_err(|(line, cause)| refuse(Some(line), cause))?;
            if !rules.book_in_order {
                Rng::new(seed).shuffle(&mut book.entries);
            }
        }
        if book.entries.is_empty() {
            return Err(refuse(None, "the book has no openings".into()));
        }
        Ok(book)
    }

    pub(super) fn len(&self) -> u64 {
        self.entries.len() as u64
    }

    /// Past its end, the book starts again.
    pub(super) fn get(&self, index: u64) -> Opening {
        let entry = &self.entries[(index % self.len()) as usize];
        let game = self.replay(entry);
        let name = entry.name.as_deref().map_or_else(|| name_by_moves(&game, 2), String::from);
        Opening { number: entry.number, name, game }
    }

    fn replay(&self, entry: &Entry) -> Game {
        let mut game = Game::new(entry.start, self.variant);
        entry.moves.iter().for_each(|&mv| game.play(mv));
        game
    }

    fn add(&mut self, start: Position, moves: &[Move], name: Option<&str>) -> Result<(), String> {
        let entry =
            Entry { number: self.len() + 1, name: name.map(Box::from), start, moves: moves.into() };
        let game = self.replay(&entry);
        if game.variant() != self.variant {
            return Err(format!("{}; add --chess960", PositionError::NeedsChess960));
        }
        if let Some(outcome) = game.outcome() {
            return Err(format!(
                "this opening ends in {}, so no game can start from it",
                outcome.ending
            ));
        }
        if self.entries.len() == MAX_OPENINGS {
            return Err(format!("a book has at most {MAX_OPENINGS} openings"));
        }
        self.entries.push(entry);
        Ok(())
    }

    fn read_epd(&mut self, mut text: Text) -> Result<(), Fault> {
        let mut line = String::new();
        for number in 1.. {
            line.clear();
            match (&mut text).take(MAX_EPD_LINE_BYTES).read_line(&mut line) {
                Ok(0) => break,
                Ok(length) if length as u64 == MAX_EPD_LINE_BYTES => {
                    Err("the line is over 64 KB long".into())
                }
                Ok(_) if is_blank_or_comment(&line) => Ok(()),
                Ok(_) => self.add_epd(&line),
                Err(error) => Err(error.to_string()),
            }
            .map_err(|cause| (number, cause))?;
        }
        Ok(())
    }

    fn add_epd(&mut self, line: &str) -> Result<(), String> {
        let epd = line.parse::<Epd>().map_err(|error| error.to_string())?;
        let start = epd.fen().to_position(Variant::Chess960).map_err(|error| error.to_string())?;
        self.add(start, &[], epd.operands("id").and_then(<[String]>::first).map(String::as_str))
    }

    fn read_pgn(&mut self, text: Text, plies: Option<usize>) -> Result<Result<(), Fault>, Error> {
        let mut added = Ok(());
        Reader::from_text(text).strict(true).read(
            |game| {
                let name = ["Opening", "ECO"]
                    .into_iter()
                    .find_map(|tag| game.tags.get(tag).filter(|&name| name != "?"));
                let moves: Vec<Move> =
                    game.moves.iter().copied().take(plies.unwrap_or(usize::MAX)).collect();
                (game.line, game.start, moves, name.map(String::from))
            },
            |(line, start, moves, name)| {
                added = self.add(start, &moves, name.as_deref()).map_err(|cause| (line, cause));
                if added.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            },
            // A strict reading stops at a skipped game. Its warnings are about results and dates.
            |_| {},
        )?;
        Ok(added)
    }
}

fn is_blank_or_comment(line: &str) -> bool {
    line.trim_start().chars().next().is_none_or(|first| first == '#')
}

/// Goes by the contents, since a pipe has no file name: one of the first lines starts with a board.
fn looks_like_epd(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    let lines = text.lines().filter(|line| !is_blank_or_comment(line));
    let mut first_words = lines
        .filter_map(|line| line.split_whitespace().next())
        .take_while(|word| !word.starts_with('['));
    first_words.by_ref().take(20).any(|word| word.matches('/').count() >= 5)
}
