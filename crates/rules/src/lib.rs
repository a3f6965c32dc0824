//! The rules of chess and Chess960: board, moves, notation and how a game ends.
//!
//! A [`Position`] is always one that can be played from. The text forms ([`Fen`], [`Epd`],
//! [`San`], [`UciMove`]) are types of their own, which become positions and moves only once checked.
//!
//! ```
//! use plylab_rules::{Color, Ending, Game, San};
//!
//! let mut game = Game::default();
//! for text in ["f3", "e5", "g4", "Qh4#"] {
//!     let mv = text.parse::<San>()?.to_move(game.position())?;
//!     game.play(mv);
//! }
//! let outcome = game.outcome().expect("the game is over");
//! assert_eq!((outcome.winner, outcome.ending), (Some(Color::Black), Ending::Checkmate));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod attacks;
pub mod cpu;
mod game;
mod movegen;
mod perft;
mod position;
mod text;
mod types;

pub use game::{Ending, Game, Outcome};
pub use movegen::{MAX_MOVES, MoveList};
pub use perft::{perft, perft_on};
pub use position::{Position, PositionError};
pub use text::{Epd, EpdError, Fen, FenError, San, SanError, UciError, UciMove};
pub use types::{
    Bitboard, CastlingSide, Clock, Color, Eval, Move, MoveKind, Piece, Role, Square, Variant,
};
