//! The levels' own search: material, captures that do not lose, and one check.
//!
//! Every fitted `levels.toml` depends on exactly these scores, so nothing here may be improved.

use arrayvec::ArrayVec;
use plylab_rules::{Bitboard, Color, MAX_MOVES, Move, Position, Role, attacks};
use plylab_tactics::exchange::{self, value};

/// The score of a mate, however far off.
pub(super) const MATE: i32 = 20_000;
const MAX_PLIES: u8 = 5;
/// Bounds the time of a move in positions full of captures.
const MAX_NODES: u32 = 60;

/// The material of one side, in centipawns.
pub(super) fn material(position: &Position, color: Color) -> i32 {
    Role::ALL.iter().map(|&role| value(role) * position.pieces(color, role).count() as i32).sum()
}

/// The material that the side to move is ahead by.
pub(super) fn balance(position: &Position) -> i32 {
    material(position, position.turn()) - material(position, !position.turn())
}

/// The balance that the side to move can force.
pub(super) fn score(position: &Position) -> i32 {
    let mut glance = Glance { nodes: 0 };
    glance.search(position, balance(position), [-MATE, MATE], MAX_PLIES, true)
}

/// The balance that the side which has just moved is left with.
pub(super) fn after_move(position: &Position) -> i32 {
    -score(position)
}

type Candidates = ArrayVec<(Move, i32), MAX_MOVES>;

struct Glance {
    nodes: u32,
}

impl Glance {
    fn search(
        &mut self,
        position: &Position,
        balance: i32,
        [mut alpha, beta]: [i32; 2],
        plies: u8,
        may_check: bool,
    ) -> i32 {
        self.nodes += 1;
        let is_check = position.is_check();
        if is_check && position.count_moves() == 0 {
            return -MATE;
        }
        let mut best = if is_check { -MATE } else { balance };
        if plies == 0 || self.nodes > MAX_NODES || best >= beta {
            return balance;
        }
        let mut moves = Candidates::new();
        gather(position, may_check, alpha - balance, &mut moves);
        for &(mv, won) in &moves {
            alpha = alpha.max(best);
            let (mut after, window) = (*position, [-beta, -alpha]);
            after.play(mv);
            // The side that gave a check may give another, which is how short mates are seen.
            let reply =
                self.search(&after, -balance - won, window, plies - 1, may_check && is_check);
            best = best.max(-reply);
            if best >= beta {
                break;
            }
        }
        best
    }
}

/// The moves worth a look, each with what it wins at once, greatest first. The order is total, so
/// that it does not depend on the move generator's. A capture has to win more than `needed`, and
/// of checks only the direct ones are seen.
fn gather(position: &Position, may_check: bool, needed: i32, moves: &mut Candidates) {
    let (us, occupied) = (position.turn(), position.occupied());
    let mut keep = |mv| moves.push((mv, won(position, mv)));
    if position.is_check() {
        position.each_move_between(Bitboard::FULL, Bitboard::FULL, keep);
    } else {
        let king = position.king(!us);
        let checking = |role: Role| match role {
            _ if !may_check => Bitboard::EMPTY,
            Role::King => Bitboard::EMPTY,
            _ => attacks::of(role.of(!us), king, occupied),
        };
        position.each_noisy_move(|mv| {
            let is_check = checking(mv.promotion().unwrap_or(position.mover(mv))).contains(mv.to());
            if is_check || (won(position, mv) > needed && exchange::gains_at_least(position, mv, 0))
            {
                keep(mv);
            }
        });
        for role in Role::ALL.into_iter().filter(|_| may_check) {
            let (from, to) = (position.pieces(us, role), checking(role) & !occupied);
            if from.any() && to.any() {
                position.each_move_between(from, to, |mv| {
                    if !position.is_noisy(mv) {
                        keep(mv);
                    }
                });
            }
        }
    }
    moves.sort_unstable_by_key(|&(mv, won)| (-won, position.mover(mv).index(), name(mv)));
}

/// The material that a move wins at once.
pub(super) fn won(position: &Position, mv: Move) -> i32 {
    position.captured(mv).map_or(0, value)
        + mv.promotion().map_or(0, |role| value(role) - value(Role::Pawn))
}

/// A number for a move that does not depend on how moves are stored.
pub(super) fn name(mv: Move) -> usize {
    (mv.promotion().map_or(0, Role::index) * 64 + mv.from().index()) * 64 + mv.to().index()
}
