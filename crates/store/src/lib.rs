//! The run folder: a manifest, append-only journals, and the files derived from them.
//!
//! ```
//! use plylab_store::{Manifest, Resume, Run, Table};
//! use serde_json::json;
//!
//! plylab_store::row! {
//!     /// One line of `squares.parquet`.
//!     struct Square { number: u32, square: u32 }
//! }
//!
//! # let folder = tempfile::tempdir()?;
//! let manifest = Manifest::new("squares", 1, &json!({ "count": 10 }))?;
//! let run = Run::open(folder.path(), manifest, &Resume::new().may_grow("count"))?;
//!
//! let mut done = 0;
//! let mut journal = run.journal("squares", |_, _: u32| done += 1)?;
//! for number in done..10 {
//!     journal.append(&number)?;
//! }
//!
//! let mut table = Table::<Square>::create(run.path("squares.parquet"))?;
//! for record in journal.records()? {
//!     let number = record?;
//!     table.push(&Square { number, square: number * number })?;
//! }
//! table.finish()?;
//! run.write_summary(&json!({ "count": 10 }))?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod atomic;
mod error;
mod guard;
mod hash;
mod index;
#[doc(hidden)]
pub mod invocations;
mod journal;
mod manifest;
mod packed;
mod progress;
mod resume;
mod row;
mod run;
mod shard;
mod table;

#[doc(hidden)]
pub use atomic::read_versioned;
pub use atomic::{AtomicFile, write_file, write_json};
pub use error::{Error, Result};
#[doc(hidden)]
pub use guard::{remove_file, spare_inputs};
pub use hash::{hash_bytes, hash_file};
#[doc(hidden)]
pub use index::Index;
pub use journal::{Journal, Offset, Records, journal_path};
pub use manifest::{Fingerprint, Manifest};
#[doc(hidden)]
pub use packed::Packed;
#[doc(hidden)]
pub use progress::read_snapshot;
pub use resume::Resume;
pub use row::{Cell, Column, ColumnType, Row, Value};
#[doc(hidden)]
pub use run::{RUNS_FOLDER, is_locked, make_runs_folder};
pub use run::{Run, fresh_folder, read_summary};
pub use shard::{Shard, ShardError, ShardFolder, Shards};
pub use table::Table;

/// The version of the run folder's layout, stored in `run.json` and in every table.
pub const FORMAT_VERSION: u32 = 1;

/// The name of the manifest in a run folder.
pub const MANIFEST_FILE: &str = "run.json";

/// The name of the summary in a run folder.
pub const SUMMARY_FILE: &str = "summary.json";

/// The name of the record that a pipeline keeps in each stage's run folder.
pub const STAGE_FILE: &str = "stage.json";

/// The name of the folder, within a run's, that holds the run folders of a cluster's tasks.
pub const TASKS_FOLDER: &str = "tasks";
