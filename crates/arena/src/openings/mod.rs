//! Where games start: a book, or a seeded generator.

mod book;
mod generator;
mod polyglot;
mod size;
mod varied;

use std::path::PathBuf;

use plylab_rules::{Game, Position, San, Variant};
use serde::{Deserialize, Serialize};

pub(crate) use self::varied::VariedOpenings;
use self::{book::Book, generator::Generator};
use crate::{Error, MAX_GAMES, error::require};

/// Which openings a run plays.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
#[non_exhaustive]
pub struct OpeningRules {
    /// An EPD, PGN or Polyglot (.bin) book, shuffled by the seed [default: generated openings].
    #[arg(long, value_name = "FILE", help_heading = "Openings")]
    #[serde(skip)]
    pub book: Option<PathBuf>,
    /// Play the book in the file's order.
    #[arg(long, requires = "book", help_heading = "Openings")]
    pub book_in_order: bool,
    /// Cut each line of a PGN or Polyglot book to this length.
    #[arg(long, value_name = "N", requires = "book", help_heading = "Openings")]
    pub book_plies: Option<usize>,
    /// Pass over this many openings, such as those that an earlier run with this seed played.
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Openings")]
    pub skip_openings: u64,
    /// Play Chess960.
    #[arg(long, help_heading = "Openings")]
    pub chess960: bool,
}

impl OpeningRules {
    fn check(&self) -> Result<(), Error> {
        require(
            self.skip_openings <= MAX_GAMES,
            format!("--skip-openings is at most {MAX_GAMES}"),
        )?;
        require(
            self.book.is_some() || (!self.book_in_order && self.book_plies.is_none()),
            "--book-in-order and --book-plies need --book",
        )
    }

    pub(crate) fn variant(&self) -> Variant {
        if self.chess960 { Variant::Chess960 } else { Variant::Standard }
    }
}

#[derive(Clone)]
pub(crate) struct Opening {
    /// Its place in the book's file or the generator's sequence, from 1.
    pub(crate) number: u64,
    /// What results are grouped by.
    pub(crate) name: String,
    /// Its positions count towards a repetition.
    pub(crate) game: Game,
}

pub(crate) struct Openings {
    source: Source,
    skip: u64,
}

enum Source {
    Book(Book),
    Generated(Box<Generator>),
}

impl Openings {
    pub(crate) fn open(rules: &OpeningRules, seed: u64) -> Result<Self, Error> {
        rules.check()?;
        let source = match &rules.book {
            Some(path) => Source::Book(Book::read(path, rules, seed)?),
            None => Source::Generated(Box::new(Generator::new(seed, rules.variant()))),
        };
        Ok(Self { source, skip: rules.skip_openings })
    }

    /// How many there are before they repeat. Generated ones never do.
    pub(crate) fn book_size(&self) -> Option<u64> {
        match &self.source {
            Source::Book(book) => Some(book.len()),
            Source::Generated(_) => None,
        }
    }

    /// The opening for one of `pairings` in a round. It is quickest in the order of play.
    pub(crate) fn get(&mut self, round: u64, pairing: u64, pairings: u64) -> Opening {
        match &mut self.source {
            // Each pairing goes through the whole book, from a place of its own.
            Source::Book(book) => {
                book.get(self.skip + round + pairing * (book.len() / pairings).max(1))
            }
            Source::Generated(generator) => generator.get(self.skip + round * pairings + pairing),
        }
    }
}

/// Names an opening by its first `plies` moves, or else by its position.
fn name_by_moves(game: &Game, plies: usize) -> String {
    if game.moves().is_empty() || *game.start() != Position::default() {
        return format!("{:#}", plylab_rules::Fen::new(game.start()));
    }
    let mut position = *game.start();
    let mut name = String::from("1.");
    for &mv in game.moves().iter().take(plies) {
        name += &format!(" {}", San::new(&position, mv));
        position.play(mv);
    }
    name
}
