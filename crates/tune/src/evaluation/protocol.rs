//! What a tracer prints: a header, and then one answer for each FEN that it reads.
//!
//! ```text
//! phase 24                      the phase of the opening; 0 if the evaluation is not tapered
//! term material 5               a name and a number of weights
//! term pst.knight 64 of knight  a part of what a knight is worth
//! 22 -15 0:3 1 -1 50 -75:2      phase, offset, then INDEX or -INDEX, with :COUNT unless that is 1
//! ```

use plylab_rules::Role;

use super::{Shape, Sink, Term};
use crate::data::excerpt;
use crate::fit::MAX_SLOTS;

const USUAL_PHASE: f64 = 24.0;

/// One slot is the rating gap's.
const MAX_FEATURES: usize = MAX_SLOTS - 1;

const MAX_OFFSET: f64 = 1e6;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Header {
    pub(super) phase: f64,
    pub(super) terms: Vec<Term>,
}

impl Default for Header {
    fn default() -> Self {
        Self { phase: USUAL_PHASE, terms: Vec::new() }
    }
}

/// Whether a line belongs to the header. An answer starts with a number.
pub(super) fn is_declaration(line: &str) -> bool {
    line.starts_with(|first: char| first.is_ascii_alphabetic())
}

impl Header {
    pub(super) fn features(&self) -> usize {
        self.terms.last().map_or(0, |term| term.features.end)
    }

    pub(super) fn declare(&mut self, line: &str) -> Result<(), String> {
        match line.split_ascii_whitespace().collect::<Vec<_>>()[..] {
            ["phase", phase] => {
                self.phase =
                    phase.parse::<u32>().map_err(|_| "the phase is not a whole number")?.into();
                Ok(())
            }
            ["term", name, size] => self.add_term(name, size, None),
            ["term", name, size, "of", piece] => {
                let role = Role::ALL.into_iter().find(|role| role.name() == piece);
                self.add_term(
                    name,
                    size,
                    Some(role.ok_or("`of` takes pawn, knight, bishop, rook, queen or king")?),
                )
            }
            _ => Err("expected `term NAME SIZE`, `term NAME SIZE of PIECE` or `phase N`".into()),
        }
    }

    fn add_term(&mut self, name: &str, size: &str, piece: Option<Role>) -> Result<(), String> {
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
        let shape = if size == 64 && piece.is_some() { Shape::Board } else { Shape::Plain };
        let term = Term { name: name.to_owned(), features: first..first + size, shape, piece };
        // Each name becomes a key in TOML and a constant in C.
        let is_taken = term.group() == "format"
            || self.terms.iter().any(|old| {
                old.name == term.group() || old.group() == name || old.constant() == term.constant()
            });
        if is_taken {
            return Err("that name is taken".into());
        }
        self.terms.push(term);
        Ok(())
    }

    pub(super) fn read_answer(&self, line: &str, sink: &mut impl Sink) -> Result<(), String> {
        let mut words = line.split_ascii_whitespace();
        let mut number = || words.next().and_then(|word| word.parse::<f64>().ok());
        let phase = number().filter(|phase| (0.0..=self.phase).contains(phase));
        let phase = phase
            .ok_or_else(|| format!("it does not start with a phase from 0 to {}", self.phase))?;
        let offset = number().filter(|offset| offset.abs() <= MAX_OFFSET);
        let offset = offset.ok_or("the phase is not followed by an offset in centipawns")?;
        sink.begin(if self.phase > 0.0 { phase / self.phase } else { 1.0 }, offset);
        let features = self.features();
        for word in words {
            let (sign, unsigned) = word.strip_prefix('-').map_or((1, word), |rest| (-1, rest));
            let (index, count) = unsigned.split_once(':').unwrap_or((unsigned, "1"));
            match (index.parse::<usize>(), count.parse::<i16>()) {
                (Ok(index), Ok(count)) if index < features => {
                    sink.count(index, sign * i32::from(count))
                }
                (Ok(index), Ok(_)) => {
                    return Err(format!("index {index} is past the {features} weights declared"));
                }
                _ => {
                    return Err(format!(
                        "{:?} is not INDEX or INDEX:COUNT, with a 16-bit whole count",
                        excerpt(word)
                    ));
                }
            }
        }
        sink.end();
        Ok(())
    }
}
