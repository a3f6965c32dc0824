//! What a node teaches the histories.

use arrayvec::ArrayVec;
use plylab_rules::Move;

use super::{
    Search,
    history::Context,
    node::{Candidate, Node},
    table::TtEntry,
};
use crate::nnue::Simd;

/// The moves that are remembered, to be marked down if a later one fails high.
pub(super) type Failed = ArrayVec<Move, 32>;

impl<I: Simd> Search<'_, I> {
    /// A quiet move earns history by how much it raised the evaluation, long before it refutes anything.
    #[inline(always)]
    pub(super) fn credit_last_move(&mut self, node: &Node) {
        let (before, after) = (self.worker.stack.parent_eval(node.ply), -node.eval);
        // A side in check has no evaluation, which reads as a mate.
        if let Some(quiet) = node.reached_by
            && !before.is_decisive()
            && !after.is_decisive()
        {
            let most = self.params.gain_history_limit;
            let bonus = self.params.gain_history * (after.0 - before.0) / 10;
            self.worker.history.reward_alone(quiet, bonus.max(-most).min(most));
        }
    }

    #[inline(always)]
    pub(super) fn remember_refutation(
        &mut self,
        node: &Node,
        context: &Context,
        refutation: &Candidate,
        failed: &Failed,
    ) {
        let (position, history) = (node.position, &mut self.worker.history);
        let [bonus, malus] = [self.params.history_bonus, self.params.history_malus]
            .map(|rate| (rate * node.depth).min(self.params.history_limit));
        self.worker.stack.count_cutoff(node.ply);
        if let Some(quiet) = refutation.quiet {
            self.worker.stack.set_killer(node.ply, refutation.mv);
            history.reward_quiet(quiet, context.earlier, bonus);
        } else {
            history.reward_noisy(position, refutation.mv, bonus);
        }
        // A quiet move is not to blame for a position that called for a capture.
        for &other in failed {
            if position.is_noisy(other) {
                history.reward_noisy(position, other, -malus);
            } else if !refutation.is_noisy() {
                history.reward_quiet(context.quiet_move(position, other), context.earlier, -malus);
            }
        }
    }

    /// A node that fails low against expectation speaks for the move that led to it.
    #[inline(always)]
    pub(super) fn remember_surprise(&mut self, node: &Node) {
        if let Some(quiet) = node.reached_by
            && (node.expects_cut || node.is_pv())
        {
            let earlier = self.worker.stack.earlier_moves(node.ply - 1);
            self.worker.history.reward_quiet(
                quiet,
                earlier,
                self.params.surprise_bonus * node.depth,
            );
        }
    }

    /// A score shows the evaluation to be off, unless a capture explains it or it is only a bound
    /// that the evaluation keeps to.
    #[inline(always)]
    pub(super) fn correct_evaluation(&mut self, node: &Node, found: &TtEntry) {
        let position = node.position;
        let is_tactical = position.is_check()
            || found.score.is_decisive()
            || found.mv.is_some_and(|mv| position.is_noisy(mv));
        if !is_tactical && found.cuts_off(node.eval) {
            let last = self.worker.stack.earlier_moves(node.ply)[0];
            let error = (found.score.0 - node.eval.0) * self.params.correction_rate / 100;
            self.worker.corrections.learn(position, last, error, node.depth);
        }
    }
}
