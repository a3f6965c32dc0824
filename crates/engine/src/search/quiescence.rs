//! Past the horizon only captures, promotions and ways out of check are searched, until the
//! position is quiet enough to evaluate.

use plylab_rules::{Move, Position};
use plylab_tactics::exchange;

use super::{
    Search,
    picker::MovePicker,
    pruning,
    table::{Bound, TtEntry},
};
use crate::{Score, nnue::Simd};

/// Late in a game, the network makes about this much more of a piece than an exchange does.
const VICTIM_FACTOR: i32 = 2;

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
        let score = entry.map_or(eval, |entry| entry.refine(eval)).max(Score::mated_at(ply));
        let mut found = TtEntry::at_most(score, stored, 0, entry.is_some_and(|it| it.was_pv));
        alpha = alpha.max(score);

        let mut picker = MovePicker::forcing(position, self.worker.stack.quiescent_context(ply));
        let mut tried = 0;
        while alpha < beta
            && let Some(mv) = picker.next(position, &self.worker.history, self.table)
        {
            if let Some(best_case) = self.hopeless(position, mv, eval, alpha) {
                found.score = found.score.max(best_case);
                continue;
            }
            if tried >= self.params.quiescence_moves && !found.score.is_lost() {
                break;
            }
            tried += 1;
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
            if !found.score.is_lost() {
                picker.skip_quiet_moves();
            }
        }
        if found.score >= beta {
            found.bound = Bound::Lower;
            found.score = pruning::tempered(found.score, beta, 0, &self.params);
        }
        self.table.store(position.key(), ply, found);
        found.score
    }

    /// The most that a capture can be hoped to reach, if that is no more than alpha: even with its
    /// victim for free (delta pruning), or because the exchange gains nothing.
    #[inline(always)]
    fn hopeless(&self, position: &Position, mv: Move, eval: Score, alpha: Score) -> Option<Score> {
        if position.is_check() {
            return None;
        }
        let victim = VICTIM_FACTOR * position.captured(mv).map_or(0, exchange::value);
        let if_free = eval + victim + self.params.delta_margin;
        if if_free <= alpha && mv.promotion().is_none() {
            return Some(if_free);
        }
        let if_traded = eval + self.params.trade_margin;
        (if_traded <= alpha && !exchange::gains_at_least(position, mv, 1)).then_some(if_traded)
    }
}
