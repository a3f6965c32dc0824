//! Searches a game's positions, and spends the time where it decides a mark.
//!
//! Every position gets a first look. Those around a move that is near a threshold get a second, four
//! times as long, and then a third. After each round the scores are backed up from the end of the game.
//! Each search stands alone and each round waits for the last, so threads change nothing.

use std::ops::Range;

use plylab_judge::{Answer, Question, Searcher};
use plylab_pgn::Game;
use plylab_rules::{Color, Eval, Move, Position, Variant};
use rayon::prelude::*;

use crate::assess::{self, DRAW, Node};
use crate::error::Result;
use crate::explain::Reason;
use crate::measure::{Judgment, START, WinPercent};
use crate::review::Review;
use crate::scale::Scale;

/// The drops in Win% that earn a move its second look, and its third. They lie around the thresholds
/// of a mistake and a blunder, and narrow as the scores get better.
const CLOSE_CALLS: [Range<f64>; 2] = [6.0..30.0, 9.0..24.0];
/// The most often that a position is searched.
pub const MAX_LOOKS: u8 = 1 + CLOSE_CALLS.len() as u8;
/// The weight of the next position's score against a position's own, if both had the same search.
const HINDSIGHT: f64 = 0.6;
/// What a mate that one move allows counts as, while other moves may avoid it.
const LOST: i32 = -1500;
/// A line is kept to this many half-moves, and one under the other number is cut short.
const LINE_PLIES: usize = 12;
const SHORT_LINE_PLIES: usize = 4;

/// A line that explains nothing is searched again after each of these numbers of half-moves.
const FOLLOW_UPS: [usize; 3] = [2, 4, 6];

/// An engine whose scores are on Lichess's scale.
pub(crate) struct Judge<'a> {
    pub(crate) searcher: Searcher<'a>,
    pub(crate) scale: Scale,
    pub(crate) looks: u8,
}

/// The longest search of a position so far.
struct Look {
    answer: Answer,
    deepenings: u8,
}

impl Judge<'_> {
    pub(crate) fn ask(&self, question: &Question) -> Result<Answer> {
        let answer = self.searcher.ask(question)?;
        Ok(Answer { eval: self.scale.apply(answer.eval, &question.position), ..answer })
    }

    /// The best play from a position, or none if there is no move.
    pub(crate) fn line(&self, position: Position, variant: Variant) -> Result<Vec<Move>> {
        if position.count_moves() == 0 {
            return Ok(Vec::new());
        }
        Ok(self.ask(&Question::new(position, variant))?.line)
    }

    /// Searches every position of `game`, in parallel.
    pub(crate) fn search(&self, game: &Game) -> Result<Vec<Node>> {
        let mut nodes = assess::nodes(game, true);
        let last = game.moves.len();
        let mut wanted = vec![true; nodes.len()];
        wanted[last] = last > 0 && nodes[last].outcome.is_none();
        let mut looks: Vec<Option<Look>> = nodes.iter().map(|_| None).collect();
        for deepenings in 0..self.looks {
            let all = looks.par_iter_mut().zip(&nodes).zip(&wanted).with_max_len(1);
            all.filter(|&(_, &is_wanted)| is_wanted).try_for_each(
                |((look, node), _)| -> Result<()> {
                    *look = self.look(node, game.variant, deepenings)?;
                    Ok(())
                },
            )?;
            back_up(&mut nodes, &looks, &game.moves);
            if game.start == Position::default() {
                nodes[0].eval = Some(START);
            }
            let Some(close) = CLOSE_CALLS.get(usize::from(deepenings)) else { break };
            wanted = close_calls(&nodes, &looks, &game.moves, close, deepenings);
        }
        Ok(nodes)
    }

    /// The engine sees one position and not the game, so repetitions are dealt with here: it is
    /// asked for the best of the other moves, and the repetition is taken if that is worse than 0.
    fn look(&self, node: &Node, variant: Variant, deepenings: u8) -> Result<Option<Look>> {
        let Node { position, repeating, .. } = node;
        let mut answer = repeating.first().map(|&mv| Answer { eval: DRAW, line: vec![mv] });
        if position.count_moves() as usize > repeating.len() && !position.is_insufficient_material()
        {
            let question =
                Question { excluded: repeating, deepenings, ..Question::new(*position, variant) };
            let other = self.ask(&question)?;
            let is_losing = matches!(other.eval, Eval::Centipawns(..0) | Eval::Mate(..0));
            answer = answer.filter(|_| is_losing).or(Some(other));
        }
        Ok(answer.map(|answer| Look { answer, deepenings }))
    }

    /// Finds the lines around the mistakes and blunders that a game's own scores show, for the
    /// sides that `is_wanted`. The scores stay as they are.
    pub(crate) fn advise(
        &self,
        game: &Game,
        nodes: &mut [Node],
        is_wanted: impl Fn(Color) -> bool,
    ) -> Result<()> {
        let mut wanted = vec![false; nodes.len()];
        for (index, pair) in nodes.windows(2).enumerate() {
            let judgment =
                assess::change(&pair[0], &pair[1]).and_then(|(from, to)| Judgment::of(from, to));
            if judgment >= Some(Judgment::Mistake) && is_wanted(pair[0].position.turn()) {
                wanted[index..index + 2].fill(true);
            }
        }
        nodes.par_iter_mut().zip(wanted).filter(|&(_, is_wanted)| is_wanted).try_for_each(
            |(node, _)| {
                (node.line, node.is_advice) = (self.line(node.position, game.variant)?, true);
                Ok(())
            },
        )
    }

    /// The far end of a line had little search. So around each mistake that no line explains, by a
    /// side that `is_wanted`, both lines are searched again along the way. Their first moves stay.
    pub(crate) fn follow_up(
        &self,
        game: &Game,
        nodes: Vec<Node>,
        is_wanted: impl Fn(Color) -> bool,
    ) -> Result<Vec<Node>> {
        let Review { mut nodes, plies, .. } = Review::new(game, nodes);
        let mut wanted = vec![false; nodes.len()];
        for (index, ply) in plies.iter().enumerate().filter(|(_, ply)| is_wanted(ply.color)) {
            if ply.grade.and_then(|grade| grade.serious_reason()) == Some(Reason::Other) {
                wanted[index..index + 2].fill(true);
            }
        }
        let lines = nodes
            .par_iter_mut()
            .zip(wanted)
            .filter(|(node, is_wanted)| *is_wanted && !node.line.is_empty());
        lines.try_for_each(|(Node { position, line, .. }, _)| -> Result<()> {
            for kept in FOLLOW_UPS {
                line.truncate(kept);
                let reached = line.iter().fold(*position, |position, &mv| position.after(mv));
                line.extend(self.line(reached, game.variant)?);
            }
            line.truncate(LINE_PLIES);
            Ok(())
        })?;
        Ok(nodes)
    }
}

/// Sets each node from its own search, and from what the next node found after the move played.
fn back_up(nodes: &mut [Node], looks: &[Option<Look>], moves: &[Move]) {
    for index in (0..nodes.len()).rev() {
        let (earlier, later) = nodes.split_at_mut(index + 1);
        let node = &mut earlier[index];
        let answer = looks[index].as_ref().map(|look| match later.first() {
            Some(next) => {
                with_hindsight(look, &node.position, moves[index], next, looks[index + 1].as_ref())
            }
            None => look.answer.clone(),
        });
        let found = answer.as_ref().map(|answer| answer.eval.relative(node.position.turn()));
        (node.reached, node.eval) = (node.by_rule().or(found), found.or(node.by_rule()));
        node.line = answer.map(|answer| answer.line).unwrap_or_default();
    }
}

/// The search after the move played sees further along it. That corrects a position's score if the
/// move was the engine's own, or turned out better than the engine's.
fn with_hindsight(
    own: &Look,
    position: &Position,
    played: Move,
    next: &Node,
    next_look: Option<&Look>,
) -> Answer {
    let Some(after) = next.reached.map(|eval| eval.relative(position.turn())) else {
        return own.answer.clone();
    };
    let is_best = own.answer.best() == played;
    let gain = WinPercent::of(after).0 - WinPercent::of(own.answer.eval).0;
    let further =
        next_look.map_or(0, |next| i32::from(next.deepenings) - i32::from(own.deepenings));
    let weight = match (is_best, gain > 0.0) {
        // A search that is four times as long counts twice.
        (true, _) => 1.0 / (1.0 + (1.0 / HINDSIGHT - 1.0) / 2f64.powi(further)),
        (false, true) => HINDSIGHT,
        (false, false) => 0.0,
    };
    let blend = |own: i32, after: i32| {
        Eval::Centipawns(
            (f64::from(own) + weight * (f64::from(after) - f64::from(own))).round() as i32
        )
    };
    let eval = match (own.answer.eval, after) {
        (Eval::Mate(_), _) => own.answer.eval,
        (_, Eval::Mate(moves @ 1..)) => Eval::Mate(moves + i32::from(next.outcome.is_none())),
        (_, Eval::Mate(_)) if position.count_moves() == 1 => after,
        (Eval::Centipawns(own), Eval::Mate(_)) => blend(own, own.min(LOST)),
        (Eval::Centipawns(own), Eval::Centipawns(after)) => blend(own, after),
    };
    let follows_the_game = match is_best {
        true => further >= 0 || own.answer.line.len() < SHORT_LINE_PLIES,
        // As much better as an inaccuracy is worse, or a mate that the search had not seen.
        false => gain >= 5.0 || (gain > 0.0 && matches!(eval, Eval::Mate(1..))),
    };
    let line = match follows_the_game {
        true => [played].into_iter().chain(next.line.iter().copied()).take(LINE_PLIES).collect(),
        false => own.answer.line.clone(),
    };
    Answer { eval, line }
}

/// The positions on either side of each move whose drop is `close`.
fn close_calls(
    nodes: &[Node],
    looks: &[Option<Look>],
    moves: &[Move],
    close: &Range<f64>,
    deepenings: u8,
) -> Vec<bool> {
    let mut wanted = vec![false; nodes.len()];
    for (index, pair) in nodes.windows(2).enumerate() {
        let (Some((before, after)), Some(look)) =
            (assess::change(&pair[0], &pair[1]), &looks[index])
        else {
            continue;
        };
        let is_close = match look.answer.best() == moves[index] {
            // The engine may have fallen into the same trap as the player.
            true => {
                deepenings == 0 && Judgment::of(look.answer.eval, after) == Some(Judgment::Blunder)
            }
            false => close.contains(&WinPercent::of(before).drop_to(WinPercent::of(after))),
        };
        if is_close && pair[0].position.count_moves() > 1 {
            wanted[index] = true;
            wanted[index + 1] = looks[index + 1].is_some();
        }
    }
    wanted
}

#[cfg(test)]
mod tests {
    use plylab_rules::Eval::{Centipawns, Mate};

    use super::*;
    use crate::tests::game;

    /// The nodes of `1. e4`, if a search of the start gives `own` and the next position's `reply`.
    fn backed_up(is_best: bool, own: Eval, reply: Eval) -> (Game, Vec<Node>, Vec<Option<Look>>) {
        let game = game("1. e4 *");
        let mut nodes = assess::nodes(&game, true);
        let best = if is_best { game.moves[0] } else { game.start.legal_moves()[0] };
        let looks = [(own, best), (reply, game.end.legal_moves()[0])].map(|(eval, mv)| {
            Some(Look { answer: Answer { eval, line: vec![mv] }, deepenings: 0 })
        });
        back_up(&mut nodes, &looks, &game.moves);
        (game, nodes, looks.into())
    }

    #[test]
    fn the_next_position_corrects_the_engines_own_move_and_one_that_turns_out_better() {
        for (is_best, reply, expected, follows_the_game) in [
            (true, Centipawns(100), Centipawns(-60), true),
            (false, Centipawns(100), Centipawns(0), false),
            (false, Centipawns(-100), Centipawns(60), true),
            (false, Mate(-2), Mate(3), true),
            // Another move might have avoided the mate.
            (true, Mate(2), Centipawns(-900), true),
        ] {
            let (game, nodes, _) = backed_up(is_best, Centipawns(0), reply);
            assert_eq!(
                (nodes[0].eval, nodes[0].line[0] == game.moves[0]),
                (Some(expected), follows_the_game)
            );
        }
    }

    #[test]
    fn only_a_move_near_a_threshold_is_looked_at_again() {
        // Drops of 1.8, 14.3 and 40.1 points.
        for (reply, is_close) in [(20, false), (160, true), (600, false)] {
            let (game, nodes, looks) = backed_up(false, Centipawns(0), Centipawns(reply));
            assert_eq!(close_calls(&nodes, &looks, &game.moves, &CLOSE_CALLS[0], 0), [is_close; 2]);
        }
    }
}
