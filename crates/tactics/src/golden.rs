//! The beginner's three golden rules of the opening, as things that can be counted.

use plylab_rules::{Bitboard, Color, Move, MoveKind, Position, Role};

use crate::threats;

/// A pawn is to reach the centre within this many moves.
pub const CENTRE_MOVES: usize = 3;
/// The pieces are to be out, and the king castled, within this many moves.
pub const OPENING_MOVES: usize = 10;
/// How many of the four knights and bishops make the pieces count as out.
pub const MINORS_OUT: u32 = 3;

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);

/// Whether one side kept each rule.
///
/// A rule is `None` if the game did not start from the standard position, or ended before the moves
/// that the rule allows. Judging the shorter games too would count a quick win as a failure to castle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct GoldenRules {
    /// A pawn reached d4, e4, d5 or e5 within [`CENTRE_MOVES`].
    pub centre_pawn: Option<bool>,
    /// [`MINORS_OUT`] knights and bishops were out within [`OPENING_MOVES`], and before any attack:
    /// a queen move off the first two ranks, or a piece that was already out entering the other half.
    pub pieces_out: Option<bool>,
    /// The king castled within [`OPENING_MOVES`], and before any piece had moved twice.
    pub castled: Option<bool>,
}

impl GoldenRules {
    /// Judges the moves of `color`. A capture, or the retreat of a piece that could be won, is
    /// neither an attack nor a second move.
    pub fn of(start: &Position, moves: &[Move], color: Color) -> Self {
        if *start != Position::default() {
            return Self::default();
        }
        let minors = start.pieces(color, Role::Knight) | start.pieces(color, Role::Bishop);
        let (mut position, mut unmoved) = (*start, start.by_color(color));
        let (mut made, mut minors_out) = (0, 0);
        let (mut centre_pawn, mut pieces_out, mut castled) = (false, None, None);
        for &mv in moves.iter().take(2 * OPENING_MOVES) {
            if position.turn() == color {
                made += 1;
                let (role, is_first_move) = (position.mover(mv), unmoved.contains(mv.from()));
                let rank = mv.to().relative(color).rank();
                let is_sortie = (role == Role::Queen && rank > 1) || (!is_first_move && rank > 3);
                let is_choice = || role != Role::Pawn && !is_forced(&position, mv);
                centre_pawn |=
                    made <= CENTRE_MOVES && role == Role::Pawn && CENTRE.contains(mv.to());
                minors_out += u32::from(is_first_move && minors.contains(mv.from()));
                if minors_out == MINORS_OUT || (is_sortie && is_choice()) {
                    pieces_out.get_or_insert(minors_out == MINORS_OUT);
                }
                if mv.kind() == MoveKind::Castle || (!is_first_move && is_choice()) {
                    castled.get_or_insert(mv.kind() == MoveKind::Castle);
                }
            }
            unmoved &= !(mv.from().bit() | mv.to().bit());
            position.play(mv);
        }
        let within_opening =
            |kept: Option<bool>| (made == OPENING_MOVES).then_some(kept == Some(true));
        Self {
            centre_pawn: (made >= CENTRE_MOVES).then_some(centre_pawn),
            pieces_out: within_opening(pieces_out),
            castled: within_opening(castled),
        }
    }
}

/// Whether `mv` captures, answers a check, or saves the piece from being won.
fn is_forced(position: &Position, mv: Move) -> bool {
    let is_in_danger = |passed: Position| threats::hanging(&passed).contains(mv.from());
    position.captured(mv).is_some() || position.after_null_move().is_none_or(is_in_danger)
}

#[cfg(test)]
mod tests {
    use plylab_rules::{Game, San};

    use super::*;

    fn kept(sans: &str, color: Color) -> [Option<bool>; 3] {
        let mut game = Game::default();
        for san in sans.split(' ') {
            game.play(san.parse::<San>().unwrap().to_move(game.position()).unwrap());
        }
        let rules = GoldenRules::of(game.start(), game.moves(), color);
        [rules.centre_pawn, rules.pieces_out, rules.castled]
    }

    #[test]
    fn a_main_line_keeps_the_rules_though_a_bishop_is_chased() {
        let spanish = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Nc3 b5 Bb3 d6 d3 O-O Be3 h6 h3 Re8";
        assert_eq!(kept(spanish, Color::White), [Some(true); 3]);
        assert_eq!(kept(spanish, Color::Black), [Some(true); 3]);
    }

    #[test]
    fn an_early_queen_and_a_wandering_knight_break_them() {
        let game = "e4 g6 Qf3 Nf6 Bc4 Nc6 Ne2 Nb4 Na3 Bg7 O-O O-O d3 d6 h3 h6 c3 Nc6 Be3 e5";
        assert_eq!(kept(game, Color::White), [Some(true), Some(false), Some(true)]);
        assert_eq!(kept(game, Color::Black), [Some(false); 3]);
    }

    #[test]
    fn a_short_game_is_not_judged() {
        assert_eq!(kept("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", Color::White), [Some(true), None, None]);
    }
}
