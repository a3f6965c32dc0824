//! A root that is in the tables. They say which moves keep its result, and the search picks among those.

use plylab_rules::{Game, Move};

use super::{Tablebases, Wdl};
use crate::{Found, Score};

/// The plies after which the game is drawn, less one, since a table may have rounded a distance down.
const SAFE_PLIES: u32 = 99;

/// What the tables say of one move.
#[derive(Clone, Copy)]
pub(super) struct RootMove {
    pub(super) mv: Move,
    pub(super) wdl: Wdl,
    /// The distance to zeroing: the plies to the next capture, pawn move or mate, counting this one.
    pub(super) dtz: u32,
}

/// The result of a root, and the moves that keep it.
pub(crate) struct Solved {
    pub(crate) moves: Vec<Move>,
    wdl: Wdl,
}

impl Tablebases {
    /// Solves the last position of `game`, with only the `allowed` moves if any of those is legal.
    pub(crate) fn solve(&self, game: &Game, allowed: &[Move]) -> Option<Solved> {
        let position = Some(game.position()).filter(|position| self.may_cover(position))?;
        let mut moves = self.tables.moves(position)?;
        if moves.iter().any(|it| allowed.contains(&it.mv)) {
            moves.retain(|it| allowed.contains(&it.mv));
        }
        let earlier = game.repeatable_keys();
        let occurrences = |key| earlier.iter().filter(|&&other| other == key).count();
        for it in &mut moves {
            if occurrences(position.after(it.mv).key()) >= 2 {
                it.wdl = Wdl::Draw;
            }
        }
        let wdl = moves.iter().map(|it| it.wdl).max()?;
        moves.retain(|it| it.wdl == wdl);
        if wdl == Wdl::Win {
            // After a repetition the search has shown that it goes in circles, so only the quickest will do.
            let has_repeated =
                game.occurrences() > 1 || earlier.iter().any(|&key| occurrences(key) > 1);
            let spare = SAFE_PLIES.saturating_sub(position.halfmove_clock().into());
            let quickest = moves.iter().map(|it| it.dtz).min()?;
            moves.retain(|it| it.dtz == quickest || (!has_repeated && it.dtz <= spare));
        }
        Some(Solved { moves: moves.iter().map(|it| it.mv).collect(), wdl })
    }
}

impl Solved {
    /// `found` with the tables' score on each line, unless the search has seen as far as the mate.
    pub(crate) fn scored(&self, found: &Found) -> Found {
        let (mut found, score) = (found.clone(), self.wdl.score(0));
        for line in &mut found.lines {
            if !line.score.is_mate() || score == Score::DRAW {
                (line.score, line.is_lower_bound) = (score, false);
            }
        }
        (found.tablebase_hits, found.is_solved) = (1, true);
        found
    }
}
