//! The pieces, each drawn on a square of [`SQUARE_SIZE`].

use std::fmt;

use plylab_rules::{Piece, Role};

/// The side of a square, in SVG units.
pub const SQUARE_SIZE: u32 = 100;

const OUTLINE: &str = "#1c1b1a";
const WHITE: &str = "#fdfbf6";
const BLACK: &str = "#3a3836";

/// Filled outlines from the back to the front, and lines drawn on top of them.
struct Drawing {
    shapes: &'static [&'static str],
    lines: &'static str,
}

/// What every piece but the pawn stands on.
const BASE: &str = "M23 88v-4q0-7 7-7h40q7 0 7 7v4z";

const fn drawing(role: Role) -> Drawing {
    match role {
        Role::Pawn => Drawing {
            shapes: &[
                "M28 88v-4q0-6 6-9q9-6 10-22h12q1 16 10 22q6 3 6 9v4z",
                "M50 21a12.5 12.5 0 1 0 .01 0z",
                "M40 45h20a4 4 0 0 1 0 8h-20a4 4 0 0 1 0-8z",
            ],
            lines: "",
        },
        Role::Knight => Drawing {
            shapes: &[
                "M31 77q0-11 9-18q8-6 9-13q-6 5-14 5q-4 2-7 7q-4 3-9-1q-4-4-1-9q7-10 11-18q3-5 9-8\
                 l1-11l9 9q17 1 24 18q5 14 1 39z",
                BASE,
            ],
            lines: "M38 33l-2 2M55 29q11 7 11 24q0 9-1 16",
        },
        Role::Bishop => Drawing {
            shapes: &[
                "M34 77q7-4 8-12h16q1 8 8 12z",
                "M50 20q-18 14-18 27q0 9 8 13h20q8-4 8-13q0-13-18-27z",
                "M50 10a5.5 5.5 0 1 0 .01 0z",
                "M37 59h26a3.5 3.5 0 0 1 0 7h-26a3.5 3.5 0 0 1 0-7z",
                BASE,
            ],
            lines: "M58 35l-9 12",
        },
        Role::Rook => Drawing {
            shapes: &["M31 77l4-8l2-28l-9-7v-17h10v8h7v-8h10v8h7v-8h10v17l-9 7l2 28l4 8z", BASE],
            lines: "M41 41h18M39 69h22",
        },
        Role::Queen => Drawing {
            shapes: &[
                "M31 77l-1-10l-14-35l17 18l-1-29l12 26l6-30l6 30l12-26l-1 29l17-18l-14 35l-1 10z",
                "M15 25a4.5 4.5 0 1 0 .01 0zM32 14a4.5 4.5 0 1 0 .01 0zM50 9a4.5 4.5 0 1 0 .01 0z\
                 M68 14a4.5 4.5 0 1 0 .01 0zM85 25a4.5 4.5 0 1 0 .01 0z",
                BASE,
            ],
            lines: "M35 67q15-5 30 0",
        },
        Role::King => Drawing {
            shapes: &[
                "M46.5 32v-9h-7v-7h7v-7h7v7h7v7h-7v9z",
                "M31 77l-1-9q-13-10-13-20q1-12 14-12q11 0 19 12q8-12 19-12q13 0 14 12q0 10-13 20l-1 9z",
                "M50 30q-8 1-8 9q0 7 8 20q8-13 8-20q0-8-8-9z",
                BASE,
            ],
            lines: "M35 68q15-5 30 0",
        },
    }
}

/// An SVG group that draws `piece` on the square whose top left corner is the origin.
pub fn piece(piece: Piece) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let Drawing { shapes, lines } = drawing(piece.role);
        let (fill, contrast) = piece.color.pick((WHITE, OUTLINE), (BLACK, WHITE));
        write!(
            f,
            r#"<g fill="{fill}" stroke="{OUTLINE}" stroke-width="3.5" stroke-linejoin="round" stroke-linecap="round">"#
        )?;
        shapes.iter().try_for_each(|shape| write!(f, r#"<path d="{shape}"/>"#))?;
        if !lines.is_empty() {
            write!(f, r#"<path d="{lines}" fill="none" stroke="{contrast}"/>"#)?;
        }
        f.write_str("</g>")
    })
}
