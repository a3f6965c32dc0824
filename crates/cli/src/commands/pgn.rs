//! `plylab pgn check` and `plylab pgn dump`.

use std::{
    io::{self, BufWriter, ErrorKind, Write},
    ops::ControlFlow,
    path::PathBuf,
    sync::atomic::Ordering,
};

use plylab_pgn::{Counts, Date, Game, GameResult};
use plylab_rules::Color;
use serde::Serialize;

use crate::{
    console::Console,
    filters::{Filters, warn_of_unknown_players},
    finish::{Failure, Finished, Status},
    flags::Threads,
};

/// The counter moves on by this many games at a time, which keeps it out of the profile.
const GAMES_PER_TICK: u64 = 1024;

/// Check PGN files, or turn them into JSON
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab pgn check club.pgn")]
pub(crate) struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Replay every game, and count those read, repaired and skipped
    #[command(after_help = "Example:\n  plylab pgn check club.pgn lichess.pgn.zst --strict")]
    Check(Input),
    /// Print one JSON object a game
    #[command(
        after_help = "Example:\n  plylab pgn dump club.pgn --player \"Fir, Robin\" --since 2024"
    )]
    Dump(Input),
}

#[derive(clap::Args)]
struct Input {
    /// PGN files, plain, .gz or .zst; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        match self.action {
            Action::Check(input) => input.check(console),
            Action::Dump(input) => input.dump(console),
        }
    }
}

impl Input {
    fn check(&self, console: &Console) -> Result<Finished, Failure> {
        let (bar, mut games) = (console.progress("games", None), 0);
        let count = |()| {
            games += 1;
            if games % GAMES_PER_TICK == 0 {
                bar.set_position(games);
            }
            ControlFlow::Continue(())
        };
        let counts = self.read(console, |_| (), count)?;
        let repairs =
            counts.repairs.iter().map(|(repair, games)| format!("repaired {repair}: {games}\n"));
        let text = format!("{}{counts}", repairs.collect::<String>());
        Ok(Finished::new(text, &counts)?.with_status(status(&counts)))
    }

    fn dump(&self, console: &Console) -> Result<Finished, Failure> {
        let (mut out, mut written) = (BufWriter::new(io::stdout().lock()), Ok(()));
        let print = |line: serde_json::Result<String>| {
            written = line.map_err(io::Error::from).and_then(|line| writeln!(out, "{line}"));
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let counts = self.read(console, |game| serde_json::to_string(&Dumped::of(game)), print)?;
        match written.and_then(|()| out.flush()) {
            Ok(()) => console.note(&counts),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => {}
            Err(error) => {
                return Err(Failure::broken(format_args!(
                    "cannot write to standard output: {error}"
                )));
            }
        }
        Ok(Finished::new("", &())?.with_status(status(&counts)))
    }

    fn read<T: Send>(
        &self,
        console: &Console,
        map: impl Fn(&Game) -> T + Sync,
        on_game: impl FnMut(T) -> ControlFlow<()>,
    ) -> Result<Counts, Failure> {
        let stop = console.stop_flag();
        let reader = self.filters.reader(&self.files)?.threads(self.threads.count()).stop(stop);
        let counts = reader.read(map, on_game, |problem| console.note(problem))?;
        if stop.load(Ordering::Relaxed) {
            console.note(&counts);
            return Err(Failure::interrupted());
        }
        warn_of_unknown_players(console, &counts);
        Ok(counts)
    }
}

fn status(counts: &Counts) -> Status {
    if counts.read == 0 { Status::BadInput } else { Status::Done }
}

/// One line of the dump.
#[derive(Serialize)]
struct Dumped<'a> {
    white: &'a str,
    black: &'a str,
    result: GameResult,
    event: &'a str,
    date: Option<Date>,
    white_elo: Option<u16>,
    black_elo: Option<u16>,
    start_fen: String,
    uci: Vec<String>,
    final_fen: String,
    id: String,
    file: &'a str,
    line: u64,
    number: u64,
}

impl<'a> Dumped<'a> {
    fn of(game: &'a Game) -> Self {
        Self {
            white: game.player(Color::White),
            black: game.player(Color::Black),
            result: game.result,
            event: game.tags.get("Event").unwrap_or("?"),
            date: game.date(),
            white_elo: game.rating(Color::White),
            black_elo: game.rating(Color::Black),
            start_fen: game.start.to_string(),
            uci: game.moves.iter().map(|mv| mv.to_uci(game.variant).to_string()).collect(),
            final_fen: game.end.to_string(),
            id: format!("{:016x}", game.id()),
            file: &game.file,
            line: game.line,
            number: game.number,
        }
    }
}
