//! Where in one file some weights are: after a marker, or in the definition of their name.

use super::literal::Literal;
use super::tokens::{Kind, Token};

/// The bare zeros that may pad a table of pairs after a marker.
const MAX_PADDING: usize = 64;

/// What is looked for.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) weights: usize,
    /// Whether each is two numbers.
    pub(super) are_pairs: bool,
}

impl Wanted {
    fn numbers(self) -> usize {
        self.weights * (1 + usize::from(self.are_pairs))
    }
}

/// The numbers of each weight in turn, or why the place does not hold them.
pub(super) type Found = Result<Vec<Literal>, String>;

pub(super) struct Code<'a> {
    pub(super) text: &'a [u8],
    pub(super) tokens: &'a [Token],
}

impl Code<'_> {
    pub(super) fn word(&self, at: usize) -> &[u8] {
        self.tokens.get(at).map_or(&[], |token| &self.text[token.bytes.clone()])
    }

    fn kind(&self, at: usize) -> &Kind {
        self.tokens.get(at).map_or(&Kind::Semicolon, |token| &token.kind)
    }

    /// The token after the bracket that closes the one at `open`.
    fn past_brackets(&self, open: usize) -> usize {
        let mut depth = 0;
        let close = self.tokens[open..].iter().position(|token| {
            depth += i32::from(token.kind == Kind::Open) - i32::from(token.kind == Kind::Close);
            depth == 0
        });
        close.map_or(self.tokens.len(), |close| open + close + 1)
    }

    /// The places from `first` on that are not within a bracket, up to a bracket that closes.
    fn outer(&self, first: usize) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| match self.kind(at) {
            _ if at >= self.tokens.len() => None,
            Kind::Close => None,
            Kind::Open => Some(self.past_brackets(at)),
            _ => Some(at + 1),
        };
        std::iter::successors(Some(first), next)
    }

    /// The weights that the name at this token is defined as. `None` if it is only used here.
    pub(super) fn defined_at(&self, name: usize, wanted: Wanted) -> Option<Found> {
        let first = self.start_of_value(name)?;
        let first = (first..).find(|&at| *self.kind(at) != Kind::Newline)?;
        let ends = [Kind::Comma, Kind::Semicolon, Kind::Newline, Kind::Close];
        let end = self.outer(first).find(|&at| ends.contains(self.kind(at)))?;
        Some(self.weights(first, self.past_type(first, end), wanted))
    }

    /// The end of a value, where `end` may be no more than the comma in `array<Score, 2>{…}`.
    fn past_type(&self, first: usize, end: usize) -> usize {
        let count = |word: &[u8]| (first..end).filter(|&at| self.word(at) == word).count();
        let is_in_type = *self.kind(end) == Kind::Comma && count(b"<") > count(b">");
        let ends = [Kind::Semicolon, Kind::Newline, Kind::Close];
        let true_end = self.outer(end).find(|&at| ends.contains(self.kind(at)));
        true_end.filter(|_| is_in_type).unwrap_or(end)
    }

    /// For `NAME[8] = `, `NAME: Type = `, `#define NAME ` and C++'s `Type NAME{…};`.
    fn start_of_value(&self, name: usize) -> Option<usize> {
        let before = name.checked_sub(1);
        match before.map(|before| self.word(before)) {
            Some(b"define") => return (*self.kind(name + 1) != Kind::Newline).then_some(name + 1),
            Some(b"." | b"->") => return None,
            _ => {}
        }
        let mut after = self.outer(name + 1);
        let at = if self.word(name + 1) == b":" {
            after.find(|&at| {
                matches!(self.kind(at), Kind::Equals | Kind::Newline | Kind::Semicolon)
            })?
        } else {
            after.find(|&at| !matches!(self.word(at), b"[" | b"\n"))?
        };
        let has_type = before
            .is_some_and(|before| *self.kind(before) == Kind::Word || self.word(before) == b">");
        match self.kind(at) {
            Kind::Equals => Some(at + 1),
            _ if has_type && self.word(at) == b"{" && self.word(self.past_brackets(at)) == b";" => {
                Some(at)
            }
            _ => None,
        }
    }

    /// The weights in as many whole lines after this marker as it takes. Another marker ends them.
    pub(super) fn marked_at(&self, marker: usize, wanted: Wanted) -> Found {
        let (first, mut numbers, mut last) = (marker + 1, 0, marker + 1);
        let ends_a_value = [Kind::Semicolon, Kind::Comma, Kind::Close, Kind::Number];
        if marker > 0 && ends_a_value.contains(self.kind(marker - 1)) && self.word(first) == b"\n" {
            return Err("a marker goes before its numbers, and this one ends a line of code".into());
        }
        let mut first_failure = None;
        for at in self.outer(first) {
            numbers +=
                self.tokens[last..at].iter().filter(|token| token.kind == Kind::Number).count();
            last = at;
            match self.kind(at) {
                Kind::Marker(_) => break,
                Kind::Semicolon if numbers == 0 => break,
                Kind::Newline | Kind::Semicolon if numbers >= wanted.numbers() => {
                    match self.weights(first, at, wanted) {
                        Ok(found) => return Ok(found),
                        Err(cause) => first_failure = first_failure.or(Some(cause)),
                    }
                    if numbers > wanted.numbers() + MAX_PADDING {
                        break;
                    }
                }
                _ => {}
            }
        }
        self.weights(first, last, wanted).map_err(|cause| first_failure.unwrap_or(cause))
    }

    /// The numbers among some tokens, each with the bracket that it is directly in.
    fn numbers(&self, first: usize, end: usize) -> Result<Vec<(Literal, Option<usize>)>, String> {
        let (mut numbers, mut open) = (Vec::new(), Vec::new());
        for (at, token) in (first..end).zip(&self.tokens[first..end]) {
            let is_macro = at >= 2 && self.word(at - 2) == b"define";
            let follows_value = at > first
                && matches!(self.kind(at - 1), Kind::Number | Kind::Close | Kind::Word)
                && !is_macro;
            let fault = |cause| {
                format!("`{}` on line {} {cause}", self.word(at).escape_ascii(), token.line)
            };
            match token.kind {
                Kind::Open => open.push(at),
                Kind::Close => drop(open.pop()),
                Kind::Number if self.is_length(at) => {}
                Kind::Word if self.is_named_value(at) => {
                    return Err(fault("is a name, where only plain numbers can be rewritten"));
                }
                Kind::Word if self.is_early_endgame(at) => {
                    return Err(fault("comes first, where the middlegame's weight must"));
                }
                Kind::Number if !follows_value => {
                    let literal = Literal::read(self.text, token.bytes.clone());
                    let literal =
                        literal.ok_or_else(|| fault("is not a decimal number up to a million"))?;
                    numbers.push((literal, open.last().copied()));
                }
                // A size may be a product, as in `TABLE[6 * 64] =`.
                Kind::Operator if numbers.is_empty() && self.is_before_equals(at) => {}
                Kind::Number | Kind::Operator => {
                    return Err(fault("is arithmetic, where only plain numbers can be rewritten"));
                }
                _ => {}
            }
        }
        Ok(numbers)
    }

    /// Whether a number is the length in a type, as in Go's `[64]int{`.
    fn is_length(&self, at: usize) -> bool {
        let is_alone = at > 0 && self.word(at - 1) == b"[" && self.word(at + 1) == b"]";
        is_alone && (*self.kind(at + 2) == Kind::Word || self.word(at + 2) == b"[")
    }

    /// Whether a word is a whole item of a list or of a call, as in `max(A, 1)`.
    fn is_named_value(&self, at: usize) -> bool {
        let is_code = |at: &usize| *self.kind(*at) != Kind::Newline;
        let before = (0..at).rev().find(is_code).map_or(&[][..], |at| self.word(at));
        let after = (at + 1..).find(is_code).map_or(&[][..], |at| self.word(at));
        matches!(before, b"(" | b"{" | b",") && matches!(after, b")" | b"}" | b",")
    }

    /// Whether a word is the endgame's field at the start of a pair, as in `S { eg: 2, mg: 1 }`.
    fn is_early_endgame(&self, at: usize) -> bool {
        let is_field = matches!(&self.word(at).to_ascii_lowercase()[..], b"eg" | b"endgame")
            && matches!(self.word(at + 1), b":" | b"=");
        let mut before = (0..at).rev().filter(|&at| !matches!(self.word(at), b"\n" | b"."));
        is_field && before.next().is_some_and(|at| *self.kind(at) == Kind::Open)
    }

    fn is_before_equals(&self, at: usize) -> bool {
        let mut line = self.tokens[at..].iter().take_while(|token| token.kind != Kind::Newline);
        line.any(|token| token.kind == Kind::Equals)
    }

    fn weights(&self, first: usize, end: usize, wanted: Wanted) -> Found {
        let numbers = self.numbers(first, end)?;
        let brackets: Vec<_> = numbers.chunk_by(|a, b| a.1 == b.1).collect();
        let literals =
            |numbers: &[(Literal, _)]| numbers.iter().map(|number| number.0.clone()).collect();
        if numbers.len() == wanted.numbers() && (!wanted.are_pairs || wanted.weights == 1) {
            return Ok(literals(&numbers));
        }
        if !wanted.are_pairs {
            return Err(format!("it has {} numbers, and not {}", numbers.len(), wanted.weights));
        }
        // Two zeros between pairs are padding. Two alone in their bracket are a pair.
        let is_pair = |numbers: &[(Literal, Option<usize>)]| {
            let inside = |open: usize| &self.tokens[open + 1..self.past_brackets(open)];
            let is_innermost = |open| inside(open).iter().all(|token| token.kind != Kind::Open);
            numbers.len() == 2 && numbers[0].1.is_some_and(is_innermost)
        };
        let (pairs, rest): (Vec<_>, Vec<_>) =
            brackets.iter().copied().partition(|numbers| is_pair(numbers));
        let is_padding = rest.concat().iter().all(|(literal, _)| literal.value == 0.0);
        match brackets[..] {
            _ if pairs.len() == wanted.weights && is_padding => Ok(literals(&pairs.concat())),
            [middlegame, endgame] if [middlegame.len(), endgame.len()] == [wanted.weights; 2] => {
                Ok(middlegame
                    .iter()
                    .zip(endgame)
                    .flat_map(|(a, b)| [a.0.clone(), b.0.clone()])
                    .collect())
            }
            _ if pairs.is_empty() || !is_padding => Err(format!(
                "its {} numbers are neither {} pairs nor a table for each phase",
                numbers.len(),
                wanted.weights
            )),
            _ => Err(format!("it has {} pairs, and not {}", pairs.len(), wanted.weights)),
        }
    }
}
