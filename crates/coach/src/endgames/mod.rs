//! Endgame drills: what the learner has tried, and the calls of the page.

mod drills;
mod opponent;

use std::collections::BTreeMap;

use plylab_endgames::Verdict;
use plylab_rules::{Color, Game, Role};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::drills::{DRILLS, Drill, Goal};
use self::opponent::Prospect;
use crate::error::{Answer, Refusal, stale};
use crate::request::Nothing;
use crate::view::{self, Hint, Note, Scene, count, san, uci};
use crate::{Coach, entry, think::best_line};

/// A draw counts as held after this many moves.
const MOVES_TO_HOLD: usize = 20;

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
}

impl Attempt {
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
        let before = *game.position();
        let mv = entry::read(&before, text)?;
        game.play(mv);
        let (reply, prospect) = opponent::answer(&game, &coach.tables, &mut coach.rng());
        let has_failed = match goal {
            Goal::Draw => prospect == Prospect::Lost,
            _ => matches!(prospect, Prospect::Lost | Prospect::Drawn),
        };
        if let Some(reply) = reply {
            game.play(reply);
        }
        self.moves = game.moves().iter().copied().map(uci).collect();
        let (made, position) = (self.moves.len().div_ceil(2), game.position());
        let has = |color, role| position.pieces(color, role).any();
        self.note = match (game.outcome(), goal) {
            (Some(outcome), _) if outcome.winner == Some(Color::White) => {
                Note::Good(self.praise(made))
            }
            (Some(outcome), Goal::Draw) if outcome.winner.is_none() => {
                Note::Good(format!("You held the draw. {}", view::ending(outcome.ending)))
            }
            (Some(outcome), _) => {
                let result =
                    if outcome.winner.is_none() { "That throws away the win" } else { "You lost" };
                Note::Bad(format!("{result}. {}", view::ending(outcome.ending)))
            }
            (None, _) if prospect == Prospect::TooLate && goal != Goal::Draw => Note::Bad(format!(
                "{} throws away the win: the fifty moves now run out before the mate.",
                san(&before, mv)
            )),
            (None, Goal::Draw) if has_failed => {
                Note::Bad(format!("{} loses: the draw can no longer be held.", san(&before, mv)))
            }
            (None, _) if has_failed => {
                Note::Bad(format!("{} throws away the win.", san(&before, mv)))
            }
            (None, Goal::Draw)
                if !has(Color::Black, Role::Pawn)
                    && !has(Color::Black, Role::Queen)
                    && reply.is_some_and(|it| it.promotion().is_none()) =>
            {
                Note::Good("The pawn is gone, and you held the draw.".into())
            }
            (None, Goal::Draw) if made >= MOVES_TO_HOLD => {
                Note::Good(format!("You held the draw for {made} moves."))
            }
            (None, Goal::Promote) if has(Color::White, Role::Queen) => Note::Good(format!(
                "You made a queen in {}, and the game is won.",
                count(made, "move")
            )),
            (None, Goal::Promote) if !has(Color::Black, Role::Rook) => {
                Note::Good("The pawn has cost Black the rook, and the game is won.".into())
            }
            (None, _) => Note::Plain(pace(coach.tables.probe(&before), prospect, goal)),
        };
        Ok(())
    }

    fn praise(&self, made: usize) -> String {
        let mate = format!("Checkmate in {}.", count(made, "move"));
        match self.best.map(usize::from) {
            Some(best) if best < made => format!("{mate} The best is {best}."),
            Some(_) => format!("{mate} That is the best there is!"),
            None => mate,
        }
    }
}

/// What to say of a move that keeps the goal within reach.
fn pace(before: Option<Verdict>, now: Prospect, goal: Goal) -> String {
    match (before, now) {
        (Some(Verdict::Win(best)), Prospect::MateIn(moves)) if goal == Goal::Mate => {
            let left = count(usize::from(moves) - 1, "more move");
            match moves - best {
                0 => format!("The fastest move. Mate takes {left}."),
                lost => format!(
                    "Still winning, but {} slower. Mate takes {left}.",
                    count(lost.into(), "move")
                ),
            }
        }
        _ if goal == Goal::Draw => "You are holding. Your move.".into(),
        _ => "Your move.".into(),
    }
}

fn task(goal: Goal) -> Note {
    Note::Plain(match goal {
        Goal::Mate => "You have White. Give checkmate.".into(),
        Goal::Promote => "You have White. Make a queen, and keep her.".into(),
        Goal::Draw => {
            format!("You have White. Reach a draw, or hold on for {MOVES_TO_HOLD} moves.")
        }
    })
}

fn drill(id: &str) -> Answer<&'static Drill> {
    DRILLS.iter().find(|drill| drill.id == id).ok_or_else(|| Refusal::unknown("such drill"))
}

fn attempt(coach: &Coach, id: &str) -> Option<Attempt> {
    coach.store.read(|progress| progress.endgames.get(id)?.attempt.clone())
}

/// Saves `new`, unless another request has replaced `old` in the meantime.
fn replace(coach: &Coach, id: &str, old: Option<&Attempt>, new: &Attempt) -> Answer<Value> {
    coach.store.update(|progress| {
        let record = progress.endgames.entry(id.into()).or_default();
        if record.attempt.as_ref() != old {
            return Err(stale());
        }
        record.done += u32::from(matches!(new.note, Note::Good(_)));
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
}

pub(crate) fn start(coach: &Coach, Which { id, fresh }: Which) -> Answer<Value> {
    let (drill, old) = (drill(&id)?, attempt(coach, &id));
    if let Some(old) = old.as_ref().filter(|_| !fresh) {
        // After a restart, the wait for the table belongs here and not to the next move.
        coach.tables.probe(old.game()?.position());
        return old.view();
    }
    let position = drill.start(&coach.tables, &mut coach.rng());
    let best = match coach.tables.probe(&position) {
        Some(Verdict::Win(moves)) => Some(moves),
        _ => None,
    };
    let new =
        Attempt { fen: position.to_string(), best, moves: Vec::new(), note: task(drill.goal) };
    replace(coach, &id, old.as_ref(), &new)
}

#[derive(Deserialize)]
pub(crate) struct Played {
    id: String,
    #[serde(rename = "move")]
    text: String,
}

pub(crate) fn make_move(coach: &Coach, Played { id, text }: Played) -> Answer<Value> {
    let goal = drill(&id)?.goal;
    let old = attempt(coach, &id).filter(Attempt::is_open).ok_or_else(stale)?;
    let mut new = old.clone();
    new.advance(coach, goal, &text)?;
    replace(coach, &id, Some(&old), &new)
}

pub(crate) fn take_back(coach: &Coach, Which { id, .. }: Which) -> Answer<Value> {
    let goal = drill(&id)?.goal;
    let old = attempt(coach, &id).ok_or_else(stale)?;
    let mut new = Attempt { note: task(goal), ..old.clone() };
    new.moves.truncate(old.moves.len().saturating_sub(1) / 2 * 2);
    replace(coach, &id, Some(&old), &new)
}

pub(crate) fn hint(coach: &Coach, Which { id, .. }: Which) -> Answer<Hint> {
    let game = attempt(coach, &id).filter(Attempt::is_open).ok_or_else(stale)?.game()?;
    let position = game.position();
    let (mv, why) = match coach.tables.moves(position).and_then(|moves| {
        moves.into_iter().max_by_key(|&(mv, verdict)| (verdict, position.captured(mv)))
    }) {
        Some((mv, Verdict::Win(moves))) => (mv, format!("mates in {moves}")),
        Some((mv, _)) => (mv, "holds the draw".into()),
        None => (best_line(&game).ok_or_else(stale)?.moves[0], "is the engine's choice".into()),
    };
    Ok(Hint { uci: uci(mv), text: format!("{} {why}.", san(position, mv)) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn which(id: &str) -> Which {
        Which { id: id.into(), fresh: true }
    }

    fn open() -> (tempfile::TempDir, Coach) {
        let folder = tempfile::tempdir().unwrap();
        let coach = Coach::open(folder.path(), Some(1)).unwrap();
        (folder, coach)
    }

    #[test]
    fn best_play_reaches_the_goal_in_the_number_of_moves_promised() {
        let (_folder, coach) = open();
        for id in ["queen", "rook", "square", "opposition", "hold"].repeat(4) {
            let mut view = start(&coach, which(id)).unwrap();
            while view["scene"]["note"]["tone"] == "plain" {
                let text = hint(&coach, which(id)).unwrap().uci;
                view = make_move(&coach, Played { id: id.into(), text }).unwrap();
            }
            assert_eq!(view["scene"]["note"]["tone"], "good", "{id}: {view}");
            assert!(view["best"].is_null() || view["best"] == view["made"], "{id}: {view}");
        }
    }

    #[test]
    fn a_move_that_spoils_the_result_is_named_at_once() {
        let (_folder, coach) = open();
        for (fen, goal, text, expected) in [
            ("7k/8/8/8/8/8/8/K5Q1 w - -", Goal::Mate, "Qg6", "Stalemate"),
            ("k7/8/2K5/8/8/8/8/7R w - - 97 60", Goal::Mate, "Kb6", ""),
            ("k7/8/2K5/8/8/8/8/7R w - - 98 60", Goal::Mate, "Kb6", "fifty"),
            ("8/8/8/3k4/8/8/8/K6R w - - 90 60", Goal::Mate, "Kb2", "fifty moves now run out"),
            ("8/4k3/8/8/4K3/8/4P3/8 w - -", Goal::Mate, "Ke3", ""),
            ("8/8/4k3/8/4K3/4P3/8/8 w - -", Goal::Mate, "Kd3", "throws away the win"),
            ("8/8/8/8/4k3/4p3/4K3/8 w - -", Goal::Draw, "Kd1", "can no longer be held"),
        ] {
            let mut attempt =
                Attempt { fen: fen.into(), best: None, moves: Vec::new(), note: task(goal) };
            attempt.advance(&coach, goal, text).unwrap();
            match attempt.note {
                Note::Bad(said) => {
                    assert!(!expected.is_empty() && said.contains(expected), "{said}");
                }
                note => assert_eq!(expected, "", "{note:?}"),
            }
        }
    }
}
