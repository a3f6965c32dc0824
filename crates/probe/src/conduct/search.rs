//! What an engine says during one search, held against the rules of chess.

use std::time::Instant;

use plylab_rules::{Move, Position, UciMove, Variant};

use super::{
    Breach,
    talk::{Lost, Talk, excerpt},
};

/// A search that has been started.
pub(super) struct Search {
    position: Position,
    pub(super) started: Instant,
    pub(super) has_score: bool,
    /// The most that it has reported.
    pub(super) nodes: u64,
    pub(super) depth: u64,
    pub(super) has_readyok: bool,
    pub(super) is_over: bool,
    /// The answer, if it was legal.
    pub(super) best: Option<Move>,
}

impl Search {
    pub(super) fn new(position: Position) -> Self {
        let (has_score, nodes, depth, has_readyok, is_over, best) = Default::default();
        Self {
            position,
            started: Instant::now(),
            has_score,
            nodes,
            depth,
            has_readyok,
            is_over,
            best,
        }
    }

    /// Listens until `bestmove` or the deadline, and says whether the search is over.
    pub(super) fn listen(&mut self, talk: &mut Talk, deadline: Instant) -> Result<bool, Lost> {
        self.listen_until(talk, deadline, |search| search.is_over)
    }

    /// Listens until `is_heard` holds or the deadline has come, and says whether it holds.
    pub(super) fn listen_until(
        &mut self,
        talk: &mut Talk,
        deadline: Instant,
        is_heard: fn(&Self) -> bool,
    ) -> Result<bool, Lost> {
        while !is_heard(self) {
            let Some(line) = talk.line(deadline)? else { return Ok(false) };
            match &line.split_whitespace().collect::<Vec<_>>()[..] {
                ["bestmove", ..] if self.is_over => {
                    let detail = format!("sent a second answer: {}", excerpt(&line));
                    talk.note(Breach::DoubleBestmove, detail);
                }
                ["bestmove", rest @ ..] => self.answer(rest.first().unwrap_or(&""), talk),
                ["info", rest @ ..] => self.info(rest, talk),
                ["readyok", ..] => self.has_readyok = true,
                _ => {}
            }
        }
        Ok(true)
    }

    fn answer(&mut self, word: &str, talk: &mut Talk) {
        (self.is_over, self.best) = (true, legal_move(word, &self.position));
        let (answer, position) = (excerpt(format!("bestmove {word}").trim_end()), self.position);
        if ["", "(none)", "0000"].contains(&word) {
            talk.note(
                Breach::NoMove,
                format!("answered `{answer}` in {position}, which has moves"),
            );
        } else if self.best.is_none() {
            talk.note(Breach::IllegalMove, format!("answered `{answer}`, illegal in {position}"));
        }
    }

    fn info(&mut self, words: &[&str], talk: &mut Talk) {
        let words = words.split(|&word| word == "string").next().unwrap_or_default();
        let after = |key| words.iter().copied().skip_while(move |&word| word != key).skip(1);
        let number = |key| after(key).next().and_then(|word| word.parse::<i64>().ok());
        self.nodes = self.nodes.max(number("nodes").unwrap_or(0).unsigned_abs());
        self.depth = self.depth.max(number("depth").unwrap_or(0).unsigned_abs());
        self.has_score |= number("cp").or(number("mate")).is_some();

        let mut position = self.position;
        for word in after("pv").take_while(|word| word.parse::<UciMove>().is_ok()) {
            let Some(mv) = legal_move(word, &position) else {
                let detail = format!("has {word} in a principal variation, illegal in {position}");
                return talk.note(Breach::IllegalPv, detail);
            };
            position.play(mv);
        }
    }
}

pub(super) fn legal_move(word: &str, position: &Position) -> Option<Move> {
    word.parse::<UciMove>().ok()?.to_move(position).ok()
}

pub(super) fn uci(mv: Move) -> UciMove {
    mv.to_uci(Variant::Standard)
}
