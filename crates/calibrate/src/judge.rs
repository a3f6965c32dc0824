//! An outside engine's view of positions, kept on disk so that none is judged twice.

use std::{
    collections::{HashMap, HashSet},
    fs::{File, OpenOptions},
    io::{Read, Write},
    path::PathBuf,
};

use plylab_judge::WinPercent;
use plylab_rules::{Game, Move, Position, Variant};
use plylab_stats::Rng;

use crate::{
    crew::Crew,
    error::Result,
    work::{Work, cache_error},
};

/// The positions judged between two writes to the cache.
const ROUND: usize = 512;
/// A position's key, and the Win% of its side to move.
const RECORD_BYTES: usize = 8 + 4;

pub(crate) struct Judge<'a> {
    pub(crate) crew: Crew<'a>,
    scores: HashMap<u64, f32>,
    cache: File,
    path: PathBuf,
}

/// Two moves in one position.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) position: Position,
    pub(crate) person: Move,
    pub(crate) other: Move,
}

impl<'a> Judge<'a> {
    pub(crate) fn new(crew: Crew<'a>, work: &Work) -> Result<Self> {
        let path = work.cached("scores", crew.fingerprint())?;
        let open = || {
            let mut cache = OpenOptions::new().read(true).append(true).create(true).open(&path)?;
            let mut bytes = Vec::new();
            cache.read_to_end(&mut bytes)?;
            let (records, torn) = bytes.as_chunks::<RECORD_BYTES>();
            if !torn.is_empty() {
                let whole = records.as_flattened().len() as u64;
                OpenOptions::new().write(true).open(&path)?.set_len(whole)?;
            }
            let scores = records.iter().map(|&[key @ .., a, b, c, d]| {
                (u64::from_le_bytes(key), f32::from_le_bytes([a, b, c, d]))
            });
            Ok((cache, scores.filter(|(_, score)| (0.0..=100.0).contains(score)).collect()))
        };
        let (cache, scores) = open().map_err(cache_error(&path))?;
        Ok(Self { crew, scores, cache, path })
    }

    /// How much more Win% the other move loses than the person's. What the position was worth
    /// cancels out, so it is not judged; nor is anything when the moves are the same.
    pub(crate) fn excess_losses(&mut self, pairs: &[Pair], work: &Work) -> Result<Vec<f64>> {
        let ends = |pair: &Pair| [pair.person, pair.other].map(|mv| pair.position.after(mv));
        self.learn(pairs.iter().filter(|pair| pair.person != pair.other).flat_map(ends), work)?;
        let excess = |[person, other]: [Position; 2]| self.score(&other) - self.score(&person);
        Ok(pairs.iter().map(ends).map(excess).collect())
    }

    /// The Win% that the person's move and the other one lose; 0 for a move that gains.
    pub(crate) fn losses(&mut self, pairs: &[Pair], work: &Work) -> Result<Vec<[f64; 2]>> {
        let ends = |pair: &Pair| [pair.person, pair.other].map(|mv| pair.position.after(mv));
        self.learn(pairs.iter().flat_map(|it| ends(it).into_iter().chain([it.position])), work)?;
        let losses = |pair: &Pair| {
            ends(pair).map(|end| (self.score(&pair.position) + self.score(&end) - 100.0).max(0.0))
        };
        Ok(pairs.iter().map(losses).collect())
    }

    /// The Win% of the side to move, in a position that has been [learnt](Self::learn).
    fn score(&self, position: &Position) -> f64 {
        let judged = || self.scores.get(&key(position)).copied().map(f64::from);
        by_rule(position).or_else(judged).unwrap_or_default()
    }

    fn learn(&mut self, positions: impl Iterator<Item = Position>, work: &Work) -> Result<()> {
        let mut seen = HashSet::new();
        let is_new = |it: &Position| {
            !self.scores.contains_key(&key(it)) && by_rule(it).is_none() && seen.insert(key(it))
        };
        let new: Vec<_> = positions.filter(is_new).collect();
        let step = format!("judging with {}", self.crew.name());
        for (round, positions) in new.chunks(ROUND).enumerate() {
            work.progress(&step, round * ROUND, new.len())?;
            let game = |&position| (Game::new(position, Variant::Standard), 0);
            let games: Vec<_> = positions.iter().map(game).collect();
            let mut bytes = Vec::new();
            for ((game, _), reply) in games.iter().zip(self.crew.ask(&games)?) {
                let score = reply.score.ok_or_else(|| self.crew.pool.no_score(game))?;
                let (position, score) = (game.position(), WinPercent::of(score.into()).0 as f32);
                bytes.extend(key(position).to_le_bytes().into_iter().chain(score.to_le_bytes()));
                self.scores.insert(key(position), score);
            }
            self.cache.write_all(&bytes).map_err(cache_error(&self.path))?;
        }
        Ok(())
    }
}

/// Engines heed both counters of a FEN.
fn key(position: &Position) -> u64 {
    let counters =
        u64::from(position.halfmove_clock()) << 16 | u64::from(position.fullmove_number());
    position.key() ^ Rng::mix(counters)
}

fn by_rule(position: &Position) -> Option<f64> {
    let outcome = Game::new(*position, Variant::Standard).outcome()?;
    Some(if outcome.winner.is_some() { 0.0 } else { 50.0 })
}
