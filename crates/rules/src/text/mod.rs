//! Positions and moves as text.

mod epd;
mod fen;
mod san;
mod uci;

pub use epd::{Epd, EpdError};
pub use fen::{Fen, FenError};
pub use san::{San, SanError};
pub use uci::{UciError, UciMove};

/// The text at fault, cut short and with control characters escaped, to go in an error.
fn excerpt(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    let mut excerpt = String::new();
    for (count, c) in text.chars().enumerate() {
        match c {
            _ if count == MAX_CHARS => return excerpt + "…",
            _ if c.is_control() => excerpt.extend(c.escape_default()),
            _ => excerpt.push(c),
        }
    }
    excerpt
}
