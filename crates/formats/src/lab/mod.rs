//! What lets a run be seen, found and started again from outside its process.

mod launch;
mod queue;
mod snapshot;
mod status;

pub use launch::{Invocation, Launch, Machine, Pin, now};
pub use queue::{JobState, QueuedJob};
pub use snapshot::{Chart, Checkpoint, Line, Snapshot};
pub use status::{Conclusion, RunState, RunStatus};
