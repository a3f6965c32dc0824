//! The moves that games play from one position, however they got there.

use std::{cmp::Reverse, collections::HashMap, io::Cursor};

use plylab_pgn::{Filter, Game, GameResult, Opening, Reader, Text, WantedPosition};
use plylab_rules::{Color, Move, Position, San};
use plylab_stats::{Mean, Outcome, Trinomial, shares};
use serde::Serialize;

/// Why a line of moves cannot be played.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct LineError(String);

/// The position after `line`, which is written as the moves of a PGN are.
pub fn after_line(start: Position, line: &str) -> Result<Position, LineError> {
    let pgn = format!("[FEN \"{start}\"]\n\n{} *", line.trim_end().trim_end_matches('*'));
    let read = Text::new("", Cursor::new(pgn))
        .and_then(|text| Reader::from_text(text).threads(1).collect());
    let (games, problems) = read.map_err(|error| LineError(error.to_string()))?;
    match (problems.into_iter().find(|problem| problem.skipped), &games[..]) {
        (None, [game]) => Ok(game.end),
        (Some(problem), _) => Err(LineError(problem.cause)),
        (None, _) => Err(LineError("it is not one line of moves".into())),
    }
}

/// What one game did when it first reached the position.
pub struct Visit {
    /// `None` if it ended there.
    mv: Option<Move>,
    result: GameResult,
    /// The side that the score is counted for.
    side: Color,
    rating: Option<u16>,
}

impl Visit {
    /// That of `game`, if it reaches `root`. The score is that of the player whom `filter` names,
    /// and else that of the side to move.
    pub fn of(game: &Game, root: &Position, filter: &Filter) -> Option<Self> {
        let ply = WantedPosition(*root).first_ply(game)?;
        let side = if filter.is_subject(game, root.turn()) { root.turn() } else { !root.turn() };
        let (mv, rating) = (game.moves.get(ply).copied(), game.rating(root.turn()));
        Some(Self { mv, result: game.result, side, rating })
    }
}

#[derive(Default)]
struct Tally {
    games: u64,
    /// From White's view, and from that of the side that the score is counted for.
    results: Trinomial,
    scored: Trinomial,
    rating: Mean,
}

impl Tally {
    fn add(&mut self, visit: &Visit) {
        self.games += 1;
        visit.rating.into_iter().for_each(|rating| self.rating.push(rating.into()));
        if let Some(points) = visit.result.points(Color::White) {
            let outcome = Outcome::ALL[(2.0 * points) as usize];
            self.results.add(outcome);
            self.scored.add(visit.side.pick(outcome, outcome.reversed()));
        }
    }

    fn record(&self, position: &Position) -> Record {
        let (score, opening) = (shares::score(&self.scored), Opening::of_position(position));
        let [black_wins, draws, white_wins] = self.results.cells();
        Record {
            games: self.games,
            white_wins,
            draws,
            black_wins,
            score: score.map(|score| score.value),
            score_ci95: score.map(|score| score.ci95),
            mean_rating: (self.rating.count() > 0).then(|| self.rating.mean().round() as u16),
            eco: opening.and_then(|opening| opening.eco),
            opening: opening.and_then(|opening| opening.name),
        }
    }
}

/// The games so far that reach one position.
#[derive(Default)]
pub struct Tree {
    all: Tally,
    moves: HashMap<Move, Tally>,
}

impl Tree {
    /// Counts a game.
    pub fn add(&mut self, visit: &Visit) {
        self.all.add(visit);
        visit.mv.into_iter().for_each(|mv| self.moves.entry(mv).or_default().add(visit));
    }

    /// What the games did from `root`.
    pub fn node(&self, root: &Position) -> Node {
        let branch = |(&mv, tally): (&Move, &Tally)| Branch {
            san: San::with_suffix(root, mv).to_string(),
            uci: mv.to_uci(root.variant()).to_string(),
            record: tally.record(&root.after(mv)),
        };
        let mut moves: Vec<Branch> = self.moves.iter().map(branch).collect();
        moves.sort_by_key(|branch| (Reverse(branch.record.games), branch.san.clone()));
        Node {
            fen: root.to_string(),
            key: root.key().to_string(),
            record: self.all.record(root),
            moves,
        }
    }
}

/// A position, and the moves from it.
#[derive(Debug, Serialize)]
pub struct Node {
    /// The position.
    pub fen: String,
    /// Its `key` in `moves.parquet`, as text since many readers of JSON keep only 53 bits.
    pub key: String,
    /// All the games that reach it, with those that end there.
    #[serde(flatten)]
    pub record: Record,
    /// The most played first.
    pub moves: Vec<Branch>,
}

/// A move, and its games.
#[derive(Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Branch {
    pub san: String,
    pub uci: String,
    #[serde(flatten)]
    pub record: Record,
}

/// Some games in numbers.
#[derive(Debug, Serialize)]
#[allow(missing_docs, reason = "the names say it")]
pub struct Record {
    /// With those that have no result.
    pub games: u64,
    pub white_wins: u64,
    pub draws: u64,
    pub black_wins: u64,
    /// The share of the points, from 0 to 1.
    pub score: Option<f64>,
    pub score_ci95: Option<[f64; 2]>,
    /// Of the players who are to move at the root.
    pub mean_rating: Option<u16>,
    pub eco: Option<&'static str>,
    pub opening: Option<&'static str>,
}
