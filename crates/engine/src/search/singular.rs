//! Singular extensions. A hash move that stands far above the other moves carries the whole score of
//! its node, and so deserves a deeper look.

use super::{
    Search,
    node::Node,
    table::{Bound, Known},
};
use crate::{Score, nnue::Simd};

/// The hash move's score is trusted if it came from a search at most this much shallower.
const DEPTH_SHORTFALL: i32 = 3;

/// How the hash move compares with the other moves.
pub(super) enum Standing {
    /// It is to be searched this many plies deeper.
    Extended(i32),
    /// Another move beats beta as well, which settles the node with this score.
    OneOfMany(Score),
}

impl<I: Simd> Search<'_, I> {
    /// Searches the other moves at half the depth, against a bar a little below the hash move's score.
    #[inline(always)]
    pub(super) fn standing(&mut self, node: &Node, known: Option<Known>) -> Standing {
        let is_worth_testing = |known: &Known| {
            node.depth >= self.params.singular_depth
                && self.prunes
                && known.mv.is_some()
                && known.bound != Bound::AtMost
                && known.depth >= node.depth - DEPTH_SHORTFALL
                && !known.score.is_mate()
        };
        let Some(known) = known.filter(is_worth_testing) else { return Standing::Extended(0) };
        let bar = known.score - self.params.singular_margin * node.depth;
        let others = Node::new(node.position, (node.depth - 1) / 2, node.ply, bar - 1, bar);
        match self.score(Node { excluded: known.mv, ..others }) {
            score if score < bar => Standing::Extended(1),
            _ if bar >= node.beta => Standing::OneOfMany(bar),
            _ => Standing::Extended(-i32::from(known.score >= node.beta)),
        }
    }
}
