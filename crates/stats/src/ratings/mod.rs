//! Ratings of any number of players, by maximum likelihood.
//!
//! A player's expected score is the logistic function of the rating gap plus the first mover's
//! advantage, so ratings are on the scale of a match's Elo. That score is split into wins, draws
//! and losses by Davidson's rule (1970), with one fitted draw rate.
//!
//! ```
//! use plylab_stats::Outcome::{Draw, Loss, Win};
//! use plylab_stats::ratings::{Anchor, Results};
//!
//! let mut results = Results::default();
//! let (new, old) = (results.player("new"), results.player("old"));
//! results.add_pair(new, old, [Win, Draw]);
//! results.add_game(old, new, Loss);
//! let list = results.rate(Some(&"old=2800".parse::<Anchor>()?))?;
//! assert_eq!(list.players[0].name, "new");
//! assert_eq!(list.players[1].elo, 2800.0);
//! # Ok::<(), plylab_stats::ratings::RatingError>(())
//! ```

mod anchors;
mod covariance;
mod fit;
mod groups;
mod list;
mod results;
mod system;

pub use anchors::SoftAnchor;
pub use list::{Anchor, Bound, Encounter, Rating, RatingList};
pub use results::{PlayerId, Results};

/// The most players that one list can have.
pub const MAX_PLAYERS: usize = 200_000;

/// The most anchors that one list can have.
pub const MAX_ANCHORS: usize = 200;

/// Why there is no rating list.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RatingError {
    /// There is nothing to rate.
    #[error("there are no finished games between two different players")]
    NoGames,
    /// The anchor is not written `NAME=ELO`.
    #[error("bad anchor `{0}`: expected NAME=ELO, such as sf=2800")]
    BadAnchor(String),
    /// What follows an anchor's colon is no margin.
    #[error(
        "bad anchor `{0}`: the margin after the colon is from 0 to 10000 Elo, as in sf=2800:15"
    )]
    BadMargin(String),
    /// A player has two anchors.
    #[error("`{0}` is anchored twice")]
    RepeatedAnchor(String),
    /// There are more than [`MAX_ANCHORS`] anchors.
    #[error("{0} anchors are more than the {MAX_ANCHORS} that a list can have")]
    TooManyAnchors(usize),
    /// The anchor played no game.
    #[error("the anchor `{0}` played none of these games")]
    UnknownAnchor(String),
    /// There are more than [`MAX_PLAYERS`] players.
    #[error("{0} players are more than the {MAX_PLAYERS} that can be rated at once")]
    TooManyPlayers(usize),
}
