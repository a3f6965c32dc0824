//! A position, and what can be read off it.

mod material;
mod play;
mod setup;
mod zobrist;

use std::{fmt, str::FromStr, sync::LazyLock};

pub use setup::PositionError;

use crate::{
    Bitboard, Color, Fen, FenError, Move, MoveKind, Piece, Role, Square, Variant, attacks,
};

/// A position that can be played from: each side has one king, and the side that just moved is
/// not in check. It is copied, never unmade.
///
/// ```
/// use plylab_rules::{Color, Position};
///
/// let position: Position = "4k3/8/8/8/8/8/8/4K2R w K - 0 1".parse()?;
/// assert_eq!((position.turn(), position.legal_moves().len()), (Color::White, 15));
/// # Ok::<(), plylab_rules::FenError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Position {
    by_role: [Bitboard; 6],
    by_color: [Bitboard; 2],
    roles: [Option<Role>; 64],
    castling_rooks: Bitboard,
    checkers: Bitboard,
    pinned: Bitboard,
    key: u64,
    halfmove_clock: u16,
    fullmove_number: u16,
    en_passant: Option<Square>,
    turn: Color,
}

impl Position {
    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    /// The squares that hold a piece.
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// The pieces of one side.
    #[inline(always)]
    pub fn by_color(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    /// The pieces of one role, of both sides.
    #[inline(always)]
    pub fn by_role(&self, role: Role) -> Bitboard {
        self.by_role[role.index()]
    }

    /// One side's pieces of one role.
    #[inline(always)]
    pub fn pieces(&self, color: Color, role: Role) -> Bitboard {
        self.by_color(color) & self.by_role(role)
    }

    /// Bishops and queens.
    #[inline(always)]
    pub fn diagonal_sliders(&self) -> Bitboard {
        self.by_role(Role::Bishop) | self.by_role(Role::Queen)
    }

    /// Rooks and queens.
    #[inline(always)]
    pub fn straight_sliders(&self) -> Bitboard {
        self.by_role(Role::Rook) | self.by_role(Role::Queen)
    }

    /// Where `color`'s king stands.
    #[inline(always)]
    pub fn king(&self, color: Color) -> Square {
        Square::from_index(self.pieces(color, Role::King).0.trailing_zeros() as usize)
    }

    /// The role of the piece on `square`.
    #[inline(always)]
    pub fn role_at(&self, square: Square) -> Option<Role> {
        self.roles[square.index()]
    }

    /// The piece on `square`.
    #[inline(always)]
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        let is_white = self.by_color(Color::White).contains(square);
        self.role_at(square).map(|role| role.of(if is_white { Color::White } else { Color::Black }))
    }

    /// The rooks that may still castle.
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The square that a pawn can capture on en passant. There is one only if the capture is legal.
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// The number of the move being played, from 1.
    #[inline(always)]
    pub fn fullmove_number(&self) -> u16 {
        self.fullmove_number
    }

    /// The Zobrist hash of what makes a repetition: pieces, turn, castling and en passant.
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    /// The pieces that give check.
    #[inline(always)]
    pub fn checkers(&self) -> Bitboard {
        self.checkers
    }

    /// Whether the side to move is in check.
    #[inline(always)]
    pub fn is_check(&self) -> bool {
        self.checkers.any()
    }

    /// The pieces of the side to move that are pinned to their king.
    #[inline(always)]
    pub fn pinned(&self) -> Bitboard {
        self.pinned
    }

    /// The pieces of both sides that attack `square`, if only `occupied` blocks the sliders.
    #[inline(always)]
    pub fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawn(Color::White, square) & self.pieces(Color::Black, Role::Pawn))
            | (attacks::pawn(Color::Black, square) & self.pieces(Color::White, Role::Pawn))
            | (attacks::knight(square) & self.by_role(Role::Knight))
            | (attacks::bishop(square, occupied) & self.diagonal_sliders())
            | (attacks::rook(square, occupied) & self.straight_sliders())
            | (attacks::king(square) & self.by_role(Role::King))
    }

    /// The role of the piece that makes a legal move.
    #[inline(always)]
    pub fn mover(&self, mv: Move) -> Role {
        self.role_at(mv.from()).unwrap_or(Role::Pawn)
    }

    /// The role of the piece that a legal move captures.
    #[inline(always)]
    pub fn captured(&self, mv: Move) -> Option<Role> {
        match mv.kind() {
            MoveKind::Normal | MoveKind::Promotion => self.role_at(mv.to()),
            MoveKind::EnPassant => Some(Role::Pawn),
            MoveKind::Castle => None,
        }
    }

    /// Whether a legal move captures or promotes.
    #[inline(always)]
    pub fn is_noisy(&self, mv: Move) -> bool {
        matches!(mv.kind(), MoveKind::EnPassant | MoveKind::Promotion)
            || self.by_color(!self.turn).contains(mv.to())
    }

    /// Chess960 if a castling right is one that standard chess cannot have.
    pub fn variant(&self) -> Variant {
        let is_standard = |color| {
            let rooks = self.castling_rooks & self.by_color(color);
            let corners = Bitboard::file(0) | Bitboard::file(7);
            rooks.is_empty()
                || (self.king(color) == Square::E1.relative(color) && (rooks & !corners).is_empty())
        };
        if Color::ALL.into_iter().all(is_standard) { Variant::Standard } else { Variant::Chess960 }
    }
}

/// The start position of standard chess.
impl Default for Position {
    #[inline]
    fn default() -> Self {
        static START: LazyLock<Position> = LazyLock::new(|| {
            "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
                .parse()
                .expect("the start position is legal")
        });
        *START
    }
}

/// Reads a FEN of either variant.
impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Ok(text.parse::<Fen>()?.to_position(Variant::Chess960)?)
    }
}

/// Writes the FEN.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Fen::new(self).fmt(f)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}
