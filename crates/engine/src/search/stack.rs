//! What the search remembers along the path from the root.

use arrayvec::ArrayVec;
use plylab_rules::{Bitboard, Game, Move, Position};

use super::history::{Context, Played};
use crate::{Score, score::MAX_PLY};

/// A principal variation is cut here, which keeps the stack small.
const MAX_LINE: usize = 60;

/// Frames before the root's, so that every node can look this far back.
const BEFORE_ROOT: usize = 2;
const FRAMES: usize = BEFORE_ROOT + MAX_PLY + 3;

#[derive(Clone, Copy)]
struct Frame {
    /// The last quiet move that failed high at this ply.
    killer: Option<Move>,
    /// The move being searched from here.
    played: Played,
    eval: Score,
    /// The nodes at this ply that have failed high, since the node two plies above was entered.
    cutoffs: u8,
}

impl Frame {
    const EMPTY: Self =
        Self { killer: None, played: Played::NONE, eval: Score(-Score::INFINITE.0), cutoffs: 0 };
}

type Line = ArrayVec<Move, MAX_LINE>;

pub(super) struct Stack {
    frames: [Frame; FRAMES],
    /// The best line from each ply, in a node with an open window.
    lines: Box<[Line; MAX_PLY + 2]>,
    /// The keys of the game's positions that can recur, and then one for each ply.
    keys: Vec<u64>,
    root: usize,
}

impl Stack {
    /// About what it holds on the heap.
    pub(super) const MEMORY: usize = FRAMES * (size_of::<Line>() + 2 * size_of::<u64>());

    pub(super) fn new() -> Self {
        let lines = Box::new(std::array::from_fn(|_| Line::new()));
        Self { frames: [Frame::EMPTY; FRAMES], lines, keys: Vec::new(), root: 0 }
    }

    pub(super) fn start_search(&mut self, game: &Game) {
        let earlier = game.repeatable_keys();
        self.root = earlier.len();
        self.keys.resize(self.root + MAX_PLY + 1, 0);
        self.keys[..self.root].copy_from_slice(earlier);
        self.keys[self.root] = game.position().key();
        self.frames[BEFORE_ROOT + 1] = Frame::EMPTY;
        self.frames[BEFORE_ROOT + 2].cutoffs = 0;
    }

    /// Notes the position at `ply`, and says whether it has occurred before. One repetition counts
    /// as a draw: what could be repeated once can be repeated again.
    #[inline(always)]
    pub(super) fn enter_and_repeats(&mut self, position: &Position, ply: usize) -> bool {
        let (here, key) = (self.root + ply, position.key());
        self.keys[here] = key;
        self.lines[ply].clear();
        self.frames[BEFORE_ROOT + ply + 1].killer = None;
        self.frames[BEFORE_ROOT + ply + 2].cutoffs = 0;
        let reach = here.min(position.halfmove_clock().into());
        (2..=reach / 2).any(|moves_back| self.keys[here - 2 * moves_back] == key)
    }

    #[inline(always)]
    pub(super) fn killer(&self, ply: usize) -> Option<Move> {
        self.frames[BEFORE_ROOT + ply].killer
    }

    #[inline(always)]
    pub(super) fn set_killer(&mut self, ply: usize, mv: Move) {
        self.frames[BEFORE_ROOT + ply].killer = Some(mv);
    }

    #[inline(always)]
    pub(super) fn cutoffs(&self, ply: usize) -> u8 {
        self.frames[BEFORE_ROOT + ply].cutoffs
    }

    #[inline(always)]
    pub(super) fn count_cutoff(&mut self, ply: usize) {
        self.frames[BEFORE_ROOT + ply].cutoffs = self.cutoffs(ply).saturating_add(1);
    }

    /// Notes the evaluation at `ply`, and says whether it is above that of two plies ago.
    #[inline(always)]
    pub(super) fn note_eval(&mut self, ply: usize, eval: Score) -> bool {
        self.frames[BEFORE_ROOT + ply].eval = eval;
        eval > self.frames[BEFORE_ROOT + ply - 2].eval
    }

    #[inline(always)]
    pub(super) fn parent_eval(&self, ply: usize) -> Score {
        self.frames[BEFORE_ROOT + ply - 1].eval
    }

    /// `None` is a pass.
    #[inline(always)]
    pub(super) fn note_move(&mut self, position: &Position, ply: usize, mv: Option<Move>) {
        self.frames[BEFORE_ROOT + ply].played =
            mv.map_or(Played::NONE, |mv| Played::new(position, mv));
    }

    #[inline(always)]
    pub(super) fn has_just_passed(&self, ply: usize) -> bool {
        self.earlier_moves(ply)[0].0 == Played::NONE.0
    }

    /// The move that led to `ply`, and the one before.
    #[inline(always)]
    pub(super) fn earlier_moves(&self, ply: usize) -> [Played; 2] {
        [self.frames[BEFORE_ROOT + ply - 1].played, self.frames[BEFORE_ROOT + ply - 2].played]
    }

    #[inline(always)]
    pub(super) fn context(&self, position: &Position, ply: usize) -> Context {
        Context { earlier: self.earlier_moves(ply), threats: position.threats() }
    }

    /// Quiescence has quiet moves only in check, and they are not worth finding the threats for.
    #[inline(always)]
    pub(super) fn quiescent_context(&self, ply: usize) -> Context {
        Context { earlier: self.earlier_moves(ply), threats: Bitboard::EMPTY }
    }

    /// The best line at `ply` is now `mv`, followed by the one below it.
    pub(super) fn extend_line(&mut self, ply: usize, mv: Move) {
        if let [line, below, ..] = &mut self.lines[ply..] {
            line.clear();
            line.push(mv);
            line.extend(below.iter().copied().take(MAX_LINE - 1));
        }
    }

    pub(super) fn best_line(&self) -> &[Move] {
        &self.lines[0]
    }
}
