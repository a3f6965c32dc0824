use std::{
    fmt::{self, Write},
    hint::select_unpredictable,
    str::FromStr,
};

use super::excerpt;
use crate::{Bitboard, CastlingSide, Move, MoveKind, Position, Role, Square, attacks};

/// A move in Standard Algebraic Notation, without its check sign.
///
/// ```
/// use plylab_rules::{Position, San};
///
/// let position: Position = "4k3/8/8/8/8/8/4K3/R6R w - -".parse()?;
/// let error = "Rd1".parse::<San>()?.to_move(&position).unwrap_err();
/// assert_eq!(error.to_string(), "Rd1 is ambiguous (rooks on a1 and h1)");
/// let mv = "Ra8".parse::<San>()?.to_move(&position)?;
/// assert_eq!(San::with_suffix(&position, mv).to_string(), "Ra8+");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum San {
    /// Any move but castling.
    Normal {
        /// The piece that moves.
        role: Role,
        /// The file it leaves, from 0, if written.
        file: Option<u8>,
        /// The rank it leaves, from 0, if written.
        rank: Option<u8>,
        /// Whether an `x` is written.
        capture: bool,
        /// The square it goes to.
        to: Square,
        /// What a pawn becomes.
        promotion: Option<Role>,
    },
    /// `O-O` or `O-O-O`.
    Castle(CastlingSide),
}

/// What is wrong with a SAN move.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SanError {
    /// The text is not SAN.
    #[error("`{0}` is not a move in algebraic notation")]
    Syntax(String),
    /// The position has no such move.
    #[error("{0} is illegal")]
    Illegal(San),
    /// Several pieces, of this role and on these squares, can make the move.
    #[error("{} is ambiguous ({}s on {})", .0, .1, list(*.2))]
    Ambiguous(San, Role, Bitboard),
}

fn list(squares: Bitboard) -> String {
    squares.into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" and ")
}

impl San {
    /// The shortest SAN of a legal move.
    #[inline]
    pub fn new(position: &Position, mv: Move) -> Self {
        if let Some(side) = mv.castling_side() {
            return Self::Castle(side);
        }
        let (role, from, to) = (position.mover(mv), mv.from(), mv.to());
        let capture = position.captured(mv).is_some();
        let (needs_file, needs_rank) = if role == Role::Pawn {
            (capture, false)
        } else {
            let rivals = pieces_reaching(position, role, to) ^ from.bit();
            let shares_file = (rivals & Bitboard::file(from.file())).any();
            let shares_rank = (rivals & Bitboard::rank(from.rank())).any();
            (rivals.any() && (shares_rank || !shares_file), shares_file)
        };
        let (file, rank) = (needs_file.then_some(from.file()), needs_rank.then_some(from.rank()));
        Self::Normal { role, file, rank, capture, to, promotion: mv.promotion() }
    }

    /// The SAN of a legal move as a game score has it, with `+` or `#`.
    pub fn with_suffix(position: &Position, mv: Move) -> impl fmt::Display + use<> {
        let (san, after) = (Self::new(position, mv), position.after(mv));
        let suffix = match after.is_check() {
            true if after.is_checkmate() => "#",
            true => "+",
            false => "",
        };
        fmt::from_fn(move |f| write!(f, "{san}{suffix}"))
    }

    /// The legal move that this names. A capture may lack its `x`, but an `x` must capture.
    #[inline(always)]
    pub fn to_move(self, position: &Position) -> Result<Move, SanError> {
        if let Self::Normal { role, file, rank, capture, to, promotion: None } = self
            && capture == position.occupied().contains(to)
            && let Some(mv) = position.sole_plain_move(role, origins(file, rank), to)
        {
            return Ok(mv);
        }
        self.search(position)
    }

    /// As [`to_move`](Self::to_move), by way of the move generator.
    #[inline(never)]
    fn search(self, position: &Position) -> Result<Move, SanError> {
        let us = position.turn();
        let (mut origins, mut found) = (Bitboard::EMPTY, None);
        match self {
            Self::Castle(side) => {
                let king = position.king(us);
                let rooks = position.castling_rooks() & position.by_color(us);
                let rook = rooks.into_iter().find(|&rook| CastlingSide::of(king, rook) == side);
                found =
                    rook.map(|rook| Move::castle(king, rook)).filter(|&mv| position.is_legal(mv));
            }
            Self::Normal { role, file, rank, capture, to, promotion } => {
                // A pawn that leaves its file names it.
                let file = file.or((role == Role::Pawn && !capture).then_some(to.file()));
                let from = position.pieces(us, role) & self::origins(file, rank);
                position.each_move_between(
                    from,
                    to.bit(),
                    #[inline(always)]
                    |mv| {
                        if mv.promotion() == promotion
                            && mv.kind() != MoveKind::Castle
                            && (!capture || position.captured(mv).is_some())
                        {
                            origins |= mv.from().bit();
                            found = Some(mv);
                        }
                    },
                );
                if origins.many() {
                    return Err(SanError::Ambiguous(self, role, origins));
                }
            }
        }
        found.ok_or(SanError::Illegal(self))
    }
}

/// The squares that a written file and rank leave open.
#[inline(always)]
fn origins(file: Option<u8>, rank: Option<u8>) -> Bitboard {
    let on_file =
        select_unpredictable(file.is_some(), Bitboard::file(file.unwrap_or(0)), Bitboard::FULL);
    on_file & rank.map_or(Bitboard::FULL, Bitboard::rank)
}

/// The pieces of `role` that can legally go to `to`, given that one can: so a check is parried
/// there, and only a pin can stop another.
#[inline]
fn pieces_reaching(position: &Position, role: Role, to: Square) -> Bitboard {
    let us = position.turn();
    let pieces = attacks::of(role.of(us), to, position.occupied()) & position.pieces(us, role);
    pieces & (!position.pinned() | attacks::line(position.king(us), to))
}

/// A trailing `+` or `#` is allowed, and not checked.
impl FromStr for San {
    type Err = SanError;

    fn from_str(text: &str) -> Result<Self, SanError> {
        parse(text.strip_suffix(['+', '#']).unwrap_or(text))
            .ok_or_else(|| SanError::Syntax(excerpt(text)))
    }
}

fn parse(text: &str) -> Option<San> {
    let role_of =
        |letter: u8| Role::from_letter(letter.into()).filter(|_| letter.is_ascii_uppercase());
    let (rest, promotion) = match text.as_bytes() {
        b"O-O" => return Some(San::Castle(CastlingSide::King)),
        b"O-O-O" => return Some(San::Castle(CastlingSide::Queen)),
        [rest @ .., b'=', letter] => (rest, Some(role_of(*letter)?)),
        rest => (rest, None),
    };
    let (rest, name) = rest.split_last_chunk::<2>()?;
    let to = Square::from_name(str::from_utf8(name).ok()?)?;
    let (rest, capture) = rest.strip_suffix(b"x").map_or((rest, false), |rest| (rest, true));
    let (rest, role) = match rest {
        [letter @ b'A'..=b'Z', rest @ ..] => (rest, role_of(*letter)?),
        _ => (rest, Role::Pawn),
    };
    let (file, rank) = match *rest {
        [] => (None, None),
        [file @ b'a'..=b'h'] => (Some(file - b'a'), None),
        [rank @ b'1'..=b'8'] => (None, Some(rank - b'1')),
        [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => (Some(file - b'a'), Some(rank - b'1')),
        _ => return None,
    };
    Some(San::Normal { role, file, rank, capture, to, promotion })
}

impl fmt::Display for San {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Castle(CastlingSide::King) => f.write_str("O-O"),
            Self::Castle(CastlingSide::Queen) => f.write_str("O-O-O"),
            Self::Normal { role, file, rank, capture, to, promotion } => {
                let prefix = [
                    (role != Role::Pawn).then_some(role.letter()),
                    file.map(|file| char::from(b'a' + (file & 7))),
                    rank.map(|rank| char::from(b'1' + (rank & 7))),
                    capture.then_some('x'),
                ];
                prefix.into_iter().flatten().try_for_each(|c| f.write_char(c))?;
                to.fmt(f)?;
                promotion.map_or(Ok(()), |role| write!(f, "={}", role.letter()))
            }
        }
    }
}
