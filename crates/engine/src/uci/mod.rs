//! The Universal Chess Interface, on standard input and output.

mod command;
mod input;
mod options;
mod perft;

use std::{
    fmt::Write as _,
    io::{self, Write as _},
    sync::{Arc, atomic::Ordering::Relaxed, mpsc},
    thread,
    time::Duration,
};

use plylab_rules::{Game, Position, Variant};

use self::input::Job;
pub use self::options::{OptionError, declarations};
use crate::{Bench, Engine, Found, Limits, Signals, bench, wdl};

/// Iterations that end sooner than this are sent together with a later line, in one write.
const BATCH_TIME: Duration = Duration::from_millis(5);

/// Answers commands until `quit` or the end of the input. It is meant to be a process's whole work.
pub fn serve() {
    let (sender, jobs) = mpsc::channel();
    let engine_thread = thread::current();
    thread::spawn(move || input::read(sender, &engine_thread));
    let mut session = Session {
        engine: Engine::default(),
        game: Some(Game::default()),
        is_chess960: false,
        shows_wdl: false,
    };
    for job in jobs {
        match job {
            Job::Line(line) => session.obey(&line),
            Job::Go(arguments, signals) => session.go(&arguments, signals),
        }
    }
}

/// If nobody listens any more, the input is about to end too.
fn say(lines: &str) {
    let _ = io::stdout().write_all(lines.as_bytes());
}

fn complain(cause: impl std::fmt::Display) {
    say(&format!("info string error: {cause}\n"));
}

struct Session {
    engine: Engine,
    /// `None` after a bad `position`, so that no move is given for the one before it.
    game: Option<Game>,
    is_chess960: bool,
    shows_wdl: bool,
}

impl Session {
    fn obey(&mut self, line: &str) {
        match command::split(line) {
            Some(("uci", _)) => say(&format!(
                "id name plylab {}\nid author the plylab authors\n{}uciok\n",
                env!("CARGO_PKG_VERSION"),
                declarations()
            )),
            Some(("isready", _)) => {
                if self.engine.reserve(&Limits::default()).is_err() {
                    complain("there is not enough memory for this Hash; less will be used");
                }
                say("readyok\n");
            }
            Some(("ucinewgame", _)) => self.engine.new_game(),
            Some(("setoption", arguments)) => {
                let (name, value) = command::option(arguments);
                match self.engine.set_option(&name, value) {
                    Ok(()) if name.eq_ignore_ascii_case("UCI_Chess960") => {
                        self.is_chess960 = value.eq_ignore_ascii_case("true");
                    }
                    Ok(()) if name.eq_ignore_ascii_case("UCI_ShowWDL") => {
                        self.shows_wdl = value.eq_ignore_ascii_case("true");
                    }
                    Ok(()) => {}
                    Err(error) => complain(error),
                }
            }
            Some(("position", arguments)) => {
                self.game = command::position(arguments)
                    .map_err(|error| complain(format!("position: {error}")))
                    .ok();
            }
            Some(("bench", _)) => say(&format!("{}\n", bench(Bench::DEPTH))),
            Some(("eval", _)) => match &self.game {
                Some(game) => say(&format!("eval {}\n", self.engine.evaluate(game.position()).0)),
                None => complain("eval: the last `position` was refused"),
            },
            None if !line.trim().is_empty() => {
                complain(format!("unknown command {:?}", format!("{:.40}", line.trim())));
            }
            _ => {}
        }
    }

    fn go(&mut self, arguments: &str, signals: Arc<Signals>) {
        let mut text = String::new();
        let mut answer = String::from("0000");
        if let Some(game) = &self.game {
            let variant = if self.is_chess960 { Variant::Chess960 } else { game.variant() };
            let go = command::go(arguments, game.position());
            if !go.ignored.is_empty() {
                complain(format_args!("go: ignored {:?}", go.ignored));
            }
            if let Some(depth) = go.perft {
                return say(&perft::answer(game.position(), depth, &signals));
            }
            // A level's score is no search's, so the model says nothing of it.
            let shows_wdl = self.shows_wdl && self.engine.strength.level().is_none();
            let found = self.engine.search_with(game, &go.limits, &signals, &mut |found| {
                write_info(&mut text, found, variant, shows_wdl.then(|| game.position()));
                if found.elapsed >= BATCH_TIME {
                    say(&std::mem::take(&mut text));
                }
            });
            match found.best().map(|line| &line.moves[..]) {
                Some([best, reply, ..]) => {
                    answer = format!("{} ponder {}", best.to_uci(variant), reply.to_uci(variant))
                }
                Some([best]) => answer = best.to_uci(variant).to_string(),
                _ if game.position().is_check() => text += "info depth 0 score mate 0\n",
                _ => text += "info depth 0 score cp 0\n",
            }
        }

        // The protocol allows no `bestmove` until the GUI ends these two kinds of search.
        let is_infinite = arguments.split_whitespace().any(|word| word == "infinite");
        while (is_infinite || signals.pondering.load(Relaxed)) && !signals.stop.load(Relaxed) {
            say(&std::mem::take(&mut text));
            thread::park();
        }
        drop(signals);
        say(&format!("{text}bestmove {answer}\n"));
    }
}

/// With the `root`, each score is followed by its chances.
fn write_info(text: &mut String, found: &Found, variant: Variant, root: Option<&Position>) {
    let (nodes, time) = (found.nodes, found.elapsed.as_millis());
    let nps = u128::from(nodes) * 1_000_000 / found.elapsed.as_micros().max(1);
    for (place, line) in (1..).zip(&found.lines) {
        let (depth, deepest, score) = (line.depth, found.deepest_ply, line.score);
        let _ = write!(text, "info depth {depth} seldepth {deepest} multipv {place} score {score}");
        if line.is_lower_bound {
            *text += " lowerbound";
        }
        if let Some([win, draw, loss]) = root.map(|it| wdl::permille(score, found.is_solved, it)) {
            let _ = write!(text, " wdl {win} {draw} {loss}");
        }
        let (full, hits) = (found.permille_full, found.tablebase_hits);
        let _ =
            write!(text, " nodes {nodes} nps {nps} hashfull {full} tbhits {hits} time {time} pv");
        for mv in &line.moves {
            let _ = write!(text, " {}", mv.to_uci(variant));
        }
        text.push('\n');
    }
}
