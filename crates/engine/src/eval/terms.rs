//! The names of the weights, and where each lies in the vector.

use std::ops::Range;

use plylab_rules::Role;

/// What the weights of a term stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// One weight, times a count.
    Single,
    /// Each piece of this role takes the weight of its square, from its own side, a1 first.
    BySquare(Role),
    /// Each piece of this role takes the weight of the number of squares it can go to.
    ByMobility(Role),
    /// One weight for each rank from the second to the seventh, times a count.
    ByRank,
    /// Each piece of this role takes the weight of its place beside a king: 15 rows from seven ranks
    /// behind that king to seven ahead, each from no to seven files away.
    ByOffset(Role),
    /// As [`BySquare`](Self::BySquare), with a board for each of the four zones that a king may be in.
    ByZone(Role),
    /// One weight for each of so many cases, of which each is like the next.
    ByCount(usize),
    /// One weight for each of knight, bishop, rook and queen.
    ByPiece,
}

pub(super) const OFFSETS: usize = 15 * 8;
pub(super) const ZONES: usize = 4;
pub(super) const PRESSURES: usize = 20;

/// A named weight, or a table of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// The group: a table in the weights file, and a word for `--terms`.
    pub group: &'static str,
    /// The name within the group.
    pub name: &'static str,
    /// What its weights stand for.
    pub shape: Shape,
    /// The index of its first weight.
    pub offset: usize,
}

impl Term {
    /// The indexes of its weights.
    pub const fn indexes(&self) -> Range<usize> {
        let weights = match self.shape {
            Shape::Single => 1,
            Shape::BySquare(_) => 64,
            Shape::ByMobility(role) => [0, 9, 14, 15, 28, 0][role.index()],
            Shape::ByRank => 6,
            Shape::ByOffset(_) => OFFSETS,
            Shape::ByZone(_) => ZONES * 64,
            Shape::ByCount(cases) => cases,
            Shape::ByPiece => 4,
        };
        self.offset..self.offset + weights
    }

    /// The term of this group and name.
    pub fn find(group: &str, name: &str) -> Option<&'static Self> {
        TERMS.iter().find(|term| term.group == group && term.name == name)
    }
}

/// Lays the terms end to end, and makes a constant of each one's offset. One whose name starts with
/// `_` is reached from the first of its kind, by the piece's role.
macro_rules! terms {
    ($($(#[$doc:meta])* $constant:ident: $group:ident.$name:ident, $shape:expr;)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Place { $($constant),* }

        const LAID_OUT: [Term; [$(Place::$constant),*].len()] = {
            use {Role::*, Shape::*};
            let mut terms = [$(
                Term { group: stringify!($group), name: stringify!($name), shape: $shape, offset: 0 }
            ),*];
            let mut place = 1;
            while place < terms.len() {
                terms[place].offset = terms[place - 1].indexes().end;
                place += 1;
            }
            terms
        };

        $($(#[$doc])* pub(super) const $constant: usize = LAID_OUT[Place::$constant as usize].offset;)*
    };
}

terms! {
    PAWN: material.pawn, Single;
    KNIGHT: material.knight, Single;
    BISHOP: material.bishop, Single;
    ROOK: material.rook, Single;
    QUEEN: material.queen, Single;

    PAWN_SQUARE: pst.pawn, BySquare(Pawn);
    _KNIGHT_SQUARE: pst.knight, BySquare(Knight);
    _BISHOP_SQUARE: pst.bishop, BySquare(Bishop);
    _ROOK_SQUARE: pst.rook, BySquare(Rook);
    _QUEEN_SQUARE: pst.queen, BySquare(Queen);
    KING_SQUARE: pst.king, BySquare(King);

    OWN_KING_OFFSET: own_king.pawn_offset, ByOffset(Pawn);
    _OWN_KING_KNIGHT_OFFSET: own_king.knight_offset, ByOffset(Knight);
    _OWN_KING_BISHOP_OFFSET: own_king.bishop_offset, ByOffset(Bishop);
    _OWN_KING_ROOK_OFFSET: own_king.rook_offset, ByOffset(Rook);
    _OWN_KING_QUEEN_OFFSET: own_king.queen_offset, ByOffset(Queen);
    OWN_KING_ZONE: own_king.pawn_zone, ByZone(Pawn);
    _OWN_KING_KNIGHT_ZONE: own_king.knight_zone, ByZone(Knight);
    _OWN_KING_BISHOP_ZONE: own_king.bishop_zone, ByZone(Bishop);
    _OWN_KING_ROOK_ZONE: own_king.rook_zone, ByZone(Rook);
    _OWN_KING_QUEEN_ZONE: own_king.queen_zone, ByZone(Queen);

    KNIGHT_MOBILITY: mobility.knight, ByMobility(Knight);
    BISHOP_MOBILITY: mobility.bishop, ByMobility(Bishop);
    ROOK_MOBILITY: mobility.rook, ByMobility(Rook);
    QUEEN_MOBILITY: mobility.queen, ByMobility(Queen);

    /// A pawn with another of its side ahead of it.
    DOUBLED: pawns.doubled, Single;
    /// A pawn with none of its side on the files beside it.
    ISOLATED: pawns.isolated, Single;
    /// A pawn that another defends.
    DEFENDED: pawns.defended, Single;
    /// A pawn with another next to it.
    PHALANX: pawns.phalanx, ByRank;
    /// A pawn that no pawn can stop.
    PASSED: pawns.passed, ByRank;
    /// A passed pawn with a piece right in front of it.
    PASSED_BLOCKED: pawns.passed_blocked, ByRank;
    /// How many steps nearer its own king is to a passed pawn's next square than the other king.
    PASSED_ESCORT: pawns.passed_escort, ByRank;

    /// A pawn on one of the three squares in front of its king.
    SHELTER_NEAR: king.shelter_near, Single;
    /// A pawn one rank further on.
    SHELTER_FAR: king.shelter_far, Single;
    /// A king with no pawn of its side on its file.
    KING_OPEN_FILE: king.open_file, Single;
    /// A square beside the other king that a knight attacks; likewise the next three.
    KNIGHT_ATTACK: king.knight_attack, Single;
    _BISHOP_ATTACK: king.bishop_attack, Single;
    _ROOK_ATTACK: king.rook_attack, Single;
    _QUEEN_ATTACK: king.queen_attack, Single;
    /// A file beside the king with no pawn of its side.
    BARE_FILE: king.bare_file, Single;
    /// The king's file or one beside it, with no pawn of the other side.
    EXPOSING_FILE: king.exposing_file, Single;
    /// Having a check from a square where the piece is not lost.
    SAFE_CHECK: king.safe_check, ByPiece;
    /// A square from which a knight, bishop or rook could check, but may be taken.
    UNSAFE_CHECK: king.unsafe_check, Single;
    /// Having a safe check with the queen next to their king.
    CONTACT_CHECK: king.contact_check, Single;
    /// The squares that their king can step to.
    KING_FLIGHTS: king.flights, ByCount(9);
    /// The attacks around their king, with more for weak squares and a safe check.
    PRESSURE: king.pressure, ByCount(PRESSURES);
    PRESSURE_WITH_QUEEN: king.pressure_with_queen, ByCount(PRESSURES);
    /// A square on an open line to their king, while there is a queen to use it.
    OPEN_LINES: king.open_lines, Single;

    /// A knight or bishop that a pawn attacks; and a rook or queen.
    PAWN_ON_MINOR: threats.pawn_on_minor, Single;
    PAWN_ON_MAJOR: threats.pawn_on_major, Single;
    /// A pawn that a knight or bishop attacks, and that is not firmly held.
    MINOR_ON_PAWN: threats.minor_on_pawn, Single;
    MINOR_ON_MINOR: threats.minor_on_minor, Single;
    MINOR_ON_ROOK: threats.minor_on_rook, Single;
    MINOR_ON_QUEEN: threats.minor_on_queen, Single;
    ROOK_ON_PAWN: threats.rook_on_pawn, Single;
    ROOK_ON_MINOR: threats.rook_on_minor, Single;
    ROOK_ON_QUEEN: threats.rook_on_queen, Single;
    KING_ON_MAN: threats.king_on_man, Single;
    /// A pawn that is attacked and not defended; and a piece.
    HANGING_PAWN: threats.hanging_pawn, Single;
    HANGING_PIECE: threats.hanging_piece, Single;
    /// A piece that is attacked twice, and defended by no pawn.
    OUTNUMBERED_PIECE: threats.outnumbered_piece, Single;
    /// Having two of their pieces under threat at once.
    DOUBLE_THREAT: threats.double, Single;
    /// A piece that a pawn can attack by a safe step.
    PAWN_PUSH: threats.pawn_push, Single;
    /// A square that both sides attack, and that they do not hold firmly.
    CONTESTED: threats.contested, Single;

    BISHOP_PAIR: pieces.bishop_pair, Single;
    /// A rook on a file with no pawn.
    ROOK_OPEN_FILE: pieces.rook_open_file, Single;
    /// A rook on a file with only the other side's pawns.
    ROOK_HALF_OPEN_FILE: pieces.rook_half_open_file, Single;
    /// Being the side to move.
    TEMPO: pieces.tempo, Single;
}

/// Every term, in the order of the vector. Later releases add terms, so store names, not indexes.
pub static TERMS: &[Term] = &LAID_OUT;

/// The length of the vector. Each weight has a middlegame and an endgame value.
pub const WEIGHT_COUNT: usize = LAID_OUT[LAID_OUT.len() - 1].indexes().end;
