//! Static exchange evaluation: what a move wins if both sides go on capturing on its square,
//! cheapest piece first, and each may stop. Pins are ignored.
//!
//! ```
//! use plylab_rules::{Position, San};
//! use plylab_tactics::exchange;
//!
//! let position: Position = "4k3/8/2p5/3p4/8/2N5/8/4K3 w - -".parse()?;
//! let knight_takes_pawn = "Nxd5".parse::<San>()?.to_move(&position)?;
//! assert_eq!(exchange::gain(&position, knight_takes_pawn), -200);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use plylab_rules::{Bitboard, Color, Move, MoveKind, Position, Role, Square, attacks};

/// A piece's worth in an exchange, in centipawns: 1, 3, 3, 5 and 9 pawns. A king is never traded.
#[inline(always)]
pub const fn value(role: Role) -> i32 {
    [100, 300, 300, 500, 900, 0][role.index()]
}

/// What the side to move wins by a legal move and the exchange that follows, in centipawns.
pub fn gain(position: &Position, mv: Move) -> i32 {
    fn best_reply(exchange: &mut Exchange, at_stake: i32) -> i32 {
        exchange.capture().map_or(0, |role| (at_stake - best_reply(exchange, value(role))).max(0))
    }
    let (won, at_stake) = first_move(position, mv);
    won - best_reply(&mut Exchange::after(position, mv), at_stake)
}

/// Whether [`gain`] is at least `threshold`. It stops as soon as that is certain.
#[inline(always)]
pub fn gains_at_least(position: &Position, mv: Move, threshold: i32) -> bool {
    let (won, at_stake) = first_move(position, mv);
    if won < threshold {
        return false;
    }
    // What the side that captured last has to spare, should it lose the piece that captured.
    let mut spare = won - threshold - at_stake;
    if spare >= 0 {
        return true;
    }
    let mut exchange = Exchange::after(position, mv);
    while spare < 0
        && let Some(role) = exchange.capture()
    {
        spare = -spare - 1 - value(role);
    }
    exchange.turn != position.turn()
}

/// What the move itself wins, and what it leaves on the square.
#[inline(always)]
fn first_move(position: &Position, mv: Move) -> (i32, i32) {
    let victim = position.captured(mv).map_or(0, value);
    match mv.promotion() {
        Some(role) => (victim + value(role) - value(Role::Pawn), value(role)),
        None => (victim, value(position.mover(mv))),
    }
}

struct Exchange<'a> {
    position: &'a Position,
    square: Square,
    occupied: Bitboard,
    attackers: Bitboard,
    turn: Color,
}

impl<'a> Exchange<'a> {
    #[inline(always)]
    fn after(position: &'a Position, mv: Move) -> Self {
        let (square, turn) = (mv.to(), !position.turn());
        let mut occupied = position.occupied() ^ mv.from().bit();
        if mv.kind() == MoveKind::EnPassant {
            occupied ^= square.forward(turn).bit();
        }
        Self {
            position,
            square,
            occupied,
            attackers: position.attackers(square, occupied) & occupied,
            turn,
        }
    }

    /// Captures with the cheapest piece of the side on turn, if it can, and returns its role.
    #[inline(always)]
    fn capture(&mut self) -> Option<Role> {
        let position = self.position;
        let ours = self.attackers & position.by_color(self.turn);
        if ours.is_empty() {
            return None;
        }
        let role = Role::ALL.into_iter().find(|&role| (ours & position.by_role(role)).any())?;
        if role == Role::King && self.attackers != ours {
            return None;
        }
        self.occupied ^= (ours & position.by_role(role)).first()?.bit();
        self.attackers |= (attacks::bishop(self.square, self.occupied)
            & position.diagonal_sliders())
            | (attacks::rook(self.square, self.occupied) & position.straight_sliders());
        self.attackers &= self.occupied;
        self.turn = !self.turn;
        Some(role)
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::San;

    use super::*;

    #[test]
    fn exchanges_come_out_as_counted_on_the_board() {
        for (fen, san, expected) in [
            ("4k3/8/8/3p4/8/8/3R4/4K3 w - -", "Rxd5", 100),
            ("3rk3/8/8/3p4/8/8/3R4/4K3 w - -", "Rxd5", -400),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100),
            ("8/8/4k3/3p4/8/8/3R4/3RK3 w - -", "Rxd5", 100),
            ("3rk3/8/8/3pP3/8/8/8/3RK3 w - d6", "exd6", 100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b8=Q", -100),
            ("4k3/8/8/8/8/8/8/4K2R w K -", "O-O", 0),
        ] {
            let position: Position = fen.parse().unwrap();
            let mv = san.parse::<San>().unwrap().to_move(&position).unwrap();
            assert_eq!(gain(&position, mv), expected, "{san} in {fen}");
        }
    }

    #[test]
    fn the_threshold_test_agrees_with_the_full_exchange() {
        let kiwipete = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -";
        let root: Position = kiwipete.parse().unwrap();
        for position in root.legal_moves().into_iter().map(|mv| root.after(mv)) {
            for mv in position.legal_moves() {
                let gain = gain(&position, mv);
                assert!(gains_at_least(&position, mv, gain), "{mv:?} in {position}");
                assert!(!gains_at_least(&position, mv, gain + 1), "{mv:?} in {position}");
            }
        }
    }
}
