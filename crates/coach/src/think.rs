//! The full engine, as the coach asks it. Its limits are in nodes, so that the same question gets
//! the same answer however busy the machine is.

use plylab_endgames::{Tables, Verdict};
use plylab_engine::{Engine, Limits, Line};
use plylab_rules::{Eval, Game, Move, Role};

/// For a hint, or a move in a drill.
const NODES: u64 = 400_000;

/// The engine's choice, unless there is no legal move.
pub(crate) fn best_line(game: &Game) -> Option<Line> {
    Thinker::default().line(game, NODES, &[])
}

/// The score of a `line` in `game`. The engine takes a rook against a bishop, and the like, for a
/// lead, so the tables are asked. Those with pawns or queens would take long to make, and add little.
pub(crate) fn eval(game: &Game, line: &Line, tables: &Tables) -> Eval {
    let after = game.position().after(line.moves[0]);
    let is_asked = (after.by_role(Role::Pawn) | after.by_role(Role::Queen)).is_empty();
    let is_drawn = is_asked && tables.probe(&after) == Some(Verdict::Draw);
    if is_drawn { Eval::Centipawns(0) } else { line.score.into() }
}

/// An engine that remembers its earlier searches.
#[derive(Default)]
pub(crate) struct Thinker(Engine);

impl Thinker {
    /// The best of `moves`, or with none the best of all.
    ///
    /// The engine scores any return to an earlier position as a draw, since between equals it would
    /// come again. Beginners do not repeat their mistakes to order: the return may hang a piece, or
    /// keep a win. So a draw that the rules do not yet give is searched again without the past.
    pub(crate) fn line(&mut self, game: &Game, nodes: u64, moves: &[Move]) -> Option<Line> {
        let limits = Limits::default().nodes(nodes).root_moves(moves);
        let line = self.0.search(game, &limits).best().cloned()?;
        let mut played_out = game.clone();
        let is_drawn_by_rule = line.moves.iter().take(2).any(|&mv| {
            played_out.play(mv);
            played_out.outcome().is_some()
        });
        if line.score.centipawns() != Some(0)
            || game.repeatable_keys().is_empty()
            || is_drawn_by_rule
        {
            return Some(line);
        }
        self.0.new_game();
        self.0.search(&Game::new(*game.position(), game.variant()), &limits).best().cloned()
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::{Position, Square};

    use super::*;
    use crate::view::{replay, uci};

    fn line_after(start: Position, moves: &str) -> Line {
        let game = replay(start, &moves.split(' ').map(String::from).collect::<Vec<_>>()).unwrap();
        Thinker::default().line(&game, 50_000, &[]).unwrap()
    }

    #[test]
    fn a_second_visit_is_no_draw_but_a_third_is() {
        // Nf3 would repeat the position in which Black overlooked the bishop.
        let line = line_after(Position::default(), "e2e4 e7e5 g1f3 g8f6 f1a6 f6g4 f3g5 g4f6");
        assert_eq!(line.moves[0].from(), Square::A6);

        let queen_up = "7k/8/8/8/8/8/8/K2Q4 w - -".parse().unwrap();
        let once = line_after(queen_up, "a1b1 h8h7 b1a1");
        assert!(once.score.centipawns().is_none_or(|centipawns| centipawns < -500));
        let twice = line_after(queen_up, "a1b1 h8h7 b1a1 h7h8 a1b1 h8h7 b1a1");
        assert_eq!((uci(twice.moves[0]), twice.score.centipawns()), ("h7h8".into(), Some(0)));
    }
}
