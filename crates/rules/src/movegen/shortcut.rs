//! Finds the move that a SAN names by looking back from its square, with hardly a branch.
//! Replaying a database is mostly this, and the generator's branches are ones that no processor
//! can predict.

use std::hint::select_unpredictable;

use crate::{Bitboard, Move, Position, Role, Square, attacks};

impl Position {
    /// The legal move of a `role` from `origins` to `to`, if plainly there is just one.
    ///
    /// `None` leaves it to the generator: promotion, en passant, a pinned rival, or no such move.
    #[inline(always)]
    pub(crate) fn sole_plain_move(
        &self,
        role: Role,
        origins: Bitboard,
        to: Square,
    ) -> Option<Move> {
        let (us, occupied) = (self.turn(), self.occupied());
        let only_if =
            |condition: bool, squares: Bitboard| Bitboard(squares.0 * u64::from(condition));
        let behind = to.bit().forward(!us);
        let pushers = behind | (behind & Bitboard::relative_rank(us, 2)).forward(!us);
        let is_capture = occupied.contains(to);
        let pawns = select_unpredictable(is_capture, attacks::pawn(!us, to), pushers);
        // Rays on an empty board: the sliders' own tables are too large to stay in the cache.
        let (bishops, rooks) = (attacks::bishop_rays(to), attacks::rook_rays(to));
        let reach = [
            only_if(!Bitboard::BACK_RANKS.contains(to), pawns),
            attacks::knight(to),
            bishops,
            rooks,
            bishops | rooks,
            attacks::king(to),
        ];
        let candidates = reach[role.index()] & origins & self.pieces(us, role);
        let (first, last) = (candidates.first()?, candidates.last()?);
        let blocked =
            |from: Square| only_if((attacks::between(to, from) & occupied).any(), from.bit());
        let movers = candidates & !blocked(first) & !blocked(last);
        let (from, king) = (movers.first()?, self.king(us));
        // A third candidate, between the other two, has not been looked at.
        if movers.many() | ((from != first) & (from != last)) {
            return None;
        }
        let is_safe = if role == Role::King {
            self.is_safe_for_king(to)
        } else {
            let parries = |checker| attacks::between(king, checker) | checker.bit();
            (!self.pinned().contains(from) || attacks::line(king, from).contains(to))
                && self.checkers().into_iter().all(|checker| parries(checker).contains(to))
        };
        (is_safe & !self.by_color(us).contains(to)).then(|| Move::normal(from, to))
    }

    /// Whether the king of the side to move could stand on `square`.
    #[inline(always)]
    fn is_safe_for_king(&self, square: Square) -> bool {
        let us = self.turn();
        let (theirs, blockers) = (self.by_color(!us), self.occupied() ^ self.king(us).bit());
        let leapers = (attacks::knight(square) & self.by_role(Role::Knight))
            | (attacks::pawn(us, square) & self.by_role(Role::Pawn))
            | (attacks::king(square) & self.by_role(Role::King));
        let sliders = (attacks::bishop_rays(square) & self.diagonal_sliders())
            | (attacks::rook_rays(square) & self.straight_sliders());
        let is_blocked = |slider| (attacks::between(square, slider) & blockers).any();
        (leapers & theirs).is_empty() && (sliders & theirs).into_iter().all(is_blocked)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_gives_only_what_the_generator_would() {
        let mut shortcuts = 0;
        for fen in [
            "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
            "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -",
            "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -",
        ] {
            let mut position: Position = fen.parse().unwrap();
            for ply in 0..200 {
                let moves = position.legal_moves();
                for (role, to) in Role::ALL
                    .into_iter()
                    .flat_map(|role| Bitboard::FULL.into_iter().map(move |to| (role, to)))
                {
                    for origins in [Bitboard::FULL, Bitboard::file(to.file())] {
                        if let Some(found) = position.sole_plain_move(role, origins, to) {
                            let fits = |mv: &&Move| {
                                position.mover(**mv) == role
                                    && mv.to() == to
                                    && origins.contains(mv.from())
                            };
                            let plain = moves
                                .iter()
                                .filter(fits)
                                .filter(|mv| mv.kind() != crate::MoveKind::EnPassant);
                            assert!(plain.eq([&found]), "{found:?} in {position}");
                            shortcuts += 1;
                        }
                    }
                }
                let Some(&mv) = moves.get(ply * 7 % moves.len().max(1)) else { break };
                position.play(mv);
            }
        }
        assert!(shortcuts > 5000);
    }
}
