//! One interface over the built-in engine and any UCI process.
//!
//! A [`Spec`] is what the user wrote. Preparing it checks it and gives an [`Entrant`], which starts
//! as many [`Player`]s as there are games to play at once.
//!
//! ```
//! use plylab_players::{Context, Limit, Request, Spec};
//! use plylab_rules::{Game, Variant};
//!
//! let entrant = "builtin,weights=beginner".parse::<Spec>()?.prepare(&Context::default())?;
//! let (game, limit) = (Game::default(), Limit::Nodes(500));
//! let mut player = entrant.start(limit)?;
//! player.new_game(Variant::Standard)?;
//! let reply = player.think(&Request::new(&game, limit))?;
//! assert!(game.position().is_legal(reply.mv));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod affinity;
mod builtin;
mod capacity;
mod cause;
mod context;
mod entrant;
mod git;
mod platform;
mod player;
mod program;
mod spec;
mod uci;
mod wire;

pub use affinity::{Affinity, AffinityError};
pub use capacity::{Capacity, Resource};
pub use context::Context;
pub use entrant::{Entrant, Error};
#[doc(hidden)]
pub use git::pins;
pub use platform::{end_on_hangup, heeding_nohup};
pub use player::{Fault, FaultKind, Player, Reply, Request};
pub use plylab_engine::{Clock, Score};
pub use plylab_formats::{Limit, LimitError, TimeControl};
pub use spec::{Spec, SpecError};
#[doc(hidden)]
pub use uci::{Audit, Lapse, LinePattern, Numeric, PvFault, read_engine_output};
#[doc(hidden)]
pub use wire::{Launcher, Received, Wire};
