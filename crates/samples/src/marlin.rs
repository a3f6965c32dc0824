//! marlinformat: a position in 32 bytes, which is also how a game starts in viriformat.
//!
//! | Bytes | Little-endian |
//! | --- | --- |
//! | 0–7 | the occupied squares |
//! | 8–23 | four bits for each of them, from a1: the role, or 6 for a rook that may castle; 8 more for Black |
//! | 24 | the en-passant square, or 64; 128 more if Black is to move |
//! | 25, 26–27 | the halfmove clock, and the number of the move |
//! | 28–29 | White's score |
//! | 30 | White's half points |

use plylab_rules::{Bitboard, Color, Fen, Piece, Role, Square, Variant};
use plylab_stats::Outcome;

use crate::{Sample, WhiteScore, fault::Fault};

/// A record of marlinformat or bulletformat.
pub(crate) type Record = [u8; 32];

const CASTLING_ROOK: u8 = 6;
pub(crate) const BLACK: u8 = 8;
const NO_SQUARE: u8 = 64;
const BLACK_TO_MOVE: u8 = 128;

/// A record with its first 24 bytes filled in, which bulletformat lays out in the same way.
#[inline]
pub(crate) fn pack_board(occupied: Bitboard, code: impl Fn(Square) -> u8) -> Record {
    let codes = (0..).zip(occupied).map(|(place, square)| u128::from(code(square)) << (4 * place));
    let mut record = [0; 32];
    record[..8].copy_from_slice(&occupied.0.to_le_bytes());
    record[8..24].copy_from_slice(&codes.sum::<u128>().to_le_bytes());
    record
}

#[inline(always)]
pub(crate) fn occupied(record: &Record) -> Bitboard {
    Bitboard(u64::from_le_bytes(std::array::from_fn(|index| record[index])))
}

/// The opposite of [`pack_board`]: each occupied square, and its four bits.
#[inline(always)]
pub(crate) fn codes(record: &Record) -> impl Iterator<Item = (Square, u8)> + use<> {
    let mut codes = u128::from_le_bytes(std::array::from_fn(|index| record[8 + index]));
    occupied(record).into_iter().map(move |square| {
        let code = codes as u8 & 15;
        codes >>= 4;
        (square, code)
    })
}

#[inline]
pub(crate) fn check_piece_count(record: &Record) -> Result<(), Fault> {
    match occupied(record).count() {
        2..=32 => Ok(()),
        count => Err(Fault::PieceCount(count)),
    }
}

fn piece(code: u8) -> Result<Piece, Fault> {
    let Some(role) = Role::ALL.get(usize::from(code & !BLACK)) else {
        return Err(Fault::PieceCode(code));
    };
    Ok(role.of(if code & BLACK == 0 { Color::White } else { Color::Black }))
}

#[inline]
pub(crate) fn result(code: u8) -> Result<Outcome, Fault> {
    Outcome::ALL.get(usize::from(code)).copied().ok_or(Fault::ResultCode(code))
}

pub(crate) fn encode(sample: &Sample) -> Record {
    let position = &sample.position;
    let mut record = pack_board(position.occupied(), |square| {
        let role = position.role_at(square).map_or(0, |role| role.index() as u8);
        let is_black = position.by_color(Color::Black).contains(square);
        let may_castle = position.castling_rooks().contains(square);
        (if may_castle { CASTLING_ROOK } else { role }) | (BLACK * u8::from(is_black))
    });
    record[24] = position.en_passant().map_or(NO_SQUARE, |square| square as u8)
        | position.turn().pick(0, BLACK_TO_MOVE);
    record[25] = position.halfmove_clock().try_into().unwrap_or(u8::MAX);
    record[26..28].copy_from_slice(&position.fullmove_number().to_le_bytes());
    record[28..30].copy_from_slice(&sample.score.0.to_le_bytes());
    record[30] = sample.result.half_points() as u8;
    record
}

pub(crate) fn decode(record: &Record) -> Result<Sample, Fault> {
    check_piece_count(record)?;
    let (mut board, mut castling_rooks) = ([None; 64], Bitboard::EMPTY);
    for (square, mut code) in codes(record) {
        if code & !BLACK == CASTLING_ROOK {
            castling_rooks |= square.bit();
            code = (code & BLACK) | Role::Rook as u8;
        }
        board[square.index()] = Some(piece(code)?);
    }
    let turn = if record[24] & BLACK_TO_MOVE == 0 { Color::White } else { Color::Black };
    let en_passant = match record[24] & !BLACK_TO_MOVE {
        NO_SQUARE => None,
        code @ ..NO_SQUARE => Some(Square::from_index(code.into())),
        code => return Err(Fault::EnPassantCode(code)),
    };
    // The format lets the number of the move be left at zero.
    let counters = [record[25].into(), u16::from_le_bytes([record[26], record[27]]).max(1)];
    let fen = Fen::from_parts(board, turn, castling_rooks, en_passant, counters);
    Ok(Sample {
        position: fen.ok_or(Fault::CastlingRooks)?.to_position(Variant::Chess960)?,
        played: None,
        score: WhiteScore(i16::from_le_bytes([record[28], record[29]])),
        result: result(record[30])?,
    })
}
