use std::{fmt, str::FromStr};

use super::excerpt;
use crate::{Fen, FenError};

/// A line of Extended Position Description: a FEN, with or without its move counters, and then
/// operations such as `bm Qg6; id "WAC.001";`. The operations `hmvc` and `fmvn` set the counters.
///
/// ```
/// let epd: plylab_rules::Epd = r#"4k3/8/8/8/8/8/8/4K2R w K - bm O-O Rh8+; id "a; b";"#.parse()?;
/// assert_eq!(epd.operands("bm").unwrap(), ["O-O", "Rh8+"]);
/// assert_eq!(epd.operands("id").unwrap(), ["a; b"]);
/// # Ok::<(), plylab_rules::EpdError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Epd {
    fen: Fen,
    /// Each is an opcode and then its operands.
    operations: Vec<Vec<String>>,
}

/// What is wrong with an EPD line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EpdError {
    /// The position is malformed.
    #[error(transparent)]
    Fen(#[from] FenError),
    /// A quoted operand does not end.
    #[error("the EPD operand `{0}` has no closing quote")]
    Quote(String),
    /// `hmvc` or `fmvn` is not followed by a number.
    #[error("the EPD operation `{0}` needs one number up to 65535")]
    Counter(&'static str),
}

impl Epd {
    /// The position, not yet checked against the rules.
    pub fn fen(&self) -> &Fen {
        &self.fen
    }

    /// Each operation's opcode and operands, in order.
    pub fn operations(&self) -> impl Iterator<Item = (&str, &[String])> {
        let split = self.operations.iter().filter_map(|words| words.split_first());
        split.map(|(opcode, operands)| (opcode.as_str(), operands))
    }

    /// The operands of the first operation with this opcode.
    pub fn operands(&self, opcode: &str) -> Option<&[String]> {
        self.operations().find(|&(other, _)| other == opcode).map(|(_, operands)| operands)
    }

    fn counter(&self, opcode: &'static str) -> Result<Option<u16>, EpdError> {
        match self.operands(opcode) {
            None => Ok(None),
            Some([number]) => number.parse().map(Some).map_err(|_| EpdError::Counter(opcode)),
            Some(_) => Err(EpdError::Counter(opcode)),
        }
    }
}

impl FromStr for Epd {
    type Err = EpdError;

    fn from_str(text: &str) -> Result<Self, EpdError> {
        let mut rest = text;
        for field in 0..6 {
            let (word, after) = split_word(rest.trim_start());
            if field >= 4 && (word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_digit())) {
                break;
            }
            rest = after;
        }
        let fen = text[..text.len() - rest.len()].parse()?;
        let mut epd = Self { fen, operations: parse_operations(rest)? };
        epd.fen.halfmove_clock = epd.counter("hmvc")?.unwrap_or(epd.fen.halfmove_clock);
        epd.fen.fullmove_number = epd.counter("fmvn")?.unwrap_or(epd.fen.fullmove_number).max(1);
        Ok(epd)
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| c.is_whitespace() || c == ';').unwrap_or(text.len()))
}

fn parse_operations(mut rest: &str) -> Result<Vec<Vec<String>>, EpdError> {
    let (mut operations, mut words) = (Vec::new(), Vec::new());
    loop {
        rest = rest.trim_start();
        let word;
        if rest.is_empty() || rest.starts_with(';') {
            if !words.is_empty() {
                operations.push(std::mem::take(&mut words));
            }
            let Some(after) = rest.strip_prefix(';') else { return Ok(operations) };
            rest = after;
            continue;
        } else if let Some(quoted) = rest.strip_prefix('"') {
            (word, rest) = quoted.split_once('"').ok_or_else(|| EpdError::Quote(excerpt(rest)))?;
        } else {
            (word, rest) = split_word(rest);
        }
        words.push(word.to_owned());
    }
}

impl fmt::Display for Epd {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_counters = (self.fen.halfmove_clock, self.fen.fullmove_number) != (0, 1);
        if has_counters {
            write!(f, "{}", self.fen)?
        } else {
            write!(f, "{:#}", self.fen)?
        }
        for words in &self.operations {
            for (place, word) in words.iter().enumerate() {
                // A bare number straight after the position would be read back as a move counter.
                let is_bare = !word.is_empty()
                    && split_word(word).1.is_empty()
                    && (place > 0 || !word.bytes().all(|byte| byte.is_ascii_digit()));
                if is_bare { write!(f, " {word}")? } else { write!(f, " \"{word}\"")? }
            }
            f.write_str(";")?;
        }
        Ok(())
    }
}
