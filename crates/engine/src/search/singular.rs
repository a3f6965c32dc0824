//! Singular extensions. A hash move that stands far above the other moves carries the whole score of
//! its node, and so deserves a deeper look.

use super::{
    Search,
    node::Node,
    table::{Bound, TtEntry},
};
use crate::{Score, nnue::Simd};

/// The hash move's score is trusted if it came from a search at most this much shallower.
const DEPTH_SHORTFALL: i32 = 3;
/// On one path. With no limit, the depth of a forced line could grow without end.
const MAX_DOUBLE_EXTENSIONS: i32 = 6;

/// How the hash move compares with the other moves.
pub(super) enum Singularity {
    /// It is to be searched this many plies deeper, or less deep if that is negative.
    Extended(i32),
    /// Another move beats beta as well, so the node is cut off with this score.
    MultiCut(Score),
}

impl<I: Simd> Search<'_, I> {
    /// Searches the other moves at half the depth, with a null window a little below the hash move's score.
    #[inline(always)]
    pub(super) fn singularity(&mut self, node: &Node, entry: Option<TtEntry>) -> Singularity {
        let is_worth_testing = |entry: &TtEntry| {
            node.depth >= self.params.singular_depth
                && self.prunes
                && entry.mv.is_some()
                && entry.bound != Bound::Upper
                && entry.depth >= node.depth - DEPTH_SHORTFALL
                && !entry.score.is_decisive()
        };
        let Some(entry) = entry.filter(is_worth_testing) else { return Singularity::Extended(0) };
        let singular_beta = entry.score - self.params.singular_margin * node.depth;
        let (depth, alpha, beta) = ((node.depth - 1) / 2, singular_beta - 1, singular_beta);
        let may_double = !node.is_pv() && node.double_extensions < MAX_DOUBLE_EXTENSIONS;
        match self.score(Node { depth, alpha, beta, excluded: entry.mv, reached_by: None, ..*node })
        {
            score if may_double && score < singular_beta - self.params.double_margin => {
                Singularity::Extended(2)
            }
            score if score < singular_beta => Singularity::Extended(1),
            _ if singular_beta >= node.beta => Singularity::MultiCut(singular_beta),
            // Another move is likely to fail high as well, so this one needs no full proof.
            _ if entry.score >= node.beta || node.expects_cut => Singularity::Extended(-2),
            _ => Singularity::Extended(0),
        }
    }
}
