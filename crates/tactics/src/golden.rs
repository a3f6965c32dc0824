//! The beginner's three golden rules of the opening, as things that can be counted.

use plylab_rules::{Bitboard, Color, Move, MoveKind, Position, Role, Square};

use crate::{exchange, threats};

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
    /// Judges the moves of `color`. These are neither an attack nor a second move: an answer to
    /// check, a recapture, a capture that loses nothing, and the retreat of a piece that could be won.
    pub fn of(start: &Position, moves: &[Move], color: Color) -> Self {
        let made = (moves.len() + color.pick(1, 0)) / 2;
        let Self { centre_pawn, pieces_out, castled } = Self::so_far(start, moves, color);
        Self {
            centre_pawn: centre_pawn.filter(|_| made >= CENTRE_MOVES),
            pieces_out: pieces_out.filter(|_| made >= OPENING_MOVES),
            castled: castled.filter(|_| made >= OPENING_MOVES),
        }
    }

    /// The same for one game on its own, where a rule is `None` only while it could go either way.
    #[doc(hidden)]
    pub fn so_far(start: &Position, moves: &[Move], color: Color) -> Self {
        let mut rules = Self::default();
        if *start != Position::default() {
            return rules;
        }
        let minors = start.pieces(color, Role::Knight) | start.pieces(color, Role::Bishop);
        let (mut position, mut unmoved) = (*start, start.by_color(color));
        let (mut made, mut minors_out, mut taken_on) = (0, 0, None);
        for &mv in moves.iter().take(2 * OPENING_MOVES) {
            if position.turn() == color {
                made += 1;
                let (role, is_first_move) = (position.mover(mv), unmoved.contains(mv.from()));
                let rank = mv.to().relative(color).rank();
                let is_sortie = (role == Role::Queen && rank > 1) || (!is_first_move && rank > 3);
                let is_choice = || role != Role::Pawn && !is_excused(&position, mv, taken_on);
                let is_centre_pawn = role == Role::Pawn && CENTRE.contains(mv.to());
                let is_castling = mv.kind() == MoveKind::Castle;
                minors_out += u32::from(is_first_move && minors.contains(mv.from()));
                let is_too_late =
                    made + MINORS_OUT.saturating_sub(minors_out) as usize > OPENING_MOVES;
                if is_centre_pawn || made == CENTRE_MOVES {
                    rules.centre_pawn.get_or_insert(is_centre_pawn);
                }
                if minors_out == MINORS_OUT || is_too_late || (is_sortie && is_choice()) {
                    rules.pieces_out.get_or_insert(minors_out == MINORS_OUT);
                }
                if is_castling || made == OPENING_MOVES || (!is_first_move && is_choice()) {
                    rules.castled.get_or_insert(is_castling);
                }
            }
            unmoved &= !(mv.from().bit() | mv.to().bit());
            taken_on = position.captured(mv).map(|_| mv.to());
            position.play(mv);
            if (position.castling_rooks() & position.by_color(color)).is_empty() {
                rules.castled.get_or_insert(false);
            }
        }
        rules
    }
}

/// Whether the position calls for `mv`. `taken_on` is where the opponent has just captured.
fn is_excused(position: &Position, mv: Move, taken_on: Option<Square>) -> bool {
    let Some(passed) = position.after_null_move() else { return true };
    match position.captured(mv) {
        Some(_) => taken_on == Some(mv.to()) || exchange::gains_at_least(position, mv, 0),
        None => threats::hanging(&passed).contains(mv.from()),
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::{Game, San};

    use super::*;

    type Judge = fn(&Position, &[Move], Color) -> GoldenRules;

    fn kept(sans: &str, color: Color) -> [Option<bool>; 3] {
        judged(GoldenRules::of, sans, color)
    }

    fn judged(judge: Judge, sans: &str, color: Color) -> [Option<bool>; 3] {
        let mut game = Game::default();
        for san in sans.split(' ') {
            game.play(san.parse::<San>().unwrap().to_move(game.position()).unwrap());
        }
        let rules = judge(game.start(), game.moves(), color);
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

    #[test]
    fn a_sacrifice_is_an_attack_but_a_trade_and_a_recapture_are_not() {
        let sacrifice =
            "e4 e5 Bc4 Bb4 Bxf7+ Kxf7 Nf3 Nc6 Nc3 Nf6 O-O d6 d3 h6 Be3 a6 h3 Re8 a3 Ba5";
        assert_eq!(kept(sacrifice, Color::White), [Some(true), Some(false), Some(false)]);
        let trade = "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 dxc6 O-O f6 d4 exd4 Nxd4 Bd6 Nc3 Ne7 Be3 O-O h3 h6";
        assert_eq!(kept(trade, Color::White), [Some(true); 3]);
    }

    #[test]
    fn a_short_game_on_its_own_shows_what_is_settled() {
        let (yes, no) = (Some(true), Some(false));
        for (sans, color, expected) in [
            ("e4", Color::White, [yes, None, None]),
            ("e4", Color::Black, [None; 3]),
            ("e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", Color::White, [yes, no, None]),
            ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O Nf6 Nc3", Color::White, [yes; 3]),
            ("e4 e5 Bc4 Bb4 Bxf7+ Kxf7", Color::White, [yes, no, no]),
            // The king had to move, and can never castle.
            ("e4 e5 Bc4 Bb4 Bxf7+ Kxf7", Color::Black, [yes, None, no]),
        ] {
            assert_eq!(judged(GoldenRules::so_far, sans, color), expected, "{sans}");
        }
    }
}
