//! The header that a tracer prints before its answers.
//!
//! ```text
//! phase 24                      the phase of the opening; 0 if the evaluation is not tapered
//! term material 5               a name and a number of weights
//! term pst.knight 64 of knight  a part of what a knight is worth
//! curve danger max(x,0)^2/256   a function of a sum of weights, or two with `;` between them
//! term checks 4 in danger       weights of that sum
//! ```

use plylab_rules::Role;

use super::{Board, Shape, Term};
use crate::data::excerpt;
use crate::fit::{Curve, MAX_SLOTS, STRAIGHT};

const USUAL_PHASE: f64 = 24.0;

/// One slot is the rating gap's.
const MAX_FEATURES: usize = MAX_SLOTS - 1;
const MAX_CURVES: usize = 32;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Header {
    pub(super) phase: f64,
    pub(super) terms: Vec<Term>,
    /// With their names. The first is the straight one, which has none.
    pub(super) curves: Vec<(String, Curve)>,
    /// By feature.
    pub(super) curve_of: Vec<u8>,
}

impl Default for Header {
    fn default() -> Self {
        let curves = vec![(String::new(), Curve::STRAIGHT)];
        Self { phase: USUAL_PHASE, terms: Vec::new(), curves, curve_of: Vec::new() }
    }
}

/// Whether a line belongs to the header. An answer starts with a number.
pub(super) fn is_declaration(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_alphabetic())
}

impl Header {
    pub(super) fn features(&self) -> usize {
        self.curve_of.len()
    }

    pub(super) fn declare(&mut self, line: &str) -> Result<(), String> {
        let declared = match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["phase", phase] => (phase.parse::<u32>().map(|phase| self.phase = phase.into()))
                .map_err(|_| "the phase is not a whole number".into()),
            ["term", name, size, ref marks @ ..] => self.add_term(name, size, marks),
            ["curve", name, ref formulas @ ..] => self.add_curve(name, &formulas.join(" ")),
            _ => Err("expected `term NAME SIZE`, `curve NAME FORMULA` or `phase N`".into()),
        };
        declared.map_err(|cause| format!("bad header line {:?}: {cause}", excerpt(line)))
    }

    fn curve(&self, name: &str) -> Option<u8> {
        self.curves.iter().position(|(known, _)| known == name).map(|number| number as u8)
    }

    fn add_curve(&mut self, name: &str, formulas: &str) -> Result<(), String> {
        if self.curve(name).is_some() {
            return Err("that name is taken".into());
        }
        if self.curves.len() > MAX_CURVES {
            return Err(format!("there are at most {MAX_CURVES} curves"));
        }
        let (middlegame, endgame) = formulas.split_once(';').unwrap_or((formulas, formulas));
        self.curves.push((name.to_owned(), Curve([middlegame.parse()?, endgame.parse()?])));
        Ok(())
    }

    fn add_term(&mut self, name: &str, size: &str, marks: &[&str]) -> Result<(), String> {
        let is_word = |part: &str| {
            is_declaration(part)
                && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        if !name.splitn(2, '.').all(is_word) {
            return Err("a name is `word` or `group.word`, of letters, digits and `_`".into());
        }
        let (first, size) = (self.features(), size.parse().unwrap_or(0));
        if !(1..=MAX_FEATURES - first).contains(&size) {
            return Err(format!(
                "a size is at least 1, and all sizes together at most {MAX_FEATURES}"
            ));
        }
        let (piece, curve, order) = match *marks {
            ["of", piece, ref order @ ..] => {
                let role = Role::ALL.into_iter().find(|role| role.name() == piece);
                let role = role.ok_or("`of` takes pawn, knight, bishop, rook, queen or king")?;
                (Some(role), STRAIGHT, order)
            }
            ["in", curve, ref order @ ..] => {
                let missing = || format!("no `curve {curve} FORMULA` comes before it");
                (None, self.curve(curve).ok_or_else(missing)?, order)
            }
            _ => (None, STRAIGHT, marks),
        };
        let board = |is_top_down| Some(Shape::Board(Board::new(size, piece?, is_top_down)?));
        let shape = match order {
            [] => board(false).unwrap_or(Shape::Plain),
            ["ordered"] => Shape::Scale,
            ["top-down"] => {
                board(true).ok_or("`top-down` is for a table of squares `of` a piece")?
            }
            _ => {
                return Err("the size may be followed by `of PIECE` or `in CURVE`, and then by \
                             `ordered` or `top-down`"
                    .into());
            }
        };
        let term =
            Term { name: name.to_owned(), features: first..first + size, shape, piece, curve };
        if term.is_material() && curve != STRAIGHT {
            return Err("material cannot be in a curve".into());
        }
        // Each name becomes a key in TOML and a constant in C.
        let capitals = term.in_capitals();
        let is_taken = term.group() == "format"
            || self.terms.iter().any(|old| {
                old.name == term.group() || old.group() == name || old.in_capitals() == capitals
            });
        if is_taken {
            return Err("that name is taken".into());
        }
        self.curve_of.resize(first + size, curve);
        self.terms.push(term);
        Ok(())
    }
}
