//! An ending's pieces, and the numbering of its positions.

use plylab_rules::{Color, Piece, Position, Role, Square};

use crate::MAX_PIECES;

const KINGS: usize = 2;
const MIRROR_FILES: usize = 0o07;
const MIRROR_RANKS: usize = 0o70;

/// Where each piece of a [`Material`] stands, in its order.
pub(crate) type Placement = [Square; MAX_PIECES];

/// The pieces of an ending: the two kings, then the others. White is the stronger side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Material {
    pieces: [Piece; MAX_PIECES],
    count: usize,
    has_pawns: bool,
}

impl Material {
    /// `None` for an ending that the tables leave out.
    pub(crate) fn of(position: &Position) -> Option<Self> {
        let has_pawn = |color| position.pieces(color, Role::Pawn).any();
        let is_covered = position.occupied().count() as usize <= MAX_PIECES
            && !Color::ALL.into_iter().all(has_pawn);
        let others = position.occupied() & !position.by_role(Role::King);
        is_covered.then(|| Self::new(others.into_iter().filter_map(|at| position.piece_at(at))))
    }

    fn new(others: impl Iterator<Item = Piece>) -> Self {
        let mut pieces = [Role::King.of(Color::Black); MAX_PIECES];
        pieces[0].color = Color::White;
        let mut count = KINGS;
        for piece in others {
            pieces[count] = piece;
            count += 1;
        }
        let others = &mut pieces[KINGS..count];
        others.sort_unstable_by_key(|piece| std::cmp::Reverse(piece.role));
        let stronger = others.first().map_or(Color::White, |piece| piece.color);
        for piece in &mut *others {
            piece.color = if piece.color == stronger { Color::White } else { Color::Black };
        }
        let has_pawns = others.iter().any(|piece| piece.role == Role::Pawn);
        Self { pieces, count, has_pawns }
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces[..self.count]
    }

    /// The endings that a capture, a promotion or both lead to. Some come twice.
    pub(crate) fn successors(self) -> impl Iterator<Item = Self> {
        let others = self.pieces()[KINGS..].to_vec();
        let mut changed = vec![others.clone()];
        for (index, pawn) in others.iter().enumerate().filter(|(_, it)| it.role == Role::Pawn) {
            changed.extend(Role::PROMOTIONS.map(|role| {
                let mut promoted = others.clone();
                promoted[index] = role.of(pawn.color);
                promoted
            }));
        }
        let without = |pieces: &[Piece], taken: usize| {
            Self::new(pieces.iter().enumerate().filter(|it| it.0 != taken).map(|it| *it.1))
        };
        let all: Vec<Self> = changed
            .iter()
            .flat_map(|pieces| (0..=pieces.len()).map(move |taken| without(pieces, taken)))
            .collect();
        all.into_iter().filter(move |&next| next != self)
    }

    /// How many numbers there are. The board is mirrored until White's king is on the left, and
    /// without pawns until it is in the lower half too. No position is its own mirror image in
    /// either, so moves and their reversals stay one to one.
    pub(crate) fn size(&self) -> usize {
        let king_squares = if self.has_pawns { 32 } else { 16 };
        (king_squares * Color::ALL.len()) << (6 * (self.count - 1))
    }

    #[inline]
    pub(crate) fn number(&self, turn: Color, placement: &Placement) -> usize {
        let king = placement[0];
        let mirror = (MIRROR_FILES * usize::from(king.file() > 3))
            | (MIRROR_RANKS * usize::from(!self.has_pawns && king.rank() > 3));
        let king = king.index() ^ mirror;
        let head = (king / 8 * 4 + king % 8) * 2 + turn.index();
        placement[1..self.count].iter().fold(head, |number, at| number << 6 | (at.index() ^ mirror))
    }

    /// The inverse of [`number`](Self::number).
    #[inline]
    pub(crate) fn placement(&self, mut number: usize) -> (Color, Placement) {
        let mut placement = [Square::A1; MAX_PIECES];
        for square in placement[1..self.count].iter_mut().rev() {
            *square = Square::from_index(number % 64);
            number /= 64;
        }
        let king = number / 2;
        placement[0] = Square::from_index(king / 4 * 8 + king % 4);
        (Color::ALL[number % 2], placement)
    }

    /// The position with this number, if it is legal.
    #[inline]
    pub(crate) fn position(&self, number: usize) -> Option<Position> {
        let (turn, placement) = self.placement(number);
        Position::from_pieces(turn, self.pieces().iter().copied().zip(placement))
    }

    /// The number of a position that has this material, in either colours.
    pub(crate) fn number_of(&self, position: &Position) -> Option<usize> {
        if position.occupied().count() as usize != self.count {
            return None;
        }
        Color::ALL.into_iter().find_map(|stronger| {
            let swap = |color: Color| stronger.pick(color, !color);
            let (mut placement, mut left) = ([Square::A1; MAX_PIECES], position.occupied());
            for (piece, place) in self.pieces().iter().zip(&mut placement) {
                let square = (position.pieces(swap(piece.color), piece.role) & left).first()?;
                left &= !square.bit();
                *place = square.relative(stronger);
            }
            Some(self.number(swap(position.turn()), &placement))
        })
    }
}
