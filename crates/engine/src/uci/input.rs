//! The thread that reads standard input, so that a search can be stopped and pinged.

use std::{
    io::{self, BufRead, Read},
    sync::{Arc, atomic::Ordering::Relaxed, mpsc::Sender},
    thread::{self, Thread},
    time::Duration,
};

use super::{command, say};
use crate::Signals;

/// Far more than the longest game takes.
const MAX_LINE_BYTES: u64 = 1 << 20;
/// Time to finish what was asked once the input ends, so that `echo go depth 9 | plylab-engine`
/// gets its answer.
const GRACE: Duration = Duration::from_secs(1);

pub(super) enum Job {
    Line(String),
    /// The arguments of a `go`, and the signals that steer it.
    Go(String, Arc<Signals>),
}

/// Handles what cannot wait for a search to end, and sends the rest to the `engine` thread in order.
pub(super) fn read(jobs: Sender<Job>, engine: &Thread) {
    let mut searches: Vec<Arc<Signals>> = Vec::new();
    let mut is_counting = false;
    let stop_all = |searches: &[Arc<Signals>]| {
        searches.iter().for_each(|signals| signals.stop.store(true, Relaxed));
        engine.unpark();
    };
    let mut stdin = io::stdin().lock();
    while let Some(line) = next_line(&mut stdin) {
        // The engine lets go of a search's signals just before it sends `bestmove`.
        searches.retain(|signals| Arc::strong_count(signals) > 1);
        match command::split(&line) {
            Some(("quit", _)) => {
                stop_all(&searches);
                break;
            }
            Some(("stop", _)) => stop_all(&searches),
            Some(("ponderhit", _)) => {
                searches.iter().for_each(|signals| signals.pondering.store(false, Relaxed));
                engine.unpark();
            }
            Some(("isready", _)) if searches.iter().any(|signals| !signals.stop.load(Relaxed)) => {
                say("readyok\n")
            }
            Some(("go", arguments)) => {
                let signals = Arc::new(Signals::default());
                signals
                    .pondering
                    .store(arguments.split_whitespace().any(|word| word == "ponder"), Relaxed);
                is_counting = arguments.split_whitespace().any(|word| word == "perft");
                searches.push(signals.clone());
                _ = jobs.send(Job::Go(arguments.to_owned(), signals));
            }
            _ => _ = jobs.send(Job::Line(line)),
        }
    }
    drop(jobs);
    // A count that is stopped has no answer, so it is given longer.
    thread::sleep(if is_counting { 10 * GRACE } else { GRACE });
    stop_all(&searches);
    // Only bench does not heed a stop.
    thread::sleep(10 * GRACE);
    std::process::exit(0);
}

fn next_line(input: &mut impl BufRead) -> Option<String> {
    let mut bytes = Vec::new();
    let length = input
        .take(MAX_LINE_BYTES)
        .read_until(b'\n', &mut bytes)
        .ok()
        .filter(|&length| length > 0)?;
    if length as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        say("info string error: a line of over 1 MB was ignored\n");
        bytes.clear();
    }
    Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').to_owned())
}
