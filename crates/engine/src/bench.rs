//! A fixed search whose node count shows any change to how the engine plays.

use std::{fmt, time::Duration};

use plylab_rules::{Game, Variant};

use crate::{Engine, Limits};

/// Openings, middlegames and endings, one FEN a line.
const POSITIONS: &str = include_str!("../../../data/bench.epd");
/// What [`bench()`] measured.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Bench {
    /// The same on every machine.
    pub nodes: u64,
    /// The time spent searching.
    pub elapsed: Duration,
}

impl Bench {
    /// The depth of `plylab-engine bench`.
    pub const DEPTH: u32 = 12;
}

/// The line that OpenBench reads: `N nodes N nps`.
impl fmt::Display for Bench {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} nodes {:.0} nps", self.nodes, self.nodes as f64 / self.elapsed.as_secs_f64())
    }
}

/// Searches each of the bench positions to `depth`, from cleared state and with default options.
pub fn bench(depth: u32) -> Bench {
    bench_of(Engine::default(), depth)
}

fn bench_of(mut engine: Engine, depth: u32) -> Bench {
    let mut bench = Bench::default();
    for fen in POSITIONS.lines() {
        let game =
            Game::new(fen.parse().expect("the bench positions are legal"), Variant::Standard);
        engine.new_game();
        let found = engine.search(&game, &Limits::default().depth(depth));
        bench.nodes += found.nodes;
        bench.elapsed += found.elapsed;
    }
    bench
}
