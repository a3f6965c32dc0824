//! A game with every move judged.

use std::time::Duration;

use plylab_pgn::comment::Eval;
use plylab_pgn::{Game, Opening};
use plylab_rules::{Color, Move};

use crate::assess::{self, Node};
use crate::explain::{Case, Explanation, Reason};
use crate::measure::{self, Judgment, START, WinPercent};
use crate::phase::Phase;

pub(crate) struct Review<'a> {
    pub(crate) game: &'a Game,
    /// [`Game::id`], in hexadecimal.
    pub(crate) id: String,
    pub(crate) opening: Opening<'a>,
    /// The start, and the position after each half-move.
    pub(crate) nodes: Vec<Node>,
    pub(crate) plies: Vec<Ply>,
}

/// One half-move. The one at index `i` leads from node `i` to node `i + 1`.
pub(crate) struct Ply {
    pub(crate) mv: Move,
    pub(crate) color: Color,
    pub(crate) phase: Phase,
    /// The time left after the move.
    pub(crate) clock: Option<Duration>,
    /// `None` if an evaluation before or after it is missing.
    pub(crate) grade: Option<Grade>,
    /// Why it is marked, if it is.
    pub(crate) why: Option<Explanation>,
}

#[derive(Clone, Copy)]
pub(crate) struct Grade {
    /// From the mover's view.
    pub(crate) before: Eval,
    pub(crate) after: Eval,
    pub(crate) accuracy: f64,
    pub(crate) fault: Option<(Judgment, Reason)>,
}

impl Grade {
    pub(crate) fn win_percent_loss(&self) -> f64 {
        WinPercent::of(self.before).drop_to(WinPercent::of(self.after))
    }

    pub(crate) fn centipawn_loss(&self) -> i32 {
        measure::centipawn_loss(self.before, self.after)
    }

    pub(crate) fn judgment(&self) -> Option<Judgment> {
        self.fault.map(|(judgment, _)| judgment)
    }

    /// The reason for a mistake or a blunder.
    pub(crate) fn serious_reason(&self) -> Option<Reason> {
        self.fault.filter(|&(judgment, _)| judgment >= Judgment::Mistake).map(|(_, reason)| reason)
    }
}

impl<'a> Review<'a> {
    pub(crate) fn new(game: &'a Game, nodes: Vec<Node>) -> Self {
        let (id, opening) = (format!("{:016x}", game.id()), game.opening());
        let mut review =
            Self { game, id, opening, nodes, plies: Vec::with_capacity(game.moves.len()) };
        let mut phase = Phase::Opening;
        for (index, (&mv, clock)) in game.moves.iter().zip(game.clocks()).enumerate() {
            let position = &review.nodes[index].position;
            phase = phase.max(Phase::of(position));
            let (grade, why) =
                review.grade(index).map_or((None, None), |(grade, why)| (Some(grade), why));
            review.plies.push(Ply { mv, color: position.turn(), phase, clock, grade, why });
        }
        review
    }

    fn grade(&self, index: usize) -> Option<(Grade, Option<Explanation>)> {
        let node = &self.nodes[index];
        let (before, after) = assess::change(node, &self.nodes[index + 1])?;
        // When the best move seems to lose ground, it is the engine that has changed its mind.
        let is_best = || {
            self.best_line(index).first() == Some(&self.game.moves[index])
                || node.position.count_moves() == 1
        };
        let judgment = Judgment::of(before, after).filter(|_| !is_best());
        let why = judgment.and_then(|_| Some(self.case(index)?.explain()));
        let fault = judgment.zip(why.as_ref().map(|why| why.reason));
        Some((Grade { before, after, accuracy: measure::move_accuracy(before, after), fault }, why))
    }

    /// The engine's line in place of the half-move at `index`. Advice to play the move itself is
    /// none, if other scores judge the game.
    pub(crate) fn best_line(&self, index: usize) -> &[Move] {
        let Node { line, is_advice, .. } = &self.nodes[index];
        if *is_advice && line.first() == Some(&self.game.moves[index]) { &[] } else { line }
    }

    /// What is known around the half-move at `index`, if it has both its evaluations.
    pub(crate) fn case(&self, index: usize) -> Option<Case> {
        let (node, next) = (&self.nodes[index], &self.nodes[index + 1]);
        let (before, after) = assess::change(node, next)?;
        Some(Case {
            position: node.position,
            played: self.game.moves[index],
            before,
            after,
            ending: next.outcome.map(|outcome| outcome.ending),
            best: self.best_line(index).to_vec(),
            refutation: next.line.clone(),
        })
    }

    /// The judged half-moves of one player, each with its index.
    pub(crate) fn graded(
        &self,
        color: Color,
    ) -> impl Iterator<Item = (usize, &Ply, Grade)> + Clone {
        let own = self.plies.iter().enumerate().filter(move |(_, ply)| ply.color == color);
        own.filter_map(|(index, ply)| Some((index, ply, ply.grade?)))
    }

    pub(crate) fn is_judged(&self) -> bool {
        self.plies.iter().any(|ply| ply.grade.is_some())
    }

    /// White's and Black's totals.
    pub(crate) fn totals(&self) -> [Totals; 2] {
        // Where an evaluation is missing, the game is taken to have stood still.
        let mut last = self.nodes.iter().find_map(|node| node.eval).unwrap_or(START);
        let course = self.nodes.iter().enumerate().map(|(ply, node)| {
            last = if ply == 0 { node.eval } else { node.reached }.unwrap_or(last);
            WinPercent::capped(last)
        });
        // Lichess has no evaluation for a mate on the board, so its means leave out the mating move.
        let counted =
            self.plies.len() - usize::from(!self.plies.is_empty() && self.game.end.is_checkmate());
        let course: Vec<_> = course.take(counted + 1).collect();
        Color::ALL.map(|color| {
            let grades = self.graded(color).map(|(_, _, grade)| grade);
            let averaged = self.graded(color).filter(|&(index, ..)| index < counted);
            let count = |judgment| {
                grades.clone().filter(|grade| grade.judgment() == Some(judgment)).count() as u32
            };
            Totals {
                moves: grades.clone().count() as u32,
                accuracy: measure::game_accuracy(
                    &course,
                    averaged.clone().map(|(index, _, grade)| (index, grade.accuracy)),
                ),
                acpl: mean(averaged.map(|(.., grade)| f64::from(grade.centipawn_loss()))),
                inaccuracies: count(Judgment::Inaccuracy),
                mistakes: count(Judgment::Mistake),
                blunders: count(Judgment::Blunder),
            }
        })
    }
}

/// One player's game in numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Totals {
    /// The moves that were judged.
    pub(crate) moves: u32,
    pub(crate) accuracy: Option<f64>,
    /// The average centipawn loss.
    pub(crate) acpl: Option<f64>,
    pub(crate) inaccuracies: u32,
    pub(crate) mistakes: u32,
    pub(crate) blunders: u32,
}

pub(crate) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}
