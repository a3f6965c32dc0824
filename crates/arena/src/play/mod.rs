//! Plays games in parallel. The calling thread hands them out and takes in the results, so what
//! decides a run needs no locks.

mod board;
mod clock;
mod vigil;
mod worker;

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender, unbounded};
use serde::Serialize;

use self::{
    vigil::Vigil,
    worker::{Floor, Report, Worker},
};
use crate::{Error, GameRecord, event::Herald, field::Field, openings::Opening};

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
pub(crate) trait Director {
    /// The next game, unless there is none or it has to wait for a result.
    fn next_game(&mut self) -> Option<Assignment>;

    fn finished(&mut self, record: GameRecord, herald: &mut Herald) -> Result<(), Error>;

    /// Whether the games still in progress are no longer needed.
    fn is_decided(&self) -> bool;
}

/// How fast the games were played, since the last resume.
#[derive(Clone, Copy, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Pace {
    /// The games played.
    pub games: u64,
    /// The moves made in them.
    pub plies: u64,
    /// The wall time taken.
    pub seconds: f64,
    /// The most games that were in progress at once.
    pub most_in_progress: usize,
}

/// Plays until the director has no more games or is decided, or `stop` is set. Games that are
/// then in progress are dropped.
pub(crate) fn play(
    field: &Arc<Field>,
    director: &mut impl Director,
    stop: &AtomicBool,
    herald: &mut Herald,
) -> Result<Pace, Error> {
    let floor = Arc::new(Floor::default());
    let (assign, reports) = start_workers(field, &floor)?;
    let (started, mut pace, mut handed_out) = (Instant::now(), Pace::default(), 0);
    let mut direct = || {
        while !stop.load(Relaxed) && !director.is_decided() {
            while handed_out < field.concurrency + QUEUED_A_WORKER * field.workers
                && let Some(assignment) = director.next_game()
            {
                _ = assign.send(assignment);
                handed_out += 1;
            }
            if handed_out == 0 {
                break;
            }
            match reports.recv_timeout(STOP_POLL) {
                // The signal that stopped the run may have killed this game's engines too.
                Ok(Report::Finished(record)) if record.end.is_forfeit() && stop.load(Relaxed) => {}
                Ok(Report::Finished(record)) => {
                    handed_out -= 1;
                    pace.games += 1;
                    pace.plies += record.thoughts.len() as u64;
                    director.finished(*record, herald)?;
                }
                Ok(Report::Replayed(game)) => herald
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
    floor.is_closed.store(true, Relaxed);
    drop(assign);
    pace.seconds = started.elapsed().as_secs_f64();
    pace.most_in_progress = floor.most_in_progress.load(Relaxed);

    // The channel closes when the last worker has dismissed its players.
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
    floor: &Arc<Floor>,
) -> Result<(Sender<Assignment>, Receiver<Report>), Error> {
    let ((assign, assignments), (report, reports)) = (unbounded(), unbounded());
    let vigil = Vigil::start().map_err(|error| Error::Threads(error.to_string()))?;
    let pool =
        rayon::ThreadPoolBuilder::new().num_threads(field.workers).stack_size(STACK_BYTES).build();
    let (field, floor) = (field.clone(), floor.clone());
    pool.map_err(|error| Error::Threads(error.to_string()))?.spawn_broadcast(move |thread| {
        let capacity = (field.concurrency + thread.index()) / thread.num_threads();
        let worker = Worker {
            field: &field,
            floor: &floor,
            vigil: &vigil,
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
