//! Making a move.

use super::zobrist;
use crate::{Bitboard, CastlingSide, Color, Move, MoveKind, Position, Role, Square, attacks};

impl Position {
    /// The position after `mv`, which must be legal here. Returning it costs a second copy, so a
    /// hot loop makes its own and calls [`play`](Self::play).
    #[inline(always)]
    #[must_use]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = *self;
        next.play(mv);
        next
    }

    /// Plays `mv`, which must be legal here.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        let (us, from, to, role) = (self.turn, mv.from(), mv.to(), self.mover(mv));
        self.pass_turn();
        self.remove(us, role, from);
        match mv.kind() {
            MoveKind::Normal => self.land(us, role, to),
            MoveKind::Promotion => self.land(us, mv.promotion().unwrap_or(role), to),
            MoveKind::EnPassant => {
                self.remove(!us, Role::Pawn, to.forward(!us));
                self.put(us, Role::Pawn, to);
            }
            MoveKind::Castle => {
                let side = CastlingSide::of(from, to);
                self.remove(us, Role::Rook, to);
                self.put(us, Role::King, side.king_to(us));
                self.put(us, Role::Rook, side.rook_to(us));
            }
        }

        let touched = if role == Role::King { Bitboard::relative_rank(us, 0) } else { from.bit() };
        let lost_rights = self.castling_rooks & (touched | to.bit());
        if lost_rights.any() {
            self.castling_rooks ^= lost_rights;
            self.key ^= zobrist::castling(lost_rights);
        }
        self.halfmove_clock *= u16::from(role != Role::Pawn);
        if (role == Role::Pawn) & (from.index() ^ to.index() == 16) {
            self.offer_en_passant(from.forward(us));
        }
        self.find_checks_and_pins();
    }

    /// A quick guess at the key after `mv`, or after a pass, for fetching a table's entry ahead of
    /// time. It leaves out promotions, castling rights and en passant. The move need not be legal.
    #[inline(always)]
    pub fn likely_key_after(&self, mv: Option<Move>) -> u64 {
        let passed = self.key ^ zobrist::BLACK_TO_MOVE;
        let Some(mv) = mv else { return passed };
        let (us, role, victim) = (self.turn, self.mover(mv), self.role_at(mv.to()));
        let taken = zobrist::piece(!us, victim.unwrap_or(Role::Pawn), mv.to());
        passed
            ^ zobrist::piece(us, role, mv.from())
            ^ zobrist::piece(us, role, mv.to())
            ^ (taken * u64::from(victim.is_some()))
    }

    /// The position if the side to move passed, or `None` in check.
    #[inline(always)]
    #[must_use]
    pub fn after_null_move(&self) -> Option<Self> {
        if self.is_check() {
            return None;
        }
        let mut next = *self;
        next.pass_turn();
        next.find_checks_and_pins();
        Some(next)
    }

    #[inline(always)]
    fn pass_turn(&mut self) {
        // The counters first: they are loaded together with the square, and would wait for its store.
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(self.turn.pick(0, 1));
        if let Some(square) = self.en_passant.take() {
            self.key ^= zobrist::en_passant(square);
        }
        self.turn = !self.turn;
        self.key ^= zobrist::BLACK_TO_MOVE;
    }

    /// Puts a piece on `square`, capturing what stands there.
    #[inline(always)]
    fn land(&mut self, color: Color, role: Role, square: Square) {
        if let Some(victim) = self.role_at(square) {
            self.toggle(!color, victim, square);
            self.halfmove_clock = 0;
        }
        self.put(color, role, square);
    }

    #[inline(always)]
    pub(super) fn put(&mut self, color: Color, role: Role, square: Square) {
        self.toggle(color, role, square);
        self.roles[square.index()] = Some(role);
    }

    #[inline(always)]
    fn remove(&mut self, color: Color, role: Role, square: Square) {
        self.toggle(color, role, square);
        self.roles[square.index()] = None;
    }

    #[inline(always)]
    fn toggle(&mut self, color: Color, role: Role, square: Square) {
        self.by_role[role.index()] ^= square.bit();
        self.by_color[color.index()] ^= square.bit();
        self.key ^= zobrist::piece(color, role, square);
    }

    /// Keeps the square only if the capture is legal, since only then does it break a repetition.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, square: Square) {
        if self.en_passant_capturers(square).any() {
            self.en_passant = Some(square);
            self.key ^= zobrist::en_passant(square);
        }
    }

    /// The pawns that can legally capture on `square`. Two pawns leave their squares at once, which
    /// the pins do not foresee, so the king's safety is worked out afresh.
    #[inline(always)]
    pub(crate) fn en_passant_capturers(&self, square: Square) -> Bitboard {
        let us = self.turn;
        let victim = square.forward(!us).bit();
        let mut capturers = attacks::pawn(!us, square) & self.pieces(us, Role::Pawn);
        for pawn in capturers {
            let occupied = self.occupied() ^ pawn.bit() ^ victim ^ square.bit();
            if (self.attackers(self.king(us), occupied) & self.by_color(!us) & !victim).any() {
                capturers ^= pawn.bit();
            }
        }
        capturers
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let us = self.turn;
        let (king, theirs) = (self.king(us), self.by_color(!us));
        let leapers = (attacks::knight(king) & self.by_role(Role::Knight))
            | (attacks::pawn(us, king) & self.by_role(Role::Pawn));
        let sliders = (attacks::bishop_rays(king) & self.diagonal_sliders())
            | (attacks::rook_rays(king) & self.straight_sliders());
        let (mut checkers, mut pinned) = (leapers & theirs, Bitboard::EMPTY);
        for slider in sliders & theirs {
            let blockers = attacks::between(king, slider) & self.occupied();
            if blockers.is_empty() {
                checkers |= slider.bit();
            } else if !blockers.many() {
                pinned |= blockers;
            }
        }
        (self.checkers, self.pinned) = (checkers, pinned & !theirs);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_likely_key_is_right_for_plain_moves_captures_and_a_pass() {
        for turn in ['w', 'b'] {
            let board = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/4P3/1pN2Q1p/PPPBBPPP/R3K2R";
            let position: Position = format!("{board} {turn} - -").parse().unwrap();
            let moves = position.legal_moves();
            assert!(moves.iter().any(|&mv| position.is_noisy(mv)));
            for mv in moves {
                let next = position.after(mv);
                let is_right = position.likely_key_after(Some(mv)) == next.key;
                assert_eq!(is_right, next.en_passant.is_none(), "{mv:?}");
            }
            assert_eq!(position.likely_key_after(None), position.after_null_move().unwrap().key);
        }
    }
}
