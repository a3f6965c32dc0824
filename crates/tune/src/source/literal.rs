//! One number in an author's source, and how to write another in its manner.

use std::ops::Range;

const MAX_WEIGHT: f64 = 1e6;

/// A number with a decimal point is written with at least so many decimals.
const DECIMALS: usize = 2;

const SUFFIXES: [&str; 11] = ["", "f", "F", "d", "L", "i8", "i16", "i32", "i64", "f32", "f64"];

#[derive(Clone, Debug)]
pub(super) struct Literal {
    /// Its sign, digits and point, without a suffix such as `f` or `i16`.
    pub(super) bytes: Range<usize>,
    pub(super) value: f64,
    decimals: usize,
}

impl Literal {
    /// `None` unless the token at `bytes` is a decimal number.
    pub(super) fn read(text: &[u8], bytes: Range<usize>) -> Option<Self> {
        let token = str::from_utf8(&text[bytes.clone()]).ok()?;
        let (digits, suffix) =
            token.split_at(token.find(char::is_alphabetic).unwrap_or(token.len()));
        let digits = digits.trim_end_matches('_');
        let value = digits.replace(['_', '\''], "").parse::<f64>().ok()?;
        let decimals = digits.split_once('.').map_or(0, |(_, after)| after.len().max(DECIMALS));
        let bytes = bytes.start..bytes.start + digits.len();
        (SUFFIXES.contains(&suffix) && value.abs() <= MAX_WEIGHT).then_some(Self {
            bytes,
            value,
            decimals,
        })
    }

    /// The spaces before it, and the byte before those.
    fn lead(&self, text: &[u8]) -> (usize, u8) {
        let before = &text[..self.bytes.start];
        let spaces = before.iter().rev().take_while(|&&byte| byte == b' ').count();
        (spaces, before[..before.len() - spaces].last().copied().unwrap_or(b'\n'))
    }

    /// Whether it has more spaces before it than plain code would give it, to line up with others.
    pub(super) fn is_padded(&self, text: &[u8]) -> bool {
        match self.lead(text) {
            (_, b'\n' | b'\t') => false,
            (spaces, b'(' | b'[') => spaces > 0,
            (spaces, _) => spaces > 1,
        }
    }

    /// The bytes to replace, and their new text, unless `value` rounds to the same. In columns, a
    /// number keeps its right edge if there is room.
    pub(super) fn edit(
        &self,
        text: &[u8],
        value: f64,
        is_in_columns: bool,
    ) -> Option<(Range<usize>, String)> {
        let step = 10f64.powi(self.decimals as i32);
        // Adding zero turns -0 into 0.
        let rounded = (value * step).round() / step + 0.0;
        let digits = format!("{rounded:.*}", self.decimals);
        let (spaces, before) = if is_in_columns { self.lead(text) } else { (0, b' ') };
        let gap = if matches!(before, b'(' | b'[') { 0 } else { spaces.min(1) };
        let width = if is_in_columns { spaces - gap + self.bytes.len() } else { 0 };
        let bytes = self.bytes.start - (spaces - gap)..self.bytes.end;
        (rounded != self.value).then(|| (bytes, format!("{digits:>width$}")))
    }
}
