//! Puzzles: which comes next, whether a move solves it, and the learner's rating.

mod collection;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use plylab_puzzles::Puzzle;
use plylab_rules::{Game, Move, Variant};
use plylab_stats::Rng;
use plylab_tactics::themes::Theme;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::collection::LOADED_FILTER;
pub use self::collection::Loaded;
pub(crate) use self::collection::{Collection, upload};
use crate::error::{Answer, Refusal, stale};
use crate::request::{MAX_UPLOAD_BYTES, Nothing, Played};
use crate::view::{self, Note, Scene, Seen, san, uci};
use crate::{Coach, entry};

const FIRST_RATING: f64 = 500.0;
/// Elo's K falls from the first value to the second over the first puzzles, by the third for each.
const K_FACTOR: (f64, f64, f64) = (100.0, 30.0, 5.0);
/// The next puzzle is one of this many that are nearest to the learner's rating.
const NEAREST: usize = 12;
/// A missed puzzle comes back after this many others.
const COMES_BACK_AFTER: u32 = 4;
/// However many are due, this many others come between two that were missed.
const BETWEEN_REPEATS: u32 = 2;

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
    /// The count of `dealt` before which no missed puzzle comes.
    next_repeat: u32,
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

    /// How many puzzles of `theme` were solved at the first try when they last came.
    pub(crate) fn solved_of(&self, theme: Theme, collection: &Collection) -> usize {
        let is_solved = |id: &String| self.seen.contains(id) && !self.missed.contains_key(id);
        collection.matching(theme.tag()).filter(|puzzle| is_solved(&puzzle.id)).count()
    }

    /// A missed puzzle that is due, or else a new one near the learner's rating.
    fn deal(&mut self, collection: &Collection, rng: &mut Rng) -> Answer<()> {
        let last = self.current.take().map(|attempt| attempt.id);
        let mut pool: Vec<&Puzzle> = collection.matching(&self.filter).collect();
        let due = pool.iter().filter_map(|puzzle| Some((*self.missed.get(&puzzle.id)?, *puzzle)));
        let due = due.filter(|&(due, _)| due.max(self.next_repeat) <= self.dealt);
        let due = due.min_by_key(|&(due, _)| due);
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
            self.next_repeat = self.dealt + BETWEEN_REPEATS;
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
        filters.extend(collection.has_loaded().then_some((LOADED_FILTER, "loaded by you")));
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
    seen: &Seen,
    edit: impl FnOnce(&mut Progress, &Collection) -> Answer<Option<Note>>,
) -> Answer<Value> {
    let collection = coach.collection();
    coach.store.update(|progress| {
        if seen.is_given() {
            let (attempt, _, game) = progress.puzzles.attempt(&collection)?;
            seen.check(&game, !attempt.is_over)?;
        }
        let note = edit(&mut progress.puzzles, &collection)?;
        progress.puzzles.view(&collection, note)
    })
}

pub(crate) fn show(coach: &Coach, _: Nothing) -> Answer<Value> {
    change(coach, &Seen::default(), |progress, collection| {
        if progress.attempt(collection).is_err() {
            progress.filter.clear();
            progress.deal(collection, &mut coach.rng())?;
        }
        Ok(None)
    })
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct Next {
    filter: Option<String>,
    seen: Seen,
}

pub(crate) fn next(coach: &Coach, Next { filter, seen }: Next) -> Answer<Value> {
    change(coach, &seen, |progress, collection| {
        if let Some(filter) = filter {
            progress.filter = filter;
        }
        progress.deal(collection, &mut coach.rng()).map(|()| None)
    })
}

pub(crate) fn make_move(coach: &Coach, Played { id, text, seen }: Played) -> Answer<Value> {
    change(coach, &seen, |progress, collection| {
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

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct GiveUp {
    seen: Seen,
}

pub(crate) fn give_up(coach: &Coach, GiveUp { seen }: GiveUp) -> Answer<Value> {
    change(coach, &seen, |progress, collection| {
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
    use crate::testing::{arguments, coach};

    fn play(coach: &Coach, view: &Value, text: &str) -> Value {
        make_move(coach, arguments(json!({ "id": view["id"], "move": text }))).unwrap()
    }

    fn solve(coach: &Coach, view: &Value) -> Value {
        let puzzle = coach.collection().find(view["id"].as_str().unwrap()).unwrap().clone();
        puzzle.solution().iter().step_by(2).map(|&mv| play(coach, view, &uci(mv))).last().unwrap()
    }

    #[test]
    fn puzzles_follow_the_rating_and_a_missed_one_comes_back() {
        let (_folder, coach) = coach();
        let missed = show(&coach, Nothing {}).unwrap()["id"].clone();
        assert!(give_up(&coach, GiveUp::default()).unwrap()["rating"].as_u64() < Some(500));
        let views: Vec<Value> =
            (0..12).map(|_| solve(&coach, &next(&coach, Next::default()).unwrap())).collect();
        let repeats: Vec<usize> = (0..12).filter(|&index| views[index]["id"] == missed).collect();
        assert_eq!(repeats, [COMES_BACK_AFTER as usize]);
        assert_eq!(views[repeats[0]]["change"], 0);
        let rating = |index: usize| views[index]["about"]["rating"].as_u64().unwrap();
        assert!(rating(11) > rating(0) + 200, "{} then {}", rating(0), rating(11));
    }

    #[test]
    fn missed_puzzles_leave_room_for_easier_ones() {
        let (_folder, coach) = coach();
        let miss = |_| {
            next(&coach, Next::default()).unwrap();
            give_up(&coach, GiveUp::default()).unwrap()
        };
        let views: Vec<Value> = (0..30).map(miss).collect();
        let repeats: Vec<usize> = (0..30).filter(|&index| views[index]["repeat"] == true).collect();
        assert_eq!(repeats, [5, 8, 11, 14, 17, 20, 23, 26, 29]);
        let rating = |index: usize| views[index]["about"]["rating"].as_u64().unwrap();
        assert!(rating(28) < rating(0), "{} then {}", rating(0), rating(28));
    }

    #[test]
    fn any_mate_solves_a_loaded_puzzle_and_it_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let row = "two,7k/5ppp/8/8/8/8/8/RR4K1 b - - 0 1,h8g8 a1a8,600,80,90,100,mateIn1,,";
        upload(&Coach::open(folder.path(), None).unwrap(), row.into()).unwrap();
        let coach = Coach::open(folder.path(), None).unwrap();
        let view = next(&coach, arguments(json!({ "filter": LOADED_FILTER }))).unwrap();
        assert_eq!(play(&coach, &view, "Rb8")["scene"]["note"]["text"], "Solved!");
    }
}
