//! One UCI process as a player.

use std::{
    fmt::Write,
    sync::Arc,
    time::{Duration, Instant},
};

use plylab_rules::{Fen, Game, Position, Variant};
use serde_json::{Value, json};

use super::{
    Audit, Lapse, Uci,
    audit::Said,
    excerpt,
    info::{self, Findings, Info, Infos},
    nodes::{self, NodeWatch},
    options::Declared,
    process::Process,
    soft,
    transcript::printable,
};
use crate::{Fault, FaultKind, Limit, Player, Reply, Request};

/// The wait for `uciok`.
const UCI_PATIENCE: Duration = Duration::from_secs(15);

/// The wait for `readyok` before a game, which may cover loading a network or clearing a large hash.
const READY_PATIENCE: Duration = Duration::from_secs(60);

/// The least wait for `readyok` before a move. It is on no clock.
const PING_PATIENCE: Duration = Duration::from_secs(5);

/// Tells an engine that misreads a node limit from one that cannot search deeper.
const TRIAL: &str = "go movetime 300\n";
const TRIAL_DEPTH: u32 = 4;

/// An engine that declares more options than this is taken to be stuck in a loop.
const MAX_OPTIONS: usize = 100_000;

const CHESS960: &str = "UCI_Chess960";

pub(super) struct UciPlayer {
    process: Process,
    name: String,
    audit: Option<Arc<Audit>>,
    /// Its `id name` line.
    id: String,
    pub(super) options: Vec<Declared>,
    caps: Vec<Limit>,
    node_watch: Arc<NodeWatch>,
    /// How the engine has been told to write castling.
    notation: Variant,
    /// Whether a soft limit has had its switch for soft nodes turned on.
    is_soft: bool,
    has_warned_of_pv: bool,
    /// It has failed, so it may not be listening and gets no time to quit.
    is_broken: bool,
}

/// A search that ended with a `bestmove`.
struct Search {
    /// The word after it.
    word: String,
    infos: Infos,
    /// Empty unless an audit quotes from it.
    said: Said,
    elapsed: Duration,
}

/// How a search ended.
enum Answer {
    /// The word after `bestmove`.
    BestMove(String),
    /// It is still going, after this many nodes.
    Runaway(u64),
}

impl UciPlayer {
    /// Shakes hands with a new process and sets its options, in order.
    pub(super) fn start(process: Process, uci: &Uci) -> Result<Self, Fault> {
        let mut player = Self {
            process,
            name: uci.name.clone(),
            audit: uci.context.audit.clone(),
            id: String::new(),
            options: Vec::new(),
            caps: uci.caps.clone(),
            node_watch: uci.node_watch.clone(),
            notation: Variant::Standard,
            is_soft: false,
            has_warned_of_pv: false,
            is_broken: false,
        };
        let (mut id, mut options) = (String::new(), Vec::new());
        player.ask("uci\n", "uciok", UCI_PATIENCE, |line| {
            if words(line).take(2).eq([&b"id"[..], b"name"]) {
                id = String::from_utf8_lossy(line).trim().into();
            } else if options.len() < MAX_OPTIONS {
                options.extend(Declared::parse(&String::from_utf8_lossy(line)));
            }
        })?;
        (player.id, player.options) = (id, options);
        for (name, value) in &uci.options {
            if player.audit.is_none() || Declared::command(&player.options, name, value).is_ok() {
                player.set_option(name, value)?;
            }
        }
        player.ask("isready\n", "readyok", READY_PATIENCE, |_| {})?;
        Ok(player)
    }

    /// What it has said of itself: its name, and its options with their defaults.
    pub(super) fn introduction(&self) -> Value {
        json!([self.id, self.options.iter().map(Declared::identity).collect::<Vec<_>>()])
    }

    pub(super) fn option_default(&self, name: &str) -> Option<&str> {
        Declared::find(&self.options, name).map(Declared::default)
    }

    pub(super) fn resident_memory(&self) -> Option<u64> {
        self.process.resident_memory()
    }

    fn fail(&mut self, kind: FaultKind, message: String) -> Fault {
        self.is_broken = true;
        let fault = self.process.fault(kind, message);
        // The message of a refusal says it all.
        if kind == FaultKind::Setup { Fault::new(kind, fault.message) } else { fault }
    }

    /// Sends `lines` and waits for the word `answer`, giving the lines before it to `other`.
    fn ask(
        &mut self,
        lines: &str,
        answer: &str,
        patience: Duration,
        mut other: impl FnMut(&[u8]),
    ) -> Result<(), Fault> {
        let deadline = Instant::now().checked_add(patience);
        let answered = self.process.send(lines, deadline).and_then(|_| {
            self.process.wait_for(deadline, |line| {
                other(line);
                (words(line).next() == Some(answer.as_bytes())).then_some(())
            })
        });
        answered.map(drop).map_err(|silence| {
            self.is_broken = true;
            let late = format!("did not send {answer} within {}", seconds(patience));
            let mut fault = self.process.fault_of(silence, &late);
            if fault.kind == FaultKind::Crash && answer == "uciok" {
                fault.message += ", before it sent uciok";
            }
            fault
        })
    }

    /// Sends `go` and waits. The time runs from the write of `go` to the read of `bestmove`.
    fn search(
        &mut self,
        go: &str,
        patience: Option<Duration>,
        node_limit: Option<u64>,
    ) -> Result<Search, Fault> {
        let (mut infos, mut said) = (Infos::default(), Said::default());
        let is_quoted = self.audit.as_ref().is_some_and(|audit| !audit.quotes.is_empty());
        let mut take = |line: &[u8]| {
            if is_quoted {
                said.keep(line);
            }
            let mut words = words(line);
            match words.next()? {
                b"bestmove" => Some(Answer::BestMove(printable(words.next().unwrap_or_default()))),
                b"info" => {
                    infos.keep(line);
                    let (limit, nodes) = (node_limit?, Info::parse(line).nodes?);
                    nodes::is_runaway(nodes, limit).then_some(Answer::Runaway(nodes))
                }
                _ => None,
            }
        };
        let after = |start: Instant| patience.and_then(|patience| start.checked_add(patience));
        let searched = self.process.send(go, after(Instant::now())).and_then(|sent| {
            let (answer, arrival) = self.process.wait_for(after(sent), &mut take)?;
            Ok((answer, arrival.saturating_duration_since(sent)))
        });
        match searched {
            Ok((Answer::BestMove(word), elapsed)) => Ok(Search { word, infos, said, elapsed }),
            Ok((Answer::Runaway(nodes), _)) => {
                let (go, advice) = (go.trim_end(), nodes::ADVICE);
                let message = format!("ignores `{go}`: it went on past {nodes} nodes; {advice}");
                Err(self.fail(FaultKind::Setup, message))
            }
            Err(silence) => {
                self.is_broken = true;
                let late =
                    format!("gave no answer within {}", seconds(patience.unwrap_or_default()));
                Err(self.process.fault_of(silence, &late))
            }
        }
    }

    /// Refuses an engine that stops far short of its node limit, though it can search deeper.
    fn check_haste(&mut self, request: &Request, reply: &Reply, limit: u64) -> Result<(), Fault> {
        let position = request.game.position();
        let has_choice = request.root_moves.is_empty()
            && self.caps.is_empty()
            && reply.score.is_none_or(|score| score.mate_in().is_none())
            && position.legal_moves().len() > 1;
        if !has_choice || !self.node_watch.suspects_haste(reply.depth, reply.nodes, limit) {
            return Ok(());
        }
        let infos = self.search(TRIAL, Some(READY_PATIENCE), None)?.infos;
        if infos.findings(position, reply.mv).depth < TRIAL_DEPTH {
            self.node_watch.trust();
            return Ok(());
        }
        let (nodes, advice) = (reply.nodes, nodes::ADVICE);
        let message =
            format!("mishandles `go nodes {limit}`: it stops after {nodes} nodes; {advice}");
        Err(self.fail(FaultKind::Setup, message))
    }
}

impl Player for UciPlayer {
    fn new_game(&mut self, variant: Variant) -> Result<(), Fault> {
        if variant == Variant::Chess960 && self.notation != variant {
            if self.option_default(CHESS960).is_none() {
                let message = format!("cannot play Chess960: it has no option {CHESS960}");
                return Err(self.fail(FaultKind::Setup, message));
            }
            self.set_option(CHESS960, "true")?;
        }
        self.has_warned_of_pv = false;
        self.ask("ucinewgame\nisready\n", "readyok", READY_PATIENCE, |_| {})
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        let command = Declared::command(&self.options, name, value)
            .map_err(|cause| Fault::new(FaultKind::Setup, cause.to_string()))?;
        if name.trim().eq_ignore_ascii_case(CHESS960) {
            let is_on = command.ends_with("true\n");
            self.notation = if is_on { Variant::Chess960 } else { Variant::Standard };
        }
        let sent = self.process.send(&command, Some(Instant::now() + READY_PATIENCE));
        sent.map(drop).map_err(|silence| self.process.fault_of(silence, "does not read its input"))
    }

    fn think(&mut self, request: &Request) -> Result<Reply, Fault> {
        let wants_soft = matches!(request.limit, Limit::SoftNodes(_));
        if wants_soft != self.is_soft {
            match (Declared::soft_nodes_switch(&self.options).map(String::from), request.limit) {
                (Some(switch), _) => self.set_option(&switch, &wants_soft.to_string())?,
                (None, Limit::SoftNodes(nodes)) => return self.deepen(request, nodes),
                (None, _) => {}
            }
            self.is_soft = wants_soft;
        }
        self.go(request, None)
    }
}

impl UciPlayer {
    fn deepen(&mut self, request: &Request, limit: u64) -> Result<Reply, Fault> {
        let reply = soft::deepen(limit, |limit, cap| self.go(&Request { limit, ..*request }, cap))?;
        if self.node_watch.never_reports(reply.nodes) {
            let message = format!("reports no nodes, as a soft limit needs; {}", nodes::ADVICE);
            return Err(self.fail(FaultKind::Setup, message));
        }
        Ok(reply)
    }

    /// One search, under the request's limit, the player's own caps and `cap`.
    fn go(&mut self, request: &Request, cap: Option<Limit>) -> Result<Reply, Fault> {
        // `readyok` fences off what is left of the last search, such as a second `bestmove`, and
        // keeps the reading of the position off the clock.
        let setup = position_command(request.game, self.notation) + "\nisready\n";
        let patience = request.patience.unwrap_or(READY_PATIENCE);
        self.ask(&setup, "readyok", patience.clamp(PING_PATIENCE, READY_PATIENCE), |_| {})?;

        let node_limit = if let Limit::Nodes(nodes) = request.limit { Some(nodes) } else { None };
        let go = go_command(request, self.caps.iter().chain(&cap), self.notation);
        let Search { word, infos, said, elapsed } =
            self.search(&go, request.patience, node_limit)?;
        self.process.flush_log();

        let position = request.game.position();
        let Some(mv) = info::legal_move(&word, position) else {
            if let Some(audit) = self.audit.as_ref().filter(|audit| audit.checks_searches) {
                (audit.listener)(&self.name, Lapse::IllegalMove(&excerpt(&word)));
            }
            let message = match word.as_str() {
                "" | "(none)" | "0000" => {
                    let hint = node_limit.map_or("", |_| "; is its node limit too low for it?");
                    format!("gave no move (`{}`){hint}", format!("bestmove {word}").trim_end())
                }
                _ => format!("played the illegal move {}", excerpt(&word)),
            };
            return Err(self.fail(FaultKind::IllegalMove, message));
        };
        if !request.root_moves.is_empty() && !request.root_moves.contains(&mv) {
            let message = format!("ignores `searchmoves`: it played {word}");
            return Err(self.fail(FaultKind::Setup, message));
        }

        let Findings { score, depth, seldepth, nodes, line, illegal_pv } =
            infos.findings(position, mv);
        let (warnings, quotes) = Default::default();
        let mut reply =
            Reply { mv, score, depth, seldepth, nodes, elapsed, line, warnings, quotes };
        if let Some(audit) = &self.audit {
            audit.check(&self.name, request.game, &infos, mv);
            reply.quotes = audit.quote(&said);
        }
        if illegal_pv.is_some() && !std::mem::replace(&mut self.has_warned_of_pv, true) {
            reply.warnings.extend(illegal_pv);
        }
        if let Some(limit) = node_limit {
            reply.warnings.extend(self.node_watch.overshoot(nodes, limit));
            self.check_haste(request, &reply, limit)?;
        }
        Ok(reply)
    }
}

impl Drop for UciPlayer {
    fn drop(&mut self) {
        if !self.is_broken && self.process.send("quit\n", Some(Instant::now())).is_ok() {
            self.process.await_exit();
        }
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

fn seconds(time: Duration) -> String {
    format!("{} s", time.as_millis() as f64 / 1000.0)
}

// Writing to a `String` cannot fail, so the results below are dropped.

fn position_command(game: &Game, notation: Variant) -> String {
    let start = game.start();
    let mut command = match notation {
        Variant::Chess960 => format!("position fen {}", Fen::shredder(start)),
        _ if *start == Position::default() => "position startpos".to_owned(),
        _ => format!("position fen {start}"),
    };
    if !game.moves().is_empty() {
        command += " moves";
    }
    for mv in game.moves() {
        let _ = write!(command, " {}", mv.to_uci(notation));
    }
    command
}

fn go_command<'a>(
    request: &'a Request,
    caps: impl Iterator<Item = &'a Limit>,
    notation: Variant,
) -> String {
    let mut command = "go".to_owned();
    for limit in std::iter::once(&request.limit).chain(caps) {
        let _ = match limit {
            Limit::Nodes(nodes) | Limit::SoftNodes(nodes) => write!(command, " nodes {nodes}"),
            Limit::Depth(depth) => write!(command, " depth {depth}"),
            Limit::MoveTime(time) => write!(command, " movetime {}", time.as_millis()),
            // The clocks follow.
            _ => Ok(()),
        };
    }
    if let Some(own) = request.clocks[request.game.position().turn().index()] {
        // Engines expect both clocks, and many take a time of 0 for no limit.
        let [white, black] = request.clocks.map(|clock| clock.unwrap_or(own));
        let [wtime, btime] = [white, black].map(|clock| clock.remaining.as_millis().max(1));
        let _ = write!(command, " wtime {wtime} btime {btime}");
        let [winc, binc] = [white, black].map(|clock| clock.increment.as_millis());
        if winc + binc > 0 {
            let _ = write!(command, " winc {winc} binc {binc}");
        }
        if let Some(moves) = own.moves_to_go {
            let _ = write!(command, " movestogo {moves}");
        }
    }
    if !request.root_moves.is_empty() {
        command += " searchmoves";
    }
    for mv in request.root_moves {
        let _ = write!(command, " {}", mv.to_uci(notation));
    }
    command + "\n"
}
