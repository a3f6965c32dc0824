//! Endgame drills: what the learner has tried, and the calls of the page.

mod drills;
mod exact;
mod opponent;
mod verdict;

use std::collections::BTreeMap;

use plylab_endgames::Verdict;
use plylab_rules::{Color, Game};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::drills::{DRILLS, Drill, Goal};
use self::verdict::{Turn, sure_length, task};
use crate::error::{Answer, Refusal, stale};
use crate::request::{Nothing, Played};
use crate::view::{self, Hint, Note, Scene, Seen, san, uci};
use crate::{Coach, entry, think::best_line};

/// The ids of the drills that a beginner needs first.
pub(crate) const BASIC_MATES: [&str; 3] = ["two-rooks", "queen", "rook"];

/// Under each drill's id.
pub(crate) type Progress = BTreeMap<String, Record>;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Record {
    done: u32,
    attempt: Option<Attempt>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Attempt {
    fen: String,
    /// The fewest moves that mate from there, if the tables say.
    best: Option<u8>,
    moves: Vec<String>,
    /// `Good` once the goal is reached, and `Bad` once it is out of reach.
    note: Note,
    /// Whether the goal was reached before a move was taken back. It counts only once.
    #[serde(default)]
    was_done: bool,
}

impl Attempt {
    fn new(fen: String, best: Option<u8>, goal: Goal) -> Self {
        Self { fen, best, moves: Vec::new(), note: task(goal), was_done: false }
    }

    fn is_done(&self) -> bool {
        matches!(self.note, Note::Good(_))
    }

    fn game(&self) -> Answer<Game> {
        view::replay(self.fen.parse().map_err(Refusal::broken)?, &self.moves)
    }

    fn is_open(&self) -> bool {
        matches!(self.note, Note::Plain(_))
    }

    fn view(&self) -> Answer<Value> {
        let game = self.game()?;
        Ok(json!({
            "scene": Scene::new(&game, Color::White, self.is_open(), Some(self.note.clone())),
            "best": self.best,
            "made": self.moves.len().div_ceil(2),
            "perfect": game.position().occupied().count() as usize <= plylab_endgames::MAX_PIECES,
        }))
    }

    /// Plays the learner's move and the reply, and judges where that leaves the goal.
    fn advance(&mut self, coach: &Coach, goal: Goal, text: &str) -> Answer<()> {
        let mut game = self.game()?;
        let mv = entry::read(game.position(), text)?;
        let (played, before) = (san(game.position(), mv), exact::verdict(&game, &coach.tables));
        game.play(mv);
        let now = opponent::answer(&mut game, &coach.tables, &mut coach.rng());
        self.moves = game.moves().iter().copied().map(uci).collect();
        self.note = Turn { goal, best: self.best, game: &game, played, before, now }.note();
        Ok(())
    }
}

/// The drill with this id, unless the learner has done it.
pub(crate) fn not_done(progress: &Progress, id: &str) -> Option<&'static Drill> {
    drill(id).ok().filter(|_| progress.get(id).is_none_or(|record| record.done == 0))
}

fn drill(id: &str) -> Answer<&'static Drill> {
    DRILLS.iter().find(|drill| drill.id == id).ok_or_else(|| Refusal::unknown("such drill"))
}

fn attempt(coach: &Coach, id: &str) -> Option<Attempt> {
    coach.store.read(|progress| progress.endgames.get(id)?.attempt.clone())
}

/// The attempt under way, if it stands as the page has `seen` it.
fn current(coach: &Coach, id: &str, seen: &Seen) -> Answer<Attempt> {
    let attempt = attempt(coach, id).ok_or_else(stale)?;
    seen.check(&attempt.game()?, attempt.is_open()).map(|()| attempt)
}

/// Saves `new`, unless another request has replaced `old` in the meantime.
fn replace(coach: &Coach, id: &str, old: Option<&Attempt>, new: &Attempt) -> Answer<Value> {
    coach.store.update(|progress| {
        let record = progress.endgames.entry(id.into()).or_default();
        if record.attempt.as_ref() != old {
            return Err(stale());
        }
        record.done += u32::from(new.is_done() && !new.was_done);
        record.attempt = Some(new.clone());
        new.view()
    })
}

pub(crate) fn list(coach: &Coach, _: Nothing) -> Answer<Vec<Value>> {
    let records = coach.store.read(|progress| progress.endgames.clone());
    let done = |drill: &Drill| records.get(drill.id).map_or(0, |record| record.done);
    Ok(DRILLS.iter().map(|drill| json!({ "drill": drill, "done": done(drill) })).collect())
}

#[derive(Deserialize)]
pub(crate) struct Which {
    id: String,
    /// Whether to leave the position that is under way for a new one.
    #[serde(default)]
    fresh: bool,
    #[serde(default)]
    seen: Seen,
}

pub(crate) fn start(coach: &Coach, Which { id, fresh, seen }: Which) -> Answer<Value> {
    let (drill, old) = (drill(&id)?, attempt(coach, &id));
    if seen.is_given() {
        current(coach, &id, &seen)?;
    }
    if let Some(old) = old.as_ref().filter(|_| !fresh) {
        // Any wait for the table belongs here, and not to the next move.
        coach.tables.probe(old.game()?.position());
        return old.view();
    }
    let position = drill.start(&coach.tables, &mut coach.rng());
    let best = match coach.tables.probe(&position) {
        Some(Verdict::Win(moves)) => Some(moves),
        _ => None,
    };
    replace(coach, &id, old.as_ref(), &Attempt::new(position.to_string(), best, drill.goal))
}

pub(crate) fn make_move(coach: &Coach, Played { id, text, seen }: Played) -> Answer<Value> {
    let goal = drill(&id)?.goal;
    let old = Some(current(coach, &id, &seen)?).filter(Attempt::is_open).ok_or_else(stale)?;
    let mut new = old.clone();
    new.advance(coach, goal, &text)?;
    replace(coach, &id, Some(&old), &new)
}

pub(crate) fn take_back(coach: &Coach, Which { id, seen, .. }: Which) -> Answer<Value> {
    let goal = drill(&id)?.goal;
    let old = current(coach, &id, &seen)?;
    let was_done = old.was_done || old.is_done();
    let mut new = Attempt { note: task(goal), was_done, ..old.clone() };
    new.moves.truncate(old.moves.len().saturating_sub(1) / 2 * 2);
    replace(coach, &id, Some(&old), &new)
}

pub(crate) fn hint(coach: &Coach, Which { id, seen, .. }: Which) -> Answer<Hint> {
    let attempt = Some(current(coach, &id, &seen)?).filter(Attempt::is_open);
    let game = attempt.ok_or_else(stale)?.game()?;
    let position = game.position();
    let best = exact::moves(&game, &coach.tables).and_then(|moves| {
        moves.into_iter().max_by_key(|&(mv, verdict)| (verdict, position.captured(mv)))
    });
    let (mv, why) = match best {
        Some((mv, Verdict::Win(moves))) => match sure_length(position, moves, "move") {
            Some(length) => (mv, format!("mates in {length}")),
            None => (mv, "is the fastest way, but the fifty-move rule may come first".into()),
        },
        Some((mv, Verdict::Draw)) => (mv, "holds the draw".into()),
        Some((mv, Verdict::Loss(_))) => (mv, "puts the mate off longest".into()),
        None => (best_line(&game).ok_or_else(stale)?.moves[0], "is the engine's choice".into()),
    };
    Ok(Hint { uci: uci(mv), text: format!("{} {why}.", san(position, mv)) })
}

#[cfg(test)]
mod tests;
