//! Principal variation search below the root. Scores are fail-soft, and mean nothing once the
//! budget is spent.

use arrayvec::ArrayVec;
use plylab_rules::{Move, Position, cpu::Isa};

use super::{
    Search,
    picker::Picker,
    pruning::{self, Node},
    table::{Bound, Known},
};
use crate::{Score, score::MAX_PLY};

/// The quiet moves that are remembered, to be marked down if a later one fails high.
type Failed = ArrayVec<Move, 32>;

impl<I: Isa> Search<'_, I> {
    /// The score of `position`: exact if within the window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn score(
        &mut self,
        position: &Position,
        depth: i32,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if depth <= 0 {
            return self.quiesce(position, ply, alpha, beta);
        }
        let node = Node { position, depth, ply, alpha, beta, eval: -Score::INFINITE };
        self.isa.run(
            #[inline(always)]
            move || self.visit(node),
        )
    }

    /// The steps that every node starts with. Returns its score if there is nothing to search.
    #[inline(always)]
    pub(super) fn enter(&mut self, position: &Position, ply: usize) -> Option<Score> {
        let is_over = !self.budget.enter_node()
            || self.engine.stack.enter_and_repeats(position, ply)
            || (position.halfmove_clock() >= 100 && !position.is_checkmate())
            || position.is_insufficient_material()
            || ply >= MAX_PLY;
        self.deepest_ply = self.deepest_ply.max(ply);
        is_over.then_some(Score::DRAW)
    }

    #[inline(always)]
    pub(super) fn static_eval(&mut self, position: &Position, known: Option<Known>) -> Score {
        match known {
            _ if position.is_check() => -Score::INFINITE,
            Some(known) => known.eval,
            None => self.isa.run(
                #[inline(always)]
                || self.engine.evaluator.evaluate(position),
            ),
        }
    }

    #[inline(always)]
    fn visit(&mut self, mut node: Node) -> Score {
        let Node { position, ply, .. } = node;
        if let Some(score) = self.enter(position, ply) {
            return score;
        }
        // No line from here can beat a mate that is already nearer the root.
        if node.alpha >= -Score::mated_at(ply + 1) {
            return node.alpha;
        }
        let known = self.engine.table.probe(position.key(), ply);
        if let Some(known) = known
            && !node.is_pv()
            && known.depth >= node.depth
            && known.settles(node.beta)
        {
            return known.score;
        }
        node.eval = self.static_eval(position, known);
        if self.prunes && !node.is_pv() && !position.is_check() {
            if let Some(score) = pruning::reverse_futility(&node, &self.engine.params) {
                return score;
            }
            if let Some(score) = self.null_move(&node) {
                return score;
            }
        }
        self.search_moves(node, known.and_then(|known| known.mv))
    }

    /// A position that holds beta even after a pass will hold it with a move.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Option<Score> {
        let depth = pruning::null_move_depth(node, &self.engine.params)?;
        if self.engine.stack.frames[node.ply - 1].passed {
            return None;
        }
        let passed = node.position.after_null_move()?;
        self.engine.stack.frames[node.ply].passed = true;
        let score = -self.score(&passed, depth, node.ply + 1, -node.beta, -node.beta + 1);
        self.engine.stack.frames[node.ply].passed = false;
        (score >= node.beta).then_some(if score.is_mate() { node.beta } else { score })
    }

    #[inline(always)]
    fn search_moves(&mut self, mut node: Node, hash_move: Option<Move>) -> Score {
        let Node { position, ply, depth, eval, .. } = node;
        let (is_pv, may_prune) = (node.is_pv(), self.prunes && !position.is_check());
        let mut picker = Picker::all(hash_move, self.engine.stack.frames[ply].killer);
        let mut found =
            Known { mv: None, score: -Score::INFINITE, eval, depth, bound: Bound::AtMost };
        let (mut tried, mut failed) = (0, Failed::new());

        while let Some(mv) = picker.next(position, &self.engine.history) {
            let score = self.search_move(&node, mv, tried);
            if self.budget.is_spent {
                return Score::DRAW;
            }
            tried += 1;
            found.score = found.score.max(score);
            if score > node.alpha {
                (found.mv, found.bound, node.alpha) = (Some(mv), Bound::Exact, score);
                if is_pv {
                    self.engine.stack.extend_line(ply, mv);
                }
                if score >= node.beta {
                    found.bound = Bound::AtLeast;
                    self.remember_refutation(&node, mv, &failed);
                    break;
                }
            }
            if !position.is_noisy(mv) {
                let _ = failed.try_push(mv);
            }
            let params = &self.engine.params;
            if may_prune
                && !found.score.is_mated()
                && (pruning::is_late(&node, tried, params) || pruning::is_futile(&node, params))
            {
                picker.skip_quiet_moves();
            }
        }

        if tried == 0 {
            return if position.is_check() { Score::mated_at(ply) } else { Score::DRAW };
        }
        self.engine.table.store(position.key(), ply, found);
        found.score
    }

    /// The first move gets the whole window. Each later one must first show, with a closed window
    /// and perhaps less depth, that it beats alpha.
    #[inline(always)]
    pub(super) fn search_move(&mut self, node: &Node, mv: Move, tried: usize) -> Score {
        let child = node.position.after(mv);
        self.engine.table.prefetch(child.key());
        let (depth, ply) = (node.depth - 1 + i32::from(child.is_check()), node.ply + 1);
        let (alpha, beta) = (node.alpha, node.beta);
        if tried > 0 {
            let is_reducible = self.prunes && !node.position.is_noisy(mv) && !child.is_check();
            let reduction = if is_reducible {
                pruning::late_move_reduction(node, tried, &self.engine.params)
            } else {
                0
            };
            let mut score = -self.score(&child, depth - reduction, ply, -alpha - 1, -alpha);
            if score > alpha && reduction > 0 {
                score = -self.score(&child, depth, ply, -alpha - 1, -alpha);
            }
            if score <= alpha || score >= beta {
                return score;
            }
        }
        -self.score(&child, depth, ply, -beta, -alpha)
    }

    #[inline(always)]
    fn remember_refutation(&mut self, node: &Node, mv: Move, failed: &Failed) {
        if node.position.is_noisy(mv) {
            return;
        }
        let bonus = self.engine.params.history_bonus * node.depth;
        self.engine.stack.frames[node.ply].killer = Some(mv);
        self.engine.history.reward(node.position, mv, bonus);
        for &other in failed {
            self.engine.history.reward(node.position, other, -bonus);
        }
    }
}
