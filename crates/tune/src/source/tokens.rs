//! Source code as a list of tokens. It is read as bytes, and no more of its language is known than
//! its comments, strings and brackets.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// The languages whose comments start with `#`. In all others they are C's.
const HASH_COMMENTS: [&str; 8] = ["py", "pyx", "nim", "jl", "rb", "cr", "toml", "ex"];

const MARKER: &str = "plylab:";

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Word,
    /// With its sign. A size or an index is `Other`: one that comes before its line's first `=`, or
    /// ends the brackets of `NAME[…]` or `Type<…>`.
    Number,
    Open,
    Close,
    Equals,
    Comma,
    Semicolon,
    Newline,
    Operator,
    /// A comment that starts with `plylab:`, and the words after that.
    Marker(Vec<String>),
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) bytes: Range<usize>,
    pub(super) line: usize,
}

static WITH_C_COMMENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"//[^\n]* | /\*.*?\*/"));
static WITH_HASH_COMMENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\#[^\n]*"));

/// A comment, a string, a character, a number, a word, an operator that only looks like `=` or `-`,
/// or any other one byte.
fn pattern(comment: &str) -> Regex {
    let pattern = format!(
        r#"(?xs-u) {comment} | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)' | [-+]?\.?[0-9][\w.']* | \w+
           | [-+*/%&|^=!<]= | => | -> | \n | \S"#
    );
    Regex::new(&pattern).expect("the pattern is fixed")
}

pub(super) fn read(text: &[u8], path: &Path) -> Vec<Token> {
    let (pattern, opener) = match path.extension().and_then(|extension| extension.to_str()) {
        Some(extension) if HASH_COMMENTS.contains(&extension) => (&WITH_HASH_COMMENTS, "#"),
        _ => (&WITH_C_COMMENTS, "/"),
    };
    let (mut tokens, mut line) = (Vec::<Token>::new(), 1);
    // Where the line's tokens start, until it has had an `=`.
    let mut declarator = Some(0);
    for found in pattern.find_iter(text) {
        let word = found.as_bytes();
        let is_comment = word.starts_with(opener.as_bytes()) && !matches!(word, b"/" | b"/=");
        let kind = if is_comment { marker(word) } else { Some(kind(word)) };
        match kind {
            Some(Kind::Newline) => declarator = Some(tokens.len()),
            Some(Kind::Equals) if let Some(first) = declarator.take() => {
                let sizes = tokens[first..].iter_mut().filter(|token| token.kind == Kind::Number);
                sizes.for_each(|size| size.kind = Kind::Other);
            }
            _ => {}
        }
        let is_size = match &tokens[..] {
            [.., name, open, _] if word == b"]" => {
                (name.kind == Kind::Word || &text[name.bytes.clone()] == b"]")
                    && &text[open.bytes.clone()] == b"["
            }
            _ => word == b">",
        };
        if let Some(size) = tokens.last_mut().filter(|last| is_size && last.kind == Kind::Number) {
            size.kind = Kind::Other;
        }
        tokens.extend(kind.map(|kind| Token { kind, bytes: found.range(), line }));
        line += memchr::memchr_iter(b'\n', word).count();
    }
    tokens
}

fn kind(word: &[u8]) -> Kind {
    match word {
        b"(" | b"[" | b"{" => Kind::Open,
        b")" | b"]" | b"}" => Kind::Close,
        b"=" => Kind::Equals,
        b"," => Kind::Comma,
        b";" => Kind::Semicolon,
        b"\n" => Kind::Newline,
        b"+" | b"-" | b"*" | b"/" | b"%" | b"?" | b"|" => Kind::Operator,
        [b'0'..=b'9', ..] | [b'-' | b'+' | b'.', b'0'..=b'9' | b'.', ..] => Kind::Number,
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Kind::Word,
        _ => Kind::Other,
    }
}

fn marker(comment: &[u8]) -> Option<Kind> {
    let comment = String::from_utf8_lossy(comment);
    let inside = comment.trim_matches(|c: char| "/*#!".contains(c) || c.is_whitespace());
    let words = inside.strip_prefix(MARKER)?.split_whitespace();
    Some(Kind::Marker(words.map(String::from).collect()))
}
