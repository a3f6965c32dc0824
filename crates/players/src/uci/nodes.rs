//! Telling whether an engine honours `go nodes`, from the moves that it is asked for anyway.
//!
//! A trial search before the games would prove less: it could not tell an engine that is slow to
//! report from one that never stops.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// An engine that looks at its limit only now and then stays within this.
const RUNAWAY_FACTOR: u64 = 4;
const RUNAWAY_MARGIN: u64 = 1_000_000;

/// Going past the limit by this much earns a warning.
const OVERSHOOT_FACTOR: u64 = 2;
const OVERSHOOT_MARGIN: u64 = 2000;

/// A search is hasty if it ends at depth 1 with most of its nodes unused. After so many, and none
/// deeper, the engine is tried with a time limit.
const HASTY_FACTOR: u64 = 2;
const HASTY_SEARCHES: u32 = 6;

/// An engine that has told of no nodes in so many moves, more than a book has, is not going to.
const SILENT_MOVES: u32 = 100;

pub(super) const ADVICE: &str = "give it depth=, movetime= or tc= instead";

/// Whether a search that has reported `nodes` is never going to stop at `limit`.
pub(super) fn is_runaway(nodes: u64, limit: u64) -> bool {
    nodes > RUNAWAY_FACTOR * limit + RUNAWAY_MARGIN
}

/// What all the processes of one engine have shown.
#[derive(Default)]
pub(super) struct NodeWatch {
    hasty_searches: AtomicU32,
    is_trusted: AtomicBool,
    has_overshot: AtomicBool,
    silent_moves: AtomicU32,
    has_reported: AtomicBool,
}

impl NodeWatch {
    /// Takes a search in a position with a choice to make, and says whether a trial is now due.
    pub(super) fn suspects_haste(&self, depth: u32, nodes: u64, limit: u64) -> bool {
        if depth > 1 {
            self.trust();
        }
        // With a single node, it is an engine that does not search at all.
        let is_hasty = nodes > 1 && HASTY_FACTOR * nodes < limit;
        is_hasty
            && !self.is_trusted.load(Relaxed)
            && self.hasty_searches.fetch_add(1, Relaxed) + 1 >= HASTY_SEARCHES
    }

    /// Takes the nodes of a move, and says whether the engine is one that does not count them.
    pub(super) fn never_reports(&self, nodes: u64) -> bool {
        let has_reported = self.has_reported.fetch_or(nodes > 0, Relaxed) || nodes > 0;
        !has_reported && self.silent_moves.fetch_add(1, Relaxed) + 1 >= SILENT_MOVES
    }

    pub(super) fn trust(&self) {
        self.is_trusted.store(true, Relaxed);
    }

    /// A warning, the first time that a search goes far past its limit.
    pub(super) fn overshoot(&self, nodes: u64, limit: u64) -> Option<String> {
        let is_far = nodes > OVERSHOOT_FACTOR * limit + OVERSHOOT_MARGIN;
        (is_far && !self.has_overshot.swap(true, Relaxed)).then(|| {
            format!(
                "searched {nodes} nodes under a limit of {limit}, so it is favoured at this limit"
            )
        })
    }
}
