//! Gives each position of a game its evaluation: by a search, or from the game's own comments.

use plylab_pgn::comment::Eval;
use plylab_pgn::{Game, Scores};
use plylab_rules::{Move, Outcome, Position};
use rayon::prelude::*;

use crate::error::Result;
use crate::measure::START;
use plylab_judge::{Answer, Question, Searcher};

const DRAW: Eval = Eval::Centipawns(0);

/// One position of a game: the start, or the one after a half-move.
#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) position: Position,
    /// How the rules end the game here. Players may play on after a draw that they did not claim.
    pub(crate) outcome: Option<Outcome>,
    /// White's view, for judging the move that led here.
    pub(crate) reached: Option<Eval>,
    /// White's view, for judging the move that is played here. It differs after an unclaimed draw,
    /// and where each player has scores of its own.
    pub(crate) eval: Option<Eval>,
    /// Whether the two are the players' own, and so no evaluation to write down.
    pub(crate) is_own: bool,
    /// The best play from here. Empty if nothing was searched.
    pub(crate) line: Vec<Move>,
    /// The moves from here that repeat a position for the third time.
    repeating: Vec<Move>,
}

impl Node {
    /// What the rules alone say that the position is worth. A mate on the board is a mate in one.
    pub(crate) fn by_rule(&self) -> Option<Eval> {
        self.outcome
            .map(|outcome| outcome.winner.map_or(DRAW, |winner| Eval::Mate(1).relative(winner)))
    }

    /// The engine sees one position and not the game, so repetitions are dealt with here: it is
    /// asked for the best of the other moves, and the repetition is taken if that is worse than 0.
    fn search(&self, game: &Game, searcher: &Searcher) -> Result<Option<Answer>> {
        let legal_moves = self.position.count_moves() as usize;
        let repetition = self.repeating.first().map(|&mv| Answer { eval: DRAW, line: vec![mv] });
        if legal_moves == self.repeating.len() || self.position.is_insufficient_material() {
            return Ok(repetition);
        }
        let question =
            Question { excluded: &self.repeating, ..Question::new(self.position, game.variant) };
        let answer = searcher.ask(&question)?;
        let is_losing = matches!(answer.eval, Eval::Centipawns(..0) | Eval::Mate(..0));
        Ok(repetition.filter(|_| is_losing).or(Some(answer)))
    }
}

/// The positions of `game`, with no evaluations yet.
fn nodes(game: &Game, find_repetitions: bool) -> Vec<Node> {
    let mut played = plylab_rules::Game::new(game.start, game.variant);
    let mut nodes = Vec::with_capacity(game.moves.len() + 1);
    let mut moves = game.moves.iter();
    loop {
        let (position, earlier) = (*played.position(), played.repeatable_keys());
        let is_third = |&mv: &Move| {
            let key = position.after(mv).key();
            earlier.iter().filter(|&&earlier| earlier == key).count() >= 2
        };
        // It takes seven half-moves to get to where the eighth can be a third occurrence.
        let can_repeat = find_repetitions && earlier.len() >= 7;
        let repeating = if can_repeat {
            position.legal_moves().into_iter().filter(is_third).collect()
        } else {
            Vec::new()
        };
        nodes.push(Node {
            position,
            outcome: played.outcome(),
            reached: None,
            eval: None,
            is_own: false,
            line: Vec::new(),
            repeating,
        });
        let Some(&mv) = moves.next() else { return nodes };
        played.play(mv);
    }
}

/// Searches every position of `game`, in parallel.
pub(crate) fn searched(game: &Game, searcher: &Searcher) -> Result<Vec<Node>> {
    let mut nodes = nodes(game, true);
    let last = nodes.len() - 1;
    nodes.par_iter_mut().with_max_len(1).enumerate().try_for_each(
        |(index, node)| -> Result<()> {
            let is_wanted = last > 0 && (index < last || node.outcome.is_none());
            let answer = if is_wanted { node.search(game, searcher)? } else { None };
            let found = answer.as_ref().map(|answer| answer.eval.relative(node.position.turn()));
            (node.reached, node.eval) = (node.by_rule().or(found), found.or(node.by_rule()));
            node.line = answer.map(|answer| answer.line).unwrap_or_default();
            Ok(())
        },
    )?;
    if game.start == Position::default() {
        nodes[0].eval = Some(START);
    }
    Ok(nodes)
}

/// Takes the evaluations from the `scores` in the comments of `game`. An engine's own score for a
/// move is compared with its score for the move before, and never with its opponent's.
pub(crate) fn embedded(game: &Game, scores: &Scores) -> Vec<Node> {
    let mut nodes = nodes(game, false);
    let (mut has_evals, mut previous) = (false, None);
    for (node, &written) in nodes.iter_mut().zip(&scores.evals) {
        has_evals |= written.is_some();
        let by_rule = node.by_rule().filter(|_| has_evals);
        let before_next = if scores.are_own { previous } else { written.or(by_rule) };
        (node.reached, node.eval, node.is_own) = (by_rule.or(written), before_next, scores.are_own);
        previous = written;
    }
    if has_evals && !scores.are_own && game.start == Position::default() {
        nodes[0].eval = Some(START);
    }
    nodes
}
