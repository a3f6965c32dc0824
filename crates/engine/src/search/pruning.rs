//! The bets that make the tree small. Each is a rule of thumb about one node or one move.

use std::sync::LazyLock;

use plylab_rules::Role;
use plylab_tactics::exchange;

use super::{
    history::MAX_HISTORY,
    node::{Candidate, Node},
    params::Params,
    table::TtEntry,
};
use crate::Score;

/// A correction past this many centipawns lessens a reduction no further.
const MAX_DOUBT: i32 = 150;

/// Far enough above beta at low depth, a quiet position will not fall back.
#[inline(always)]
pub(super) fn reverse_futility(node: &Node, params: &Params) -> Option<Score> {
    let margin = params.reverse_futility_margin * node.depth
        - params.reverse_futility_improving * i32::from(node.is_improving)
        + params.reverse_futility_doubt * node.doubt / 100;
    let holds = node.depth <= params.reverse_futility_depth && node.estimate - margin >= node.beta;
    (holds && !node.beta.is_decisive()).then(|| tempered(node.estimate, node.beta, 0, params))
}

/// A score above beta, moved back towards it. The less depth is behind it, the more of its lead is luck.
#[inline(always)]
pub(super) fn tempered(score: Score, beta: Score, depth: i32, params: &Params) -> Score {
    if score.is_decisive() || beta.is_decisive() {
        return score;
    }
    score - (score.0 - beta.0) * params.tempering / (50 * (depth.max(1) + 1))
}

/// The depth at which to try passing, if that may fail high. With pawns alone, zugzwang is common.
#[inline(always)]
pub(super) fn null_move_depth(node: &Node, params: &Params) -> Option<i32> {
    let position = node.position;
    let pieces = position.by_color(position.turn()) & !position.by_role(Role::Pawn);
    let applies = node.depth >= params.null_move_depth
        && node.estimate >= node.beta
        && pieces.many()
        && !node.beta.is_decisive();
    if !applies {
        return None;
    }
    let for_lead = ((node.estimate.0 - node.beta.0) / params.null_move_lead).min(3);
    let reduction = params.null_move_reduction + node.depth / params.null_move_divisor + for_lead;
    Some(node.depth - 1 - reduction)
}

/// A node that ought to have a best move, and has none in the table, is searched a ply less. That is
/// cheaper, and leaves a move for the next visit. Other engines call it an internal iterative reduction.
#[inline(always)]
pub(super) fn is_unprepared(node: &Node, entry: Option<TtEntry>, params: &Params) -> bool {
    node.depth >= params.unprepared_depth
        && (node.is_pv() || node.expects_cut)
        && node.excluded.is_none()
        && entry.is_none_or(|entry| entry.mv.is_none())
}

/// A quiet move that will get little depth will not catch up from far below alpha, nor do well here if
/// it has done badly everywhere else.
#[inline(always)]
pub(super) fn is_futile(node: &Node, candidate: &Candidate, params: &Params) -> bool {
    let depth = likely_depth(node, candidate);
    let is_behind = node.eval + params.futility_base + params.futility_margin * depth <= node.alpha;
    let has_failed = candidate.history < -params.history_margin * node.depth;
    (is_behind && depth <= params.futility_depth)
        || (has_failed && node.depth <= params.history_depth)
}

/// After enough moves at low depth, the quiet ones that are left rarely matter.
#[inline(always)]
pub(super) fn is_late(node: &Node, tried: i32, params: &Params) -> bool {
    tried >= (params.late_move_count + node.depth * node.depth) >> i32::from(!node.is_improving)
}

/// At low depth, a move that loses enough in the exchange on its square will not win it back.
#[inline(always)]
pub(super) fn loses_too_much(node: &Node, candidate: &Candidate, params: &Params) -> bool {
    let allowance = if candidate.is_noisy() {
        params.noisy_exchange_margin * node.depth
            + params.noisy_exchange_history * candidate.history / MAX_HISTORY
    } else {
        params.quiet_exchange_margin * likely_depth(node, candidate).pow(2)
    };
    node.depth <= params.exchange_depth
        && !exchange::gains_at_least(node.position, candidate.mv, -allowance)
}

/// The later a move is ordered, the less deeply it is searched at first. `refuted` counts the moves at
/// this ply that a reply has lately refuted.
#[inline(always)]
pub(super) fn late_move_reduction(
    node: &Node,
    candidate: &Candidate,
    gives_check: bool,
    refuted: u8,
    params: &Params,
) -> i32 {
    if node.depth < 3 || candidate.place <= i32::from(node.is_pv()) || candidate.is_trusted {
        return 0;
    }
    let hundredths = candidate.reduction
        - params.reduction_noisy * i32::from(candidate.is_noisy())
        - params.reduction_check * i32::from(gives_check)
        - params.reduction_pv * i32::from(node.is_pv())
        - params.reduction_was_pv * i32::from(node.was_pv)
        - params.reduction_doubt * node.doubt.min(MAX_DOUBT) / 100
        + params.reduction_cut * i32::from(node.expects_cut)
        + params.reduction_refuted * i32::from(refuted > 2)
        + params.reduction_worsening * i32::from(!node.is_improving);
    (hundredths / 100).max(0).min(node.depth - 2)
}

/// About the depth that a quiet move will get, once it is reduced. Other engines call it `lmrDepth`.
#[inline(always)]
fn likely_depth(node: &Node, candidate: &Candidate) -> i32 {
    (node.depth - candidate.reduction / 100).max(0)
}

/// Hundredths of a ply, for the move's place in the order and for its history.
#[inline(always)]
pub(super) fn base_reduction(depth: i32, place: i32, history: i32, params: &Params) -> i32 {
    let logs = log(depth) * log(place + 1) / LOG_SCALE;
    params.reduction_base + params.reduction_slope * logs / LOG_SCALE
        - params.reduction_history * history / MAX_HISTORY
}

const LOG_SCALE: i32 = 256;

/// The natural logarithm in 256ths, levelling off at 63.
#[inline(always)]
fn log(n: i32) -> i32 {
    static LOGS: LazyLock<[i32; 64]> = LazyLock::new(|| {
        std::array::from_fn(|n| ((n.max(1) as f64).ln() * f64::from(LOG_SCALE)) as i32)
    });
    LOGS[(n as usize).min(63)]
}
