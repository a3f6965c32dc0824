//! Positions in which a static evaluation means something.
//!
//! These go by material alone, so the choice of positions does not depend on the weights.

use plylab_rules::{Move, Position, Role};
use plylab_tactics::exchange;

/// Bounds the work on a position built to be a tangle. Real ones take a few nodes.
const MAX_NODES: u32 = 2_000;
const MAX_PLIES: u32 = 24;
const MATE: i32 = 1_000_000;

/// Whether the side to move gains material by a capture or a promotion.
#[inline(always)]
pub(super) fn has_winning_capture(position: &Position) -> bool {
    let mut found = false;
    position.each_noisy_move(|mv| found = found || exchange::gains_at_least(position, mv, 1));
    found
}

/// The position at the end of the best line of captures, unless that is a mate or out of reach.
pub(super) fn resolve(position: &Position) -> Option<Position> {
    let mut nodes = 0;
    let (_, leaf) = search(position, -MATE, MATE, 0, &mut nodes)?;
    (!leaf.is_check()).then_some(leaf)
}

fn material(position: &Position) -> i32 {
    let count = |color, role| position.pieces(color, role).count().cast_signed();
    let (us, roles) = (position.turn(), Role::ALL.into_iter().filter(|&role| role != Role::King));
    roles.map(|role| exchange::value(role) * (count(us, role) - count(!us, role))).sum()
}

fn search(
    position: &Position,
    alpha: i32,
    beta: i32,
    ply: u32,
    nodes: &mut u32,
) -> Option<(i32, Position)> {
    *nodes += 1;
    if *nodes > MAX_NODES || ply > MAX_PLIES {
        return None;
    }
    let mut best = (if position.is_check() { -MATE } else { material(position) }, *position);
    let mut moves: Vec<Move> = Vec::new();
    if position.is_check() {
        moves.extend(position.legal_moves());
    } else if best.0 < beta {
        position.each_noisy_move(|mv| {
            moves.extend(exchange::gains_at_least(position, mv, 0).then_some(mv))
        });
    }
    moves.sort_by_key(|&mv| -position.captured(mv).map_or(0, exchange::value));
    for mv in moves {
        let (score, leaf) = search(&position.after(mv), -beta, -alpha.max(best.0), ply + 1, nodes)?;
        if -score > best.0 {
            best = (-score, leaf);
        }
        if best.0 >= beta {
            break;
        }
    }
    Some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolved(fen: &str) -> Option<String> {
        let leaf = resolve(&fen.parse().unwrap())?.to_string();
        leaf.split(' ').next().map(str::to_owned)
    }

    #[test]
    fn a_won_exchange_is_played_out_and_a_level_one_is_left() {
        // The pawn takes the knight and is taken back.
        let won = "4k3/8/4p3/3n4/4P3/8/8/4K3 w - -";
        assert!(has_winning_capture(&won.parse().unwrap()));
        assert_eq!(resolved(won).unwrap(), "4k3/8/8/3p4/8/8/8/4K3");
        let level = "4k3/8/4p3/3p4/4P3/8/8/4K3 w - -";
        assert!(!has_winning_capture(&level.parse().unwrap()));
        assert_eq!(resolved(level).unwrap(), "4k3/8/4p3/3p4/4P3/8/8/4K3");
    }

    #[test]
    fn a_capture_that_mates_has_no_quiet_end() {
        assert_eq!(resolved("3r2k1/5ppp/8/8/8/8/8/3RK3 w - -"), None);
    }
}
