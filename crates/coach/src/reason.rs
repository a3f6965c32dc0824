//! What a good move does, in words.
//!
//! A claim about material needs two witnesses: a short search of the board, and the engine's line.

use plylab_engine::Line;
use plylab_rules::{Bitboard, Game, Move, MoveKind, Position, Role, Square, attacks};
use plylab_tactics::exchange::{self, value};
use plylab_tactics::material::{self, PAWN, PIECE};
use plylab_tactics::{themes, threats};

use crate::view::{self, piece_on, san};

const CENTRE: [Square; 4] = [Square::D4, Square::E4, Square::D5, Square::E5];
/// A longer mate is given as the engine's finding, and with no number.
const LONGEST_MATE: i32 = 5;
/// Material counts as won if it is still there after each of these half-moves of the engine's line.
const LINE_PLIES: [usize; 3] = [2, 4, 6];

/// The engine's choice in `game`, and the plainest true thing that speaks for it.
pub(crate) fn of_hint(game: &Game, line: &Line) -> String {
    let case = Case::new(game, line);
    let warning =
        |piece| format!("leaves your {piece} under attack, but the engine sees nothing better");
    let deed = case.deed().or_else(|| case.piece_left().map(warning)).or_else(|| case.building());
    format!("{} {}.", san(&case.before, case.mv), deed.unwrap_or("is the engine's choice".into()))
}

/// The same for a move of the learner's that the engine accepts.
pub(crate) fn of_answer(game: &Game, line: &Line) -> String {
    let case = Case::new(game, line);
    let deed = case.deed().or_else(|| case.building());
    format!("{} {}.", san(&case.before, case.mv), deed.unwrap_or("satisfies the engine".into()))
}

struct Case<'a> {
    game: &'a Game,
    line: &'a Line,
    mv: Move,
    before: Position,
    after: Position,
}

impl<'a> Case<'a> {
    fn new(game: &'a Game, line: &'a Line) -> Self {
        let (before, mv) = (*game.position(), line.moves[0]);
        Self { game, line, mv, before, after: before.after(mv) }
    }

    fn deed(&self) -> Option<String> {
        (self.ending())
            .or_else(|| self.winning())
            .or_else(|| self.capturing())
            .or_else(|| self.defending())
            .or_else(|| self.pressing())
    }

    fn ending(&self) -> Option<String> {
        if let Some(outcome) = view::after(self.game, self.mv).outcome() {
            let draw = || format!("draws the game by {}", outcome.ending);
            return Some(outcome.winner.map_or_else(draw, |_| "is checkmate".into()));
        }
        Some(match self.line.score.mate_in()? {
            moves @ 2..=LONGEST_MATE => format!("forces mate within {moves} moves"),
            1.. => "starts a long forced mate, as the engine sees it".into(),
            moves if -moves <= LONGEST_MATE => {
                "plays on, but your opponent can force mate whatever you do".into()
            }
            _ => "plays on, but the engine sees a forced mate against you".into(),
        })
    }

    /// The least that the learner has gained along the engine's line, once the captures are made.
    fn kept(&self) -> i32 {
        let settled = |plies: usize| {
            let moves = self.line.moves.get(..plies)?;
            Some(material::settled(&moves.iter().fold(self.before, |at, &mv| at.after(mv))))
        };
        let least = LINE_PLIES.into_iter().filter_map(settled).min();
        least.unwrap_or_else(|| -material::settled(&self.after)) - material::balance(&self.before)
    }

    fn wins(&self, amount: i32) -> bool {
        self.kept() >= amount && material::gains(&self.before, self.mv, amount, 2)
    }

    /// What the opponent has just taken on the square that the move goes to.
    fn avenged(&self) -> Option<Role> {
        let (&last, earlier) = self.game.moves().split_last()?;
        let position = earlier.iter().fold(*self.game.start(), |at, &mv| at.after(mv));
        position.captured(last).filter(|_| last.to() == self.mv.to())
    }

    fn winning(&self) -> Option<String> {
        let (before, mv) = (&self.before, self.mv);
        if let Some(role) = mv.promotion() {
            return Some(format!("turns your pawn into a {role}"));
        }
        if let Some(victim) = before.captured(mv) {
            if self.avenged().is_some_and(|lost| lost != Role::Pawn || victim == Role::Pawn) {
                return Some(format!("takes back on {}", mv.to()));
            }
            let gain = exchange::gain(before, mv);
            if gain >= value(victim) && self.wins(value(victim)) {
                return Some(format!("wins the {victim}"));
            }
            if (PAWN..value(victim)).contains(&gain) && self.wins(PAWN) {
                return Some(format!("wins material: it takes the {victim}, and you lose less"));
            }
        }
        if self.kept() < PIECE {
            return None;
        }
        let name = |square| piece_on(&self.after, square);
        if let Some(targets) = threats::fork(before, mv) {
            let names: Vec<String> = targets.into_iter().map(name).collect();
            return Some(format!("is a fork: it attacks the {} at once", names.join(" and the ")));
        }
        let is_taken = self.line.moves.get(1).is_none_or(|reply| reply.to() == mv.to());
        let (front, behind) = themes::skewer(before, mv).filter(|_| !is_taken)?;
        let (front, behind) = (name(front), name(behind));
        Some(format!("is a skewer: it attacks the {front}, with the {behind} behind it"))
    }

    fn capturing(&self) -> Option<String> {
        let (mover, victim) = (self.before.mover(self.mv), self.before.captured(self.mv)?);
        let is_taken_back = self.line.moves.get(1).is_some_and(|reply| reply.to() == self.mv.to());
        Some(if is_taken_back && value(mover) == value(victim) {
            format!("trades your {mover} for the {victim}")
        } else if is_taken_back {
            format!("takes the {victim}, though your {mover} can be taken in return")
        } else {
            format!("takes the {victim}")
        })
    }

    fn defending(&self) -> Option<String> {
        let Some(passed) = self.before.after_null_move() else {
            let way = match (self.before.count_moves(), self.before.mover(self.mv)) {
                (1, _) => "is your only legal move",
                (_, Role::King) => "steps out of check",
                _ => "blocks the check",
            };
            return Some(way.into());
        };
        // A check only puts a threat off.
        if self.after.is_check() {
            return None;
        }
        if threats::mate_in_one(&passed).is_some() && threats::mate_in_one(&self.after).is_none() {
            return Some("stops the mate that your opponent threatens".into());
        }
        let victim = greatest_prey(&passed, Bitboard::FULL)?;
        let is_all_safe = threats::hanging(&self.after).is_empty()
            && material::settled(&self.after) <= material::balance(&self.after)
            && self.kept() >= 0;
        is_all_safe.then(|| format!("saves your {}", piece_on(&self.before, victim)))
    }

    fn pressing(&self) -> Option<String> {
        let Some(again) = self.after.after_null_move() else {
            return Some("gives check".into());
        };
        if threats::mate_in_one(&again).is_some() {
            return Some("threatens mate".into());
        }
        let prey = greatest_prey(&again, !threats::hanging(&self.before));
        let queens = again.pieces(!again.turn(), Role::Queen);
        let queen = again.legal_moves().into_iter().find_map(|next| {
            (next.from() == self.mv.to() && queens.contains(next.to())).then_some(next.to())
        });
        match queen.filter(|_| queen != prey) {
            Some(queen) => Some(format!("attacks the {}", piece_on(&again, queen))),
            None => Some(format!("threatens to win the {}", piece_on(&again, prey?))),
        }
    }

    /// A piece of the learner's that can be won after the move.
    fn piece_left(&self) -> Option<String> {
        let pieces = !self.after.by_role(Role::Pawn);
        greatest_prey(&self.after, pieces).map(|square| piece_on(&self.after, square))
    }

    fn building(&self) -> Option<String> {
        let (us, from, to) = (self.before.turn(), self.mv.from(), self.mv.to());
        let is_at_home = |square: Square| square.relative(us).rank() == 0;
        let is_open = |square: Square| {
            (self.before.by_role(Role::Pawn) & Bitboard::file(square.file())).is_empty()
        };
        let is_passed = self.before.pieces(!us, Role::Pawn).into_iter().all(|other| {
            other.file().abs_diff(to.file()) > 1
                || other.relative(us).rank() <= from.relative(us).rank()
        });
        let to_centre = |square: Square| CENTRE.map(|it| it.distance(square)).into_iter().min();
        let reach = |position: &Position, square| {
            let piece = position.piece_at(square)?;
            Some((attacks::of(piece, square, position.occupied()) & !position.by_color(us)).count())
        };
        Some(match self.before.mover(self.mv) {
            _ if self.mv.kind() == MoveKind::Castle => {
                "castles: the king leaves the centre, and a rook comes out".into()
            }
            Role::Pawn if is_passed => "pushes a pawn that no enemy pawn can stop".into(),
            Role::Pawn if CENTRE.contains(&to) => "puts a pawn in the centre".into(),
            role @ (Role::Knight | Role::Bishop) if is_at_home(from) => {
                format!("brings your {role} into play")
            }
            Role::Rook if is_open(to) && !is_open(from) => "puts your rook on an open file".into(),
            Role::King if to_centre(to) < to_centre(from) => {
                "brings your king nearer the centre".into()
            }
            Role::Pawn | Role::King => return None,
            role if reach(&self.after, to) > reach(&self.before, from) => {
                format!("gives your {role} more squares")
            }
            _ => return None,
        })
    }
}

/// The greatest piece on `squares` whose capture wins material for the side to move.
fn greatest_prey(position: &Position, squares: Bitboard) -> Option<Square> {
    let squares = squares & threats::hanging(position);
    let captures = position.legal_moves().into_iter().filter(|&mv| {
        squares.contains(mv.to())
            && exchange::gains_at_least(position, mv, 1)
            && material::gains(position, mv, PAWN, 1)
    });
    captures.map(Move::to).max_by_key(|&square| position.role_at(square))
}

#[cfg(test)]
mod tests {
    use plylab_rules::Variant;

    use super::*;
    use crate::{entry, testing::played_on, think::Thinker};

    /// The hint, if the engine had to choose `text`.
    fn said(start: &str, moves: &str, text: &str) -> String {
        let start = if start.is_empty() { Position::default() } else { start.parse().unwrap() };
        let game = played_on(Game::new(start, Variant::Standard), moves);
        let mv = entry::read(game.position(), text).unwrap();
        of_hint(&game, &Thinker::default().line(&game, 50_000, &[mv]).unwrap())
    }

    #[test]
    fn a_hint_names_what_the_move_does() {
        for (fen, expected) in [
            ("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8# is checkmate."),
            ("r5k1/5ppp/8/8/8/8/4R3/4R1K1 w - -", "Re8+ forces mate within 2 moves."),
            ("4k3/p7/8/3n4/8/8/P7/3RK3 w - -", "Rxd5 wins the knight."),
            ("4k3/pp6/8/2p5/3N4/8/PPP5/4K3 w - -", "Nf3 saves your knight on d4."),
            ("4r1k1/5ppp/8/8/8/8/PPP2PPP/R3KB2 w - -", "Be2 blocks the check."),
            ("6k1/5pp1/7p/3q4/p7/7P/4NPP1/6K1 w - -", "Nc3 threatens to win the queen on d5."),
            (
                "6k1/pp2pppp/1q6/3p4/8/2N5/PP3PPP/R2Q2K1 w - -",
                "Na4 threatens to win the queen on b6.",
            ),
            ("1n4k1/p4ppp/1q6/8/8/8/5PPP/R2Q2K1 w - -", "Qb1 attacks the queen on b6."),
            (
                "r3k3/7p/8/3N4/8/8/6PP/4K3 w - -",
                "Nc7+ is a fork: it attacks the rook on a8 and the king on e8 at once.",
            ),
            (
                "8/6p1/8/2k4r/8/8/1P6/R3K3 w - -",
                "Ra5+ is a skewer: it attacks the king on c5, with the rook on h5 behind it.",
            ),
            (
                "8/8/8/8/8/5kq1/1P6/7K w - -",
                "b4 plays on, but your opponent can force mate whatever you do.",
            ),
        ] {
            assert_eq!(said(fen, "", expected.split(' ').next().unwrap()), expected);
        }
    }

    #[test]
    fn a_trade_is_called_a_trade() {
        for (moves, expected) in [
            ("d4 d5 h3 Be6 Nf3 c5 Ng5 Nc6", "Nxe6 trades your knight for the bishop."),
            ("e4 e5 Nf3 Nc6 d4 d6 dxe5 dxe5", "Qxd8+ trades your queen for the queen."),
            ("e4 e5 Nf3 Nc6 d4 d6 dxe5 dxe5 Qxd8+", "Kxd8 takes back on d8."),
        ] {
            assert_eq!(said("", moves, expected.split(' ').next().unwrap()), expected);
        }
    }
}
