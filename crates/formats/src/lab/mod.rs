//! What lets a run be seen, found and started again from outside its process.

mod launch;
mod snapshot;

pub use launch::{Invocation, Launch, Machine, Pin, now};
pub use snapshot::{Chart, Checkpoint, Line, Snapshot};
