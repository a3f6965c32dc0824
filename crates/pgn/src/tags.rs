//! Tag pairs: how they are spelt in the wild, and where a game keeps them.

use std::ops::Range;

use memchr::{memchr, memchr3};

use crate::problem::{Fault, excerpt};

/// The tags whose spelling is put right, and which may go without quotes.
const KNOWN_NAMES: [&str; 22] = [
    "Event",
    "Site",
    "Date",
    "Round",
    "White",
    "Black",
    "Result",
    "WhiteElo",
    "BlackElo",
    "FEN",
    "SetUp",
    "Variant",
    "TimeControl",
    "TimeClass",
    "Termination",
    "ECO",
    "Opening",
    "UTCDate",
    "UTCTime",
    "Annotator",
    "PlyCount",
    "EventDate",
];
const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '\'', '’'];
/// Bounds the search for the end of a misspelt tag, which keeps it linear on one endless line.
const MAX_LOOSE_TAG_BYTES: usize = 4 << 10;
const MAX_STRAY_QUOTES: usize = 16;

/// A game's tags, in the order of the file. Names are matched without regard to case.
///
/// ```
/// use plylab_pgn::{Reader, Text};
///
/// let pgn = "[Event \"Open\"]\n[Site \"?\"]\n\n1. e4 *";
/// let (games, _) = Reader::from_text(Text::new("club.pgn", pgn.as_bytes())?).collect()?;
/// let tags = &games[0].tags;
/// assert_eq!(tags.get("event"), Some("Open"));
/// assert_eq!((tags.get("Site"), tags.known("Site")), (Some("?"), None));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Tags {
    text: String,
    /// Each name and value, as ranges of `text`.
    pairs: Vec<(Range<usize>, Range<usize>)>,
    /// The [`signature`] of each name.
    signatures: Vec<u8>,
}

/// A byte that tells most names apart, whatever their case.
#[inline]
fn signature(name: &[u8]) -> u8 {
    let letter = |byte: Option<&u8>| byte.map_or(0, |byte| byte | 0x20);
    (name.len() as u8).wrapping_mul(37) ^ letter(name.first()).wrapping_mul(8) ^ letter(name.last())
}

impl Tags {
    /// The value of the first tag called `name`.
    #[inline]
    pub fn get(&self, name: &str) -> Option<&str> {
        let wanted = signature(name.as_bytes());
        let alike = self.signatures.iter().zip(&self.pairs).filter(|&(&found, _)| found == wanted);
        let (_, value) = alike.map(|(_, pair)| pair).find(|(found, _)| {
            self.text.as_bytes()[found.clone()].eq_ignore_ascii_case(name.as_bytes())
        })?;
        Some(&self.text[value.clone()])
    }

    /// As [`get`](Self::get), but a placeholder such as `?`, `-` or nothing counts as missing.
    #[inline]
    pub fn known(&self, name: &str) -> Option<&str> {
        self.get(name).map(str::trim).filter(|value| !matches!(*value, "" | "?" | "-"))
    }

    /// Every name and value.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(name, value)| (&self.text[name.clone()], &self.text[value.clone()]))
    }

    /// A tag that decides what the game is and has two different values: its name, and those.
    #[inline]
    pub(crate) fn contradiction(&self) -> Option<[&str; 3]> {
        let mut firsts = [None; 4];
        self.pairs.iter().find_map(|(name, value)| {
            let first = match &self.text.as_bytes()[name.clone()] {
                b"White" => &mut firsts[0],
                b"Black" => &mut firsts[1],
                b"Result" => &mut firsts[2],
                b"FEN" => &mut firsts[3],
                _ => return None,
            };
            let Some(first) = *first else {
                *first = Some(value);
                return None;
            };
            let texts = [name, first, value].map(|range| &self.text[range.clone()]);
            (texts[1] != texts[2]).then_some(texts)
        })
    }

    /// Replaces these tags with those of `section`. Returns whether all were spelt by the standard.
    pub(crate) fn read(&mut self, section: &str) -> Result<bool, Fault> {
        self.text.clear();
        self.text.push_str(section);
        self.pairs.clear();
        let mut standard = true;
        let mut at = 0;
        while let Some(&byte) = section.as_bytes().get(at) {
            if byte == b'\n' {
                at += 1;
            } else if let Some((name, value)) = plain_tag(section.as_bytes(), at) {
                at = value.end + 2;
                self.pairs.push((name, value));
            } else {
                let rest = section[at..].trim_start();
                at = section.len() - rest.len();
                if rest.starts_with([';', '%']) {
                    at += line_length(rest);
                } else if let Some(tag) = Tag::split_in_header(rest) {
                    standard &= self.push(&tag);
                    at += tag.length;
                } else if !rest.is_empty() {
                    let line = excerpt(&rest[..line_length(rest)]);
                    return Err(Fault::new(at, format!("cannot read the tag `{line}`")));
                }
            }
        }
        self.signatures.clear();
        self.signatures.extend(
            self.pairs.iter().map(|(name, _)| signature(&self.text.as_bytes()[name.clone()])),
        );
        Ok(standard && !self.pairs.is_empty())
    }

    /// Adds a tag that needs unescaping or mending. Returns whether it was standard.
    fn push(&mut self, tag: &Tag) -> bool {
        let joined = tag.name.replace(' ', "");
        let name = known_name(&joined).unwrap_or(&joined);
        let start = self.text.len();
        self.text.push_str(name);
        let middle = self.text.len();
        let mut chars = tag.value.chars().peekable();
        let mut standard = tag.standard && name == tag.name;
        while let Some(c) = chars.next() {
            let is_escape = c == '\\' && tag.standard;
            let escaped = chars.next_if(|next| is_escape && matches!(next, '"' | '\\'));
            standard &= !is_escape || escaped.is_some();
            self.text.push(escaped.unwrap_or(if c == '\n' { ' ' } else { c }));
        }
        self.pairs.push((start..middle, middle..self.text.len()));
        standard
    }
}

/// The name and value of a tag at `at` that is exactly `[Name "value"]`, with no escapes.
#[inline]
fn plain_tag(bytes: &[u8], at: usize) -> Option<(Range<usize>, Range<usize>)> {
    let [b'[', rest @ ..] = &bytes[at..] else { return None };
    let name = rest.iter().position(|byte| !byte.is_ascii_alphabetic())?;
    let [b' ', b'"', text @ ..] = &rest[name..] else { return None };
    let value = memchr3(b'"', b'\\', b'\n', text)?;
    // `Name` but not `name` or `NAME`, which are looked up among the known names.
    let is_capitalised = rest[0].is_ascii_uppercase() && rest[1].is_ascii_lowercase();
    let start = at + 1 + name + 2;
    (is_capitalised && text[value..].starts_with(b"\"]\n"))
        .then_some((at + 1..at + 1 + name, start..start + value))
}

fn known_name(name: &str) -> Option<&'static str> {
    KNOWN_NAMES.into_iter().find(|known| known.eq_ignore_ascii_case(name))
}

/// The length of the first line of `text`, without its end.
#[inline]
pub(crate) fn line_length(text: &str) -> usize {
    memchr(b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// One tag pair as it was written.
pub(crate) struct Tag<'a> {
    pub(crate) name: &'a str,
    value: &'a str,
    /// The bytes that the whole pair takes.
    pub(crate) length: usize,
    /// Whether it is quoted and closed properly, so that a backslash in the value is an escape.
    standard: bool,
}

impl<'a> Tag<'a> {
    /// The tag that `text` starts with, if it does.
    pub(crate) fn split(text: &'a str) -> Option<Self> {
        Self::split_with(text, |name| known_name(name).is_some())
    }

    /// The same among other tags, where any name may go without quotes.
    fn split_in_header(text: &'a str) -> Option<Self> {
        Self::split_with(text, |name| name.chars().all(char::is_alphabetic))
            .or_else(|| Self::split_comment(text))
    }

    /// A comment among the tags, as a tag called `Comment`.
    pub(crate) fn split_comment(text: &'a str) -> Option<Self> {
        let near = &text[..text.floor_char_boundary(MAX_LOOSE_TAG_BYTES)];
        let (value, _) = near.strip_prefix('{')?.split_once('}')?;
        Some(Self { name: "Comment", value, length: value.len() + 2, standard: false })
    }

    fn split_with(text: &'a str, may_be_bare: impl Fn(&str) -> bool) -> Option<Self> {
        let inside = skip_spaces(text.strip_prefix('[')?);
        let (name, after_name) = inside.split_at(name_length(inside)?);
        let after_name = skip_spaces(after_name.strip_prefix([':', '=']).unwrap_or(after_name));
        let strict = after_name.strip_prefix('"').and_then(strict_value);
        let (value, rest) = match (strict, after_name.strip_prefix(QUOTES)) {
            (Some(found), _) => found,
            (None, Some(quoted)) => loose_value(quoted)?,
            (None, None) => may_be_bare(name).then(|| bare_value(after_name))??,
        };
        Some(Self { name, value, length: text.len() - rest.len(), standard: strict.is_some() })
    }

    /// Whether `text` starts with a tag that has quotes: `[White resigns]` may well be prose.
    pub(crate) fn starts(text: &str) -> bool {
        Tag::split(text).is_some_and(|tag| text[..tag.length].contains(QUOTES))
    }
}

/// The length of the name that `text` starts with. It has two words in `White Elo "1500"`.
fn name_length(text: &str) -> Option<usize> {
    let word_length = |text: &str| text.find(|c: char| !c.is_alphanumeric() && !"_-+.".contains(c));
    let first = word_length(text).filter(|_| text.starts_with(char::is_alphabetic))?;
    let second =
        text[first..].strip_prefix(' ').filter(|rest| rest.starts_with(char::is_uppercase));
    let both = second.and_then(word_length).map(|second| first + 1 + second);
    Some(both.filter(|&both| text[both..].starts_with(" \"")).unwrap_or(first))
}

fn skip_spaces(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n')
}

/// A value that ends at its first unescaped quote, and what follows its bracket.
fn strict_value(text: &str) -> Option<(&str, &str)> {
    let mut at = 0;
    loop {
        at += memchr3(b'"', b'\\', b'\n', text.as_bytes().get(at..)?)?;
        match text.as_bytes()[at..] {
            [b'\\', b'"' | b'\\', ..] => at += 2,
            [b'\\', ..] => at += 1,
            [b'"', ..] => {
                return Some((&text[..at], skip_spaces(&text[at + 1..]).strip_prefix(']')?));
            }
            _ => return None,
        }
    }
}

/// A value with stray quotes or backslashes, a missing quote or bracket, or a wrapped line.
fn loose_value(text: &str) -> Option<(&str, &str)> {
    let near = &text[..text.floor_char_boundary(MAX_LOOSE_TAG_BYTES)];
    let line = &near[..line_length(near)];
    // The closing quote is the first one before a bracket that no other quote of this tag follows.
    let closed = |within: &str| {
        within.match_indices(QUOTES).take(MAX_STRAY_QUOTES).find_map(|(at, quote)| {
            let rest = skip_spaces(&within[at + quote.len()..]).strip_prefix(']')?;
            let is_last = skip_spaces(rest).starts_with('[') || !rest.contains(QUOTES);
            is_last.then(|| (&text[..at], &text[within.len() - rest.len()..]))
        })
    };
    let unclosed = || {
        let value = line.trim_end().strip_suffix(QUOTES).or(line.trim_end().strip_suffix(']'))?;
        Some((value, &text[line.len()..]))
    };
    let wrapped = || {
        let next = near.get(line.len() + 1..).filter(|next| !next.starts_with('['))?;
        closed(&near[..line.len() + 1 + line_length(next)])
    };
    closed(line).or_else(unclosed).or_else(wrapped)
}

/// A value without an opening quote.
fn bare_value(text: &str) -> Option<(&str, &str)> {
    let end =
        text.bytes().take(MAX_LOOSE_TAG_BYTES).position(|byte| matches!(byte, b']' | b'\n'))?;
    let rest = text[end..].strip_prefix(']')?;
    Some((text[..end].trim_end().trim_end_matches('"'), rest))
}
