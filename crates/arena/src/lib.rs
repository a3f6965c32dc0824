//! Plays games: openings, clocks, referee, schedules, the SPRT loop, SPSA and self-play for data.
//!
//! ```
//! use std::sync::atomic::AtomicBool;
//! use plylab_arena::{Conditions, Contest, Host};
//! use plylab_players::Limit;
//!
//! let players = vec!["builtin,nodes=400".parse()?, "builtin,weights=beginner".parse()?];
//! let contest = Contest::games(players, 10, Conditions::new(Some(Limit::Nodes(100))));
//! # let folder = tempfile::tempdir()?;
//! let stop = AtomicBool::new(false);
//! let summary = contest.prepare(Host::new(2), &mut |_| {})?.run(folder.path(), &stop, &mut |_| {})?;
//! assert_eq!(summary.games, 10);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A game is a pure function of its number, and results count in the order in which games start.
//! So under a node or depth limit a run gives the same result at any concurrency, and after any
//! resume.

mod adjudication;
mod conditions;
mod contest;
mod datagen;
mod error;
mod event;
mod field;
mod numbering;
mod openings;
mod play;
mod record;
mod speed;
mod spsa;
mod tables;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use conditions::{Conditions, Host};
pub use contest::{
    Contest, Duel, MAX_GAMES, Merge, Part, PreparedContest, SprtState, Summary, Team,
};
pub use datagen::{Datagen, DatagenMerge, DatagenSummary, PreparedDatagen};
pub use error::Error;
pub use event::{Event, Progress};
pub use field::Participant;
pub use openings::OpeningRules;
pub use play::Pace;
pub use record::{End, GameRecord};
pub use speed::REFERENCE_SPEED;
pub use spsa::{Parameter, PreparedSpsa, Spsa, SpsaSummary, Tuned};
