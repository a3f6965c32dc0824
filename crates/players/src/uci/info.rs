//! What an engine says while it searches.

use std::collections::VecDeque;

use plylab_rules::{Move, Position, UciMove};

use super::{excerpt, transcript::printable};
use crate::Score;

/// So many of a search's last `info` lines are kept, to be read once its clock has stopped.
const KEPT_LINES: usize = 256;

/// The parts of an `info` line that a match uses. What cannot be read is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Info<'a> {
    pub(super) depth: Option<u32>,
    seldepth: Option<u32>,
    pub(super) nodes: Option<u64>,
    pub(super) score: Option<Score>,
    pub(super) is_bound: bool,
    /// It is a MultiPV line other than the best.
    pub(super) is_runner_up: bool,
    pub(super) pv: Vec<&'a str>,
}

const KEYWORDS: [&str; 18] = [
    "depth",
    "seldepth",
    "time",
    "nodes",
    "pv",
    "multipv",
    "score",
    "currmove",
    "currmovenumber",
    "hashfull",
    "nps",
    "tbhits",
    "sbhits",
    "cpuload",
    "string",
    "refutation",
    "currline",
    "wdl",
];

impl<'a> Info<'a> {
    pub(super) fn parse(line: &'a [u8]) -> Self {
        let text = line.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        let mut words = text.split_ascii_whitespace().peekable();
        let mut info = Self::default();
        while let Some(word) = words.next() {
            let number = words.peek().and_then(|next| next.parse::<i64>().ok());
            let signed = number.map(|n| n.clamp(i32::MIN.into(), i32::MAX.into()) as i32);
            match word {
                "string" => break,
                "depth" => info.depth = number.and_then(|n| n.try_into().ok()),
                "seldepth" => info.seldepth = number.and_then(|n| n.try_into().ok()),
                "nodes" => info.nodes = number.and_then(|n| n.try_into().ok()),
                "multipv" => info.is_runner_up = number.is_some_and(|rank| rank > 1),
                "cp" => info.score = signed.map(Score::from_centipawns),
                "mate" => info.score = signed.map(Score::from_mate_in),
                "lowerbound" | "upperbound" => info.is_bound = true,
                "pv" => {
                    info.pv = std::iter::from_fn(|| words.next_if(|word| !KEYWORDS.contains(word)))
                        .collect();
                }
                _ => {}
            }
        }
        info
    }

    /// The legal start of the principal variation, and the word that ends it early, if one does.
    fn line(&self, start: &Position) -> (Vec<Move>, Option<&'a str>) {
        let (mut position, mut line) = (*start, Vec::with_capacity(self.pv.len()));
        for &word in &self.pv {
            let Some(mv) = legal_move(word, &position) else { return (line, Some(word)) };
            position.play(mv);
            line.push(mv);
        }
        (line, None)
    }
}

pub(super) fn legal_move(word: &str, position: &Position) -> Option<Move> {
    word.parse::<UciMove>().ok()?.to_move(position).ok()
}

/// The `info` lines of one search.
#[derive(Default)]
pub(super) struct Infos(VecDeque<Vec<u8>>);

/// What the lines of a search come to.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Findings {
    pub(super) score: Option<Score>,
    pub(super) depth: u32,
    pub(super) seldepth: u32,
    pub(super) nodes: u64,
    pub(super) line: Vec<Move>,
    pub(super) illegal_pv: Option<String>,
}

impl Infos {
    /// This runs on the engine's clock, so it only copies.
    pub(super) fn keep(&mut self, line: &[u8]) {
        if self.0.len() == KEPT_LINES {
            // Chatter about the current move must not push out the last score.
            let is_chatter = |line: &mut Vec<u8>| memchr::memmem::find(line, b"score").is_none();
            if self.0.pop_back_if(is_chatter).is_none() {
                self.0.pop_front();
            }
        }
        self.0.push_back(line.to_vec());
    }

    pub(super) fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.0.iter().map(Vec::as_slice)
    }

    /// Reads the lines of a search of `position` that chose `played`.
    pub(super) fn findings(&self, position: &Position, played: Move) -> Findings {
        let mut findings = Findings { line: vec![played], ..Findings::default() };
        let mut has_exact_score_of_played = false;
        for text in &self.0 {
            let info = Info::parse(text);
            let (line, illegal) = info.line(position);
            if let Some(word) = illegal {
                findings.illegal_pv = Some(format!(
                    "gave a principal variation with the illegal move {} at ply {}, from {position}",
                    excerpt(&printable(word.as_bytes())),
                    line.len() + 1
                ));
            }
            findings.nodes = findings.nodes.max(info.nodes.unwrap_or(0));
            // A bound comes from an unfinished iteration, and serves only for want of better.
            if info.is_runner_up || (info.is_bound && has_exact_score_of_played) {
                continue;
            }
            let is_of_played = line.first() == Some(&played);
            if info.score.is_some() {
                findings.score = info.score;
                has_exact_score_of_played = is_of_played && !info.is_bound;
            }
            if info.score.is_some() || findings.score.is_none() {
                findings.depth = info.depth.unwrap_or(findings.depth);
                findings.seldepth = info.seldepth.unwrap_or(findings.seldepth);
            }
            if is_of_played {
                findings.line = line;
            }
        }
        findings
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn findings<'a>(lines: impl IntoIterator<Item = &'a str>) -> Findings {
        let (mut infos, position) = (Infos::default(), Position::default());
        for line in lines {
            infos.keep(line.as_bytes());
        }
        infos.findings(&position, legal_move("e2e4", &position).unwrap())
    }

    #[test]
    fn the_score_is_that_of_the_last_whole_best_line() {
        let lines = [
            "info depth 5 seldepth 8 multipv 1 score cp 31 pv e2e4 e7e5 nodes 900",
            "info depth 5 multipv 2 score cp 12 nodes 950 pv d2d4",
            "info depth 6 seldepth 9 score cp 90 lowerbound nodes 1000 pv e2e4",
            "info string score mate 1 nodes 5000",
        ];
        let found = findings(lines.into_iter().chain(["info depth 6 currmove a2a3"; 1000]));
        assert_eq!((found.score, found.depth), (Some(Score::from_centipawns(31)), 5));
        assert_eq!(found.seldepth, 8);
        let found = findings(lines);
        assert_eq!((found.nodes, found.line.len(), found.illegal_pv), (1000, 2, None));
    }

    #[test]
    fn a_missing_or_unreadable_score_is_not_zero() {
        for line in ["info depth 3 pv e2e4", "info depth 3 score cp x", "info depth 3 score mate"] {
            let found = findings([line]);
            assert_eq!((found.score, found.depth), (None, 3), "{line}");
        }
    }

    #[test]
    fn an_illegal_move_ends_the_line_and_is_named() {
        let found = findings(["info score mate -99999999999 pv e2e4 e7e5 e4e5 a7a6"]);
        assert_eq!(found.line.len(), 2);
        assert!(found.illegal_pv.unwrap().contains("illegal move e4e5 at ply 3"));
    }
}
