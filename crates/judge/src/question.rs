//! What an engine is asked, what it answers, and how a journal keeps the two.

use std::hash::{DefaultHasher, Hash, Hasher};

use plylab_rules::{Eval, Move, Position, UciMove, Variant};
use serde::{Deserialize, Serialize};

/// A fifty-move count below this is taken as 0, so that games share more positions.
const IRRELEVANT_CLOCK: u16 = 40;

/// What an engine is asked.
#[derive(Clone, Copy, Debug)]
pub struct Question<'a> {
    /// The position.
    pub position: Position,
    /// How its castling is written.
    pub variant: Variant,
    /// Moves to leave out. There is at least one other legal move.
    pub excluded: &'a [Move],
    /// How many times the search is made four times as long.
    pub deepenings: u8,
}

impl Question<'_> {
    /// For the best of all moves, at the usual limit.
    pub fn new(position: Position, variant: Variant) -> Self {
        Self { position, variant, excluded: &[], deepenings: 0 }
    }

    fn clock(&self) -> u16 {
        Some(self.position.halfmove_clock()).filter(|&clock| clock >= IRRELEVANT_CLOCK).unwrap_or(0)
    }

    /// Stands for the question in the index. The journal has it in full.
    pub(crate) fn key(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.position.key(), self.clock(), self.variant, self.excluded, self.deepenings)
            .hash(&mut hasher);
        hasher.finish()
    }

    /// The position without what the key leaves out.
    pub(crate) fn bare_position(&self) -> Position {
        let fen = self.position.to_string();
        let board = fen.rsplitn(3, ' ').last().unwrap_or(&fen);
        format!("{board} {} 1", self.clock()).parse().unwrap_or(self.position)
    }
}

/// An engine's opinion of a position that has a legal move.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// For the side to move.
    pub eval: Eval,
    /// The best move, and what follows it. Never empty.
    pub line: Vec<Move>,
}

impl Answer {
    /// The best move.
    pub fn best(&self) -> Move {
        self.line[0]
    }
}

/// One line of `journal.positions`. Castling is written as the king taking its rook.
#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    fen: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    chess960: bool,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    excluded: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    deep: bool,
    /// The deepenings after the one that `deep` stands for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    deeper: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    cp: Option<i32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mate: Option<i32>,
    line: String,
}

impl Record {
    pub(crate) fn new(question: &Question, answer: &Answer) -> Self {
        let (cp, mate) = match answer.eval {
            Eval::Centipawns(centipawns) => (Some(centipawns), None),
            Eval::Mate(moves) => (None, Some(moves)),
        };
        Self {
            fen: question.bare_position().to_string(),
            chess960: question.variant == Variant::Chess960,
            excluded: uci_line(question.excluded, Variant::Chess960),
            deep: question.deepenings > 0,
            deeper: question.deepenings.checked_sub(1).filter(|&more| more > 0),
            cp,
            mate,
            line: uci_line(&answer.line, Variant::Chess960),
        }
    }

    /// The question's key and its answer. A record that makes no sense is searched again.
    pub(crate) fn entry(&self) -> Option<(u64, Answer)> {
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
        let deepenings = self.deeper.unwrap_or(0).saturating_add(u8::from(self.deep));
        Some((Question { position, variant, excluded: &excluded, deepenings }.key(), answer))
    }
}

/// Moves in UCI notation, with spaces between.
pub fn uci_line(moves: &[Move], variant: Variant) -> String {
    moves.iter().map(|mv| mv.to_uci(variant).to_string()).collect::<Vec<_>>().join(" ")
}
