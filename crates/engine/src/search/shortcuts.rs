//! Cheap searches that may settle a node before its moves are searched in full.

use plylab_tactics::exchange;

use super::{
    Search,
    node::Node,
    picker::MovePicker,
    pruning,
    table::{Bound, TtEntry},
};
use crate::{Score, nnue::Simd};

/// Past this the game is decided, and a quiet move may be the way to a mate.
const MAX_RAZOR_ALPHA: i32 = 2_000;
/// ProbCut searches this many plies less than the node would.
const PROBCUT_REDUCTION: i32 = 3;

impl<I: Simd> Search<'_, I> {
    /// A score that is likely enough without a search of every move. `eval` is the evaluation to store,
    /// and `entry` what the transposition table held.
    #[inline(always)]
    pub(super) fn shortcut(
        &mut self,
        node: &Node,
        eval: Score,
        entry: Option<TtEntry>,
    ) -> Option<Score> {
        if let Some(score) = pruning::reverse_futility(node, &self.params) {
            return Some(score);
        }
        if let Some(score) = self.razor(node) {
            return Some(score);
        }
        if let Some(score) = self.null_move(node) {
            return Some(score);
        }
        self.probcut(node, eval, entry)
    }

    /// Far below alpha at low depth, only a capture can help.
    #[inline(always)]
    fn razor(&mut self, node: &Node) -> Option<Score> {
        let margin = self.params.razor_base + self.params.razor_margin * node.depth * node.depth;
        if node.estimate + margin > node.alpha || node.alpha.0.abs() >= MAX_RAZOR_ALPHA {
            return None;
        }
        let score = self.quiesce(node.position, node.ply, node.alpha, node.beta);
        (score <= node.alpha).then_some(score)
    }

    /// A position that holds beta even after a pass will hold it with a move.
    #[inline(always)]
    fn null_move(&mut self, node: &Node) -> Option<Score> {
        let depth = pruning::null_move_depth(node, &self.params)?;
        if self.worker.stack.has_just_passed(node.ply) {
            return None;
        }
        let passed = node.position.after_null_move()?;
        self.descend(node.position, node.ply, None);
        let score = -self.score(Node { expects_cut: false, ..node.child(&passed, depth) });
        (score >= node.beta).then_some(if score.is_decisive() { node.beta } else { score })
    }

    /// ProbCut: a capture that beats beta by a margin in a shallow search will beat it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, eval: Score, entry: Option<TtEntry>) -> Option<Score> {
        let Node { position, ply, .. } = *node;
        let (margin, depth) = (self.params.probcut_margin, node.depth - PROBCUT_REDUCTION);
        let beta = node.beta + margin;
        let has_failed = entry.is_some_and(|entry| entry.depth >= depth && entry.score < beta);
        if depth < 2 || has_failed || node.beta.is_decisive() {
            return None;
        }
        let raised = Node { alpha: beta - 1, beta, ..*node };
        // The network makes more of a piece than an exchange does.
        let least_gain = (beta.0 - node.eval.0) * 2 / 3;
        let mut picker = MovePicker::forcing(position, self.worker.stack.quiescent_context(ply));
        while let Some(mv) = picker.next(position, &self.worker.history, self.table) {
            if !exchange::gains_at_least(position, mv, least_gain) {
                continue;
            }
            let child = position.after(mv);
            self.descend(position, ply, Some(mv));
            let mut score = -self.score(raised.scout(&child, 0));
            if score >= beta {
                score = -self.score(raised.scout(&child, depth - 1));
            }
            if self.budget.is_spent {
                return Some(Score::DRAW);
            }
            if score >= beta {
                let (mv, bound, was_pv) = (Some(mv), Bound::Lower, node.was_pv);
                self.table.store(
                    position.key(),
                    ply,
                    TtEntry { mv, score, eval, depth, bound, was_pv },
                );
                return Some(if score.is_decisive() { score } else { score - margin });
            }
        }
        None
    }
}
