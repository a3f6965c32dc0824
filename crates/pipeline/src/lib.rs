//! Pipelines: a TOML file of variables and stages, checked whole before any of it runs.
//!
//! A stage is a command of the program, and its keys are that command's flags. This crate knows
//! no command itself: it reads them from a [`Commands`], and hands back each stage as a [`Step`]
//! to run.
//!
//! ```
//! use plylab_pipeline::{Pipeline, Source};
//!
//! let text = r#"
//!     format = 1
//!     [[stage]]
//!     name = "count"
//!     comand = "perft"
//! "#;
//! let error = Pipeline::parse(Source::new("mine.toml", text)).unwrap_err();
//! assert_eq!(error.to_string(), "mine.toml:5: unknown key `comand`; did you mean `command`?");
//! ```

mod complaint;
mod dry_run;
mod error;
mod fields;
mod file;
mod gate;
mod guard;
mod key;
mod plan;
mod reuse;
mod run;
mod scope;
pub mod slurm;
mod source;
mod step;
mod template;

pub use error::Error;
pub use file::Pipeline;
pub use key::{Change, Key};
pub use plan::{Commands, Plan, Refusal};
pub use plylab_formats::pipeline::{Action, Ending, Kept, Need, Share, StageSummary, Summary};
#[doc(hidden)]
pub use run::Mishap;
pub use source::{Source, built_in};
pub use step::{Setting, Step};
