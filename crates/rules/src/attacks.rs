//! The squares that each piece attacks, from tables made at build time. Sliders use magic bitboards.
//!
//! ```
//! use plylab_rules::{Bitboard, Square, attacks};
//!
//! assert_eq!(attacks::rook(Square::A1, Bitboard::EMPTY).count(), 14);
//! assert_eq!(attacks::between(Square::A1, Square::C3), Square::B2.bit());
//! ```

use crate::{Bitboard, Color, Piece, Role, Square};

#[repr(align(32))]
struct Magic {
    mask: u64,
    factor: u64,
    /// The attacks on an empty board.
    rays: u64,
    offset: u32,
    shift: u32,
}

include!(concat!(env!("OUT_DIR"), "/attack_tables.rs"));

impl Magic {
    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        let hash = (occupied.0 & self.mask).wrapping_mul(self.factor) >> self.shift;
        // SAFETY: `hash` has `64 - shift` bits, and the build script reserves that many entries
        // from `offset` on.
        Bitboard(unsafe { *SLIDERS.get_unchecked(self.offset as usize + hash as usize) })
    }
}

/// The attacks of a pawn of `color`.
#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    Bitboard(PAWN[color.index()][square.index()])
}

/// Every square that one of `pawns` attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    (pawns.west() | pawns.east()).forward(color)
}

/// The attacks of a knight.
#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    Bitboard(KNIGHT[square.index()])
}

/// The attacks of a king.
#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    Bitboard(KING[square.index()])
}

/// The attacks of a bishop, up to and including the first occupied square of each ray.
#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    BISHOP_MAGICS[square.index()].attacks(occupied)
}

/// The attacks of a rook, up to and including the first occupied square of each ray.
#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    ROOK_MAGICS[square.index()].attacks(occupied)
}

/// The attacks of a queen.
#[inline(always)]
pub fn queen(square: Square, occupied: Bitboard) -> Bitboard {
    bishop(square, occupied) | rook(square, occupied)
}

/// The attacks of any piece.
#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.role {
        Role::Pawn => pawn(piece.color, square),
        Role::Knight => knight(square),
        Role::Bishop => bishop(square, occupied),
        Role::Rook => rook(square, occupied),
        Role::Queen => queen(square, occupied),
        Role::King => king(square),
    }
}

/// The attacks of a bishop on an empty board.
#[inline(always)]
pub fn bishop_rays(square: Square) -> Bitboard {
    Bitboard(BISHOP_MAGICS[square.index()].rays)
}

/// The attacks of a rook on an empty board.
#[inline(always)]
pub fn rook_rays(square: Square) -> Bitboard {
    Bitboard(ROOK_MAGICS[square.index()].rays)
}

/// The squares strictly between two that share a rank, file or diagonal; otherwise none.
#[inline(always)]
pub fn between(a: Square, b: Square) -> Bitboard {
    Bitboard(BETWEEN[a.index()][b.index()])
}

/// The whole rank, file or diagonal through two squares, if they share one.
#[inline(always)]
pub fn line(a: Square, b: Square) -> Bitboard {
    Bitboard(LINE[a.index()][b.index()])
}
