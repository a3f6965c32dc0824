//! Works on a stream in parallel and hands over the results in order, with few of them in memory.
//!
//! Each thread takes its turn at the source and then works on what it took, while that is still in
//! its cache. The calling thread is one of them, and also the only one that hands results over.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// How far the work may run ahead of the results that have been handed over.
const PIECES_PER_THREAD: usize = 8;

struct Queue<R> {
    /// Finished pieces that wait for earlier ones, by their place in the stream.
    finished: BTreeMap<usize, R>,
    /// Pieces taken, or about to be, and not yet handed over.
    in_flight: usize,
    /// The source is empty.
    exhausted: bool,
    /// No more results are wanted.
    abandoned: bool,
}

struct Shared<F, R> {
    /// What fills the next piece, and how many it has filled.
    source: Mutex<(F, usize)>,
    queue: Mutex<Queue<R>>,
    changed: Condvar,
    capacity: usize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<F, R> Shared<F, R> {
    /// Takes the next piece and works on it. The caller has counted it as in flight.
    fn advance<P>(&self, piece: &mut P, work: &impl Fn(&mut P) -> R)
    where
        F: FnMut(&mut P) -> bool,
    {
        let place = {
            let (fill, filled) = &mut *lock(&self.source);
            fill(piece).then(|| std::mem::replace(filled, *filled + 1))
        };
        let result = place.map(|place| (place, work(piece)));
        let mut queue = lock(&self.queue);
        if result.is_none() {
            queue.in_flight -= 1;
            queue.exhausted = true;
        }
        queue.finished.extend(result);
        self.changed.notify_all();
    }

    /// Waits until a piece may be taken. Returns false if none will be.
    fn reserve(&self) -> bool {
        let is_full = |queue: &mut Queue<R>| queue.in_flight >= self.capacity && !queue.abandoned;
        let mut queue = self
            .changed
            .wait_while(lock(&self.queue), is_full)
            .unwrap_or_else(PoisonError::into_inner);
        let is_wanted = !queue.exhausted && !queue.abandoned;
        queue.in_flight += usize::from(is_wanted);
        is_wanted
    }
}

/// Releases the other threads when the caller is done, or when any thread panics.
struct Release<'a, F, R> {
    shared: &'a Shared<F, R>,
    always: bool,
}

impl<F, R> Drop for Release<'_, F, R> {
    fn drop(&mut self) {
        if self.always || std::thread::panicking() {
            lock(&self.shared.queue).abandoned = true;
            self.shared.changed.notify_all();
        }
    }
}

/// Calls `fill` until it returns false, `work` on each piece, and `deliver` on each result in turn.
pub(crate) fn run<P: Default, R: Send>(
    threads: usize,
    fill: impl FnMut(&mut P) -> bool + Send,
    work: impl Fn(&mut P) -> R + Sync,
    mut deliver: impl FnMut(R) -> ControlFlow<()>,
) -> Result<(), rayon::ThreadPoolBuildError> {
    let queue =
        Queue { finished: BTreeMap::new(), in_flight: 0, exhausted: false, abandoned: false };
    let shared = &Shared {
        source: Mutex::new((fill, 0)),
        queue: Mutex::new(queue),
        changed: Condvar::new(),
        capacity: threads.max(1) * PIECES_PER_THREAD,
    };
    let mut lead = || {
        let _release = Release { shared, always: true };
        let (mut piece, mut next) = (P::default(), 0);
        let mut queue = lock(&shared.queue);
        while !queue.abandoned && (!queue.exhausted || queue.in_flight > 0) {
            if let Some(result) = queue.finished.remove(&next) {
                next += 1;
                queue.in_flight -= 1;
                drop(queue);
                shared.changed.notify_all();
                if deliver(result).is_break() {
                    return;
                }
            } else if !queue.exhausted && queue.in_flight < shared.capacity {
                queue.in_flight += 1;
                drop(queue);
                shared.advance(&mut piece, &work);
            } else {
                drop(shared.changed.wait(queue));
            }
            queue = lock(&shared.queue);
        }
    };
    if threads <= 1 {
        lead();
        return Ok(());
    }
    // A pool of our own: these threads wait for each other, which a shared pool's must not.
    rayon::ThreadPoolBuilder::new().num_threads(threads - 1).build()?.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, _| {
            let _release = Release { shared, always: false };
            let mut piece = P::default();
            while shared.reserve() {
                shared.advance(&mut piece, &work);
            }
        });
        lead();
    });
    Ok(())
}
