//! The witnesses against which sentences are checked. They share no code with the coach: the rules
//! are shakmaty's, and the judgments Stockfish's.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use shakmaty::fen::Fen;
use shakmaty::{CastlingMode, Chess, EnPassantMode, Move, Position, Role, Square};

const MATE: i32 = 1000;

pub(super) fn worth(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 0][role as usize - 1]
}

pub(super) fn after(position: &Chess, mv: Move) -> Chess {
    position.clone().play(mv).unwrap()
}

/// The position if the side to move passes, which it cannot in check.
pub(super) fn passed(position: &Chess) -> Option<Chess> {
    position.clone().swap_turn().ok()
}

pub(super) fn has_mate_in_one(position: &Chess) -> bool {
    position.legal_moves().iter().any(|&mv| after(position, mv).is_checkmate())
}

/// The lead of the side to move, in pawns.
fn lead(position: &Chess) -> i32 {
    let signed = |piece: shakmaty::Piece| {
        worth(piece.role) * if piece.color == position.turn() { 1 } else { -1 }
    };
    position.board().iter().map(|(_, piece)| signed(piece)).sum()
}

/// Whether the side to move keeps a lead of `wanted` through `depth` half-moves and the captures after them.
fn reaches(position: &Chess, wanted: i32, depth: i32) -> bool {
    let may_stand = depth <= 0 && !position.is_check();
    if depth < -8 || (may_stand && lead(position) >= wanted) {
        return lead(position) >= wanted;
    }
    let mut moves = position.legal_moves();
    if moves.is_empty() {
        return wanted <= if position.is_check() { -MATE } else { 0 };
    }
    moves.retain(|mv| !may_stand || mv.is_capture() || mv.is_promotion());
    moves.sort_by_key(|mv| -mv.capture().map_or(0, worth));
    moves.iter().any(|&mv| !reaches(&after(position, mv), 1 - wanted, depth - 1))
}

/// Whether `mv` gains so many pawns' worth, against any play for `depth` half-moves.
pub(super) fn gains(position: &Chess, mv: Move, pawns: i32, depth: i32) -> bool {
    !reaches(&after(position, mv), 1 - (lead(position) + pawns), depth)
}

/// What the side to move wins if both go on taking on `square` for as long as that pays.
fn exchange(position: &Chess, square: Square) -> i32 {
    let captures = position.capture_moves().into_iter().filter(|mv| mv.to() == square);
    let net = |mv: Move| mv.capture().map_or(0, worth) - exchange(&after(position, mv), square);
    captures.map(net).fold(0, i32::max)
}

/// Whether the side to move wins material on `square`, and does not lose it again elsewhere.
pub(super) fn can_win(position: &Chess, square: Square) -> bool {
    exchange(position, square) > 0
        && position.capture_moves().iter().any(|&mv| mv.to() == square && gains(position, mv, 1, 1))
}

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Score {
    Centipawns(i32),
    Mate(i32),
}

impl Score {
    pub(super) fn win_percent(self) -> f64 {
        match self {
            Self::Centipawns(score) => 100.0 / (1.0 + (-0.003_682_08 * f64::from(score)).exp()),
            Self::Mate(moves) => 100.0 * f64::from(moves > 0),
        }
    }
}

pub(super) struct Stockfish {
    process: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Stockfish {
    /// A mate that the first search does not show gets the longer ones.
    pub(super) const NODES: [u64; 3] = [150_000, 2_000_000, 20_000_000];

    pub(super) fn start() -> Self {
        let mut command = Command::new("stockfish");
        let mut process = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("stockfish is on the PATH");
        Self { output: BufReader::new(process.stdout.take().unwrap()).lines(), process }
    }

    /// Whether a search, as long as it takes, gives a score that `is_wanted`.
    pub(super) fn finds(
        &mut self,
        position: &Chess,
        mv: Option<Move>,
        is_wanted: impl Fn(Score) -> bool,
    ) -> bool {
        Self::NODES.into_iter().any(|nodes| is_wanted(self.search(position, mv, nodes)))
    }

    /// The score of `mv`, or with none that of the best move.
    pub(super) fn search(&mut self, position: &Chess, mv: Option<Move>, nodes: u64) -> Score {
        let fen = Fen::from_position(position, EnPassantMode::Legal);
        let only = mv.map_or(String::new(), |mv| {
            format!(" searchmoves {}", mv.to_uci(CastlingMode::Standard))
        });
        let input = self.process.stdin.as_mut().unwrap();
        writeln!(input, "ucinewgame\nposition fen {fen}\ngo nodes {nodes}{only}").unwrap();
        let lines = self
            .output
            .by_ref()
            .map(Result::unwrap)
            .take_while(|line| !line.starts_with("bestmove"));
        let score = |line: String| {
            let (kind, rest) = line.split_once(" score ")?.1.split_once(' ')?;
            let number =
                rest.split(' ').next()?.parse().ok().filter(|_| !rest.contains("bound"))?;
            Some(if kind == "mate" { Score::Mate(number) } else { Score::Centipawns(number) })
        };
        lines.filter_map(score).last().unwrap()
    }
}

impl Drop for Stockfish {
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        _ = self.process.wait();
    }
}
