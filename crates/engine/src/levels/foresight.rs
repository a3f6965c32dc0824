//! What the levels can calculate: a positional score for each move, and the short tactics after it.
//!
//! The scores come from a network of the levels' own, which stays as it is when the engine gets a
//! better one. Every fitted levels file depends on exactly these scores, so nothing here may be
//! improved.

use std::sync::{Arc, LazyLock};

use arrayvec::ArrayVec;
use plylab_rules::{
    Bitboard, MAX_MOVES, Move, Position, Role, attacks,
    cpu::{Avx2, Isa},
};
use plylab_tactics::exchange::{self, value};

use super::glance::{MATE, name, won};
use crate::nnue::{Accumulators, Baseline, Network, Simd};

/// No evaluation goes beyond this many centipawns.
const MAX_EVALUATION: i32 = 5_000;
const MAX_PLIES: usize = 8;
/// These two bound the time of a move: the nodes of one quiescence search, and of all the tactics.
const MAX_QUIESCENCE_NODES: u32 = 80;
const MAX_TACTICS_NODES: u32 = 4_000;
/// A tactic changes the score by at least `TACTIC + |score| / 8` centipawns.
const TACTIC: i32 = 100;
/// A move this far below the best is bad enough, and is not searched for a refutation.
const HOPELESS: i32 = 350;

/// What calculation says of one move, in centipawns for the side that plays it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Foreseen {
    /// What the evaluation gains if nothing is taken back.
    pub(super) appearance: i32,
    /// The score after a quiescence search.
    pub(super) shallow: i32,
    /// The same, unless a fork, a pin, a mate or another tactic of three plies changes it.
    pub(super) deep: i32,
    /// The reply that makes `deep` the lower of the two.
    pub(super) refutation: Option<Move>,
}

/// One for each of `moves`, which are legal in `position`.
pub(super) fn foresee(position: &Position, moves: &[Move]) -> Vec<Foreseen> {
    match Avx2::detect() {
        Some(isa) => isa.run(
            #[inline(always)]
            || Search::new(isa).root(position, moves),
        ),
        None => Search::new(Baseline).root(position, moves),
    }
}

type Moves = ArrayVec<(i32, Move), MAX_MOVES>;

struct Search<S> {
    isa: S,
    accumulators: Accumulators,
    nodes: u32,
    /// Past this count of nodes, a quiescence search stands pat.
    deadline: u32,
    /// At each ply, the last move that caused a cutoff.
    killers: [Option<Move>; 3],
}

impl<S: Simd> Search<S> {
    fn new(isa: S) -> Self {
        static NETWORK: LazyLock<Arc<Network>> = LazyLock::new(|| {
            let network = Network::from_bytes(include_bytes!("../../../../data/foresight.nnue"));
            Arc::new(network.expect("the levels' network is well formed"))
        });
        let accumulators = Accumulators::new(NETWORK.clone());
        Self { isa, accumulators, nodes: 0, deadline: 0, killers: [None; 3] }
    }

    #[inline(always)]
    fn root(&mut self, position: &Position, moves: &[Move]) -> Vec<Foreseen> {
        let now = self.evaluate(position, 0);
        let mut seen = Vec::with_capacity(moves.len());
        for &mv in moves {
            let after = position.after(mv);
            let appearance = -self.evaluate(&after, 1) - now;
            self.deadline = self.nodes + MAX_QUIESCENCE_NODES;
            let shallow =
                if after.is_stalemate() { 0 } else { -self.quiesce(&after, 1, [-MATE, MATE]) };
            seen.push(Foreseen { appearance, shallow, deep: shallow, refutation: None });
        }

        // The best-looking moves come first, in case the nodes run out.
        let mut order: Vec<_> = (0..moves.len()).collect();
        order.sort_by_key(|&index| -seen[index].shallow);
        let mut best = -MATE;
        self.deadline = self.nodes + MAX_TACTICS_NODES;
        for index in order {
            let mut deeper = seen[index];
            self.calculate(position, moves[index], best, &mut deeper);
            if self.nodes > self.deadline {
                break;
            }
            (seen[index], best) = (deeper, best.max(deeper.deep));
        }
        seen
    }

    /// Looks for a tactic against `mv`, and then for one that it starts.
    fn calculate(&mut self, position: &Position, mv: Move, best: i32, seen: &mut Foreseen) {
        let (after, score) = (position.after(mv), seen.shallow);
        if score.abs() == MATE || after.is_stalemate() {
            return;
        }
        let margin = TACTIC + score.abs() / 8;
        if score > best - HOPELESS {
            let (reply, refutation) = self.search(&after, 1, [margin - score, MATE], true);
            if reply > margin - score {
                (seen.deep, seen.refutation) = (-reply, refutation);
                return;
            }
        }
        if is_forcing(position, mv) {
            let bar = score.max(best - HOPELESS) + margin;
            let (reply, _) = self.search(&after, 1, [-MATE, -bar], false);
            if -reply > bar {
                seen.deep = -reply;
            }
        }
    }

    /// Alpha-beta with no standing pat, and its best move. At ply 1, a forcing move has to be
    /// answered by another such search; after any other move, captures alone are searched.
    fn search(
        &mut self,
        position: &Position,
        ply: usize,
        [mut alpha, beta]: [i32; 2],
        only_forcing: bool,
    ) -> (i32, Option<Move>) {
        self.nodes += 1;
        self.accumulators.update(self.isa, position, ply);
        let (threats, killer) = (position.threats(), self.killers[ply]);
        let mut moves = Moves::new();
        position.each_move_between(Bitboard::FULL, Bitboard::FULL, |mv| {
            if !only_forcing || is_forcing(position, mv) {
                let exposed = |square| i32::from(threats.contains(square));
                let saved = value(position.mover(mv)) * (exposed(mv.from()) - exposed(mv.to()));
                let promise = if Some(mv) == killer { MATE } else { won(position, mv) + saved };
                moves.push((order(promise, mv), mv));
            }
        });
        if moves.is_empty() && !only_forcing && !position.is_check() {
            return (0, None);
        }
        let mut best = (-MATE, None);
        while let Some(mv) = take_best(&mut moves) {
            let (after, window) = (position.after(mv), [-beta, -alpha]);
            let score = match ply == 1 && (only_forcing || after.is_check()) {
                true => -self.search(&after, 2, window, false).0,
                false => -self.quiesce(&after, ply + 1, window),
            };
            if score > best.0 {
                (best, alpha) = ((score, Some(mv)), alpha.max(score));
            }
            if score >= beta {
                self.killers[ply] = Some(mv);
                break;
            }
        }
        best
    }

    /// Captures that do not lose, and every way out of a check.
    fn quiesce(&mut self, position: &Position, ply: usize, window: [i32; 2]) -> i32 {
        self.isa.run(
            #[inline(always)]
            || self.captures(position, ply, window),
        )
    }

    #[inline(always)]
    fn captures(&mut self, position: &Position, ply: usize, [mut alpha, beta]: [i32; 2]) -> i32 {
        self.nodes += 1;
        let standing = self.evaluate(position, ply);
        if ply == MAX_PLIES || self.nodes > self.deadline {
            return standing;
        }
        let mut best = if position.is_check() { -MATE } else { standing };
        if best >= beta {
            return best;
        }
        let mut moves = Moves::new();
        let mut keep = |mv| {
            let promise = won(position, mv) - position.mover(mv).index() as i32;
            moves.push((order(promise, mv), mv));
        };
        if position.is_check() {
            position.each_move_between(Bitboard::FULL, Bitboard::FULL, keep);
        } else {
            position.each_noisy_move(|mv| {
                if exchange::gains_at_least(position, mv, 0) {
                    keep(mv);
                }
            });
        }
        while best < beta
            && let Some(mv) = take_best(&mut moves)
        {
            alpha = alpha.max(best);
            best = best.max(-self.quiesce(&position.after(mv), ply + 1, [-beta, -alpha]));
        }
        best
    }

    #[inline(always)]
    fn evaluate(&mut self, position: &Position, ply: usize) -> i32 {
        self.accumulators.evaluate(self.isa, position, ply).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }
}

/// A capture or a direct check, or a safe move that attacks a greater or an undefended piece.
fn is_forcing(position: &Position, mv: Move) -> bool {
    let (us, role) = (position.turn(), position.mover(mv));
    let (theirs, occupied) = (position.by_color(!us), position.occupied() ^ mv.from().bit());
    let attacked = attacks::of(role.of(us), mv.to(), occupied) & theirs;
    let is_target = |square| {
        position.role_at(square).is_some_and(|it| value(it) > value(role))
            || (position.attackers(square, occupied) & theirs).is_empty()
    };
    position.is_noisy(mv)
        || attacked.contains(position.king(!us))
        || ((attacked & !position.by_role(Role::Pawn)).into_iter().any(is_target)
            && exchange::gains_at_least(position, mv, 0))
}

/// A key that no two moves share, so that the order does not depend on the move generator's.
fn order(promise: i32, mv: Move) -> i32 {
    (promise << 15) + name(mv) as i32
}

fn take_best(moves: &mut Moves) -> Option<Move> {
    let best = (0..moves.len()).max_by_key(|&index| moves[index].0)?;
    Some(moves.swap_remove(best).1)
}
