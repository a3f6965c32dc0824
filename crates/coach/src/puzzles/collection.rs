//! The puzzles that there are: those that ship, and those that the learner has loaded.

use std::collections::HashSet;
use std::fmt;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLockReadGuard};

use plylab_pgn::Text;
use plylab_puzzles::{Puzzle, difficulty};

use crate::Coach;
use crate::error::{Answer, Error, Refusal};
use crate::view::{Note, count};

const SHIPPED: &str = include_str!("../../../../data/puzzles.csv");
/// In the data folder: the puzzles that the learner has loaded.
const LOADED_FILE: &str = "loaded.plylab.csv";
/// Release 0.1.0 kept them here. It could as well be the user's own file, so it is only read.
const OLDER_FILE: &str = "puzzles.csv";
/// The most puzzles taken from one file.
const MOST_FROM_A_FILE: usize = 100_000;
/// Rating a puzzle takes a search, so further ones of a file keep their placeholder.
const MOST_RATED: usize = 5_000;
/// The filter that stands for the loaded puzzles, beside the tags of the themes.
pub(super) const LOADED_FILTER: &str = "loaded";

pub(crate) struct Collection {
    /// The shipped puzzles, then the loaded ones.
    all: Vec<Puzzle>,
    shipped: usize,
    /// The place of the first that is kept in the file at `path`.
    first_saved: usize,
    path: PathBuf,
}

impl Collection {
    pub(crate) fn open(folder: &Path) -> Result<Self, Error> {
        let mut all =
            plylab_puzzles::read(text_of("puzzles.csv", SHIPPED.into())?, usize::MAX)?.puzzles;
        let (shipped, path) = (all.len(), folder.join(LOADED_FILE));
        let read = |path: &Path| match path.exists() {
            true => plylab_puzzles::read_file(path, usize::MAX).map(|read| read.puzzles),
            false => Ok(Vec::new()),
        };
        all.extend(read(&folder.join(OLDER_FILE))?);
        let first_saved = all.len();
        all.extend(read(&path)?);
        Ok(Self { all, shipped, first_saved, path })
    }

    pub(super) fn has_loaded(&self) -> bool {
        self.all.len() > self.shipped
    }

    pub(super) fn find(&self, id: &str) -> Option<&Puzzle> {
        self.all.iter().find(|puzzle| puzzle.id == id)
    }

    pub(super) fn matching<'a>(&'a self, filter: &'a str) -> impl Iterator<Item = &'a Puzzle> {
        let is_loaded = filter == LOADED_FILTER;
        let puzzles = &self.all[if is_loaded { self.shipped } else { 0 }..];
        puzzles
            .iter()
            .filter(move |puzzle| is_loaded || filter.is_empty() || puzzle.has_theme(filter))
    }
}

fn text_of(name: &str, bytes: Vec<u8>) -> Result<Text, plylab_puzzles::Error> {
    Ok(Text::new(name, Cursor::new(bytes))?)
}

/// What became of a file of puzzles.
#[derive(Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// How many puzzles are new.
    pub added: usize,
    /// How many were there already.
    pub known: usize,
    /// The rows that were left out, each with its line and cause.
    pub skipped: Vec<String>,
    /// Whether the file has more puzzles than are taken from one.
    pub is_cut_short: bool,
}

impl fmt::Display for Loaded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (added, skipped) = (count(self.added, "puzzle"), self.skipped.len());
        write!(f, "{added} added, {} already there, {skipped} skipped", self.known)?;
        if self.is_cut_short {
            write!(f, "; only the first {MOST_FROM_A_FILE} of a file are read")?;
        }
        Ok(())
    }
}

impl Coach {
    /// Adds the puzzles of a CSV file in Lichess's format, and keeps them in the data folder.
    pub fn load_puzzles(&self, path: &Path) -> Result<Loaded, Error> {
        self.add(plylab_puzzles::read_file(path, MOST_FROM_A_FILE)?)
    }

    fn add(&self, mut read: plylab_puzzles::Read) -> Result<Loaded, Error> {
        let unrated = read.puzzles.iter_mut().filter(|puzzle| puzzle.is_unrated());
        unrated.take(MOST_RATED).for_each(difficulty::rate);
        let mut collection = self.puzzles.write().unwrap_or_else(PoisonError::into_inner);
        let mut ids: HashSet<String> =
            collection.all.iter().map(|puzzle| puzzle.id.clone()).collect();
        let (new, known): (Vec<_>, Vec<_>) =
            read.puzzles.into_iter().partition(|puzzle| ids.insert(puzzle.id.clone()));
        let added = new.len();
        if added > 0 {
            let loaded = collection.all[collection.first_saved..].iter().chain(&new);
            plylab_store::write_file(&collection.path, plylab_puzzles::write(loaded))?;
            collection.all.extend(new);
        }
        Ok(Loaded {
            added,
            known: known.len(),
            skipped: read.skipped,
            is_cut_short: read.is_cut_short,
        })
    }

    pub(crate) fn collection(&self) -> RwLockReadGuard<'_, Collection> {
        self.puzzles.read().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn upload(coach: &Coach, bytes: Vec<u8>) -> Answer<Note> {
    let read =
        text_of("the file", bytes).and_then(|text| plylab_puzzles::read(text, MOST_FROM_A_FILE));
    let loaded = coach.add(read.map_err(Refusal::not_allowed)?).map_err(Refusal::broken)?;
    Ok(match loaded.skipped.first() {
        Some(first) => Note::Plain(format!("{loaded}. The first was {first}.")),
        None => Note::Good(format!("{loaded}.")),
    })
}

#[cfg(test)]
mod tests {
    use plylab_tactics::themes::Theme;

    use super::*;

    #[test]
    fn enough_puzzles_ship_of_each_theme_and_most_suit_a_beginner() {
        let read =
            plylab_puzzles::read(text_of("shipped", SHIPPED.into()).unwrap(), usize::MAX).unwrap();
        assert!(read.skipped.is_empty() && read.puzzles.len() >= 1000);
        for theme in Theme::ALL {
            let shows = |puzzle: &&Puzzle| {
                puzzle.has_theme(theme.tag()) && theme.is_shown(&puzzle.start(), puzzle.solution())
            };
            assert!(read.puzzles.iter().filter(shows).count() >= 30, "{theme:?}");
        }
        assert!(
            2 * read.puzzles.iter().filter(|puzzle| puzzle.rating < 1000).count()
                > read.puzzles.len()
        );
    }
}
