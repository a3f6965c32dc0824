//! Move generation beside cozy-chess. Both count the last ply in bulk, with no hash table.

use std::hint::black_box;

use cozy_chess::Board;
use plylab_rules::{Position, perft};

use crate::{
    Result,
    duel::{Duel, timed},
};

const CASES: [(&str, &str, u8, u64); 2] = [
    ("start position", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1", 6, 119_060_324),
    (
        "Kiwipete",
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
        5,
        193_690_690,
    ),
];

/// Perft on one thread, beside cozy-chess
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    duel: Duel,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        if !cfg!(feature = "pext") {
            eprintln!("note: this build holds cozy-chess back; docs/speed.md has the fair command");
        }
        for (name, fen, depth, leaves) in CASES {
            let position: Position = fen.parse()?;
            let board: Board = fen.parse().map_err(|error| format!("cozy-chess: {error}"))?;
            let rate = |(counted, seconds): (u64, f64)| match counted == leaves {
                true => Ok(leaves as f64 / seconds / 1e6),
                false => Err(format!("{name}: counted {counted} leaves, not {leaves}").into()),
            };
            self.duel.run(
                &format!("perft, {name}, depth {depth}"),
                "million nodes/s",
                || rate(timed(|| perft(black_box(&position), depth))),
                ("cozy-chess", || rate(timed(|| cozy_perft(black_box(&board), depth)))),
            )?;
        }
        Ok(())
    }
}

fn cozy_perft(board: &Board, depth: u8) -> u64 {
    let mut leaves = 0;
    if depth == 1 {
        board.generate_moves(|moves| {
            leaves += moves.len() as u64;
            false
        });
    } else {
        board.generate_moves(|moves| {
            for mv in moves {
                let mut child = board.clone();
                child.play_unchecked(mv);
                leaves += cozy_perft(&child, depth - 1);
            }
            false
        });
    }
    leaves
}
