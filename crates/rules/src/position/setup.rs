//! From an unchecked [`Fen`] to a [`Position`].

use super::zobrist;
use crate::{Bitboard, Color, Fen, Piece, Position, Role, Square, Variant};

/// Why a well-formed FEN cannot be played from.
///
/// ```
/// use plylab_rules::{Fen, PositionError, Square, Variant};
///
/// let fen: Fen = "P3k3/8/8/8/8/8/8/4K3 w - -".parse()?;
/// assert_eq!(fen.to_position(Variant::Standard), Err(PositionError::PawnOnBackRank(Square::A8)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// A side has no king, or several.
    #[error("{0} has {1} kings")]
    Kings(Color, u32),
    /// A side has more than 16 pieces.
    #[error("{0} has {1} pieces, and 16 is the most")]
    TooManyPieces(Color, u32),
    /// A pawn stands on the first or the eighth rank.
    #[error("a pawn stands on {0}")]
    PawnOnBackRank(Square),
    /// The king of the side that is not to move is attacked.
    #[error("{0} is in check but is not to move")]
    OppositeCheck(Color),
    /// A castling right does not fit the board.
    #[error("castling right `{0}` has no king and rook of its own on the back rank")]
    Castling(char),
    /// A castling right is one that only Chess960 has.
    #[error("the castling rights are only possible in Chess960")]
    NeedsChess960,
    /// No pawn has just passed the en-passant square.
    #[error("no pawn has just passed the en-passant square {0}")]
    EnPassant(Square),
}

impl Fen {
    /// Checks the position. One that no game can reach is accepted if the rules can be applied to it.
    pub fn to_position(&self, variant: Variant) -> Result<Position, PositionError> {
        let mut position = Position {
            halfmove_clock: self.halfmove_clock,
            fullmove_number: self.fullmove_number,
            ..Position::empty(self.turn)
        };
        let bits = self.board.iter().rev().map(|piece| u64::from(piece.is_some()));
        for square in Bitboard(bits.fold(0, |occupied, bit| occupied << 1 | bit)) {
            if let Some(piece) = self.board[square.index()] {
                position.put(piece.color, piece.role, square);
            }
        }
        position.check_pieces()?;
        for &right in &self.castling {
            position.grant_castling(right).ok_or(PositionError::Castling(right))?;
        }
        if variant == Variant::Standard && position.variant() == Variant::Chess960 {
            return Err(PositionError::NeedsChess960);
        }
        if let Some(square) = self.en_passant {
            if !position.pawn_has_passed(square) {
                return Err(PositionError::EnPassant(square));
            }
            position.offer_en_passant(square);
        }
        position.find_checks_and_pins();
        Ok(position)
    }
}

impl Position {
    /// These pieces, with no right to castle or to take en passant. `None` if two share a square,
    /// or for any [`PositionError`].
    #[inline]
    pub fn from_pieces(
        turn: Color,
        pieces: impl IntoIterator<Item = (Piece, Square)>,
    ) -> Option<Self> {
        let mut position = Self::empty(turn);
        for (piece, square) in pieces {
            if position.occupied().contains(square) {
                return None;
            }
            position.put(piece.color, piece.role, square);
        }
        position.check_pieces().ok()?;
        position.find_checks_and_pins();
        Some(position)
    }

    #[inline]
    fn empty(turn: Color) -> Self {
        Self {
            by_role: Default::default(),
            by_color: Default::default(),
            roles: [None; 64],
            castling_rooks: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: turn.pick(0, zobrist::BLACK_TO_MOVE),
            halfmove_clock: 0,
            fullmove_number: 1,
            en_passant: None,
            turn,
        }
    }

    #[inline]
    fn check_pieces(&self) -> Result<(), PositionError> {
        for color in Color::ALL {
            match (self.pieces(color, Role::King).count(), self.by_color(color).count()) {
                (1, ..=16) => {}
                (1, pieces) => return Err(PositionError::TooManyPieces(color, pieces)),
                (kings, _) => return Err(PositionError::Kings(color, kings)),
            }
        }
        if let Some(square) = (self.by_role(Role::Pawn) & Bitboard::BACK_RANKS).first() {
            return Err(PositionError::PawnOnBackRank(square));
        }
        if (self.attackers(self.king(!self.turn), self.occupied()) & self.by_color(self.turn)).any()
        {
            return Err(PositionError::OppositeCheck(!self.turn));
        }
        Ok(())
    }

    /// `K` and `Q` name the outermost rook of a side, and a file letter the rook on that file.
    fn grant_castling(&mut self, right: char) -> Option<()> {
        let color = if right.is_ascii_uppercase() { Color::White } else { Color::Black };
        let back_rank = Bitboard::relative_rank(color, 0);
        let king = (self.pieces(color, Role::King) & back_rank).first()?;
        let rooks = self.pieces(color, Role::Rook) & back_rank;
        let rook = match right.to_ascii_lowercase() {
            'k' => rooks.last().filter(|&rook| rook > king),
            'q' => rooks.first().filter(|&rook| rook < king),
            file => (rooks & Bitboard::file(file as u8 - b'a')).first(),
        }?;
        let mut granted = (self.castling_rooks & back_rank).into_iter();
        if granted.any(|other| (other > king) == (rook > king)) {
            return None;
        }
        self.castling_rooks |= rook.bit();
        self.key ^= zobrist::castling(rook.bit());
        Some(())
    }

    fn pawn_has_passed(&self, square: Square) -> bool {
        let us = self.turn;
        square.relative(us).rank() == 5
            && self.pieces(!us, Role::Pawn).contains(square.forward(!us))
            && (self.occupied() & (square.bit() | square.forward(us).bit())).is_empty()
    }
}
