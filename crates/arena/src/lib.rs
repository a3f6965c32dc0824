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
mod comments;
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
mod scoresheet;
mod searches;
mod soundness;
mod speed;
mod spsa;
mod standing;
mod syzygy;
mod tables;
mod team;

pub use adjudication::{Adjudication, DrawRule, ResignRule};
pub use comments::CommentField;
pub use conditions::{Conditions, Host};
pub use contest::{Contest, MAX_GAMES, Merge, PreparedContest};
pub use datagen::{Datagen, DatagenMerge, PreparedDatagen};
pub use error::Error;
pub use event::Event;
pub use openings::OpeningRules;
#[doc(hidden)]
pub use play::play_one;
pub use plylab_formats::{
    datagen::DatagenSummary,
    games::{Duel, End, Pace, Part, Participant, Progress, SprtState, Summary},
    spsa::{Method, SpsaSummary, Tuned},
};
pub use record::GameRecord;
#[doc(hidden)]
pub use scoresheet::Scoresheet;
pub use speed::REFERENCE_SPEED;
#[doc(hidden)]
pub use spsa::{Axis, Tuner};
pub use spsa::{Parameter, PreparedSpsa, Spsa};
pub use standing::standing;
#[doc(hidden)]
pub use standing::{files_so_far, standing_since};
pub use syzygy::SyzygyRules;
pub use team::Team;
