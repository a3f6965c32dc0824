//! The positions of a game with their evaluations, and how the game's own comments give those.

use plylab_pgn::comment::Eval;
use plylab_pgn::{Game, Scores};
use plylab_rules::{Move, Outcome, Position};

use crate::measure::START;
use crate::scale::Scale;

pub(crate) const DRAW: Eval = Eval::Centipawns(0);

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
    /// Whether the line is from another judge than the evaluations, and so has no say in a mark.
    pub(crate) is_advice: bool,
    /// The moves from here that repeat a position for the third time.
    pub(crate) repeating: Vec<Move>,
}

impl Node {
    pub(crate) fn rescale(&mut self, scale: Scale) {
        for eval in [&mut self.reached, &mut self.eval].into_iter().flatten() {
            *eval = scale.apply(*eval, &self.position);
        }
    }

    /// What the rules alone say that the position is worth. A mate on the board is a mate in one.
    pub(crate) fn by_rule(&self) -> Option<Eval> {
        self.outcome
            .map(|outcome| outcome.winner.map_or(DRAW, |winner| Eval::Mate(1).relative(winner)))
    }
}

/// The mover's view before the move from `node` to `next`, and after it.
pub(crate) fn change(node: &Node, next: &Node) -> Option<(Eval, Eval)> {
    let mover = node.position.turn();
    Some((node.eval?.relative(mover), next.reached?.relative(mover)))
}

/// The positions of `game`, with no evaluations yet.
pub(crate) fn nodes(game: &Game, find_repetitions: bool) -> Vec<Node> {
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
            is_advice: false,
            repeating,
        });
        let Some(&mv) = moves.next() else { return nodes };
        played.play(mv);
    }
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
