//! bulletformat: a position in 32 bytes, turned so that the side to move is White.
//!
//! The first 24 bytes are as in marlinformat, with no castling rights. Then come the
//! mover's 16-bit score, its half points, its king's square, and the other king's as that side sees it.

use plylab_rules::{Bitboard, Color, Fen, Piece, Position, Role, Square, Variant};

use crate::{
    Sample, WhiteScore,
    fault::Fault,
    marlin::{self, BLACK},
};

/// One position.
pub type Record = [u8; 32];

/// The record of a sample.
#[inline]
pub fn encode(sample: &Sample) -> Record {
    let (position, mover) = (&sample.position, sample.position.turn());
    let occupied = position.occupied();
    let occupied = mover.pick(occupied, Bitboard(occupied.0.swap_bytes()));
    let mut record = marlin::pack_board(occupied, |square| {
        let square = square.relative(mover);
        let role = position.role_at(square).map_or(0, |role| role as u8);
        role | (BLACK * u8::from(position.by_color(!mover).contains(square)))
    });
    // Wrapping leaves the mark for no score as it is.
    let score = mover.pick(sample.score.0, sample.score.0.wrapping_neg());
    record[24..26].copy_from_slice(&score.to_le_bytes());
    record[26] = mover.pick(sample.result, sample.result.reversed()).half_points() as u8;
    record[27] = position.king(mover).relative(mover) as u8;
    record[28] = position.king(!mover).relative(!mover) as u8;
    record
}

#[inline]
pub(crate) fn decode(record: &Record) -> Result<Sample, Fault> {
    marlin::check_piece_count(record)?;
    if let Some((_, code)) = codes(record).find(|&(_, code)| code & !BLACK > Role::King as u8) {
        return Err(Fault::PieceCode(code));
    }
    let result = marlin::result(record[26])?;
    let quickly = Position::from_pieces(Color::White, pieces(record));
    let position = quickly.map_or_else(|| checked_position(record), Ok)?;
    if Color::ALL.map(|side| position.king(side).relative(side) as u8) != record[27..29] {
        return Err(Fault::KingSquares);
    }
    Ok(Sample { position, played: None, score: score(record), result })
}

#[inline(always)]
fn pieces(record: &Record) -> impl Iterator<Item = (Piece, Square)> + use<> {
    codes(record).map(|(square, code)| (piece(code), square))
}

/// The slower way, which says what is wrong.
#[cold]
fn checked_position(record: &Record) -> Result<Position, Fault> {
    let mut board = [None; 64];
    pieces(record).for_each(|(piece, square)| board[square.index()] = Some(piece));
    let fen = Fen::from_parts(board, Color::White, Bitboard::EMPTY, None, [0, 1]);
    Ok(fen.ok_or(Fault::CastlingRooks)?.to_position(Variant::Standard)?)
}

// What a trainer reads straight from a sound record. The side to move is White.

/// The occupied squares.
#[inline(always)]
pub fn occupied(record: &Record) -> Bitboard {
    marlin::occupied(record)
}

/// Each occupied square, and the code of its piece, which is below 16.
#[inline(always)]
pub fn codes(record: &Record) -> impl Iterator<Item = (Square, u8)> + use<> {
    marlin::codes(record)
}

/// The piece that a code stands for.
#[inline(always)]
pub fn piece(code: u8) -> Piece {
    let color = if code & BLACK == 0 { Color::White } else { Color::Black };
    Role::ALL[usize::from(code & !BLACK).min(5)].of(color)
}

/// A side's king.
#[inline(always)]
pub fn king(record: &Record, side: Color) -> Square {
    Square::from_index(record[27 + side.index()].into()).relative(side)
}

/// The score.
#[inline(always)]
pub fn score(record: &Record) -> WhiteScore {
    WhiteScore(i16::from_le_bytes([record[24], record[25]]))
}

/// The result, from 0 to 1.
#[inline(always)]
pub fn points(record: &Record) -> f32 {
    f32::from(record[26]) / 2.0
}
