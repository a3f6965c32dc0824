//! Each of plylab's commands as a typed [`Job`]. Flags, a pipeline's stage, a cluster's task and a Rust
//! program all fill the same type.
//!
//! An SPRT:
//!
//! ```
//! use plylab_jobs::{Job, Limit, Runner, SprtJob, Status};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! let mut sprt = SprtJob::new("builtin,nodes=1000".parse()?, "builtin".parse()?, Limit::Nodes(20));
//! sprt.bounds.elo1 = 100.0;
//! sprt.out.folder = Some("runs/more-nodes".into());
//! let finished = sprt.run(&Runner::default())?;
//! assert_eq!(finished.status, Status::Done);
//! assert!(finished.summary.duel.is_some_and(|duel| duel.wins > duel.losses));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A pipeline, with its events as lines of JSON:
//!
//! ```
//! use plylab_jobs::{Catalogue, Job, PipelineJob, Runner, Watch};
//!
//! # let folder = tempfile::tempdir()?;
//! # std::env::set_current_dir(&folder)?;
//! std::fs::write("count.toml", "format = 1\n[[stage]]\nname = 'count'\ncommand = 'perft'\ndepth = 3")?;
//! let watch = Watch::new(|event| println!("{}", serde_json::json!(event)));
//! let finished = PipelineJob::new("count.toml").run(&Runner::new(Catalogue::standard(), watch))?;
//! assert_eq!(finished.summary.ran().unwrap().stages[0].summary["nodes"], 8902);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The other commands are made from their flags, by [`Catalogue::parse`].

mod cluster;
mod commands;
mod finish;
mod flags;
mod games;
mod job;
#[doc(hidden)]
pub mod lab;
mod rated_games;
mod rating_list;
mod reading;
mod stages;

pub use commands::{MatchJob, PipelineJob, PipelineOutcome, SprtJob};
pub use finish::{Failure, Finished, Status};
pub use flags::Out;
pub use games::{Bounds, Machine, Sharding};
pub use job::{AnyJob, Catalogue, Effect, Input, Job, Runner};
pub use plylab_formats::{Event, Limit, Watch};
#[doc(hidden)]
pub use {
    commands::PGN_GROUP,
    games::{arena_failure, write_report},
    job::{Group, Sharing},
    rating_list::text as rating_list,
    reading::Reading,
};
