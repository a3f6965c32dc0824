//! `plylab pgn dump`.

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow,
};

use plylab_jobs::{
    Event, Failure, Finished, Group, Input, Job, PGN_GROUP, Reading, Runner, Status,
};
use plylab_pgn::{Date, Game, GameResult};
use plylab_rules::Color;
use serde::Serialize;

use crate::console;

/// Print one JSON object a game
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab pgn dump club.pgn --player \"Fir, Robin\" --since 2024")]
pub(crate) struct DumpJob {
    #[command(flatten)]
    games: Reading,
}

impl Job for DumpJob {
    const COMMAND: &str = "pgn dump";
    const GROUP: Option<Group> = Some(PGN_GROUP);
    type Summary = ();

    fn reads(&self) -> Vec<Input<'_>> {
        self.games.inputs()
    }

    fn work(self, runner: &Runner) -> Result<Finished<()>, Failure> {
        let line = |game: &Game, _: &str| Ok(serde_json::to_string(&Dumped::of(game))? + "\n");
        let status = print_games(&self.games, runner, line)?;
        Ok(Finished::new("", ()).with_status(status))
    }
}

/// Prints what `text` makes of each game, and then the counts on stderr.
pub(super) fn print_games(
    games: &Reading,
    runner: &Runner,
    text: impl Fn(&Game, &str) -> io::Result<String> + Sync,
) -> Result<Status, Failure> {
    // A counter would be mixed into the lines.
    let watch = runner.watch().clone().with_listener(|event| {
        if !matches!(event, Event::Count { .. }) {
            runner.watch().tell(event);
        }
    });
    let (mut out, mut written) = (BufWriter::new(io::stdout().lock()), Ok(()));
    let print = |text: io::Result<String>| {
        written = text.and_then(|text| out.write_all(text.as_bytes()));
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let counts = games.read_with_text(&watch, text, print)?;
    console::check_written(written.and_then(|()| out.flush()).map(|()| watch.note(&counts)))?;
    if watch.is_stopped() {
        return Err(Failure::interrupted());
    }
    Ok(if counts.read == 0 { Status::BadInput } else { Status::Done })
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
