//! What can be wrong with a record of a binary file.

use plylab_rules::{Position, PositionError};

/// Why some bytes are not what their format allows.
#[derive(Debug, PartialEq, thiserror::Error)]
pub(crate) enum Fault {
    #[error("the file ends within a {0}, so it may have been cut short")]
    Cut(&'static str),
    #[error("the board has {0} pieces")]
    PieceCount(u32),
    #[error("{0} is not the code of a piece")]
    PieceCode(u8),
    #[error("{0} is not the code of a result")]
    ResultCode(u8),
    #[error("{0} is not the code of an en-passant square")]
    EnPassantCode(u8),
    #[error("the kings are not on the squares that the record gives for them")]
    KingSquares,
    #[error("a side has more than two rooks that may castle")]
    CastlingRooks,
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("the move {0} is illegal in {1}")]
    Move(String, Box<Position>),
    #[error("a game has more than {0} plies")]
    GameLength(usize),
}
