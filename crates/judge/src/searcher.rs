//! Searches single positions from cleared state, and remembers every answer in the journal.
//!
//! An answer depends on nothing but the question, the engine and the limit, and a run folder has one
//! engine and one limit. So results are the same on any number of threads and in any order.

use std::path::Path;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use plylab_players::{FaultKind, Limit, Reply, Request, Score};
use plylab_rules::{Eval, Game, Move};
use plylab_store::{Index, Journal, Records, Run, journal_path};

use crate::pool::{Error, Pool, lock};
use crate::question::{Answer, Question, Record};

type Result<T> = std::result::Result<T, Error>;

const JOURNAL: &str = "positions";
/// The most half-moves kept of an engine's line.
const LINE_PLIES: usize = 12;
/// How much longer one deepening makes a search, and how many plies that is worth.
const DEEP_FACTOR: u32 = 4;
const DEEP_PLIES: u32 = 2;
/// An engine is given up for hung after this long, and ten times what its limit should take.
const PATIENCE: Duration = Duration::from_secs(60);
const SLOW_NODES_PER_SECOND: u64 = 1000;

/// The journal, and what finds an answer in it.
struct Memory {
    journal: Journal<Record>,
    index: Index,
    records: Records<Record>,
}

impl Memory {
    fn recall(&mut self, key: u64) -> Result<Option<Answer>> {
        let Some(offset) = self.index.get(key)? else { return Ok(None) };
        Ok(self.records.read_at(offset)?.entry().map(|(_, answer)| answer))
    }

    fn keep(&mut self, key: u64, record: &Record) -> Result<()> {
        Ok(self.index.insert(key, self.journal.append(record)?)?)
    }
}

/// Answers questions from any thread.
pub struct Searcher<'a> {
    pool: Pool<'a>,
    memory: Mutex<Memory>,
    searched: AtomicU64,
}

impl<'a> Searcher<'a> {
    /// Reads what the run's journal holds already.
    pub fn open(run: &Run, pool: Pool<'a>) -> Result<Self> {
        let (mut index, mut indexed) = (Index::new()?, Ok(()));
        let journal = run.journal(JOURNAL, |offset, record: Record| {
            if let Some((key, _)) = record.entry().filter(|_| indexed.is_ok()) {
                indexed = index.insert(key, offset);
            }
        })?;
        indexed?;
        let memory = Memory { records: journal.records()?, journal, index };
        Ok(Self { pool, memory: Mutex::new(memory), searched: AtomicU64::new(0) })
    }

    /// Takes in the answers of the run in `folder`, which had the same engine and limit.
    pub fn learn_from(&self, folder: &Path) -> Result<()> {
        let mut memory = lock(&self.memory);
        for record in Records::<Record>::open(&journal_path(folder, JOURNAL))? {
            self.pool.check_stop()?;
            let record = record?;
            if let Some((key, _)) = record.entry()
                && memory.index.get(key)?.is_none()
            {
                memory.keep(key, &record)?;
            }
        }
        Ok(())
    }

    /// How many questions were not in the journal.
    pub fn searched(&self) -> u64 {
        self.searched.load(Ordering::Relaxed)
    }

    /// Puts the journal on the disk.
    pub fn sync(&self) -> Result<()> {
        Ok(lock(&self.memory).journal.sync()?)
    }

    /// The answer from the journal, or else from a search.
    pub fn ask(&self, question: &Question) -> Result<Answer> {
        let key = question.key();
        if let Some(answer) = lock(&self.memory).recall(key)? {
            return Ok(answer);
        }
        let limit = (0..question.deepenings).fold(self.pool.limit(), |limit, _| deepened(limit));
        let answer = self.search(question, limit)?;
        // Another thread may have had the same question, and then its answer stands.
        let mut memory = lock(&self.memory);
        if let Some(first) = memory.recall(key)? {
            return Ok(first);
        }
        memory.keep(key, &Record::new(question, &answer))?;
        self.searched.fetch_add(1, Ordering::Relaxed);
        Ok(answer)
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
                None => Err(self.pool.no_score(&game)),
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
        let best = answers
            .collect::<Result<Vec<_>>>()?
            .into_iter()
            .max_by_key(|answer| Score::from(answer.eval));
        best.ok_or_else(|| self.pool.no_score(game))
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
            Some(score) => Eval::from(score),
            None if next.position().count_moves() == 1 => self.value_of(&next, limit, reply.mv)?,
            None => return Err(self.pool.no_score(&next)),
        };
        Ok(match -theirs {
            Eval::Mate(moves @ 1..) => Eval::Mate(moves + 1),
            ours => ours,
        })
    }

    fn think(&self, game: &Game, limit: Limit, root_moves: &[Move]) -> Result<Reply> {
        let mut request = Request::new(game, limit);
        (request.root_moves, request.patience) = (root_moves, patience(limit));
        self.pool.think(&request)
    }
}

fn answer(reply: Reply, score: Score) -> Answer {
    let is_consistent = reply.line.first() == Some(&reply.mv);
    let line = if is_consistent {
        reply.line.into_iter().take(LINE_PLIES).collect()
    } else {
        vec![reply.mv]
    };
    Answer { eval: Eval::from(score), line }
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
