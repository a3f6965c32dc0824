//! A named weight, or a table of them.

use std::ops::Range;

use plylab_rules::Role;

/// How the weights of a term are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Not at all.
    Plain,
    /// Each is like the next, as for a rank or a number of moves.
    Scale,
    /// One for each square.
    Board(Board),
    /// One or more grids of so many rows of eight, in which each is like those around it.
    Grids { rows: usize },
}

/// A table of squares, rank by rank from the a-file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    /// 64; or 48 without the back ranks; or 32 for the files a to d, which h to e share.
    size: usize,
    /// Whether the far rank comes first, as in a diagram.
    is_top_down: bool,
}

impl Board {
    pub(crate) const WHOLE: Self = Self { size: 64, is_top_down: false };

    /// The table that so many weights of this piece are, if any.
    pub(super) fn new(size: usize, piece: Role, is_top_down: bool) -> Option<Self> {
        matches!((size, piece), (64 | 32, _) | (48, Role::Pawn))
            .then_some(Self { size, is_top_down })
    }

    pub(crate) fn is_mirrored(self) -> bool {
        self.size == 32
    }

    pub(crate) fn files(self) -> usize {
        if self.is_mirrored() { 4 } else { 8 }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Term {
    /// What comes before a dot is its group.
    pub(crate) name: String,
    pub(crate) features: Range<usize>,
    pub(crate) shape: Shape,
    /// The piece whose worth it is part of.
    pub(crate) piece: Option<Role>,
    /// The number of the curve that its weights go through.
    pub(crate) curve: u8,
}

impl Term {
    pub(super) fn group(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }

    pub(crate) fn is_material(&self) -> bool {
        self.group() == "material"
    }

    pub(super) fn is_named_by(&self, word: &str) -> bool {
        word == self.name || word == self.group() || word == "all"
    }

    /// The square of one of its entries, from a1 = 0, if it is a table of squares.
    pub(crate) fn square(&self, entry: usize) -> Option<usize> {
        let Shape::Board(board) = self.shape else { return None };
        let rank = entry / board.files() + usize::from(board.size == 48);
        Some(8 * if board.is_top_down { 7 - rank } else { rank } + entry % board.files())
    }

    /// Its name with no dot.
    pub(crate) fn identifier(&self) -> String {
        self.name.replace('.', "_")
    }

    pub(crate) fn in_capitals(&self) -> String {
        self.identifier().to_ascii_uppercase()
    }

    /// Its name in Rust and C. One with no capital of its own is written as constants usually are.
    pub(super) fn constant(&self) -> String {
        let has_case = self.name.contains(|letter: char| letter.is_ascii_uppercase());
        if has_case { self.identifier() } else { self.in_capitals() }
    }
}
