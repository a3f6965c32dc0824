//! The tables' verdicts, corrected for the game so far.
//!
//! A position that has come up twice is a draw the next time, and the tables do not know which have.
//! The winner never needs to visit a position twice more, so the others keep their worth.

use std::collections::{HashMap, HashSet};

use plylab_endgames::{Tables, Verdict};
use plylab_rules::{Game, Move, Position};

/// A way round the repetitions that takes longer than this would break the fifty-move rule.
const LONGEST_MATE: u8 = 50;

/// Each legal move and what it is worth to its player, if the tables have the position.
pub(super) fn moves(game: &Game, tables: &Tables) -> Option<Vec<(Move, Verdict)>> {
    let (position, mut judge) = (game.position(), Judge::new(game, tables));
    let moves = tables.moves(position)?.into_iter();
    Some(moves.map(|(mv, _)| (mv, judge.verdict(&position.after(mv)).for_mover())).collect())
}

/// What the position is worth to the side to move, if that has a move.
pub(super) fn verdict(game: &Game, tables: &Tables) -> Option<Verdict> {
    moves(game, tables)?.into_iter().map(|(_, verdict)| verdict).max()
}

struct Judge<'a> {
    tables: &'a Tables,
    /// The keys of the positions that have come up twice.
    drawn: HashSet<u64>,
    /// The fewest moves to mate from any of them. Best play from nearer than that meets none.
    nearest: u8,
    known: HashMap<(u64, u8), bool>,
}

impl<'a> Judge<'a> {
    fn new(game: &Game, tables: &'a Tables) -> Self {
        let mut judge =
            Self { tables, drawn: HashSet::new(), nearest: u8::MAX, known: HashMap::new() };
        let mut so_far = Game::new(*game.start(), game.variant());
        for &mv in game.moves() {
            so_far.play(mv);
            let position = so_far.position();
            if position.halfmove_clock() == 0 {
                (judge.drawn, judge.nearest) = (HashSet::new(), u8::MAX);
            } else if so_far.occurrences() > 1
                && let Some(Verdict::Win(moves) | Verdict::Loss(moves)) = tables.probe(position)
            {
                judge.drawn.insert(position.key());
                judge.nearest = judge.nearest.min(moves);
            }
        }
        judge
    }

    fn verdict(&mut self, position: &Position) -> Verdict {
        let (least, decided): (u8, fn(u8) -> Verdict) = match self.tables.probe(position) {
            Some(Verdict::Win(moves)) => (moves, Verdict::Win),
            Some(Verdict::Loss(moves)) => (moves, Verdict::Loss),
            _ => return Verdict::Draw,
        };
        let is_win = decided(least) > Verdict::Draw;
        let mut lengths = least..=least.max(LONGEST_MATE);
        lengths
            .find(|&moves| self.is_mate_within(position, is_win, moves))
            .map_or(Verdict::Draw, decided)
    }

    /// Whether mate can be forced in so many moves: by the side to move if `is_win`, or else against it.
    fn is_mate_within(&mut self, position: &Position, is_win: bool, moves: u8) -> bool {
        let least = match (self.tables.probe(position), is_win) {
            (Some(Verdict::Win(least)), true) | (Some(Verdict::Loss(least)), false) => least,
            _ => return false,
        };
        if least > moves || self.drawn.contains(&position.key()) {
            return false;
        }
        if least < self.nearest || position.halfmove_clock() == 0 {
            return true;
        }
        if let Some(&known) = self.known.get(&(position.key(), moves)) {
            return known;
        }
        let mut next = position.legal_moves().into_iter().map(|mv| position.after(mv));
        let is_mate = if is_win {
            next.any(|next| self.is_mate_within(&next, false, moves - 1))
        } else {
            next.all(|next| self.is_mate_within(&next, true, moves))
        };
        self.known.insert((position.key(), moves), is_mate);
        is_mate
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::Variant;
    use plylab_stats::Rng;

    use super::*;
    use crate::view::after;

    /// The same by the rules alone, with every line played out.
    fn mates_within(game: &Game, moves: u8) -> bool {
        let is_lost = |game: Game| match game.outcome() {
            Some(outcome) => outcome.winner.is_some(),
            None => {
                moves > 1
                    && game
                        .position()
                        .legal_moves()
                        .iter()
                        .all(|&mv| mates_within(&after(&game, mv), moves - 1))
            }
        };
        game.outcome().is_none()
            && game.position().legal_moves().iter().any(|&mv| is_lost(after(game, mv)))
    }

    #[test]
    fn short_mates_after_repetitions_are_those_that_the_rules_give() {
        let (tables, mut rng, mut corrected) = (Tables::default(), Rng::new(1), 0);
        for fen in [
            "k7/8/2K5/8/8/8/8/7R w - -",
            "1k6/8/2K5/8/8/8/8/7R w - -",
            "2k5/8/3K4/8/8/8/8/7R w - -",
        ]
        .repeat(100)
        {
            let mut game = Game::new(fen.parse().unwrap(), Variant::Standard);
            // White wanders, and each side often takes its last move back, so positions come up twice.
            while game.outcome().is_none() && game.moves().len() < 16 {
                let options = moves(&game, &tables).unwrap();
                let best =
                    options.iter().max_by_key(|&&(_, verdict)| (verdict, rng.next_u64())).unwrap();
                if game.moves().len().is_multiple_of(2) {
                    let by_rules =
                        (1..=3).find(|&moves| mates_within(&game, moves)).map(Verdict::Win);
                    assert_eq!(
                        Some(best.1).filter(|&it| it >= Verdict::Win(3)),
                        by_rules,
                        "{game:?}"
                    );
                    corrected += usize::from(tables.probe(game.position()) != Some(best.1));
                }
                let own = game.moves().iter().rev().nth(1).filter(|_| rng.chance(0.7));
                let back = options.iter().find(|(mv, _)| {
                    own.is_some_and(|own| (own.to(), own.from()) == (mv.from(), mv.to()))
                });
                let any = rng.choose(&options).filter(|_| game.moves().len().is_multiple_of(2));
                game.play(back.or(any).unwrap_or(best).0);
            }
        }
        assert!(corrected >= 10, "{corrected}");
    }
}
