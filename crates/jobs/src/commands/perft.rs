//! `plylab perft`.

use std::{
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::Instant,
};

use plylab_formats::Unit;
use plylab_rules::{Fen, Position, Variant, perft};
use rayon::prelude::*;
use serde_json::{Map, json};

use crate::{Failure, Finished, Job, Runner, flags::Threads};

const MAX_DEPTH: i64 = 64;

/// Count the move sequences from a position, for each first move and in all
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab perft --fen \"8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -\" --depth 6"
)]
pub(super) struct PerftJob {
    /// The position [default: the start position]
    #[arg(long)]
    fen: Option<Fen>,

    /// Plies to look ahead
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=MAX_DEPTH))]
    depth: u8,

    /// Allow Chess960 castling, and write it as the king taking its rook
    #[arg(long)]
    chess960: bool,

    #[command(flatten)]
    threads: Threads,
}

impl Job for PerftJob {
    const COMMAND: &str = "perft";
    const STOPS_CLEANLY: bool = false;
    type Summary = serde_json::Value;

    fn work(self, runner: &Runner) -> Result<Finished, Failure> {
        let variant = if self.chess960 { Variant::Chess960 } else { Variant::Standard };
        let position = match &self.fen {
            Some(fen) => fen
                .to_position(variant)
                .map_err(|error| Failure::bad_input(format!("--fen: {error}")))?,
            None => Position::default(),
        };
        let moves = if self.depth == 0 { Default::default() } else { position.legal_moves() };
        let (watch, done) = (runner.watch(), AtomicU64::new(0));
        let tick =
            || watch.count(Unit::Moves, done.fetch_add(1, Relaxed) + 1, Some(moves.len() as u64));
        let started = Instant::now();
        let mut counts: Vec<(String, u64)> = self.threads.install(|| {
            let count = |&mv| perft(&position.after(mv), self.depth - 1);
            let named = moves.par_iter().map(|mv| (mv.to_uci(variant).to_string(), count(mv)));
            named.inspect(|_| tick()).collect()
        })?;
        let seconds = started.elapsed().as_secs_f64();
        counts.sort();

        let nodes: u64 =
            if self.depth == 0 { 1 } else { counts.iter().map(|(_, count)| count).sum() };
        let lines: String = counts.iter().map(|(mv, count)| format!("{mv}: {count}\n")).collect();
        let moves: Map<_, _> = counts.into_iter().map(|(mv, count)| (mv, count.into())).collect();
        Ok(Finished::new(
            format!("{lines}\n{nodes}"),
            json!({ "nodes": nodes, "seconds": seconds, "moves": moves }),
        ))
    }
}
