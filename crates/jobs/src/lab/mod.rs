//! Many runs at once: finding them, telling where each stands, starting one again, and the queue.

pub mod launch;
mod queue;
mod report;
mod status;
mod survey;

pub use crate::games::summary_text;
pub use queue::{Jobs, Queue};
pub(crate) use report::report;
pub use survey::survey;
