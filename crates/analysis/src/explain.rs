//! Why a bad move is bad, in the terms that a coach would use.

pub(crate) use plylab_formats::analyse::Reason;
use plylab_pgn::comment::Eval;
use plylab_rules::{Bitboard, Ending, Move, Position, Role, San};
use plylab_tactics::{exchange, threats};

/// The least material that counts as a piece: a knight for a pawn.
const PIECE: i32 = 200;

/// A bad move and what is known around it. Evaluations are from the view of its player.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub(crate) position: Position,
    pub(crate) played: Move,
    pub(crate) before: Eval,
    pub(crate) after: Eval,
    /// How the rules end the game after the move.
    pub(crate) ending: Option<Ending>,
    /// An engine's best move, and its best reply to the move played.
    pub(crate) best: Option<Move>,
    pub(crate) refutation: Option<Move>,
    /// What the opponent did play.
    pub(crate) reply: Option<Move>,
}

impl Case {
    pub(crate) fn reason(&self) -> Reason {
        match (self.ending, self.before, self.after) {
            (Some(Ending::Stalemate), ..) => Reason::Stalemate,
            (Some(_), ..) => Reason::Draw,
            (_, Eval::Mate(1..), _) => Reason::MissedMate,
            (.., Eval::Mate(..0)) => Reason::AllowedMate,
            _ if self.hung_piece().is_some() => Reason::HungPiece,
            _ if self.allowed_fork().is_some() => Reason::AllowedFork,
            _ if self.missed_capture().is_some() => Reason::MissedCapture,
            _ if self.missed_fork().is_some() => Reason::MissedFork,
            _ => Reason::Other,
        }
    }

    /// The reason in a sentence, and the squares that it speaks of.
    pub(crate) fn explanation(&self) -> (String, Bitboard) {
        let (here, next) = (&self.position, &self.position.after(self.played));
        let plain = |sentence: String| Some((sentence, Bitboard::EMPTY));
        let starting = |position, mv: Option<Move>| {
            mv.map(|mv| format!(", starting with {}", San::with_suffix(position, mv)))
                .unwrap_or_default()
        };
        let found = match (self.reason(), self.before, self.after) {
            (Reason::Stalemate, ..) => {
                plain("It leaves the opponent without a legal move: stalemate, and a draw.".into())
            }
            (Reason::Draw, ..) => {
                self.ending.and_then(|ending| plain(format!("It draws the game by {ending}.")))
            }
            (Reason::MissedMate, Eval::Mate(moves), _) => {
                plain(format!("There was a mate in {moves}."))
            }
            (Reason::AllowedMate, _, Eval::Mate(moves)) => {
                let mate = threats::mate_in_one(next);
                plain(match mate {
                    Some(mv) => {
                        format!("It allows mate at once, by {}.", San::with_suffix(next, mv))
                    }
                    None => format!(
                        "It allows a mate in {}{}.",
                        -moves,
                        starting(next, self.refutation)
                    ),
                })
            }
            (Reason::HungPiece, ..) => self.hung_piece().map(|mv| {
                let (victim, capture) = (victim(next, mv), San::with_suffix(next, mv));
                (format!("It leaves {victim} to be taken by {capture}."), mv.to().bit())
            }),
            (Reason::AllowedFork, ..) => self.allowed_fork().map(|(mv, targets)| {
                (
                    format!(
                        "It allows {}, which forks {}.",
                        San::with_suffix(next, mv),
                        names(next, targets)
                    ),
                    targets,
                )
            }),
            (Reason::MissedCapture, ..) => self.missed_capture().map(|mv| {
                (
                    format!("{} would have won {}.", San::with_suffix(here, mv), victim(here, mv)),
                    mv.to().bit(),
                )
            }),
            (Reason::MissedFork, ..) => self.missed_fork().map(|(mv, targets)| {
                (
                    format!(
                        "{} would have forked {}.",
                        San::with_suffix(here, mv),
                        names(here, targets)
                    ),
                    targets,
                )
            }),
            _ => self.refutation.and_then(|mv| {
                plain(format!("The reply {} punishes it.", San::with_suffix(next, mv)))
            }),
        };
        found.unwrap_or_default()
    }

    /// The capture that the move allows, if that takes a piece more than the move itself took.
    fn hung_piece(&self) -> Option<Move> {
        let next = self.position.after(self.played);
        let capture = self.refutation.or_else(|| Some(threats::best_capture(&next)?.0))?;
        let taken = self.position.captured(self.played).map_or(0, exchange::value);
        let is_piece = next.captured(capture)? != Role::Pawn;
        (is_piece && exchange::gain(&next, capture) - taken >= PIECE).then_some(capture)
    }

    fn allowed_fork(&self) -> Option<(Move, Bitboard)> {
        let reply = self.refutation.or(self.reply)?;
        Some((reply, threats::fork(&self.position.after(self.played), reply)?))
    }

    fn missed_capture(&self) -> Option<Move> {
        let capture = self.best.or_else(|| Some(threats::best_capture(&self.position)?.0))?;
        let is_piece = self.position.captured(capture)? != Role::Pawn;
        (is_piece
            && capture.to() != self.played.to()
            && exchange::gain(&self.position, capture) >= PIECE)
            .then_some(capture)
    }

    fn missed_fork(&self) -> Option<(Move, Bitboard)> {
        Some((self.best?, threats::fork(&self.position, self.best?)?))
    }
}

fn victim(position: &Position, capture: Move) -> String {
    format!("the {} on {}", position.captured(capture).unwrap_or(Role::Pawn), capture.to())
}

fn names(position: &Position, squares: Bitboard) -> String {
    let mut roles: Vec<Role> =
        squares.into_iter().filter_map(|square| position.role_at(square)).collect();
    roles.sort_by(|a, b| b.cmp(a));
    match roles[..] {
        [one, other] if one == other => format!("both {one}s"),
        [ref others @ .., last] => {
            let others: Vec<_> = others.iter().map(|role| role.name()).collect();
            format!("{} and {last}", others.join(", "))
        }
        [] => String::new(),
    }
}
