//! Reading and replaying PGN beside pgn-reader with shakmaty, on one thread as its manual shows it.

use std::{
    fs::File,
    ops::ControlFlow::{self, Break, Continue},
    path::{Path, PathBuf},
};

use pgn_reader::{RawTag, SanPlus, Visitor};
use shakmaty::{CastlingMode, Chess, Position, fen::Fen};

use crate::{
    Result,
    analyse::Plylab,
    duel::{Duel, timed},
};

/// What `plylab pgn check` does, and all of `plylab pgn table`, beside pgn-reader with shakmaty on one thread
#[derive(clap::Args)]
pub(crate) struct Args {
    /// An unpacked PGN file with no broken games
    file: PathBuf,

    /// Threads for plylab
    #[arg(long, default_value_t = 2)]
    threads: usize,

    #[command(flatten)]
    duel: Duel,

    #[command(flatten)]
    plylab: Plylab,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let plies = self.ours()?;
        let rate = |(counted, seconds): (Result<usize>, f64)| match counted? {
            counted if counted == plies => Ok(plies as f64 / seconds / 1e6),
            counted => Err(format!("one side replayed {plies} moves and one {counted}").into()),
        };
        let duel = |name: &str, ours: &dyn Fn() -> Result<usize>| {
            self.duel.run(
                &format!("{name}, {plies} moves, {} threads against one", self.threads),
                "million moves/s",
                || rate(timed(ours)),
                ("pgn-reader with shakmaty", || rate(timed(|| theirs(&self.file)))),
            )
        };
        duel("PGN", &|| self.ours())?;
        for name in ["pgn table", "pgn table --moves"] {
            let (out, threads) = (tempfile::tempdir()?, [format!("--threads={}", self.threads)]);
            duel(name, &|| {
                self.plylab.run(name, &[&self.file], out.path(), &threads).map(|_| plies)
            })?;
        }
        Ok(())
    }

    fn ours(&self) -> Result<usize> {
        let mut total = 0;
        let add = |plies| {
            total += plies;
            Continue(())
        };
        let reader = plylab_pgn::Reader::new([&self.file]).threads(self.threads).strict(true);
        reader.read(|game| game.moves.len(), add, drop)?;
        Ok(total)
    }
}

fn theirs(file: &Path) -> Result<usize> {
    let mut reader = pgn_reader::Reader::new(File::open(file)?);
    let mut total = 0;
    while let Some(plies) = reader.read_game(&mut Replay)? {
        total += plies.ok_or("the peer cannot replay a game")?;
    }
    Ok(total)
}

/// Counts the moves of a game, or gives `None` if one is illegal.
struct Replay;

impl Visitor for Replay {
    type Tags = Chess;
    type Movetext = (Chess, usize);
    type Output = Option<usize>;

    fn begin_tags(&mut self) -> ControlFlow<Self::Output, Chess> {
        Continue(Chess::default())
    }

    fn tag(&mut self, start: &mut Chess, name: &[u8], value: RawTag) -> ControlFlow<Self::Output> {
        if name == b"FEN" {
            let fen = Fen::from_ascii(value.as_bytes()).ok();
            let position = fen.and_then(|fen| fen.into_position(CastlingMode::Chess960).ok());
            *start = position.map_or(Break(None), Continue)?;
        }
        Continue(())
    }

    fn begin_movetext(&mut self, start: Chess) -> ControlFlow<Self::Output, Self::Movetext> {
        Continue((start, 0))
    }

    fn san(
        &mut self,
        (position, plies): &mut Self::Movetext,
        token: SanPlus,
    ) -> ControlFlow<Self::Output> {
        position.play_unchecked(token.san.to_move(position).map_or(Break(None), Continue)?);
        *plies += 1;
        Continue(())
    }

    fn end_game(&mut self, (_, plies): Self::Movetext) -> Self::Output {
        Some(plies)
    }
}
