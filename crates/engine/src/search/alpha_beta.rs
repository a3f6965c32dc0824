//! Principal variation search below the root: all that may settle a node before its moves are
//! searched. Scores are fail-soft, and mean nothing once the budget is spent.

use plylab_rules::{Move, Position};

use super::{
    Search, bare_king,
    node::Node,
    pruning,
    table::{Bound, TtEntry},
};
use crate::{Score, nnue::Simd, score::MAX_PLY};

/// From so many plies without progress, a score in the table may ignore a draw that is in sight.
const NEAR_FIFTY_MOVES: u16 = 90;

impl<I: Simd> Search<'_, I> {
    /// The node's score: exact if within its window, and otherwise a bound.
    #[inline(always)]
    pub(super) fn score(&mut self, node: Node) -> Score {
        if node.depth <= 0 {
            return self.quiesce(node.position, node.ply, node.alpha, node.beta);
        }
        self.isa.run(
            #[inline(always)]
            move || self.visit(node),
        )
    }

    /// The steps that every node starts with. Returns its score if there is nothing to search.
    #[inline(always)]
    pub(super) fn enter(&mut self, position: &Position, ply: usize) -> Option<Score> {
        let is_over = !self.budget.enter_node()
            || self.worker.stack.enter_and_repeats(position, ply)
            || (position.halfmove_clock() >= 100 && !position.is_checkmate())
            || position.is_insufficient_material()
            || ply >= MAX_PLY;
        self.deepest_ply = self.deepest_ply.max(ply);
        is_over.then_some(Score::DRAW)
    }

    /// The step before each child is searched, by a move or else by a pass.
    #[inline(always)]
    pub(super) fn descend(&mut self, position: &Position, ply: usize, mv: Option<Move>) {
        self.worker.evaluator.descend_from(self.isa, position, ply);
        self.worker.stack.note_move(position, ply, mv);
    }

    /// The evaluation as the table stores it.
    #[inline(always)]
    pub(super) fn static_eval(
        &mut self,
        position: &Position,
        ply: usize,
        entry: Option<TtEntry>,
    ) -> Score {
        match entry {
            _ if position.is_check() => -Score::INFINITE,
            Some(entry) => entry.eval,
            None if let Some(score) = bare_king::score(position) => score,
            None => self.worker.evaluator.evaluate(self.isa, position, ply),
        }
    }

    /// The evaluation, set right by what this game's searches have found, and damped as the fifty moves run out.
    #[inline(always)]
    pub(super) fn corrected(&self, position: &Position, ply: usize, eval: Score) -> Score {
        if position.is_check() {
            return eval;
        }
        let last = self.worker.stack.earlier_moves(ply)[0];
        let correction = self.worker.corrections.get(position, last, self.params.correction_weight);
        let plies = i32::from(position.halfmove_clock().min(100));
        Score::from_eval(eval.0 - eval.0 * self.params.damping * plies / 10_000 + correction)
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
        let entry = self.table.probe(position.key(), ply);
        let may_settle = !node.is_pv() && node.excluded.is_none();
        if let Some(entry) = entry
            && may_settle
            && entry.depth >= node.depth
            && entry.cuts_off(node.beta)
            && position.halfmove_clock() < NEAR_FIFTY_MOVES
        {
            return entry.score;
        }
        node.was_pv |= entry.is_some_and(|entry| entry.was_pv);
        self.prefetch_first_children(&node, entry);
        let eval = self.static_eval(position, ply, entry);
        if let Some(score) = self.probe_tablebases(&node, eval) {
            return score;
        }
        node.eval = self.corrected(position, ply, eval);
        node.doubt = (node.eval.0 - eval.0).abs();
        node.estimate = entry.map_or(node.eval, |entry| entry.refine(node.eval));
        node.is_improving = self.worker.stack.note_eval(ply, node.eval);
        self.credit_last_move(&node);

        if self.prunes
            && may_settle
            && !position.is_check()
            && let Some(score) = self.shortcut(&node, eval, entry)
        {
            return score;
        }
        // A node that stands above beta is likely to fail high, so it gets the same patience.
        node.is_improving |= node.eval >= node.beta;
        if self.prunes && pruning::is_unprepared(&node, entry, &self.params) {
            node.depth -= 1;
        }
        self.search_moves(node, eval, entry)
    }

    /// A probe may have to wait for the disk, so its result is stored as deep as any search's.
    #[inline(always)]
    fn probe_tablebases(&mut self, node: &Node, eval: Score) -> Option<Score> {
        let score = self.tablebases?.score(node.position, node.ply)?;
        self.budget.count_tablebase_hit();
        let (depth, bound, was_pv) = (MAX_PLY as i32, Bound::Exact, node.was_pv);
        let entry = TtEntry { mv: None, score, eval, depth, bound, was_pv };
        self.table.store(node.position.key(), node.ply, entry);
        Some(score)
    }

    /// The entries after the hash move and after a pass can load while the node is evaluated.
    #[inline(always)]
    fn prefetch_first_children(&self, node: &Node, entry: Option<TtEntry>) {
        self.table.prefetch_move(node.position, entry.and_then(|entry| entry.mv));
        if node.depth >= self.params.null_move_depth {
            self.table.prefetch_pass(node.position);
        }
    }
}
