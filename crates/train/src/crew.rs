//! Parallel work in which no thread sleeps.
//!
//! A step takes a few milliseconds, and rayon's threads would sleep several times in each. On a
//! virtual machine one that wakes is often put on the core of the one that woke it, and half the speed
//! is lost. So these threads poll for work instead.

use std::{sync::Arc, thread};

use rayon::{ThreadPoolBuildError, ThreadPoolBuilder, Yield};

/// Runs `work` in a pool as large as the present one, whose other threads stay awake to help.
pub(crate) fn with_helpers<R: Send>(
    work: impl FnOnce() -> R + Send,
) -> Result<R, ThreadPoolBuildError> {
    let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
    Ok(pool.scope(|scope| {
        // It is dropped however `work` ends.
        let at_work = Arc::new(());
        let (watched, leader) = (Arc::downgrade(&at_work), rayon::current_thread_index());
        scope.spawn_broadcast(move |_, thread| {
            help_while(|| Some(thread.index()) != leader && watched.strong_count() > 0);
        });
        work()
    }))
}

/// Calls `work` with each item, on any of rayon's threads.
pub(crate) fn for_each<T: Send>(items: impl Iterator<Item = T> + Send, work: impl Fn(T) + Sync) {
    let (work, tickets) = (&work, Arc::new(()));
    rayon::scope(|scope| {
        for item in items {
            let ticket = tickets.clone();
            scope.spawn(move |_| {
                work(item);
                drop(ticket);
            });
        }
        help_while(|| Arc::strong_count(&tickets) > 1);
    });
}

fn help_while(is_needed: impl Fn() -> bool) {
    while is_needed() {
        if rayon::yield_now() != Some(Yield::Executed) {
            thread::yield_now();
        }
    }
}
