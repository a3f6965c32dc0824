//! SVG pieces and boards that need no font or script.
//!
//! ```
//! use plylab_diagram::{Arrow, Board};
//! use plylab_rules::{Color, Position, Square};
//!
//! let position = Position::default();
//! let board = Board::new(&position).seen_by(Color::Black).arrow(Square::E2, Square::E4, Arrow::Good);
//! assert!(board.to_string().starts_with("<svg"));
//! ```

mod board;
mod pieces;
mod replay;

pub use board::{Arrow, Board};
pub use pieces::{SQUARE_SIZE, piece};
pub use replay::Replay;
