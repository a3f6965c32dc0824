//! What a player is asked, and what it answers.

use std::time::Duration;

use plylab_engine::{Clock, Score};
use plylab_rules::{Game, Move, Variant};

use crate::Limit;

/// Something that plays one game at a time.
pub trait Player: Send {
    /// Forgets everything about earlier games, and gets ready to be asked for a move.
    fn new_game(&mut self, variant: Variant) -> Result<(), Fault>;

    /// Sets a UCI option, between games.
    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault>;

    /// Picks a legal move. After a fault the player is not asked again: a new one is started.
    fn think(&mut self, request: &Request) -> Result<Reply, Fault>;
}

/// A position that has a legal move, and the terms on which to find one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Request<'a> {
    /// The game so far.
    pub game: &'a Game,
    /// The player's limit.
    pub limit: Limit,
    /// White's and Black's clock, for those that have one.
    pub clocks: [Option<Clock>; 2],
    /// If there are any, only these moves may be picked.
    pub root_moves: &'a [Move],
    /// How long to wait for the answer before giving up with [`FaultKind::Timeout`].
    pub patience: Option<Duration>,
    /// The game's random stream, the same for all its moves. A built-in level draws by it.
    pub seed: Option<u64>,
}

impl<'a> Request<'a> {
    /// Asks for any move, with full clocks and no limit to the wait.
    pub fn new(game: &'a Game, limit: Limit) -> Self {
        let clock =
            if let Limit::Clock(control) = limit { Some(control.full_clock()) } else { None };
        Self { game, limit, clocks: [clock; 2], root_moves: &[], patience: None, seed: None }
    }
}

/// A player's answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reply {
    /// A legal move.
    pub mv: Move,
    /// For the side to move, if the player gave one.
    pub score: Option<Score>,
    /// The depth reached; 0 if not given.
    pub depth: u32,
    /// The length of the longest line searched; 0 if not given.
    pub seldepth: u32,
    /// The nodes searched; 0 if not given.
    pub nodes: u64,
    /// The player's own time, with none of the harness's.
    pub elapsed: Duration,
    /// Legal moves that the player expects, starting with `mv`.
    pub line: Vec<Move>,
    /// Misconduct that does not forfeit the game.
    pub warnings: Vec<String>,
    /// The lines of its output that an audit asked for.
    #[doc(hidden)]
    pub quotes: Vec<String>,
}

/// Why a player gave no move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FaultKind {
    /// It cannot play on these terms at all, so the run cannot go on.
    Setup,
    /// Its process ended.
    Crash,
    /// It did not answer in time.
    Timeout,
    /// It answered with an illegal move, or with none.
    IllegalMove,
    /// The wait was ended by the stop flag of the [`Context`](crate::Context). The player is not
    /// to blame, and its game must not be scored.
    Interrupted,
}

/// A failure of a player.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Fault {
    /// What kind of failure it is.
    pub kind: FaultKind,
    /// What happened, as it reads after the player's name: `exited with status 3`.
    pub message: String,
    /// The last lines sent and received.
    pub transcript: Vec<String>,
}

impl Fault {
    /// A fault with no transcript.
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), transcript: Vec::new() }
    }
}
