//! How well each quiet move has done in this game's searches.

use plylab_rules::{Move, Position};

pub(super) const MAX_HISTORY: i32 = 1 << 13;

/// By side, role and destination.
pub(super) struct History([[[i16; 64]; 6]; 2]);

impl History {
    pub(super) const EMPTY: Self = Self([[[0; 64]; 6]; 2]);

    #[inline(always)]
    pub(super) fn get(&self, position: &Position, mv: Move) -> i32 {
        self.0[position.turn().index()][position.mover(mv).index()][mv.to().index()].into()
    }

    /// The nearer a value is to the end of its range, the less it moves that way.
    #[inline(always)]
    pub(super) fn reward(&mut self, position: &Position, mv: Move, bonus: i32) {
        let bonus = bonus.clamp(-MAX_HISTORY, MAX_HISTORY);
        let value =
            &mut self.0[position.turn().index()][position.mover(mv).index()][mv.to().index()];
        *value += (bonus - i32::from(*value) * bonus.abs() / MAX_HISTORY) as i16;
    }
}
