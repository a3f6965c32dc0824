//! How well each move has done in this game's searches.

use plylab_rules::{Move, Position};

pub(super) const MAX_HISTORY: i32 = 1 << 13;

/// By the role that moves and its destination.
type ByMove = [[i16; 64]; 6];

const UNTRIED: ByMove = [[0; 64]; 6];

pub(super) struct History {
    /// By side.
    quiet: [ByMove; 2],
}

impl History {
    pub(super) fn new() -> Self {
        Self { quiet: [UNTRIED; 2] }
    }

    pub(super) fn clear(&mut self) {
        self.quiet.fill(UNTRIED);
    }

    #[inline(always)]
    pub(super) fn of_quiet(&self, position: &Position, mv: Move) -> i32 {
        self.quiet[position.turn().index()][position.mover(mv).index()][mv.to().index()].into()
    }

    #[inline(always)]
    pub(super) fn reward_quiet(&mut self, position: &Position, mv: Move, bonus: i32) {
        reward(&mut self.quiet[position.turn().index()], position, mv, bonus);
    }
}

#[inline(always)]
fn reward(table: &mut ByMove, position: &Position, mv: Move, bonus: i32) {
    nudge(&mut table[position.mover(mv).index()][mv.to().index()], bonus);
}

/// The nearer a value is to the end of its range, the less it moves that way.
#[inline(always)]
pub(super) fn nudge(value: &mut i16, bonus: i32) {
    let bonus = bonus.clamp(-MAX_HISTORY, MAX_HISTORY);
    *value += (bonus - i32::from(*value) * bonus.abs() / MAX_HISTORY) as i16;
}
