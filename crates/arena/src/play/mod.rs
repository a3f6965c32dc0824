//! Plays games in parallel. The calling thread hands them out and takes in the results, so what
//! decides a run needs no locks.

mod board;
mod clock;
mod single;
mod watchdog;
mod worker;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};

pub use self::single::play_one;
use self::{
    watchdog::Watchdog,
    worker::{Report, Shared, Worker},
};
use crate::{Error, GameRecord, Pace, event::Reporter, field::Field, openings::Opening};

const STOP_POLL: Duration = Duration::from_millis(50);
/// Games that wait for each worker, so that none is idle while the journal is written.
const QUEUED_A_WORKER: usize = 4;
/// After a stop or a failure, how long to wait for the moves that are being thought about.
const LAST_CALL: Duration = Duration::from_millis(500);
/// The search recurses, with a move list in each frame.
const STACK_BYTES: usize = 4 << 20;

/// A game to be played.
pub(crate) struct Assignment {
    pub(crate) number: u64,
    /// White's and Black's place in the field. If they are the same, one player has both sides.
    pub(crate) players: [usize; 2],
    pub(crate) opening: Opening,
    /// UCI options to give White and Black for this game.
    pub(crate) options: [Vec<(String, String)>; 2],
}

impl Assignment {
    /// Which of a board's two players moves for a side.
    fn seat(&self, side: usize) -> usize {
        if self.players[0] == self.players[1] { 0 } else { side }
    }
}

/// Decides which games are played, and when that is enough.
pub(crate) trait Scheduler {
    /// The next game, unless there is none or it has to wait for a result.
    fn next_game(&mut self) -> Option<Assignment>;

    fn finished(&mut self, record: GameRecord, reporter: &mut Reporter) -> Result<(), Error>;

    /// Whether more games will come once other processes have played theirs.
    fn awaits_others(&mut self, _reporter: &mut Reporter) -> bool {
        false
    }

    /// Whether the games still in progress are no longer needed.
    fn is_decided(&self) -> bool;
}

/// Plays until the scheduler has no more games or is decided, or `stop` is set. Games that are
/// then in progress are dropped.
pub(crate) fn play(
    field: &Arc<Field>,
    scheduler: &mut impl Scheduler,
    stop: &AtomicBool,
    reporter: &mut Reporter,
) -> Result<Pace, Error> {
    let shared = Arc::new(Shared::default());
    let (assign, reports) = start_workers(field, &shared)?;
    let (started, mut pace, mut handed_out) = (Instant::now(), Pace::default(), 0);
    let mut direct = || {
        while !stop.load(Relaxed) && !scheduler.is_decided() {
            while handed_out < field.concurrency + QUEUED_A_WORKER * field.workers
                && let Some(assignment) = scheduler.next_game()
            {
                _ = assign.send(assignment);
                handed_out += 1;
            }
            if !scheduler.awaits_others(reporter) && handed_out == 0 {
                break;
            }
            match reports.recv_timeout(STOP_POLL) {
                // The signal that stopped the run may have killed this game's engines too.
                Ok(Report::Finished(record)) if record.end.is_forfeit() && stop.load(Relaxed) => {}
                Ok(Report::Finished(record)) => {
                    handed_out -= 1;
                    pace.games += 1;
                    pace.plies += record.thoughts.len() as u64;
                    scheduler.finished(*record, reporter)?;
                }
                Ok(Report::Replayed(game)) => reporter
                    .warn(format!("game {game} is played again, as the machine slept during it")),
                Ok(Report::Failed(_)) if stop.load(Relaxed) => {}
                Ok(Report::Failed(error)) => return Err(error),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) if stop.load(Relaxed) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Error::Threads("the workers ended early".into()));
                }
            }
        }
        Ok(())
    };
    let directed = direct();
    shared.is_closed.store(true, Relaxed);
    drop(assign);
    pace.seconds = started.elapsed().as_secs_f64();
    pace.most_in_progress = shared.most_in_progress.load(Relaxed);

    // The channel closes when the last worker has shut its players down.
    let closed = Instant::now();
    while !matches!(reports.recv_timeout(STOP_POLL), Err(RecvTimeoutError::Disconnected)) {
        if (directed.is_err() || stop.load(Relaxed)) && closed.elapsed() > LAST_CALL {
            break;
        }
    }
    directed.map(|()| pace)
}

fn start_workers(
    field: &Arc<Field>,
    shared: &Arc<Shared>,
) -> Result<(Sender<Assignment>, Receiver<Report>), Error> {
    let ((assign, assignments), (report, reports)) = (unbounded(), unbounded());
    let watchdog = Watchdog::start().map_err(|error| Error::Threads(error.to_string()))?;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(field.workers).stack_size(STACK_BYTES).build();
    let (field, shared) = (field.clone(), shared.clone());
    pool.map_err(|error| Error::Threads(error.to_string()))?.spawn_broadcast(move |thread| {
        let capacity = (field.concurrency + thread.index()) / thread.num_threads();
        let worker = Worker {
            field: &field,
            shared: &shared,
            watchdog: &watchdog,
            assignments: &assignments,
            reports: &report,
            capacity,
        };
        let pinned = field.affinity.as_ref().map_or(Ok(()), |cpus| cpus.pin_thread(thread.index()));
        let pinned = pinned.map_err(|error| Error::Threads(error.to_string()));
        if let Err(error) = pinned.and_then(|()| worker.work()) {
            _ = report.send(Report::Failed(error));
        }
    });
    Ok((assign, reports))
}
