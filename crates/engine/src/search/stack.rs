//! What the search remembers along the path from the root.

use arrayvec::ArrayVec;
use plylab_rules::{Game, Move, Position};

use crate::score::MAX_PLY;

/// A principal variation is cut here, which keeps the stack small.
const MAX_LINE: usize = 60;

#[derive(Clone, Default)]
pub(super) struct Frame {
    /// The last quiet move that failed high at this ply.
    pub(super) killer: Option<Move>,
    /// Whether the move being searched from here is a pass.
    pub(super) passed: bool,
    /// The best line from here, in a node with an open window.
    pub(super) line: ArrayVec<Move, MAX_LINE>,
}

pub(super) struct Stack {
    pub(super) frames: Box<[Frame; MAX_PLY + 2]>,
    /// The keys of the game's positions that can recur, and then one for each ply.
    keys: Vec<u64>,
    root: usize,
}

impl Stack {
    pub(super) fn new() -> Self {
        Self {
            frames: Box::new(std::array::from_fn(|_| Frame::default())),
            keys: Vec::new(),
            root: 0,
        }
    }

    pub(super) fn start_search(&mut self, game: &Game) {
        let earlier = game.repeatable_keys();
        self.root = earlier.len();
        self.keys.resize(self.root + MAX_PLY + 1, 0);
        self.keys[..self.root].copy_from_slice(earlier);
        self.keys[self.root] = game.position().key();
        self.frames[1].killer = None;
    }

    /// Notes the position at `ply`, and says whether it has occurred before. One repetition counts
    /// as a draw: what could be repeated once can be repeated again.
    #[inline(always)]
    pub(super) fn enter_and_repeats(&mut self, position: &Position, ply: usize) -> bool {
        let (here, key) = (self.root + ply, position.key());
        self.keys[here] = key;
        self.frames[ply].line.clear();
        self.frames[ply + 1].killer = None;
        let reach = here.min(position.halfmove_clock().into());
        (2..=reach / 2).any(|moves_back| self.keys[here - 2 * moves_back] == key)
    }

    /// The best line at `ply` is now `mv`, followed by the one below it.
    pub(super) fn extend_line(&mut self, ply: usize, mv: Move) {
        if let [frame, below, ..] = &mut self.frames[ply..] {
            frame.line.clear();
            frame.line.push(mv);
            frame.line.extend(below.line.iter().copied().take(MAX_LINE - 1));
        }
    }
}
