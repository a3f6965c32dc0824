//! Notices when the machine has slept or the process was suspended.

use std::{
    sync::{Arc, Mutex, PoisonError},
    thread,
    time::{Duration, Instant, SystemTime},
};

const HEARTBEAT: Duration = Duration::from_millis(50);
/// A longer silence than any busy machine explains.
const NAP: Duration = Duration::from_millis(600);

pub(super) struct Watchdog(Mutex<State>);

/// Some systems stop the monotonic clock during sleep and some do not, so both are watched.
struct State {
    monotonic: Instant,
    wall: SystemTime,
    naps: u64,
}

impl Watchdog {
    /// Starts a heartbeat, which ends when the watchdog is dropped.
    pub(super) fn start() -> std::io::Result<Arc<Self>> {
        let watchdog = Arc::new(Self(Mutex::new(State {
            monotonic: Instant::now(),
            wall: SystemTime::now(),
            naps: 0,
        })));
        let watched = Arc::downgrade(&watchdog);
        thread::Builder::new().spawn(move || {
            while watched.upgrade().map(|watchdog| watchdog.naps()).is_some() {
                thread::sleep(HEARTBEAT);
            }
        })?;
        Ok(watchdog)
    }

    /// How often the machine has slept so far. It looks at the clocks itself, as the caller may wake before the heartbeat.
    pub(super) fn naps(&self) -> u64 {
        let mut state = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let silence = state.monotonic.elapsed().max(state.wall.elapsed().unwrap_or_default());
        let naps = state.naps + u64::from(silence > NAP);
        *state = State { monotonic: Instant::now(), wall: SystemTime::now(), naps };
        naps
    }
}
