//! Cheap searches that may settle a node before its moves are searched in full.

use super::{Search, node::Node, pruning};
use crate::{Score, nnue::Simd};

impl<I: Simd> Search<'_, I> {
    /// A score that is likely enough without a search of every move.
    #[inline(always)]
    pub(super) fn shortcut(&mut self, node: &Node) -> Option<Score> {
        if let Some(score) = pruning::reverse_futility(node, &self.params) {
            return Some(score);
        }
        self.null_move(node)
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
