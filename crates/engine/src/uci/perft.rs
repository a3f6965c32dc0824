//! `go perft`, which can be stopped.

use std::{
    sync::atomic::Ordering::Relaxed,
    time::{Duration, Instant},
};

use plylab_rules::{Position, perft};

use crate::Signals;

/// A subtree of this depth takes well under a second, and is counted in one go.
const SHALLOW: u8 = 4;
/// A count that is over this soon is not stopped, so a script may send `quit` right after it.
const GRACE: Duration = Duration::from_millis(500);

/// The answer to `go perft`.
pub(super) fn answer(position: &Position, depth: u8, signals: &Signals) -> String {
    let started = Instant::now();
    match count(position, depth, &|| signals.stop.load(Relaxed) && started.elapsed() > GRACE) {
        Some(nodes) => format!("Nodes searched: {nodes}\n"),
        None => "info string perft was stopped, and has no count\n".into(),
    }
}

fn count(position: &Position, depth: u8, is_stopped: &dyn Fn() -> bool) -> Option<u64> {
    if depth <= SHALLOW {
        return (!is_stopped()).then(|| perft(position, depth));
    }
    position.legal_moves().iter().map(|&mv| count(&position.after(mv), depth - 1, is_stopped)).sum()
}
