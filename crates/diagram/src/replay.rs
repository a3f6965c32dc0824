//! A game on one board, which a style sheet steps through.

use std::fmt;

use plylab_rules::{Color, Piece, Position, Role, Square};

use crate::{Board, SQUARE_SIZE, piece};

/// The positions of a game as one `<svg>`. Each piece is drawn once for each stay on a square, and
/// shows while the CSS property `--ply`, the place of a position from 0, is within that stay.
///
/// The page needs [`Replay::definitions`] once.
///
/// ```
/// use plylab_diagram::Replay;
/// use plylab_rules::{Color, Position};
///
/// let start = Position::default();
/// let positions = [start, start.after(start.legal_moves()[0])];
/// let board = Replay::new(&positions, Color::White);
/// let page = format!("{}<div style=--ply:1>{board}</div>", Replay::definitions());
/// assert_eq!(page.matches("<use").count(), 33);
/// ```
#[derive(Clone, Debug)]
pub struct Replay<'a> {
    positions: &'a [Position],
    board: Board,
}

/// The product is 1 or more within a stay and 0 or less outside it, and an opacity is clamped.
const STYLE: &str =
    ".stays>*{opacity:calc((var(--ply) - var(--a) + 1)*(var(--b,var(--a)) - var(--ply) + 1))}";

impl<'a> Replay<'a> {
    /// The `positions` in turn, with the side of `bottom` at the bottom.
    pub fn new(positions: &'a [Position], bottom: Color) -> Self {
        Self { positions, board: Board::new(&Position::default()).seen_by(bottom) }
    }

    /// The shapes and the style that all the replays of a page share. It shows nothing itself.
    pub fn definitions() -> impl fmt::Display {
        fmt::from_fn(|f| {
            write!(
                f,
                r#"<style>{STYLE}</style><svg width="0" height="0" aria-hidden="true" style="position:absolute"><defs>"#
            )?;
            for kind in Color::ALL.into_iter().flat_map(|color| Role::ALL.map(|it| it.of(color))) {
                write!(f, r#"<g id="{}">{}</g>"#, id(kind), piece(kind))?;
            }
            f.write_str("</defs></svg>")
        })
    }

    /// Tints the squares that each move changes.
    fn marks(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colour = crate::board::MARK;
        write!(
            f,
            r#"<g class="stays" fill="{colour}" fill-opacity=".5" transform="scale({SQUARE_SIZE})">"#
        )?;
        for (ply, pair) in (1..).zip(self.positions.windows(2)) {
            let squares = (pair[0].occupied() | pair[1].occupied()).into_iter();
            write!(f, r#"<path style="--a:{ply}" d=""#)?;
            for square in squares.filter(|&it| pair[0].piece_at(it) != pair[1].piece_at(it)) {
                let (x, y) = self.board.corner(square);
                write!(f, "M{} {}h1v1h-1", x / SQUARE_SIZE, y / SQUARE_SIZE)?;
            }
            f.write_str(r#""/>"#)?;
        }
        f.write_str("</g>")
    }

    fn stays(&self, f: &mut fmt::Formatter<'_>, square: Square) -> fmt::Result {
        let ((x, y), mut first) = (self.board.corner(square), 0);
        for stay in self.positions.chunk_by(|a, b| a.piece_at(square) == b.piece_at(square)) {
            if let Some(standing) = stay[0].piece_at(square) {
                let (id, last) = (id(standing), first + stay.len() - 1);
                write!(
                    f,
                    r##"<use href="#{id}" x="{x}" y="{y}" style="--a:{first};--b:{last}"/>"##
                )?;
            }
            first += stay.len();
        }
        Ok(())
    }
}

fn id(piece: Piece) -> impl fmt::Display {
    let (color, role) = (piece.color.pick('w', 'b'), b"PNBRQK"[piece.role.index()]);
    fmt::from_fn(move |f| write!(f, "{color}{}", char::from(role)))
}

impl fmt::Display for Replay<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = 8 * SQUARE_SIZE;
        write!(
            f,
            r#"<svg class="board" viewBox="0 0 {size} {size}" role="img" aria-label="The board">"#
        )?;
        self.board.squares(f)?;
        self.marks(f)?;
        self.board.coordinates(f)?;
        f.write_str(r#"<g class="stays">"#)?;
        (!plylab_rules::Bitboard::EMPTY)
            .into_iter()
            .try_for_each(|square| self.stays(f, square))?;
        f.write_str("</g></svg>")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_is_drawn_once_for_each_stay_on_a_square() {
        let positions =
            ["7k/P7/8/8/8/8/8/K7 w - -", "Q6k/8/8/8/8/8/8/K7 b - -", "Q7/7k/8/8/8/8/8/K7 w - -"]
                .map(|fen| fen.parse().unwrap());
        let svg = Replay::new(&positions, Color::White).to_string();
        let stays = [
            ("wK", 0, 700, 0, 2),
            ("wP", 0, 100, 0, 0),
            ("wQ", 0, 0, 1, 2),
            ("bK", 700, 0, 0, 1),
            ("bK", 700, 100, 2, 2),
        ];
        assert_eq!(svg.matches("<use").count(), stays.len());
        for (id, x, y, first, last) in stays {
            let stay = format!(r##""#{id}" x="{x}" y="{y}" style="--a:{first};--b:{last}""##);
            assert!(svg.contains(&stay), "{stay}");
        }
    }
}
