//! The lessons of `lessons.toml`, each a few steps on a board.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use plylab_rules::{Bitboard, Color, Move, Position, San, Square};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::error::{Answer, Refusal, stale};
use crate::request::Nothing;
use crate::view::{Frame, Note, Scene, uci};
use crate::{Coach, entry};

/// The steps done, from 0, under each lesson's id.
pub(crate) type Progress = BTreeMap<String, BTreeSet<usize>>;

static LESSONS: LazyLock<Vec<Lesson>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct File {
        lesson: Vec<Lesson>,
    }
    toml::from_str::<File>(include_str!("../lessons.toml")).expect("a test reads it").lesson
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Lesson {
    pub(crate) id: String,
    chapter: String,
    pub(crate) title: String,
    pub(crate) icon: String,
    step: Vec<Step>,
}

/// The top of `lessons.toml` describes the keys.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Step {
    text: String,
    task: String,
    fen: Option<String>,
    before: String,
    answers: Vec<String>,
    stars: String,
    piece: String,
    right: String,
    wrong: String,
}

/// A step, as far as the learner has got.
struct Walk<'a> {
    step: &'a Step,
    position: Position,
    frames: Vec<Frame>,
    stars: Bitboard,
    /// What is left of each answer that the moves so far agree with.
    answers: Vec<Vec<&'a str>>,
    is_done: bool,
}

impl<'a> Walk<'a> {
    fn new(step: &'a Step) -> Answer<Self> {
        let position = step.fen.as_deref().map_or(Ok(Position::default()), str::parse);
        let position = position.map_err(Refusal::broken)?;
        let mut walk = Self {
            step,
            position,
            frames: vec![Frame::start(&position)],
            stars: step.stars.split_whitespace().filter_map(Square::from_name).collect(),
            answers: step.answers.iter().map(|line| line.split(' ').collect()).collect(),
            is_done: false,
        };
        step.before.split_whitespace().try_for_each(|san| walk.play_written(san))?;
        Ok(walk)
    }

    fn play(&mut self, mv: Move) {
        self.frames.push(Frame::after(&self.position, mv));
        self.position.play(mv);
    }

    fn play_written(&mut self, san: &str) -> Answer<()> {
        entry::read(&self.position, san).map(|mv| self.play(mv))
    }

    /// Plays the learner's move and the answer to it, or refuses a move that is not the task.
    fn take(&mut self, text: &str) -> Answer<Move> {
        if self.is_done {
            return Err(stale());
        }
        let mv = entry::read(&self.position, text)?;
        if self.stars.any() { self.collect(mv) } else { self.follow(mv) }.map(|()| mv)
    }

    fn collect(&mut self, mv: Move) -> Answer<()> {
        if self.position.mover(mv).name() != self.step.piece {
            return Err(Refusal::not_allowed(format!("Use the {} for this.", self.step.piece)));
        }
        let Some(passed) = self.position.after(mv).after_null_move() else {
            return Err(Refusal::not_allowed("That attacks the king. Leave him in peace for now."));
        };
        self.play(mv);
        self.position = passed;
        self.stars &= !mv.to().bit();
        self.is_done = self.stars.is_empty();
        Ok(())
    }

    fn follow(&mut self, mv: Move) -> Answer<()> {
        let position = self.position;
        let is_played =
            |san: &str| san.parse::<San>().and_then(|it| it.to_move(&position)) == Ok(mv);
        self.answers.retain(|line| line.first().is_some_and(|san| is_played(san)));
        let line = self.answers.first().ok_or_else(|| Refusal::not_allowed(&self.step.wrong))?;
        let (reply, is_last) = (line.get(1).copied(), line.len() <= 2);
        self.play(mv);
        reply.map_or(Ok(()), |san| self.play_written(san))?;
        for line in &mut self.answers {
            line.drain(..line.len().min(2));
        }
        self.is_done = is_last;
        Ok(())
    }
}

/// The lessons that have a step left, in their order.
pub(crate) fn not_done(progress: &Progress) -> impl Iterator<Item = &'static Lesson> {
    let is_done = |lesson: &Lesson| {
        progress
            .get(&lesson.id)
            .is_some_and(|done| (0..lesson.step.len()).all(|it| done.contains(&it)))
    };
    LESSONS.iter().filter(move |lesson| !is_done(lesson))
}

pub(crate) fn list(coach: &Coach, _: Nothing) -> Answer<Vec<Value>> {
    let done = coach.store.read(|progress| progress.lessons.clone());
    let describe = |Lesson { id, chapter, title, icon, step }: &Lesson| {
        let steps: Vec<bool> = (0..step.len())
            .map(|step| done.get(id).is_some_and(|done| done.contains(&step)))
            .collect();
        json!({ "id": id, "chapter": chapter, "title": title, "icon": icon, "steps": steps })
    };
    Ok(LESSONS.iter().map(describe).collect())
}

#[derive(Deserialize)]
pub(crate) struct Try {
    lesson: String,
    step: usize,
    /// The learner's moves in this step.
    #[serde(default)]
    moves: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct StepView {
    scene: Scene,
    text: &'static str,
    task: &'static str,
    moves: Vec<String>,
    stars: Vec<String>,
    done: bool,
}

pub(crate) fn step(coach: &Coach, attempt: Try) -> Answer<StepView> {
    let lesson = LESSONS.iter().find(|lesson| lesson.id == attempt.lesson);
    let step = lesson.and_then(|lesson| lesson.step.get(attempt.step));
    let step = step.ok_or_else(|| Refusal::unknown("such lesson"))?;
    let mut walk = Walk::new(step)?;
    let moves = attempt.moves.iter().map(|text| walk.take(text).map(uci)).collect::<Answer<_>>()?;
    if walk.is_done {
        coach.store.update(|progress| {
            Ok(progress.lessons.entry(attempt.lesson).or_default().insert(attempt.step))
        })?;
    }
    let note = walk.is_done.then(|| Note::Good(step.right.clone()));
    let open = (!walk.is_done).then_some(&walk.position);
    Ok(StepView {
        scene: Scene::of_frames(walk.frames, Color::White, open, note),
        text: &step.text,
        task: &step.task,
        moves,
        stars: walk.stars.into_iter().map(|square| square.to_string()).collect(),
        done: walk.is_done,
    })
}

#[cfg(test)]
mod tests {
    use plylab_rules::{Game, Role, Variant};
    use plylab_tactics::{material, threats};

    use super::*;
    use crate::think::Thinker;

    fn steps() -> impl Iterator<Item = &'static Step> {
        LESSONS.iter().flat_map(|lesson| &lesson.step)
    }

    /// The learner's moves in each answer, or those that take the stars in their order.
    fn ways(step: &Step) -> Vec<Vec<String>> {
        if let Some(role) = Role::ALL.into_iter().find(|role| role.name() == step.piece) {
            return vec![
                step.stars.split(' ').map(|star| format!("{}{star}", role.letter())).collect(),
            ];
        }
        assert!(!step.wrong.is_empty(), "{}", step.task);
        step.answers
            .iter()
            .map(|line| line.split(' ').step_by(2).map(String::from).collect())
            .collect()
    }

    #[test]
    fn every_step_can_be_done_as_written() {
        for (step, way) in
            steps().flat_map(|step| ways(step).into_iter().map(move |way| (step, way)))
        {
            let (mut walk, task) = (Walk::new(step).unwrap(), &step.task);
            assert_eq!(walk.position.turn(), Color::White, "{task}");
            for text in &way {
                walk.take(text).unwrap_or_else(|refusal| panic!("{task}: {text}: {refusal:?}"));
            }
            assert!(walk.is_done && !step.right.is_empty(), "{task}");
            assert_eq!(way.last().unwrap().ends_with('#'), walk.position.is_checkmate(), "{task}");
            assert_eq!(step.right.starts_with("Stalemate"), walk.position.is_stalemate(), "{task}");
        }
    }

    #[test]
    fn no_praised_move_hangs_anything_or_allows_a_mate() {
        for (step, way) in
            steps().flat_map(|step| ways(step).into_iter().map(move |way| (step, way)))
        {
            let mut walk = Walk::new(step).unwrap();
            for text in &way {
                let before = walk.position;
                let (mv, place) = (walk.take(text).unwrap(), format!("{}: {text}", step.task));
                let after = before.after(mv);
                if after.count_moves() == 0 {
                    continue;
                }
                let is_safe = before.captured(mv).is_some() || threats::hanging(&after).is_empty();
                assert!(
                    is_safe && -material::settled(&after) >= material::balance(&before),
                    "{place}"
                );
                let reply =
                    Thinker::default().line(&Game::new(after, Variant::Standard), 20_000, &[]);
                assert!(reply.unwrap().score.mate_in().is_none_or(|moves| moves < 0), "{place}");
            }
        }
    }

    #[test]
    fn a_step_takes_every_move_that_its_task_describes() {
        for (lesson, step, moves) in [("centre", 1, "d4 f4"), ("develop", 1, "Be2 Bd3 Bc4 Bb5")] {
            let step = &LESSONS.iter().find(|it| it.id == lesson).unwrap().step[step];
            assert!(moves.split(' ').all(|text| Walk::new(step).unwrap().take(text).is_ok()));
        }
    }

    #[test]
    fn a_step_that_asks_for_mate_takes_every_mate() {
        for step in steps().filter(|step| {
            step.answers.first().is_some_and(|line| line.ends_with('#') && !line.contains(' '))
        }) {
            let position = Walk::new(step).unwrap().position;
            let mates =
                position.legal_moves().into_iter().filter(|&mv| position.after(mv).is_checkmate());
            assert_eq!(mates.count(), step.answers.len(), "{}", step.task);
        }
    }
}
