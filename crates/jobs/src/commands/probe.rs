//! What the tools around a test share.

use plylab_formats::Watch;
use plylab_stats::Estimate;

use crate::Failure;

/// What a stop cut short is not to blame.
pub(super) fn failure(watch: &Watch) -> impl Fn(plylab_probe::Error) -> Failure {
    |error| Failure::unless_stopped(watch, error.is_bad_input(), error)
}

/// A share with its interval: `81.0% (76.2 to 85.0)`.
pub(super) fn percent(Estimate { value, ci95: [low, high] }: Estimate) -> String {
    format!("{:.1}% ({:.1} to {:.1})", 100.0 * value, 100.0 * low, 100.0 * high)
}
