//! The random keys whose exclusive-or is a position's hash.

use crate::{Bitboard, Color, Role, Square};

/// `N` outputs of SplitMix64 (Steele, Lea and Flood, 2014), from its `first` on.
const fn keys<const N: usize>(first: u64) -> [u64; N] {
    let mut keys = [0; N];
    let mut i = 0;
    while i < N {
        let mut z = (first + i as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        keys[i] = z ^ (z >> 31);
        i += 1;
    }
    keys
}

static PIECES: [u64; 2 * 6 * 64] = keys(1_000);
static CASTLING_ROOKS: [u64; 64] = keys(2_000);
static EN_PASSANT_FILES: [u64; 8] = keys(3_000);
pub(super) const BLACK_TO_MOVE: u64 = keys::<1>(4_000)[0];

#[inline(always)]
pub(super) fn piece(color: Color, role: Role, square: Square) -> u64 {
    PIECES[(color.index() * 6 + role.index()) * 64 + square.index()]
}

#[inline(always)]
pub(super) fn castling(rooks: Bitboard) -> u64 {
    rooks.into_iter().fold(0, |key, rook| key ^ CASTLING_ROOKS[rook.index()])
}

#[inline(always)]
pub(super) fn en_passant(square: Square) -> u64 {
    EN_PASSANT_FILES[usize::from(square.file())]
}
