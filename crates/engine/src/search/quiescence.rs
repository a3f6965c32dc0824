//! Past the horizon only captures, promotions and ways out of check are searched, until the
//! position is quiet enough to evaluate.

use plylab_rules::{Move, Position};
use plylab_tactics::exchange;

use super::{
    Search,
    picker::MovePicker,
    table::{Bound, TtEntry},
};
use crate::{Score, nnue::Simd};

impl<I: Simd> Search<'_, I> {
    #[inline(always)]
    pub(super) fn quiesce(
        &mut self,
        position: &Position,
        ply: usize,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.isa.run(
            #[inline(always)]
            move || self.visit_leaf(position, ply, alpha, beta),
        )
    }

    #[inline(always)]
    fn visit_leaf(
        &mut self,
        position: &Position,
        ply: usize,
        mut alpha: Score,
        beta: Score,
    ) -> Score {
        if let Some(score) = self.enter(position, ply) {
            return score;
        }
        let entry = self.table.probe(position.key(), ply);
        if let Some(entry) = entry
            && beta == alpha + 1
            && entry.cuts_off(beta)
        {
            return entry.score;
        }

        // The side to move may stand pat, unless it is in check.
        let stored = self.static_eval(position, ply, entry);
        let eval = self.corrected(position, ply, stored);
        let score = eval.max(Score::mated_at(ply));
        let mut found = TtEntry { mv: None, score, eval: stored, depth: 0, bound: Bound::Upper };
        alpha = alpha.max(score);

        let mut picker = MovePicker::forcing(position, self.worker.stack.quiescent_context(ply));
        while alpha < beta
            && let Some(mv) = picker.next(position, &self.worker.history, self.table)
        {
            if self.is_hopeless(position, mv, eval, alpha) {
                continue;
            }
            let mut child = *position;
            child.play(mv);
            self.descend(position, ply, Some(mv));
            let score = -self.quiesce(&child, ply + 1, -beta, -alpha);
            if self.budget.is_spent {
                return Score::DRAW;
            }
            found.score = found.score.max(score);
            if score > alpha {
                (found.mv, alpha) = (Some(mv), score);
            }
            if !found.score.is_mated() {
                picker.skip_quiet_moves();
            }
        }
        if found.score >= beta {
            found.bound = Bound::Lower;
        }
        self.table.store(position.key(), ply, found);
        found.score
    }

    /// Delta pruning: a capture that leaves us well below alpha, even if it is free.
    #[inline(always)]
    fn is_hopeless(&self, position: &Position, mv: Move, eval: Score, alpha: Score) -> bool {
        let best_case = position.captured(mv).map_or(0, exchange::value) + self.params.delta_margin;
        !position.is_check() && mv.promotion().is_none() && eval + best_case <= alpha
    }
}
