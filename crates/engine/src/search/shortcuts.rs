//! Cheap searches that may settle a node before its moves are searched in full.

use super::{Search, node::Node, pruning};
use crate::{Score, nnue::Simd};

/// Past this the game is decided, and a quiet move may be the way to a mate.
const MAX_RAZOR_ALPHA: i32 = 2_000;

impl<I: Simd> Search<'_, I> {
    /// A score that is likely enough without a search of every move.
    #[inline(always)]
    pub(super) fn shortcut(&mut self, node: &Node) -> Option<Score> {
        if let Some(score) = pruning::reverse_futility(node, &self.params) {
            return Some(score);
        }
        if let Some(score) = self.razor(node) {
            return Some(score);
        }
        self.null_move(node)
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
}
