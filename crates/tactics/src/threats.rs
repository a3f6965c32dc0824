//! What a beginner is told to look for: pieces that hang, forks, pins and mates in one.
//!
//! ```
//! use plylab_rules::{Position, San, Square};
//! use plylab_tactics::threats;
//!
//! let position: Position = "r3k3/8/8/3N4/8/8/8/4K3 w - -".parse()?;
//! let check = "Nc7+".parse::<San>()?.to_move(&position)?;
//! assert_eq!(threats::fork(&position, check), Some(Square::A8.bit() | Square::E8.bit()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use plylab_rules::{Bitboard, Color, Move, MoveKind, Position, Role, Square, attacks};

use crate::exchange::{self, value};

/// The capture that wins the side to move the most material, and how much, if any wins some.
pub fn best_capture(position: &Position) -> Option<(Move, i32)> {
    let mut best = None;
    position.each_noisy_move(|mv| {
        let gain = exchange::gain(position, mv);
        if position.captured(mv).is_some() && gain > best.map_or(0, |(_, best)| best) {
            best = Some((mv, gain));
        }
    });
    best
}

/// The pieces that the side to move can capture at a profit.
pub fn hanging(position: &Position) -> Bitboard {
    let mut pieces = Bitboard::EMPTY;
    position.each_noisy_move(|mv| {
        if position.captured(mv).is_some() && exchange::gains_at_least(position, mv, 1) {
            let is_en_passant = mv.kind() == MoveKind::EnPassant;
            pieces |= if is_en_passant { mv.to().forward(!position.turn()) } else { mv.to() }.bit();
        }
    });
    pieces
}

/// The pieces that `mv` forks. A fork attacks two or more of the king, pieces worth more than the
/// attacker and undefended pieces, from a square where the attacker is not simply taken.
pub fn fork(position: &Position, mv: Move) -> Option<Bitboard> {
    if mv.kind() == MoveKind::Castle {
        return None;
    }
    let (after, us) = (position.after(mv), position.turn());
    let attacker = after.piece_at(mv.to())?;
    let theirs = after.by_color(!us);
    let is_threatened = |&square: &Square| {
        let is_defended = (after.attackers(square, after.occupied()) & theirs).any();
        match after.role_at(square) {
            Some(Role::King) => true,
            Some(Role::Pawn) | None => false,
            Some(role) => {
                !is_defended || (attacker.role != Role::King && value(role) > value(attacker.role))
            }
        }
    };
    let attacked = attacks::of(attacker, mv.to(), after.occupied()) & theirs;
    let targets: Bitboard = attacked.into_iter().filter(is_threatened).collect();
    let mut is_taken = false;
    after.each_move_between(theirs, mv.to().bit(), |reply| {
        is_taken |= exchange::gains_at_least(&after, reply, 0)
    });
    (targets.many() && !is_taken).then_some(targets)
}

/// A piece that cannot leave a line without exposing a greater one behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pin {
    /// The bishop, rook or queen that pins.
    pub attacker: Square,
    /// The piece in front.
    pub pinned: Square,
    /// The king, or a piece worth more than both of the others.
    pub behind: Square,
}

/// The pins on the pieces of `color`.
pub fn pins(position: &Position, color: Color) -> impl Iterator<Item = Pin> {
    let (occupied, ours) = (position.occupied(), position.by_color(color));
    let worth = |square| match position.role_at(square) {
        Some(Role::King) => i32::MAX,
        role => role.map_or(0, value),
    };
    let sliders = (position.diagonal_sliders() | position.straight_sliders()) & !ours;
    sliders.into_iter().flat_map(move |attacker| {
        let sees = move |occupied| {
            position
                .piece_at(attacker)
                .map_or(Bitboard::EMPTY, |piece| attacks::of(piece, attacker, occupied))
        };
        (sees(occupied) & ours).into_iter().filter_map(move |pinned| {
            let behind = (sees(occupied ^ pinned.bit()) & !sees(occupied) & ours).first()?;
            (worth(behind) > worth(pinned).max(worth(attacker))).then_some(Pin {
                attacker,
                pinned,
                behind,
            })
        })
    })
}

/// A move that mates at once, if there is one.
pub fn mate_in_one(position: &Position) -> Option<Move> {
    position.legal_moves().into_iter().find(|&mv| position.after(mv).is_checkmate())
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    fn position(fen: &str) -> Position {
        fen.parse().unwrap()
    }

    #[test]
    fn a_fork_needs_two_real_threats_and_a_safe_square() {
        for (fen, san, is_fork) in [
            ("4k3/8/2n1b3/8/3P4/8/8/3RK3 w - -", "d5", true),
            // The queen wins the pawn.
            ("3qk3/8/2r1r3/8/3P4/8/8/K7 w - -", "d5", false),
            // The queen takes the knight.
            ("r2qk3/8/8/3N4/8/8/8/4K3 w - -", "Nc7+", false),
            ("n5k1/8/8/8/8/8/8/3QK3 w - -", "Qd5+", true),
            // The knight is defended, and worth less than the queen.
            ("nr4k1/8/8/8/8/8/8/3QK3 w - -", "Qd5+", false),
        ] {
            let position = position(fen);
            let mv = san.parse::<San>().unwrap().to_move(&position).unwrap();
            assert_eq!(fork(&position, mv).is_some(), is_fork, "{san} in {fen}");
        }
    }

    #[test]
    fn a_defended_piece_hangs_only_to_a_cheaper_one() {
        let position = position("4k3/2p3p1/1n3r2/8/3B4/8/8/4K3 w - -");
        assert_eq!(hanging(&position), Square::F6.bit());
        assert_eq!(
            best_capture(&position).map(|(mv, gain)| (mv.to(), gain)),
            Some((Square::F6, 200))
        );
    }

    #[test]
    fn pins_are_to_the_king_or_to_a_greater_piece() {
        let position = position("3qk3/8/2n2n2/1B4B1/8/8/8/4K3 b - -");
        let found: Vec<_> =
            pins(&position, Color::Black).map(|pin| (pin.pinned, pin.behind)).collect();
        assert_eq!(found, [(Square::C6, Square::E8), (Square::F6, Square::D8)]);
        assert_eq!(pins(&position, Color::White).count(), 0);
    }

    #[test]
    fn a_back_rank_mate_is_found() {
        assert_eq!(
            mate_in_one(&position("6k1/5ppp/8/8/8/8/8/R3K3 w - -")).map(Move::to),
            Some(Square::A8)
        );
        assert_eq!(mate_in_one(&Position::default()), None);
    }
}
