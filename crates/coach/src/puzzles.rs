//! Puzzles: which comes next, whether a move solves it, and the learner's rating.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::sync::{PoisonError, RwLockReadGuard};
use std::{fmt, mem};

use plylab_pgn::Text;
use plylab_puzzles::{Puzzle, difficulty};
use plylab_rules::{Game, Move, Variant};
use plylab_stats::Rng;
use plylab_tactics::themes::Theme;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Answer, Error, Refusal, stale};
use crate::request::{MAX_UPLOAD_BYTES, Nothing};
use crate::view::{self, Note, Scene, count, san, uci};
use crate::{Coach, entry};

const SHIPPED: &str = include_str!("../../../data/puzzles.csv");
/// In the data folder: the puzzles that the learner has loaded.
const LOADED_FILE: &str = "loaded.plylab.csv";
/// Release 0.1.0 kept them here. It could as well be the user's own file, so it is only read.
const OLDER_FILE: &str = "puzzles.csv";
/// The most puzzles taken from one file.
const MOST_FROM_A_FILE: usize = 100_000;
/// Rating a puzzle takes a search, so further ones of a file keep their placeholder.
const MOST_RATED: usize = 5_000;
/// The filter that stands for the loaded puzzles, beside the tags of the themes.
const LOADED_FILTER: &str = "loaded";

const FIRST_RATING: f64 = 500.0;
/// Elo's K falls from the first value to the second over the first puzzles, by the third for each.
const K_FACTOR: (f64, f64, f64) = (100.0, 30.0, 5.0);
/// The next puzzle is one of this many that are nearest to the learner's rating.
const NEAREST: usize = 12;
/// A missed puzzle comes back after this many others.
const COMES_BACK_AFTER: u32 = 4;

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

    fn find(&self, id: &str) -> Option<&Puzzle> {
        self.all.iter().find(|puzzle| puzzle.id == id)
    }

    fn matching<'a>(&'a self, filter: &'a str) -> impl Iterator<Item = &'a Puzzle> {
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

    fn collection(&self) -> RwLockReadGuard<'_, Collection> {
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

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Progress {
    /// Above `FIRST_RATING`.
    gained: f64,
    /// The puzzles dealt so far, repeats included.
    dealt: u32,
    solved: u32,
    /// The ids of the puzzles that have been rated, which happens once.
    seen: BTreeSet<String>,
    /// The id of each missed puzzle, and the count of `dealt` at which it is due.
    missed: BTreeMap<String, u32>,
    /// The tag of a theme, `LOADED_FILTER` or nothing.
    filter: String,
    current: Option<Attempt>,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Attempt {
    id: String,
    /// The right moves so far with their replies, after the opponent's first move.
    moves: Vec<String>,
    is_repeat: bool,
    has_missed: bool,
    is_over: bool,
    /// What it did to the rating.
    change: i32,
}

impl Progress {
    fn rating(&self) -> f64 {
        FIRST_RATING + self.gained
    }

    /// A missed puzzle that is due, or else a new one near the learner's rating.
    fn deal(&mut self, collection: &Collection, rng: &mut Rng) -> Answer<()> {
        let last = self.current.take().map(|attempt| attempt.id);
        let mut pool: Vec<&Puzzle> = collection.matching(&self.filter).collect();
        let due = pool.iter().filter_map(|puzzle| Some((*self.missed.get(&puzzle.id)?, *puzzle)));
        let due = due.filter(|&(due, _)| due <= self.dealt).min_by_key(|&(due, _)| due);
        if pool.len() > 1 {
            pool.retain(|puzzle| Some(&puzzle.id) != last.as_ref());
        }
        if pool.iter().any(|puzzle| !self.seen.contains(&puzzle.id)) {
            pool.retain(|puzzle| !self.seen.contains(&puzzle.id));
            pool.sort_by_key(|puzzle| puzzle.rating.abs_diff(self.rating() as u32));
            pool.truncate(NEAREST);
        }
        let chosen = due.map(|(_, puzzle)| puzzle).or(rng.choose(&pool).copied());
        let id = chosen.ok_or_else(|| Refusal::unknown("puzzle of that kind"))?.id.clone();
        self.dealt += 1;
        if let Some(due) = self.missed.get_mut(&id) {
            *due = self.dealt + COMES_BACK_AFTER;
        }
        self.current =
            Some(Attempt { is_repeat: self.missed.contains_key(&id), id, ..Attempt::default() });
        Ok(())
    }

    /// Counts the first result of an attempt. Only a puzzle's first attempt moves the rating.
    fn score(&mut self, attempt: &mut Attempt, puzzle: &Puzzle, is_solved: bool) {
        if mem::replace(&mut attempt.has_missed, !is_solved) {
            attempt.has_missed = true;
            return;
        }
        if is_solved {
            self.solved += 1;
            self.missed.remove(&puzzle.id);
        } else {
            self.missed.insert(puzzle.id.clone(), self.dealt + COMES_BACK_AFTER);
        }
        let (first, last, fall) = K_FACTOR;
        let k = (first - fall * self.seen.len() as f64).max(last);
        if self.seen.insert(puzzle.id.clone()) {
            let expected =
                1.0 / (1.0 + 10_f64.powf((f64::from(puzzle.rating) - self.rating()) / 400.0));
            let change = (k * (f64::from(is_solved) - expected)).max(-self.rating()).round();
            self.gained += change;
            attempt.change = change as i32;
        }
    }

    fn view(&self, collection: &Collection, note: Option<Note>) -> Answer<Value> {
        let (attempt, puzzle, game) = self.attempt(collection)?;
        let side = puzzle.start().turn();
        let note = note.unwrap_or_else(|| match (attempt.is_over, attempt.has_missed) {
            (true, false) => Note::Good("Solved!".into()),
            (true, true) => Note::Plain("That is the solution. This puzzle will come back.".into()),
            _ if !attempt.moves.is_empty() => Note::Good("Right. Keep going.".into()),
            _ => Note::Plain(format!("Find the best move for {}.", side.pick("White", "Black"))),
        });
        let themes = Theme::ALL.iter().filter(|theme| puzzle.has_theme(theme.tag()));
        let about = json!({ "rating": puzzle.rating, "themes": themes.map(|theme| theme.name()).collect::<Vec<_>>() });
        let mut filters = vec![("", "all themes")];
        filters.extend(Theme::ALL.iter().map(|theme| (theme.tag(), theme.name())));
        filters.extend(
            (collection.all.len() > collection.shipped).then_some((LOADED_FILTER, "loaded by you")),
        );
        Ok(json!({
            "id": puzzle.id,
            "scene": Scene::new(&game, side, !attempt.is_over, Some(note)),
            "about": attempt.is_over.then_some(about),
            "repeat": attempt.is_repeat,
            "rating": self.rating() as u32,
            "change": attempt.change,
            "solved": self.solved,
            "filter": self.filter,
            "filters": filters,
            "largestFile": MAX_UPLOAD_BYTES,
        }))
    }

    /// The attempt under way, its puzzle, and the game from before the opponent's first move.
    fn attempt<'a>(&self, collection: &'a Collection) -> Answer<(Attempt, &'a Puzzle, Game)> {
        let attempt = self.current.clone().ok_or_else(stale)?;
        let puzzle = collection.find(&attempt.id).ok_or_else(stale)?;
        let mut game = Game::new(puzzle.position, Variant::Standard);
        game.play(puzzle.moves[0]);
        view::replay(*game.position(), &attempt.moves)?
            .moves()
            .iter()
            .for_each(|&mv| game.play(mv));
        Ok((attempt, puzzle, game))
    }
}

fn change(
    coach: &Coach,
    edit: impl FnOnce(&mut Progress, &Collection) -> Answer<Option<Note>>,
) -> Answer<Value> {
    let collection = coach.collection();
    coach.store.update(|progress| {
        let note = edit(&mut progress.puzzles, &collection)?;
        progress.puzzles.view(&collection, note)
    })
}

pub(crate) fn show(coach: &Coach, _: Nothing) -> Answer<Value> {
    change(coach, |progress, collection| {
        if progress.attempt(collection).is_err() {
            progress.filter.clear();
            progress.deal(collection, &mut coach.rng())?;
        }
        Ok(None)
    })
}

#[derive(Deserialize)]
pub(crate) struct Next {
    filter: Option<String>,
}

pub(crate) fn next(coach: &Coach, Next { filter }: Next) -> Answer<Value> {
    change(coach, |progress, collection| {
        if let Some(filter) = filter {
            progress.filter = filter;
        }
        progress.deal(collection, &mut coach.rng()).map(|()| None)
    })
}

#[derive(Deserialize)]
pub(crate) struct Played {
    id: String,
    #[serde(rename = "move")]
    text: String,
}

pub(crate) fn make_move(coach: &Coach, Played { id, text }: Played) -> Answer<Value> {
    change(coach, |progress, collection| {
        let (mut attempt, puzzle, game) = progress.attempt(collection)?;
        if attempt.id != id || attempt.is_over {
            return Err(stale());
        }
        let (position, rest) =
            (game.position(), puzzle.solution().get(attempt.moves.len()..).unwrap_or_default());
        let mv = entry::read(position, &text)?;
        let is_mate = position.after(mv).is_checkmate();
        let is_right = is_mate || rest.first() == Some(&mv);
        if is_right {
            attempt.is_over = is_mate || rest.len() <= 2;
            attempt.moves.push(uci(mv));
            attempt.moves.extend(rest.get(1).filter(|_| !attempt.is_over).copied().map(uci));
        }
        if attempt.is_over || !is_right {
            progress.score(&mut attempt, puzzle, is_right);
        }
        progress.current = Some(attempt);
        Ok((!is_right).then(|| Note::Bad(format!("{} is not it. Try again.", san(position, mv)))))
    })
}

pub(crate) fn give_up(coach: &Coach, _: Nothing) -> Answer<Value> {
    change(coach, |progress, collection| {
        let (mut attempt, puzzle, _) = progress.attempt(collection)?;
        if !mem::replace(&mut attempt.is_over, true) {
            attempt.moves = puzzle.solution().iter().map(|&mv: &Move| uci(mv)).collect();
            progress.score(&mut attempt, puzzle, false);
            progress.current = Some(attempt);
        }
        Ok(None)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(coach: &Coach, view: &Value, text: &str) -> Value {
        make_move(coach, Played { id: view["id"].as_str().unwrap().into(), text: text.into() })
            .unwrap()
    }

    fn solve(coach: &Coach, view: &Value) -> Value {
        let puzzle = coach.collection().find(view["id"].as_str().unwrap()).unwrap().clone();
        puzzle.solution().iter().step_by(2).map(|&mv| play(coach, view, &uci(mv))).last().unwrap()
    }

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

    #[test]
    fn puzzles_follow_the_rating_and_a_missed_one_comes_back() {
        let folder = tempfile::tempdir().unwrap();
        let coach = Coach::open(folder.path(), Some(1)).unwrap();
        let missed = show(&coach, Nothing {}).unwrap()["id"].clone();
        assert!(give_up(&coach, Nothing {}).unwrap()["rating"].as_u64() < Some(500));
        let views: Vec<Value> =
            (0..12).map(|_| solve(&coach, &next(&coach, Next { filter: None }).unwrap())).collect();
        let repeats: Vec<usize> = (0..12).filter(|&index| views[index]["id"] == missed).collect();
        assert_eq!(repeats, [COMES_BACK_AFTER as usize]);
        assert_eq!(views[repeats[0]]["change"], 0);
        let rating = |index: usize| views[index]["about"]["rating"].as_u64().unwrap();
        assert!(rating(11) > rating(0) + 200, "{} then {}", rating(0), rating(11));
    }

    #[test]
    fn any_mate_solves_a_loaded_puzzle_and_it_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let row = "two,7k/5ppp/8/8/8/8/8/RR4K1 b - - 0 1,h8g8 a1a8,600,80,90,100,mateIn1,,";
        upload(&Coach::open(folder.path(), None).unwrap(), row.into()).unwrap();
        let coach = Coach::open(folder.path(), None).unwrap();
        let view = next(&coach, Next { filter: Some(LOADED_FILTER.into()) }).unwrap();
        assert_eq!(play(&coach, &view, "Rb8")["scene"]["note"]["text"], "Solved!");
    }
}
