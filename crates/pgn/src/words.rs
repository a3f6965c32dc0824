//! The small words of movetext, in the ways that people spell them: results, numbers and glyphs.

use crate::GameResult;
use crate::notation::{self, CAPTURE_SIGNS};

pub(crate) const DASHES: [char; 7] = ['-', '‐', '‑', '‒', '–', '—', '−'];
pub(crate) const NULL_MOVES: [&str; 4] = ["--", "Z0", "0000", "@@@@"];

/// Signs that stand for a NAG, with the longer of any two that start alike first.
const GLYPHS: [(&str, u8); 35] = [
    ("!!", 3),
    ("??", 4),
    ("!?", 5),
    ("?!", 6),
    ("!", 1),
    ("?", 2),
    ("‼", 3),
    ("⁇", 4),
    ("⁉", 5),
    ("⁈", 6),
    ("□", 7),
    ("+/=", 14),
    ("+=", 14),
    ("⩲", 14),
    ("=/+", 15),
    ("=+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+--", 20),
    ("--+", 21),
    ("+-", 18),
    ("-+", 19),
    ("=/∞", 44),
    ("=", 10),
    ("∞", 13),
    ("~", 13),
    ("⨀", 22),
    ("↑", 36),
    ("→", 40),
    ("⇆", 132),
    ("∆", 140),
    ("⌓", 142),
];

/// White space, the invisible characters that come with text from the web, and commas.
pub(crate) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | '\0' | '\u{200b}'..='\u{200f}' | '\u{2060}')
}

/// The length of the word that `text` starts with. A promotion such as `g8(Q)` is one word.
pub(crate) fn word_length(text: &str) -> usize {
    let ends_word = |c| is_space(c) || matches!(c, '{' | '(' | ')' | ';' | '$' | '*');
    let end = text.find(ends_word).unwrap_or(text.len());
    let mut after = text[end..].chars();
    match (after.next(), after.next(), after.next()) {
        (Some('('), Some(piece), Some(')'))
            if text[..end].ends_with(['1', '8', '=']) && !matches!(piece, '!' | '?' | '=') =>
        {
            let rest = after.as_str();
            text.len() - rest.len() + rest.find(ends_word).unwrap_or(rest.len())
        }
        _ => end,
    }
}

/// Ever longer starts of `text` that may be one move in several words, being joined by a lone
/// letter at the front or by signs: `N f3`, `e2 - e4`, `Q x d5`, `e8 = Q`.
pub(crate) fn spaced_moves(text: &str) -> impl Iterator<Item = &str> {
    /// As many as `O - O - O` has.
    const MAX_SPACES: usize = 4;
    let is_sign = |word: &str| {
        word.parse()
            .is_ok_and(|c: char| DASHES.contains(&c) || CAPTURE_SIGNS.contains(&c) || c == '=')
    };
    let mut length = word_length(text);
    let mut is_open = text[..length].parse::<char>().is_ok();
    (0..MAX_SPACES).map_while(move |_| {
        let rest = text[length..].trim_start_matches(is_space);
        let next = &rest[..word_length(rest)];
        let is_joined = !next.is_empty() && (is_open || is_sign(next));
        (length, is_open) = (text.len() - rest.len() + next.len(), is_sign(next));
        is_joined.then_some(&text[..length])
    })
}

/// A written move in plain characters, and the NAGs that follow it, the last first.
pub(crate) fn spelling(written: &str) -> (String, Vec<u8>) {
    let plain = written.chars().filter_map(|c| match c {
        // A Russian keyboard has files and a capture sign that only look Latin.
        'а' => Some('a'),
        'с' => Some('c'),
        'е' => Some('e'),
        'х' => Some('x'),
        // A soft hyphen, and the selectors that a phone puts after a figurine.
        '\u{ad}' | '\u{fe0e}' | '\u{fe0f}' => None,
        c if DASHES.contains(&c) => Some('-'),
        c => Some(c).filter(|&c| !is_space(c)),
    });
    let (mut word, mut nags) = (plain.collect::<String>(), Vec::new());
    while let Some((shorter, nag)) = split_last_nag(&word).filter(|_| !NULL_MOVES.contains(&&*word))
    {
        word.truncate(shorter.len());
        nags.push(nag);
    }
    (word, nags)
}

fn looks_like_move(written: &str) -> bool {
    notation::looks_like_move(&spelling(written).0)
}

/// Whether any word of `text` has the shape of a move.
pub(crate) fn has_move(text: &str) -> bool {
    text.split(|c| is_space(c) || c == '.').any(looks_like_move)
}

/// The NAG that `text` starts with, as `$14` or as a sign, and what follows it.
pub(crate) fn split_nag(text: &str) -> Option<(u8, &str)> {
    match text.strip_prefix('$') {
        Some(digits) => {
            split_digits(digits).and_then(|(nag, rest)| Some((nag.try_into().ok()?, rest)))
        }
        None => GLYPHS.iter().find_map(|&(glyph, nag)| Some((nag, text.strip_prefix(glyph)?))),
    }
}

/// The NAG that `word` ends with, and what comes before it.
fn split_last_nag(word: &str) -> Option<(&str, u8)> {
    GLYPHS.iter().find_map(|&(glyph, nag)| Some((word.strip_suffix(glyph)?, nag)))
}

pub(crate) fn split_digits(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// The move number that `text` starts with, whether it has Black's dots, and what follows it.
pub(crate) fn split_number(text: &str) -> Option<(u32, bool, &str)> {
    // Castling may be written with zeros, and no number starts with one.
    let (number, after_digits) = split_digits(text).filter(|_| !text.starts_with('0'))?;
    let rest = after_digits.trim_start_matches(['.', '…', ' ', '\u{a0}']);
    let dots = &after_digits[..after_digits.len() - rest.len()];
    let for_black = dots.contains('…') || dots.matches('.').count() > 1;
    (!dots.is_empty() || rest.is_empty() || rest.starts_with(char::is_whitespace))
        .then_some((number, for_black, rest))
}

/// The result that `text` starts with, and what follows it.
pub(crate) fn split_result(text: &str) -> Option<(GameResult, &str)> {
    /// One side's score, in half points.
    fn split_score(text: &str) -> Option<(u8, &str)> {
        let halves = ["1/2", "½", "0.5", "0,5", ".5"].map(|half| (half, 1));
        let mut scores = halves.into_iter().chain([("1", 2), ("0", 0), ("O", 0)]);
        scores.find_map(|(score, halves)| Some((halves, text.strip_prefix(score)?)))
    }
    if let Some(rest) = text.strip_prefix('*') {
        return Some((GameResult::Unknown, rest));
    }
    let (white, after_white) = split_score(text)?;
    let joined =
        after_white.trim_start_matches(' ').strip_prefix(|c| c == ':' || DASHES.contains(&c));
    let black = joined.and_then(|rest| split_score(rest.trim_start_matches(' ')));
    let (result, rest) = match (white, black) {
        (2, Some((0, rest))) => (GameResult::WhiteWins, rest),
        (0, Some((2, rest))) => (GameResult::BlackWins, rest),
        (1, Some((1, rest))) => (GameResult::Draw, rest),
        (1, None) if joined.is_none() => (GameResult::Draw, after_white),
        _ => return None,
    };
    (!rest.starts_with(char::is_alphanumeric)).then_some((result, rest))
}

/// Whether the last word of `text` is a result.
#[inline]
pub(crate) fn ends_in_result(text: &str) -> bool {
    /// The bytes in `1/2 — 1/2`.
    const LONGEST: usize = 11;
    let text = text.trim_end();
    if [" 1-0", " 0-1", " 1/2-1/2"].iter().any(|result| text.ends_with(result)) {
        return true;
    }
    if !text.ends_with(['0', '1', '2', '5', '*', '½']) {
        return false;
    }
    (text.len().saturating_sub(LONGEST)..text.len()).rev().any(|at| {
        let is_word_start = at == 0 || !text.as_bytes()[at - 1].is_ascii_alphanumeric();
        is_word_start
            && text.get(at..).and_then(split_result).is_some_and(|(_, rest)| rest.is_empty())
    })
}

/// Whether `text` starts as a game without tags does: with `1.` and a move, or with two moves.
pub(crate) fn starts_movetext(text: &str) -> bool {
    const LOOKED_AT_BYTES: usize = 1 << 10;
    let mut text = &text[..text.floor_char_boundary(LOOKED_AT_BYTES)];
    if let Some((_, rest)) = text.strip_prefix('{').and_then(|comment| comment.split_once('}')) {
        text = rest.trim_start();
    }
    let (text, moves_needed) = match (split_number(text), text.strip_prefix("1)")) {
        (Some((1, false, rest)), _) | (_, Some(rest)) => (rest, 1),
        _ if text.starts_with(char::is_whitespace) => return false,
        _ => (text, 2),
    };
    let words = text
        .split(|c: char| c.is_whitespace() || c == ',' || c == '{')
        .filter(|word| !word.is_empty());
    words.take(moves_needed).filter(|word| looks_like_move(word)).count() == moves_needed
}
