use std::time::Duration;

use plylab_rules::Move;

use crate::Score;

/// A move, and the play that the search expects to follow.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// One move or more.
    pub moves: Vec<Move>,
    /// For the side to move.
    pub score: Score,
    /// The iteration that found it.
    pub depth: u32,
    /// Whether the search ended on a fail high, so that the move is worth at least `score`.
    pub is_lower_bound: bool,
}

impl Line {
    pub(crate) fn new(moves: Vec<Move>, score: Score, depth: u32) -> Self {
        Self { moves, score, depth, is_lower_bound: false }
    }
}

/// What a search has found so far.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// As many as `MultiPV` asks for, best first. None if there is no legal move.
    pub lines: Vec<Line>,
    /// The positions entered by the search and by quiescence.
    pub nodes: u64,
    /// The length of the longest line searched.
    pub deepest_ply: u32,
    /// The time taken.
    pub elapsed: Duration,
    pub(crate) permille_full: u32,
    pub(crate) tablebase_hits: u64,
    /// Whether the tablebases have the root, so that a draw is certain too.
    pub(crate) is_solved: bool,
}

impl Found {
    /// The best line, unless there is no legal move.
    pub fn best(&self) -> Option<&Line> {
        self.lines.first()
    }

    /// Puts `line` at `place`. It takes over from the older line of the same move, if there is
    /// one, so that no move is listed twice.
    pub(super) fn replace_line(&mut self, place: usize, mut line: Line) {
        let older = self.lines.iter().position(|other| other.moves[0] == line.moves[0]);
        // A search that ends on a fail high has no reply to its move. The last one's is the best guess.
        if let Some(older) = older.filter(|_| line.moves.len() == 1 && !line.score.is_decisive()) {
            line.moves = std::mem::take(&mut self.lines[older].moves);
        }
        if let Some(outdated) =
            older.or(self.lines.len().checked_sub(1).filter(|&last| last >= place))
        {
            self.lines.remove(outdated);
        }
        self.lines.insert(place.min(self.lines.len()), line);
    }
}
