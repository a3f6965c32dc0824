//! The small values that everything else is made of.

mod bitboard;
mod castling;
mod clock;
mod eval;
mod moves;
mod piece;
mod square;

pub use bitboard::Bitboard;
pub use castling::{CastlingSide, Variant};
pub use clock::Clock;
pub use eval::Eval;
pub use moves::{Move, MoveKind};
pub use piece::{Color, Piece, Role};
pub use square::Square;
