//! A position, with marked squares and arrows.

use std::fmt;

use plylab_rules::{Bitboard, Color, Position, Square};

use crate::pieces::{SQUARE_SIZE, piece};

const LIGHT: &str = "#ece0c8";
const DARK: &str = "#b3946f";
pub(crate) const MARK: &str = "#f2d53c";
const COORDINATES: &str = "#5c4830";

/// What an arrow says about its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Arrow {
    /// A move to play: green.
    Good,
    /// A move to avoid: red, and hollow so that colour is not all that tells them apart.
    Bad,
}

/// A diagram. Its [`Display`](fmt::Display) is one `<svg>` element, which fills the width it is given.
#[derive(Clone, Debug)]
#[must_use]
pub struct Board {
    position: Position,
    bottom: Color,
    marked: Bitboard,
    arrows: Vec<(Square, Square, Arrow)>,
}

impl Board {
    /// The position as White sees it.
    pub fn new(position: &Position) -> Self {
        Self {
            position: *position,
            bottom: Color::White,
            marked: Bitboard::EMPTY,
            arrows: Vec::new(),
        }
    }

    /// Puts the side of `color` at the bottom.
    pub fn seen_by(self, color: Color) -> Self {
        Self { bottom: color, ..self }
    }

    /// Tints these squares.
    pub fn mark(self, squares: Bitboard) -> Self {
        Self { marked: self.marked | squares, ..self }
    }

    /// Draws an arrow above the pieces.
    pub fn arrow(mut self, from: Square, to: Square, arrow: Arrow) -> Self {
        self.arrows.push((from, to, arrow));
        self
    }

    /// The top left corner of `square`.
    pub(crate) fn corner(&self, square: Square) -> (u32, u32) {
        let (file, rank) = (u32::from(square.file()), u32::from(square.rank()));
        let (column, row) = self.bottom.pick((file, 7 - rank), (7 - file, rank));
        (column * SQUARE_SIZE, row * SQUARE_SIZE)
    }

    fn fill(
        &self,
        f: &mut fmt::Formatter<'_>,
        squares: Bitboard,
        colour: &str,
        opacity: f32,
    ) -> fmt::Result {
        write!(f, r#"<path fill="{colour}" opacity="{opacity}" d=""#)?;
        for (x, y) in squares.into_iter().map(|square| self.corner(square)) {
            write!(f, "M{x} {y}h{SQUARE_SIZE}v{SQUARE_SIZE}h-{SQUARE_SIZE}z")?;
        }
        f.write_str(r#""/>"#)
    }

    pub(crate) fn squares(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = 8 * SQUARE_SIZE;
        write!(f, r#"<path fill="{LIGHT}" d="M0 0H{size}V{size}H0z"/>"#)?;
        self.fill(f, Bitboard::DARK, DARK, 1.0)
    }

    pub(crate) fn coordinates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, r#"<g font-family="sans-serif" font-size="24" fill="{COORDINATES}">"#)?;
        for square in Bitboard::rank(self.bottom.pick(0, 7)) {
            let ((x, y), file) = (self.corner(square), char::from(b'a' + square.file()));
            write!(
                f,
                r#"<text x="{}" y="{}">{file}</text>"#,
                x + SQUARE_SIZE - 17,
                y + SQUARE_SIZE - 6
            )?;
        }
        for square in Bitboard::file(self.bottom.pick(0, 7)) {
            let (x, y) = self.corner(square);
            write!(f, r#"<text x="{}" y="{}">{}</text>"#, x + 3, y + 22, square.rank() + 1)?;
        }
        f.write_str("</g>")
    }

    /// The arrow is drawn along the x axis from the middle of its first square, and then turned.
    fn draw_arrow(
        &self,
        f: &mut fmt::Formatter<'_>,
        from: Square,
        to: Square,
        arrow: Arrow,
    ) -> fmt::Result {
        let middle = |square| {
            <[u32; 2]>::from(self.corner(square)).map(|edge| f64::from(edge + SQUARE_SIZE / 2))
        };
        let ([x, y], [to_x, to_y]) = (middle(from), middle(to));
        let (tip, degrees) = ((to_x - x).hypot(to_y - y), (to_y - y).atan2(to_x - x).to_degrees());
        let neck = tip - 42.0;
        let paint = match arrow {
            Arrow::Good => r##"fill="#15803d" fill-opacity=".85""##,
            Arrow::Bad => {
                r##"fill="#fca5a5" fill-opacity=".6" stroke="#c81e1e" stroke-width="6" stroke-linejoin="round""##
            }
        };
        write!(
            f,
            r#"<path {paint} transform="translate({x} {y})rotate({degrees:.1})" d="M24-10H{neck:.0}V-27L{tip:.0} 0L{neck:.0} 27V10H24z"/>"#
        )
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = 8 * SQUARE_SIZE;
        write!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="board" viewBox="0 0 {size} {size}" role="img"><title>{}</title>"#,
            self.position
        )?;
        self.squares(f)?;
        self.fill(f, self.marked, MARK, 0.5)?;
        self.coordinates(f)?;
        for square in self.position.occupied() {
            let (x, y) = self.corner(square);
            if let Some(standing) = self.position.piece_at(square) {
                write!(f, r#"<g transform="translate({x} {y})">{}</g>"#, piece(standing))?;
            }
        }
        self.arrows
            .iter()
            .try_for_each(|&(from, to, arrow)| self.draw_arrow(f, from, to, arrow))?;
        f.write_str("</svg>")
    }
}

#[cfg(test)]
mod tests {
    use plylab_rules::Role;

    use super::*;

    #[test]
    fn each_side_sees_its_own_first_rank_at_the_bottom() {
        let position: Position = "7k/8/8/8/8/8/8/K7 w - -".parse().unwrap();
        for color in Color::ALL {
            let svg = Board::new(&position).seen_by(color).to_string();
            assert!(svg.contains(&format!("translate(0 700)\">{}", piece(Role::King.of(color)))));
            assert!(svg.contains(&format!("translate(700 0)\">{}", piece(Role::King.of(!color)))));
        }
    }

    #[test]
    fn an_arrow_points_from_square_to_square() {
        let svg =
            Board::new(&Position::default()).arrow(Square::E2, Square::E4, Arrow::Good).to_string();
        assert!(svg.contains("translate(450 650)rotate(-90.0)") && svg.contains("L200 0"));
    }
}
