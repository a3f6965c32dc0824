//! A soft node limit for an engine that has none. It is asked for one depth after another, until the
//! searches add up to the limit. Unlike a `stop` sent on seeing the count, this can be repeated.

use std::time::Duration;

use crate::{Fault, Limit, Reply};

/// The searches for one move end at this many times the limit.
const HARD_CAP: u64 = 20;
/// Some engines say nothing of their first few iterations, and some nothing of a forced or a book move.
const SILENT_DEPTHS: u32 = 6;

/// `search` is given a depth and any cap on its nodes. The reply has the nodes and the time of all.
pub(super) fn deepen(
    limit: u64,
    mut search: impl FnMut(Limit, Option<Limit>) -> Result<Reply, Fault>,
) -> Result<Reply, Fault> {
    let (mut depth, mut nodes, mut elapsed, mut warnings) = (0, 0, Duration::ZERO, Vec::new());
    loop {
        depth += 1;
        // The first iteration has no cap, so that there is always a move.
        let cap = (depth > 1).then(|| Limit::Nodes(limit.saturating_mul(HARD_CAP) - nodes));
        let mut reply = search(Limit::Depth(depth), cap)?;
        (nodes, elapsed) = (nodes.saturating_add(reply.nodes), elapsed + reply.elapsed);
        warnings.append(&mut reply.warnings);
        let goes_no_deeper =
            if reply.nodes > 0 { reply.depth < depth } else { depth > SILENT_DEPTHS };
        if nodes >= limit || goes_no_deeper || u64::from(depth) == Limit::MAX_DEPTH {
            return Ok(Reply { nodes, elapsed, warnings, ..reply });
        }
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::Position;

    use super::*;

    /// The depth and the nodes that an engine ends with, if each search of it reports these.
    fn ending(limit: u64, report: impl Fn(u32) -> (u32, u64)) -> (u32, u64) {
        let mut asked = 0;
        let search = |_, _| {
            asked += 1;
            let ((depth, nodes), mv) = (report(asked), Position::default().legal_moves()[0]);
            let (score, seldepth, elapsed, line, warnings, quotes) = Default::default();
            Ok(Reply { mv, score, depth, seldepth, nodes, elapsed, line, warnings, quotes })
        };
        let nodes = deepen(limit, search).unwrap().nodes;
        (asked, nodes)
    }

    #[test]
    fn it_ends_past_the_limit_or_when_the_engine_goes_no_deeper_or_says_nothing() {
        assert_eq!(ending(100, |depth| (depth, 10 << depth)), (3, 20 + 40 + 80));
        assert_eq!(ending(100, |depth| (depth.min(2), 5)), (3, 15));
        assert_eq!(ending(100, |_| (0, 0)), (SILENT_DEPTHS + 1, 0));
    }
}
