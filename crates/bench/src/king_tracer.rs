//! A large evaluation to time the tuner on.

use std::io::{self, BufRead, BufWriter, Write};

use plylab_engine::eval::phase;
use plylab_rules::{Color, Position, Role};

use crate::Result;

/// The king's place is one of this many blocks of 2 by 2 squares.
const BUCKETS: usize = 16;
const PIECES: usize = 5;

/// A tracer for `plylab tune --tracer`: material, square tables, and tables for each place of the king
#[derive(clap::Args)]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self) -> Result {
        let mut out = BufWriter::new(io::stdout().lock());
        writeln!(out, "term material {PIECES}")?;
        for role in Role::ALL {
            writeln!(out, "term pst.{0} 64 of {0}", role.name())?;
        }
        for role in &Role::ALL[..PIECES] {
            writeln!(out, "term by_king.{0} {1} of {0}", role.name(), 64 * BUCKETS)?;
        }
        for line in io::stdin().lock().lines() {
            trace(&line?.parse()?, &mut out)?;
        }
        Ok(out.flush()?)
    }
}

fn trace(position: &Position, out: &mut impl Write) -> io::Result<()> {
    write!(out, "{} 0", phase(position))?;
    for color in Color::ALL {
        let (sign, king) = (color.pick("", "-"), position.king(color).relative(color));
        let bucket = usize::from(king.rank() / 2 * 4 + king.file() / 2);
        for role in Role::ALL {
            for square in position.pieces(color, role) {
                let (piece, square) = (role.index(), square.relative(color).index());
                write!(out, " {sign}{}", PIECES + 64 * piece + square)?;
                if role != Role::King {
                    let table = Role::ALL.len() + piece * BUCKETS + bucket;
                    write!(out, " {sign}{piece} {sign}{}", PIECES + 64 * table + square)?;
                }
            }
        }
    }
    writeln!(out)
}
