//! The tools around a test: the work of `plylab bisect`, `check-engine`, `suite` and `speed`.
//!
//! Programs run them as jobs of `plylab-jobs`.

mod bisect;
mod conduct;
mod epd;
mod error;
mod search;
mod speed;
mod suite;

#[doc(hidden)]
pub use {
    bisect::{Bisect, PreparedBisect},
    conduct::{Breach, CheckResult, Conduct, Finding, Severity, check_engine},
    error::Error,
    speed::{EngineSpeed, Faster, Searches, Speed, SpeedSummary},
    suite::{PreparedSuite, Suite},
};
