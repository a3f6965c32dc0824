//! The one generator behind search, perft and notation. Checks and pins narrow each piece's
//! targets, so every move it gives is legal.

use super::sink::Sink;
use crate::{Bitboard, CastlingSide, Color, Move, Position, Role, Square, attacks};

/// Which moves to generate. Callers pass constants, so what they do not want is compiled away.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) noisy: bool,
    pub(super) quiet: bool,
    pub(super) from: Bitboard,
    pub(super) to: Bitboard,
}

impl Wanted {
    pub(super) const ALL: Self =
        Self { noisy: true, quiet: true, from: Bitboard::FULL, to: Bitboard::FULL };
}

#[inline(always)]
fn only_if(condition: bool, squares: Bitboard) -> Bitboard {
    if condition { squares } else { Bitboard::EMPTY }
}

impl Position {
    #[inline(always)]
    pub(super) fn generate(&self, wanted: Wanted, sink: &mut impl Sink) {
        let us = self.turn();
        let king = self.king(us);
        let targets = wanted.to
            & (only_if(wanted.noisy, self.by_color(!us)) | only_if(wanted.quiet, !self.occupied()));
        if !self.checkers().many() {
            let parries = match self.checkers().first() {
                Some(checker) => attacks::between(king, checker) | checker.bit(),
                None => Bitboard::FULL,
            };
            // Two calls, so that each has its colour's shifts as constants.
            match us {
                Color::White => self.pawn_moves(Color::White, wanted, parries, sink),
                Color::Black => self.pawn_moves(Color::Black, wanted, parries, sink),
            }
            self.piece_moves(wanted.from & self.by_color(us), targets & parries, sink);
        }
        if wanted.from.contains(king) {
            self.king_moves(wanted, targets, sink);
        }
    }

    #[inline(always)]
    fn pawn_moves(&self, us: Color, wanted: Wanted, parries: Bitboard, sink: &mut impl Sink) {
        let pawns = self.pieces(us, Role::Pawn) & wanted.from;
        let (mut pushers, mut west_takers, mut east_takers) = (pawns, pawns, pawns);
        if (pawns & self.pinned()).any() {
            // A pinned pawn keeps the one direction that runs along its pin.
            let king = self.king(us);
            let diagonals = attacks::bishop_rays(king);
            let ahead = Bitboard::rank(king.rank()).front_span(us);
            let east = Bitboard(Bitboard::file(0).0 * u64::from(0xfe_u8 << king.file()));
            pushers &= !self.pinned() | Bitboard::file(king.file());
            west_takers &= !self.pinned() | (diagonals & (ahead ^ east));
            east_takers &= !self.pinned() | (diagonals & !(ahead ^ east));
        }

        let (up, empty, allowed) = (us.pick(8, -8), !self.occupied(), wanted.to & parries);
        let last_rank = Bitboard::relative_rank(us, 7);
        let pushes = pushers.forward(us) & empty;
        if wanted.quiet {
            let double_pushes = pushes.forward(us) & empty & Bitboard::relative_rank(us, 3);
            sink.pawns(pushes & allowed & !last_rank, up);
            sink.pawns(double_pushes & allowed, 2 * up);
        }
        if wanted.noisy {
            let west = west_takers.west().forward(us) & self.by_color(!us) & allowed;
            let east = east_takers.east().forward(us) & self.by_color(!us) & allowed;
            sink.pawns(west & !last_rank, up - 1);
            sink.pawns(east & !last_rank, up + 1);
            if (pawns & Bitboard::relative_rank(us, 6)).any() {
                sink.promotions(west & last_rank, up - 1);
                sink.promotions(east & last_rank, up + 1);
                sink.promotions(pushes & allowed & last_rank, up);
            }
            if let Some(to) = self.en_passant().filter(|&to| wanted.to.contains(to)) {
                for from in self.en_passant_capturers(to) & pawns {
                    sink.one(Move::en_passant(from, to));
                }
            }
        }
    }

    /// Knights and sliders. A queen moves once as a bishop and once as a rook.
    #[inline(always)]
    fn piece_moves(&self, movers: Bitboard, targets: Bitboard, sink: &mut impl Sink) {
        let (free, occupied) = (movers & !self.pinned(), self.occupied());
        for from in free & self.by_role(Role::Knight) {
            sink.piece(from, attacks::knight(from) & targets);
        }
        for from in free & self.diagonal_sliders() {
            sink.piece(from, attacks::bishop(from, occupied) & targets);
        }
        for from in free & self.straight_sliders() {
            sink.piece(from, attacks::rook(from, occupied) & targets);
        }
        if self.pinned().any() {
            let (king, pinned) = (self.king(self.turn()), movers & self.pinned());
            let sliding_along_pin = (attacks::bishop_rays(king) & self.diagonal_sliders())
                | (attacks::rook_rays(king) & self.straight_sliders());
            for from in pinned & sliding_along_pin {
                sink.piece(
                    from,
                    attacks::queen(from, occupied) & attacks::line(king, from) & targets,
                );
            }
        }
    }

    #[inline(always)]
    fn king_moves(&self, wanted: Wanted, targets: Bitboard, sink: &mut impl Sink) {
        let us = self.turn();
        let king = self.king(us);
        let steps = attacks::king(king) & targets;
        // In Chess960 the rook may be what shields the king's path, and is then pinned.
        let in_sight = attacks::rook(king, self.occupied()) & self.by_color(us) & !self.pinned();
        let may_castle = wanted.quiet && !self.is_check();
        let rooks = only_if(may_castle, self.castling_rooks() & in_sight & wanted.to);
        if (steps | rooks).is_empty() {
            return;
        }
        let threats = self.threats_across(!self.occupied() | king.bit());
        sink.piece(king, steps & !threats);
        for rook in rooks {
            let side = CastlingSide::of(king, rook);
            let king_path = path(king, side.king_to(us));
            let others = self.occupied() ^ king.bit() ^ rook.bit();
            let obstacles = (king_path | side.rook_to(us).bit()) & others;
            if (obstacles | (king_path & threats)).is_empty() {
                sink.one(Move::castle(king, rook));
            }
        }
    }
}

#[inline(always)]
fn path(from: Square, to: Square) -> Bitboard {
    attacks::between(from, to) | to.bit()
}
