//! The steps of the protocol, each with the verdict on an engine that does not keep to it.

use std::time::{Duration, Instant};

use plylab_rules::Position;

use super::{
    Breach,
    search::{Search, legal_move},
    talk::{Lost, Talk, excerpt},
};

/// The wait for `uciok` and `readyok`.
const PATIENCE: Duration = Duration::from_secs(15);
/// An engine that is silent for longer starts slowly.
const SLOW_START: Duration = Duration::from_millis(2500);
/// How long a search may go on past its limit before it is told to stop, and past that before it
/// is given up. An exit may take as long.
pub(super) const GRACE: Duration = Duration::from_secs(3);
/// How long an engine's children may outlive it.
const CHILD_PATIENCE: Duration = Duration::from_secs(2);

/// A FEN, or `None` for the start, and the moves from there.
pub(super) type Setup<'a> = (Option<&'a str>, &'a str);

/// What an engine says of itself.
#[derive(Default)]
pub(super) struct Introduction {
    pub(super) name: Option<String>,
    /// For each option of the spec, whether it is declared.
    pub(super) declared: Vec<bool>,
}

pub(super) struct Session<'a> {
    pub(super) talk: Talk<'a>,
    /// By how much an answer may be late.
    pub(super) margin: Duration,
}

impl Session<'_> {
    pub(super) fn send(&mut self, line: &str) -> Result<(), Lost> {
        self.talk.send(line, PATIENCE)
    }

    /// Asks `uci`, of a process that has just been started.
    pub(super) fn greet(&mut self, options: &[(String, String)]) -> Result<Introduction, Lost> {
        let started = Instant::now();
        let mut introduction = Introduction { name: None, declared: vec![false; options.len()] };
        self.send("uci")?;
        loop {
            let Some(line) = self.talk.line(started + PATIENCE)? else {
                let detail = format!("did not send uciok within {PATIENCE:?}");
                return Err(self.talk.fail(Breach::NeverUciok, detail));
            };
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["uciok", ..] => break,
                ["id", "name", name @ ..] => introduction.name = Some(excerpt(&name.join(" "))),
                ["option", "name", rest @ ..] => {
                    let rest = rest.join(" ").to_lowercase();
                    for ((name, _), is_declared) in options.iter().zip(&mut introduction.declared) {
                        *is_declared |= rest.starts_with(&format!("{} type ", name.to_lowercase()));
                    }
                }
                _ => {}
            }
        }
        let silence = self.talk.first_word.map_or(Duration::ZERO, |first| first - started);
        if silence > SLOW_START {
            self.talk.note(Breach::SlowStart, format!("was silent for its first {silence:.1?}"));
        }
        Ok(introduction)
    }

    /// Asks `isready`. What comes before `readyok` is taken as part of `search`.
    fn ping(&mut self, search: &mut Search) -> Result<(), Lost> {
        search.has_readyok = false;
        self.send("isready")?;
        if search.listen_until(&mut self.talk, Instant::now() + PATIENCE, |it| it.has_readyok)? {
            return Ok(());
        }
        Err(self.talk.fail(Breach::Hang, format!("did not send readyok within {PATIENCE:?}")))
    }

    /// The same while no search goes on, so that any `bestmove` is one too many.
    pub(super) fn ready(&mut self) -> Result<(), Lost> {
        let mut idle = Search::new(Position::default());
        idle.is_over = true;
        self.ping(&mut idle)
    }

    /// Sets up a position as a new game, and sends `go`.
    pub(super) fn start(&mut self, (fen, moves): Setup, go: &str) -> Result<Search, Lost> {
        let start =
            fen.map_or(Ok(Position::default()), str::parse).expect("a check's FEN is legal");
        let position = moves.split_whitespace().fold(start, |position, word| {
            position.after(legal_move(word, &position).expect("a check's moves are legal"))
        });
        let start = fen.map_or("startpos".into(), |fen| format!("fen {fen}"));
        let moves = if moves.is_empty() { String::new() } else { format!(" moves {moves}") };
        self.send("ucinewgame")?;
        self.ready()?;
        self.send(&format!("position {start}{moves}"))?;
        self.ready()?;
        self.send(go)?;
        Ok(Search::new(position))
    }

    /// Waits for a search that should end by itself within `allowed`. Returns the time that it took,
    /// or `None` if it had to be stopped.
    pub(super) fn finish(
        &mut self,
        search: &mut Search,
        allowed: Duration,
    ) -> Result<Option<Duration>, Lost> {
        if !search.listen(&mut self.talk, search.started + allowed + self.margin + GRACE)? {
            return self.stop(search).map(|()| None);
        }
        // The time to write a flood is the flood's fault.
        let taken = if self.talk.is_swamped() { Duration::ZERO } else { search.started.elapsed() };
        self.ping(search).map(|()| Some(taken))
    }

    /// Sends `stop`, which has to bring the answer at once.
    pub(super) fn stop(&mut self, search: &mut Search) -> Result<(), Lost> {
        self.send("stop")?;
        let stopped = Instant::now();
        if !search.listen(&mut self.talk, stopped + self.margin + GRACE)? {
            let detail =
                format!("gave no answer in {:.1?}, though told to stop", search.started.elapsed());
            return Err(self.talk.fail(Breach::Hang, detail));
        }
        if stopped.elapsed() > self.margin && !self.talk.is_swamped() {
            self.talk.note(Breach::Late, format!("answered {:.2?} after stop", stopped.elapsed()));
        }
        self.ping(search)
    }

    /// A search that has `allowed` for its answer.
    pub(super) fn timed(
        &mut self,
        setup: Setup,
        go: &str,
        allowed: Duration,
    ) -> Result<Search, Lost> {
        let mut search = self.start(setup, go)?;
        match self.finish(&mut search, allowed)? {
            Some(taken) if taken <= allowed + self.margin => {}
            Some(taken) => {
                self.talk.note(Breach::Late, format!("took {taken:.2?}, where it had {allowed:?}"));
            }
            None => {
                self.talk.note(Breach::Late, format!("searched on past its {allowed:?} until stop"))
            }
        }
        Ok(search)
    }

    pub(super) fn quit(&mut self) -> Result<(), Lost> {
        self.send("quit")?;
        if !self.talk.exits_within(GRACE)? {
            self.talk.note(Breach::IgnoresQuit, format!("was still running {GRACE:?} after quit"));
        } else if !self.talk.closes_within(CHILD_PATIENCE)? {
            self.talk.note(Breach::Child, "left a child process running, with its output open");
        }
        Ok(())
    }
}
