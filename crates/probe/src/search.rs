//! Asking an engine about one position.

use std::time::Duration;

use plylab_players::{Limit, Request};
use plylab_rules::Game;

/// An engine is given up for hung after this long, and ten times what its limit should take.
const PATIENCE: Duration = Duration::from_secs(60);
const USUAL_NODES_PER_SECOND: u64 = 10_000;
/// Nothing says how long a depth should take.
const DEPTH_TIME: Duration = Duration::from_secs(360);

/// A request that does not wait for ever.
pub(crate) fn request(game: &Game, limit: Limit) -> Request<'_> {
    let usual = match limit {
        Limit::Nodes(nodes) | Limit::SoftNodes(nodes) => {
            Duration::from_secs(nodes / USUAL_NODES_PER_SECOND)
        }
        Limit::Clock(control) => control.base,
        _ => limit.typical_time().unwrap_or(DEPTH_TIME),
    };
    let mut request = Request::new(game, limit);
    request.patience = Some(PATIENCE + 10 * usual);
    request
}
