//! A game of `games.parquet`, replayed and seen from one player's side.

use plylab_rules::{Color, Eval, Position, San, UciMove};
use serde::Deserialize;

use crate::kit::number;

#[derive(Deserialize)]
pub(super) struct Row {
    pub(super) game: u64,
    pub(super) pair_or_game: u64,
    white: String,
    white_score: f64,
    pub(super) reason: String,
    fen: Option<String>,
    book_moves: String,
    moves: String,
    /// The tables of release 0.1.0 have no such column.
    pub(super) scores: Option<String>,
}

impl Row {
    pub(super) fn color_of(&self, player: &str) -> Color {
        if self.white == player { Color::White } else { Color::Black }
    }

    pub(super) fn points_of(&self, player: &str) -> f64 {
        self.color_of(player).pick(self.white_score, 1.0 - self.white_score)
    }
}

/// The part of a game that the players played.
pub(super) struct Game {
    /// The side that it is seen from.
    pub(super) color: Color,
    /// Where the opening ends, and then the position after each move.
    pub(super) positions: Vec<Position>,
    /// Such as `12… Nf6`.
    pub(super) moves: Vec<String>,
    /// The mover's for each move, from the side of `color`.
    pub(super) scores: Vec<Option<Eval>>,
}

impl Game {
    pub(super) fn replay(row: &Row, color: Color) -> Result<Self, Box<dyn std::error::Error>> {
        let mut position = row.fen.as_deref().map_or(Ok(Position::default()), str::parse)?;
        for text in row.book_moves.split_ascii_whitespace() {
            position.play(text.parse::<UciMove>()?.to_move(&position)?);
        }
        let (mut positions, mut moves) = (vec![position], Vec::new());
        for text in row.moves.split_ascii_whitespace() {
            let mv = text.parse::<UciMove>()?.to_move(&position)?;
            let (number, dots) = (position.fullmove_number(), position.turn().pick(".", "…"));
            moves.push(format!("{number}{dots}\u{a0}{}", San::with_suffix(&position, mv)));
            position.play(mv);
            positions.push(position);
        }
        let words = row.scores.iter().flat_map(|scores| scores.split(' '));
        let mut scores: Vec<_> = words.map(|word| Some(score(word)?.relative(color))).collect();
        scores.resize(moves.len(), None);
        Ok(Self { color, positions, moves, scores })
    }

    /// The place of the first move of its own side, and then of the other's.
    pub(super) fn first_moves(&self) -> [usize; 2] {
        if self.positions[0].turn() == self.color { [0, 1] } else { [1, 0] }
    }

    /// The score for a move, in pawns or as a mate.
    pub(super) fn score_text(&self, ply: usize) -> Option<String> {
        Some(match self.scores[ply]? {
            Eval::Centipawns(centipawns) => number::signed(f64::from(centipawns) / 100.0, 2),
            Eval::Mate(moves @ 0..) => format!("mate in {moves}"),
            Eval::Mate(moves) => format!("mated in {}", moves.unsigned_abs()),
        })
    }
}

fn score(word: &str) -> Option<Eval> {
    match word.strip_prefix('#') {
        Some(moves) => moves.parse().ok().map(Eval::Mate),
        None => word.parse().ok().map(Eval::Centipawns),
    }
}
