//! A position in the tree, and a move from it.

use plylab_rules::{Move, Position};

use super::history::QuietMove;
use crate::Score;

/// What is known of a node before its moves are searched.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) position: &'a Position,
    pub(super) depth: i32,
    pub(super) ply: usize,
    pub(super) alpha: Score,
    pub(super) beta: Score,
    /// The static evaluation; lower than any score when in check.
    pub(super) eval: Score,
    /// Whether the evaluation has risen since this side's last move.
    pub(super) is_improving: bool,
    /// Whether it is expected to fail high: a cut node, as against an all node or a PV node.
    pub(super) expects_cut: bool,
    /// The moves on the path to it that were extended by two plies.
    pub(super) double_extensions: i32,
    /// Whether it lies on the principal variation, or did in an earlier search.
    pub(super) was_pv: bool,
    /// The evaluation, or the table's score where that is known to be nearer the truth.
    pub(super) estimate: Score,
    /// The centipawns by which the evaluation was corrected, up or down.
    pub(super) doubt: i32,
    /// A move to leave out, to see how good the others are.
    pub(super) excluded: Option<Move>,
    /// The move that led here, if it was quiet.
    pub(super) reached_by: Option<QuietMove>,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub(super) fn new(
        position: &'a Position,
        depth: i32,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Self {
        let eval = -Score::INFINITE;
        Self {
            position,
            depth,
            ply,
            alpha,
            beta,
            eval,
            is_improving: false,
            expects_cut: false,
            double_extensions: 0,
            was_pv: beta > alpha + 1,
            estimate: eval,
            doubt: 0,
            excluded: None,
            reached_by: None,
        }
    }

    /// Whether the node may lie on the principal variation, which shows in an open window.
    #[inline(always)]
    pub(super) fn is_pv(&self) -> bool {
        self.beta > self.alpha + 1
    }

    /// The node at `position`, a ply below this one, with the whole window.
    #[inline(always)]
    pub(super) fn child<'b>(&self, position: &'b Position, depth: i32) -> Node<'b> {
        let child = Node::new(position, depth, self.ply + 1, -self.beta, -self.alpha);
        let expects_cut = !self.is_pv() && !self.expects_cut;
        Node { expects_cut, double_extensions: self.double_extensions, ..child }
    }

    /// The same with the window closed, to learn only whether the move beats alpha.
    #[inline(always)]
    pub(super) fn scout<'b>(&self, position: &'b Position, depth: i32) -> Node<'b> {
        let (alpha, expects_cut) = (-self.alpha - 1, !self.expects_cut);
        Node { alpha, expects_cut, was_pv: false, ..self.child(position, depth) }
    }
}

/// What is known of a move before it is searched.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) mv: Move,
    /// How many moves came before it.
    pub(super) place: i32,
    /// Whether it is a capture or a promotion that is neither pruned nor reduced.
    pub(super) is_trusted: bool,
    /// How well it has done elsewhere.
    pub(super) history: i32,
    /// Its place in the history, if it is quiet.
    pub(super) quiet: Option<QuietMove>,
    /// Hundredths of a ply to take off its depth, for its place and its history.
    pub(super) reduction: i32,
}

impl Candidate {
    #[inline(always)]
    pub(super) fn is_noisy(&self) -> bool {
        self.quiet.is_none()
    }
}
