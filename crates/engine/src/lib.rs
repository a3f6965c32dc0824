//! An alpha-beta search over two evaluations, a network and a hand-written linear one, and UCI.
//!
//! ```
//! use plylab_engine::{Engine, Limits};
//! use plylab_rules::{Game, San, Variant};
//!
//! let game = Game::new("6k1/5ppp/8/8/8/8/8/R3K3 w - -".parse()?, Variant::Standard);
//! let found = Engine::default().search(&game, &Limits::default().depth(4));
//! let best = found.best().expect("White has a move");
//! assert_eq!(San::with_suffix(game.position(), best.moves[0]).to_string(), "Ra8#");
//! assert_eq!(best.score.mate_in(), Some(1));
//! # Ok::<(), plylab_rules::FenError>(())
//! ```

mod bench;
pub mod eval;
mod genfens;
pub mod levels;
pub mod nnue;
mod reach;
mod score;
mod search;
mod syzygy;
pub mod uci;
#[doc(hidden)]
pub mod wdl;

pub use bench::{Bench, bench};
pub use eval::Weights;
pub use genfens::{Genfens, GenfensError};
pub use plylab_rules::Clock;
pub use score::Score;
pub use search::{Engine, Evaluation, Found, Limits, Line, Signals};
pub use syzygy::SyzygyError;
pub use uci::OptionError;

/// Tells builds apart: a hash of the sources and the data that the engine was built from.
pub fn fingerprint() -> u64 {
    include!(concat!(env!("OUT_DIR"), "/fingerprint.rs"))
}
