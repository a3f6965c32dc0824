//! How fast this machine is, so that machines of different speeds get the same play from a clock.

use std::thread;

use plylab_engine::{Bench, bench};

/// The speed of a machine that plays a time limit as it is written, in nodes a second of the
/// built-in engine, unless a run names another.
pub const REFERENCE_SPEED: u64 = 2_000_000;

/// Deep enough for a steady figure, in well under a second.
const BENCH_DEPTH: u32 = 10;
/// The best of a few, since whatever else the machine does only ever slows one down.
const TRIES: usize = 2;
/// A measurement further from the reference than this factor is taken to be an error.
const MAX_SCALE: f64 = 20.0;

/// The factor on a time limit that gives this machine the nodes of one at `reference` speed.
/// Cores slow each other down, so as many search at once as there will be `games`.
pub(crate) fn clock_scale(reference: u64, games: usize) -> f64 {
    let threads = games.min(plylab_rules::cpu::cores());
    let speed = |bench: Bench| bench.nodes as f64 / bench.elapsed.as_secs_f64();
    let measure = || (0..TRIES).map(|_| speed(bench(BENCH_DEPTH))).fold(0.0, f64::max);
    let total: f64 = thread::scope(|scope| {
        let runs: Vec<_> = (0..threads).map(|_| scope.spawn(measure)).collect();
        runs.into_iter().map(|run| run.join().expect("the bench does not panic")).sum()
    });
    let scale = (reference as f64 * threads as f64 / total).clamp(1.0 / MAX_SCALE, MAX_SCALE);
    (scale * 1e3).round() / 1e3
}
