//! Searches single positions from cleared state, and remembers every answer in the journal.
//!
//! An answer depends on nothing but the question, the engine and the limit, and a run folder has one
//! engine and one limit. So results are the same on any number of threads and in any order.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use plylab_pgn::comment::Eval;
use plylab_players::{Entrant, Fault, FaultKind, Limit, Player, Reply, Request, Score};
use plylab_rules::{Game, Move, Position, UciMove, Variant};
use plylab_store::{Journal, Records, Run, journal_path};
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result};

const JOURNAL: &str = "positions";
/// The most half-moves kept of an engine's line.
const LINE_PLIES: usize = 8;
/// A fifty-move count below this is taken as 0, so that games share more positions.
const IRRELEVANT_CLOCK: u16 = 40;
/// How much longer a deep search is, and how many plies that is worth.
const DEEP_FACTOR: u32 = 4;
const DEEP_PLIES: u32 = 2;
/// An engine is given up for hung after this long, and ten times what its limit should take.
const PATIENCE: Duration = Duration::from_secs(60);
const SLOW_NODES_PER_SECOND: u64 = 1000;

/// What an engine is asked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Question<'a> {
    pub(crate) position: Position,
    pub(crate) variant: Variant,
    /// Moves to leave out. There is at least one other legal move.
    pub(crate) excluded: &'a [Move],
    pub(crate) is_deep: bool,
}

impl Question<'_> {
    pub(crate) fn new(position: Position, variant: Variant) -> Self {
        Self { position, variant, excluded: &[], is_deep: false }
    }

    fn clock(&self) -> u16 {
        Some(self.position.halfmove_clock()).filter(|&clock| clock >= IRRELEVANT_CLOCK).unwrap_or(0)
    }

    /// Stands for the question in memory. The journal has it in full.
    fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.position.key(), self.clock(), self.variant, self.excluded, self.is_deep)
            .hash(&mut hasher);
        hasher.finish()
    }

    /// The position without what the key leaves out.
    fn bare_position(&self) -> Position {
        let fen = self.position.to_string();
        let board = fen.rsplitn(3, ' ').last().unwrap_or(&fen);
        format!("{board} {} 1", self.clock()).parse().unwrap_or(self.position)
    }
}

/// An engine's opinion of a position that has a legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Answer {
    /// For the side to move.
    pub(crate) eval: Eval,
    /// The best move, and what follows it. Never empty.
    pub(crate) line: Vec<Move>,
}

impl Answer {
    pub(crate) fn best(&self) -> Move {
        self.line[0]
    }
}

/// One line of `journal.positions`. Castling is written as the king taking its rook.
#[derive(Serialize, Deserialize)]
struct Record {
    fen: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    chess960: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    excluded: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    deep: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cp: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mate: Option<i32>,
    line: String,
}

impl Record {
    fn new(question: &Question, answer: &Answer) -> Self {
        let (cp, mate) = split(Some(answer.eval));
        Self {
            fen: question.bare_position().to_string(),
            chess960: question.variant == Variant::Chess960,
            excluded: uci_line(question.excluded, Variant::Chess960),
            deep: question.is_deep,
            cp,
            mate,
            line: uci_line(&answer.line, Variant::Chess960),
        }
    }

    /// The question's key and its answer. A record that makes no sense is searched again.
    fn entry(&self) -> Option<(u64, Answer)> {
        let position: Position = self.fen.parse().ok()?;
        let read =
            |text: &str, position: &Position| text.parse::<UciMove>().ok()?.to_move(position).ok();
        let excluded: Vec<Move> = self
            .excluded
            .split_whitespace()
            .map(|text| read(text, &position))
            .collect::<Option<_>>()?;
        let mut reached = position;
        let line =
            self.line.split(' ').map(|text| read(text, &reached).inspect(|&mv| reached.play(mv)));
        let answer = Answer {
            line: line.collect::<Option<_>>()?,
            eval: self.cp.map(Eval::Centipawns).or(self.mate.map(Eval::Mate))?,
        };
        let variant = if self.chess960 { Variant::Chess960 } else { Variant::Standard };
        Some((
            Question { position, variant, excluded: &excluded, is_deep: self.deep }.key(),
            answer,
        ))
    }
}

/// An evaluation as two columns: centipawns, and moves to mate.
pub(crate) fn split(eval: Option<Eval>) -> (Option<i32>, Option<i32>) {
    match eval {
        Some(Eval::Centipawns(centipawns)) => (Some(centipawns), None),
        Some(Eval::Mate(moves)) => (None, Some(moves)),
        None => (None, None),
    }
}

pub(crate) fn uci_line(moves: &[Move], variant: Variant) -> String {
    moves.iter().map(|mv| mv.to_uci(variant).to_string()).collect::<Vec<_>>().join(" ")
}

struct Memory {
    answers: HashMap<u64, Answer>,
    journal: Journal<Record>,
}

/// Answers questions from any thread, with as many engines as there are threads asking.
pub(crate) struct Searcher<'a> {
    engine: &'a Entrant,
    limit: Limit,
    stop: &'a AtomicBool,
    idle: Mutex<Vec<Box<dyn Player>>>,
    memory: Mutex<Memory>,
    searched: AtomicU64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<'a> Searcher<'a> {
    pub(crate) fn open(
        run: &Run,
        engine: &'a Entrant,
        limit: Limit,
        stop: &'a AtomicBool,
    ) -> Result<Self> {
        let mut answers = HashMap::new();
        let journal = run.journal(JOURNAL, |_, record: Record| answers.extend(record.entry()))?;
        Ok(Self {
            engine,
            limit,
            stop,
            idle: Mutex::default(),
            memory: Mutex::new(Memory { answers, journal }),
            searched: AtomicU64::new(0),
        })
    }

    /// Takes in the answers of the run in `folder`, which had the same engine and limit.
    pub(crate) fn learn_from(&self, folder: &Path) -> Result<()> {
        let Memory { answers, journal } = &mut *lock(&self.memory);
        for record in Records::<Record>::open(&journal_path(folder, JOURNAL))? {
            self.check_stop()?;
            let record = record?;
            if let Some((key, answer)) =
                record.entry().filter(|(key, _)| !answers.contains_key(key))
            {
                journal.append(&record)?;
                answers.insert(key, answer);
            }
        }
        Ok(())
    }

    /// How many questions were not in the journal.
    pub(crate) fn searched(&self) -> u64 {
        self.searched.load(Ordering::Relaxed)
    }

    pub(crate) fn sync(&self) -> Result<()> {
        Ok(lock(&self.memory).journal.sync()?)
    }

    pub(crate) fn ask(&self, question: &Question) -> Result<Answer> {
        let key = question.key();
        if let Some(answer) = lock(&self.memory).answers.get(&key) {
            return Ok(answer.clone());
        }
        let limit = if question.is_deep { deepened(self.limit) } else { self.limit };
        let answer = self.search(question, limit)?;
        // Another thread may have had the same question, and then its answer stands.
        let mut memory = lock(&self.memory);
        if !memory.answers.contains_key(&key) {
            memory.journal.append(&Record::new(question, &answer))?;
            self.searched.fetch_add(1, Ordering::Relaxed);
        }
        Ok(memory.answers.entry(key).or_insert(answer).clone())
    }

    fn search(&self, question: &Question, limit: Limit) -> Result<Answer> {
        let game = Game::new(question.bare_position(), question.variant);
        let mut allowed = game.position().legal_moves();
        allowed.retain(|mv| !question.excluded.contains(mv));
        let root_moves = if question.excluded.is_empty() { &[] } else { &allowed[..] };
        match self.think(&game, limit, root_moves) {
            Ok(reply) => match reply.score {
                Some(score) => Ok(answer(reply, score)),
                // Some engines play an only move without a word.
                None if allowed.len() == 1 => self.best_of(&game, limit, &allowed),
                None => Err(self.failure(&game, no_score())),
            },
            // Some do not know `searchmoves`.
            Err(Error::Engine { fault, .. })
                if fault.kind == FaultKind::Setup && !root_moves.is_empty() =>
            {
                self.best_of(&game, limit, &allowed)
            }
            Err(error) => Err(error),
        }
    }

    /// The best of `moves`, found by a search after each.
    fn best_of(&self, game: &Game, limit: Limit, moves: &[Move]) -> Result<Answer> {
        let answers = moves
            .iter()
            .map(|&mv| Ok(Answer { eval: self.value_of(game, limit, mv)?, line: vec![mv] }));
        let best =
            answers.collect::<Result<Vec<_>>>()?.into_iter().max_by_key(|answer| rank(answer.eval));
        best.ok_or_else(|| self.failure(game, no_score()))
    }

    /// What `mv` is worth to its player.
    fn value_of(&self, game: &Game, limit: Limit, mv: Move) -> Result<Eval> {
        let mut next = game.clone();
        next.play(mv);
        if let Some(outcome) = next.outcome() {
            return Ok(outcome.winner.map_or(Eval::Centipawns(0), |_| Eval::Mate(1)));
        }
        let reply = self.think(&next, limit, &[])?;
        let theirs = match reply.score {
            Some(score) => eval(score),
            None if next.position().count_moves() == 1 => self.value_of(&next, limit, reply.mv)?,
            None => return Err(self.failure(&next, no_score())),
        };
        Ok(match -theirs {
            Eval::Mate(moves @ 1..) => Eval::Mate(moves + 1),
            ours => ours,
        })
    }

    /// Asks an idle engine. One that fails is replaced, and the new one is asked once more.
    fn think(&self, game: &Game, limit: Limit, root_moves: &[Move]) -> Result<Reply> {
        let mut request = Request::new(game, limit);
        (request.root_moves, request.patience) = (root_moves, patience(limit));
        let attempt = |idle: Option<Box<dyn Player>>| {
            let mut player = idle.map_or_else(|| self.engine.start(self.limit), Ok)?;
            player.new_game(game.variant())?;
            let reply = player.think(&request)?;
            lock(&self.idle).push(player);
            Ok::<_, Fault>(reply)
        };
        self.check_stop()?;
        let idle = lock(&self.idle).pop();
        attempt(idle).or_else(|fault| {
            // Ctrl-C reaches the engines too.
            self.check_stop()?;
            let again = if fault.kind == FaultKind::Setup { Err(fault) } else { attempt(None) };
            again.map_err(|fault| self.failure(game, fault))
        })
    }

    fn check_stop(&self) -> Result<()> {
        if self.stop.load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
    }

    fn failure(&self, game: &Game, fault: Fault) -> Error {
        Error::Engine {
            engine: self.engine.spec().name().into(),
            fen: game.position().to_string(),
            fault,
        }
    }
}

fn no_score() -> Fault {
    Fault::new(FaultKind::Setup, "gives a move but no `info score`, so it cannot judge moves")
}

fn eval(score: Score) -> Eval {
    // A side that has a move is not mated yet, whatever the engine says.
    let mate = score.mate_in().map(|moves| Eval::Mate(if moves == 0 { -1 } else { moves }));
    mate.unwrap_or(Eval::Centipawns(score.centipawns().unwrap_or(0)))
}

/// Orders evaluations from worst to best.
fn rank(eval: Eval) -> Score {
    match eval {
        Eval::Centipawns(centipawns) => Score::from_centipawns(centipawns),
        Eval::Mate(moves) => Score::from_mate_in(moves),
    }
}

fn answer(reply: Reply, score: Score) -> Answer {
    let is_consistent = reply.line.first() == Some(&reply.mv);
    let line = if is_consistent {
        reply.line.into_iter().take(LINE_PLIES).collect()
    } else {
        vec![reply.mv]
    };
    Answer { eval: eval(score), line }
}

fn deepened(limit: Limit) -> Limit {
    match (limit, limit.typical_time()) {
        (Limit::Nodes(nodes), _) => Limit::Nodes(nodes * u64::from(DEEP_FACTOR)),
        (Limit::SoftNodes(nodes), _) => Limit::SoftNodes(nodes * u64::from(DEEP_FACTOR)),
        (Limit::Depth(depth), _) => Limit::Depth(depth + DEEP_PLIES),
        (_, time) => time.map_or(limit, |time| Limit::MoveTime(time * DEEP_FACTOR)),
    }
}

/// Nothing says how long a depth should take.
fn patience(limit: Limit) -> Option<Duration> {
    match limit {
        Limit::Nodes(nodes) => Some(PATIENCE + Duration::from_secs(nodes / SLOW_NODES_PER_SECOND)),
        _ => limit.typical_time().map(|time| PATIENCE + 10 * time),
    }
}
