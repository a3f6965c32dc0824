//! Counts nodes and watches the clock.

use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use super::{Limits, Signals, limits::Deadlines, threads::SharedState};

/// Nodes between looks at the clock and the signals: a fraction of a millisecond.
const POLL_INTERVAL: u64 = 512;
/// The first iteration may pass a smaller node limit, so that the move is never a blind one.
const FIRST_ITERATION_NODES: u64 = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    /// This thread's.
    pub(super) nodes: u64,
    /// How many of those have been added to the count of all threads.
    reported: u64,
    pub(super) is_spent: bool,
    next_poll: u64,
    node_limit: u64,
    soft_node_limit: u64,
    is_first_iteration: bool,
    deadlines: Option<Deadlines>,
    started: Instant,
    time_pondered: Duration,
    signals: &'a Signals,
    shared: &'a SharedState,
}

impl<'a> Budget<'a> {
    pub(super) fn start(
        limits: &Limits,
        overhead: Duration,
        signals: &'a Signals,
        shared: &'a SharedState,
    ) -> Self {
        Self {
            nodes: 0,
            reported: 0,
            is_spent: false,
            next_poll: POLL_INTERVAL,
            node_limit: limits.hard_nodes(),
            soft_node_limit: limits.soft_nodes.unwrap_or(u64::MAX),
            is_first_iteration: true,
            deadlines: limits.deadlines(overhead),
            started: Instant::now(),
            time_pondered: Duration::ZERO,
            signals,
            shared,
        }
    }

    /// The main thread decides when to stop. But where threads outnumber the cores it may not get
    /// its turn for a long while, so each helper keeps to the hard deadline by itself.
    pub(super) fn for_helper(self) -> Self {
        let deadlines = self.deadlines.map(Deadlines::only_hard);
        Self { deadlines, is_first_iteration: false, ..self }
    }

    /// Adds this thread's new nodes to the count of all threads, and returns that count.
    pub(super) fn share_nodes(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.shared.nodes.fetch_add(new, Relaxed) + new
    }

    pub(super) fn count_tablebase_hit(&self) {
        self.shared.tablebase_hits.fetch_add(1, Relaxed);
    }

    /// Those of all threads.
    pub(super) fn tablebase_hits(&self) -> u64 {
        self.shared.tablebase_hits.load(Relaxed)
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Counts a node, or returns false if the search has to end instead.
    #[inline(always)]
    pub(super) fn enter_node(&mut self) -> bool {
        if self.nodes >= self.next_poll && !self.poll() {
            return false;
        }
        self.nodes += 1;
        true
    }

    /// Whether another iteration is worth starting, where the move deserves `pace` times its usual time.
    pub(super) fn allows_iteration(&mut self, pace: f64) -> bool {
        self.is_first_iteration = false;
        self.poll()
            && self.shared.nodes.load(Relaxed) < self.soft_node_limit
            && !self.is_past(|deadlines| deadlines.last_start(pace))
    }

    #[cold]
    fn poll(&mut self) -> bool {
        let limit =
            self.node_limit.max(if self.is_first_iteration { FIRST_ITERATION_NODES } else { 0 });
        let left = limit.saturating_sub(self.share_nodes());
        self.is_spent |= left == 0
            || self.shared.is_done.load(Relaxed)
            || self.signals.stop.load(Relaxed)
            || self.is_past(|deadlines| deadlines.hard);
        self.next_poll = if self.is_spent { 0 } else { self.nodes + left.min(POLL_INTERVAL) };
        !self.is_spent
    }

    fn is_past(&mut self, deadline: impl FnOnce(Deadlines) -> Duration) -> bool {
        let Some(deadlines) = self.deadlines else { return false };
        if self.signals.pondering.load(Relaxed) {
            self.time_pondered = self.elapsed();
            return false;
        }
        self.elapsed().saturating_sub(self.time_pondered) >= deadline(deadlines)
    }
}
