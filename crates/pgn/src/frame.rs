//! Cuts text into games without reading their moves, so that workers can take them from there.

use std::ops::Range;
use std::sync::Arc;

use memchr::{memchr_iter, memchr2, memchr3};

use crate::download::{self, Item};
use crate::problem::{MAX_GAME_BYTES, excerpt};
use crate::tags::{Tag, line_length};
use crate::{Text, words};

/// How far past the end of a game we may look to be sure that it is the end.
const LOOKAHEAD_BYTES: usize = 8 << 10;
/// A tag that comes again with no blank line before it starts a new game only after this many.
const MIN_TAGS_OF_A_GAME: usize = 3;

/// A stretch of text: one game, or something else that the user should hear about.
#[derive(Debug)]
pub(crate) struct Frame {
    pub(crate) kind: Kind,
    /// Where it lies in its batch's text.
    pub(crate) span: Range<usize>,
    /// Its first line, from 1.
    pub(crate) line: u64,
    /// The number of games in the file up to and including this frame.
    pub(crate) number: u64,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Kind {
    /// A game, whose movetext starts this many bytes in.
    Game { movetext: usize, ends_file: bool },
    /// A game that cannot be read at all.
    Lost(String),
    /// A warning about text outside any game.
    Stray(String),
}

/// Some whole frames of one input.
#[derive(Debug, Default)]
pub(crate) struct Batch {
    pub(crate) file: Arc<str>,
    /// The number of games in the inputs before this one.
    pub(crate) earlier_games: u64,
    pub(crate) text: String,
    pub(crate) frames: Vec<Frame>,
    /// The text was made from JSON, so its lines are not those of the file.
    pub(crate) is_download: bool,
}

/// Reads one input, a batch at a time.
pub(crate) struct Framer {
    input: Text,
    file: Arc<str>,
    /// Text that has been read but belongs to the next batch.
    rest: String,
    line: u64,
    games: u64,
    earlier_games: u64,
    /// The last thing seen was stray text, which is reported once however long it goes on.
    in_stray_text: bool,
    /// The rest of an oversized game is being passed over.
    in_lost_game: bool,
    /// Whether the input is JSON, once some of it has been read.
    is_download: Option<bool>,
    ended: bool,
}

impl Framer {
    /// Starts on `input`, which comes after the one that `previous` has read.
    pub(crate) fn new(input: Text, previous: Option<&Self>) -> Self {
        Self {
            file: input.name().into(),
            input,
            rest: String::new(),
            line: 1,
            games: 0,
            earlier_games: previous.map_or(0, |previous| previous.earlier_games + previous.games),
            in_stray_text: false,
            in_lost_game: false,
            is_download: None,
            ended: false,
        }
    }

    /// Fills `batch` with the next frames, which may be none. Returns false after the last.
    pub(crate) fn fill(&mut self, batch: &mut Batch) -> bool {
        if self.ended {
            return false;
        }
        batch.file = Arc::clone(&self.file);
        batch.earlier_games = self.earlier_games;
        batch.frames.clear();
        batch.text.clear();
        batch.text.push_str(&self.rest);
        let mut more = self.input.append_block(&mut batch.text);
        // A long game is scanned from its start each time, so the text has to double in between.
        while matches!(more, Ok(true)) && batch.text.len() < 2 * self.rest.len() {
            more = self.input.append_block(&mut batch.text);
        }
        self.ended = !matches!(more, Ok(true));
        batch.is_download = *self.is_download.get_or_insert_with(|| download::starts(&batch.text));
        if batch.is_download {
            self.convert(batch);
        } else {
            let framed = self.cut(&batch.text, &mut batch.frames);
            self.rest.clear();
            self.rest.push_str(&batch.text[framed..]);
        }
        if let Err(error) = more {
            // A game that runs up to the break is only part of one.
            let unfinished = batch.frames.pop_if(|frame| {
                matches!(frame.kind, Kind::Game { ends_file: true, .. })
                    && !words::ends_in_result(&batch.text[frame.span.clone()])
            });
            self.games += u64::from(unfinished.is_none());
            let cause =
                format!("the file is damaged or cut short, and reading it ends here: {error}");
            batch.frames.push(self.frame(Kind::Lost(cause), 0..0));
        } else if self.ended && self.games == 0 {
            self.line = 1;
            batch.frames.push(self.frame(Kind::Stray("no games found".into()), 0..0));
        }
        true
    }

    /// Replaces the JSON in `batch` with the PGN of its whole games.
    fn convert(&mut self, batch: &mut Batch) {
        let json = std::mem::take(&mut batch.text);
        let (items, used) = download::split(&json, self.ended);
        let mut counted = 0;
        for Item { at, pgn } in items {
            self.line += count_lines(&json[std::mem::replace(&mut counted, at)..at]);
            self.games += 1;
            let start = batch.text.len();
            let kind = match pgn {
                Ok(pgn) if pgn.len() > MAX_GAME_BYTES => oversized(),
                Ok(pgn) => {
                    batch.text.push_str(&pgn);
                    let movetext = game_extent(&pgn).map_or(0, |(movetext, _)| movetext);
                    Kind::Game { movetext, ends_file: false }
                }
                Err(cause) => Kind::Lost(cause),
            };
            batch.frames.push(self.frame(kind, start..batch.text.len()));
        }
        self.line += count_lines(&json[counted..used]);
        self.rest = json[used..].to_owned();
        if self.rest.len() > download::MAX_BYTES {
            let limit = download::MAX_BYTES >> 20;
            let cause = format!(
                "a JSON value is longer than the limit of {limit} MiB, and reading ends here"
            );
            (self.games, self.ended) = (self.games + 1, true);
            batch.frames.push(self.frame(Kind::Lost(cause), 0..0));
        }
    }

    /// Appends the frames that are certain to be whole, and returns where they end.
    fn cut(&mut self, text: &str, frames: &mut Vec<Frame>) -> usize {
        let sure_up_to =
            if self.ended { text.len() } else { text.len().saturating_sub(LOOKAHEAD_BYTES) };
        let mut at = 0;
        while at < sure_up_to {
            let rest = &text[at..];
            let game =
                if self.in_lost_game && !Tag::starts(rest) { None } else { game_extent(rest) };
            let length = game.map_or_else(|| stray_length(rest), |(_, length)| length);
            let is_oversized = length > MAX_GAME_BYTES;
            if at + length > sure_up_to && !is_oversized {
                break;
            }
            let span = at..at + length;
            if let Some((movetext, _)) = game {
                self.games += 1;
                (self.in_stray_text, self.in_lost_game) = (false, is_oversized);
                let kind = if is_oversized {
                    oversized()
                } else {
                    Kind::Game { movetext, ends_file: span.end == text.len() }
                };
                frames.push(self.frame(kind, span.clone()));
            } else if let Some(warning) = self.stray_warning(&rest[..length]) {
                frames.push(self.frame(Kind::Stray(warning), span.clone()));
            }
            self.line += count_lines(&rest[..length]);
            at = span.end;
        }
        at
    }

    fn frame(&self, kind: Kind, span: Range<usize>) -> Frame {
        Frame { kind, span, line: self.line, number: self.games }
    }

    fn stray_warning(&mut self, line: &str) -> Option<String> {
        let line = line.trim_matches(|c: char| c.is_whitespace() || c == '\0');
        let is_escaped = line.is_empty() || line.starts_with(['%', ';']);
        if is_escaped || self.in_stray_text || self.in_lost_game {
            return None;
        }
        self.in_stray_text = true;
        let what = match line.as_bytes() {
            [b'<', ..] => "what looks like a web page",
            [b'{' | b'[', b'"' | b'{', ..] => "what looks like JSON",
            _ if line.contains('\0') => "what looks like binary data or UTF-16",
            _ => "text",
        };
        Some(format!("ignored {what} outside any game, starting `{}`", excerpt(line)))
    }
}

fn oversized() -> Kind {
    Kind::Lost(format!("it is longer than the limit of {} MiB", MAX_GAME_BYTES >> 20))
}

pub(crate) fn count_lines(text: &str) -> u64 {
    memchr_iter(b'\n', text.as_bytes()).count() as u64
}

/// The first line of `text` with its end, or as much of it as comes before a tag.
fn stray_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let mut at = 0;
    while let Some(found) = memchr2(b'\n', b'[', &bytes[at..]) {
        at += found;
        if bytes[at] == b'\n' {
            return at + 1;
        }
        if at > 0 && !text.starts_with(['%', ';']) && starts_header(&text[at..]) {
            return at;
        }
        at += 1;
    }
    text.len()
}

/// Whether `text` starts with two tags in a row, which prose hardly does.
fn starts_header(text: &str) -> bool {
    Tag::split(text).is_some_and(|tag| Tag::starts(text[tag.length..].trim_start()))
}

/// If a game starts on the first line of `text`: where its movetext starts, and where it ends.
fn game_extent(text: &str) -> Option<(usize, usize)> {
    let line = text.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
    let has_tags = line.starts_with("[Event \"") || Tag::starts(line) || starts_header(line);
    if !has_tags {
        return words::starts_movetext(line).then(|| (0, movetext_end(text, 0)));
    }
    let (tags_end, has_movetext) = tags_end(text, text.len() - line.len());
    Some((tags_end, if has_movetext { movetext_end(text, tags_end) } else { tags_end }))
}

/// Where the tags that begin at `start` end, and whether what follows is this game's movetext.
fn tags_end(text: &str, start: usize) -> (usize, bool) {
    let bytes = text.as_bytes();
    // The first tag up to its value, such as `[Event ` or `[ Event"`.
    let name = text.len() - text[start + 1..].trim_start().len();
    let first_name = &bytes[start..name + memchr2(b' ', b'"', &bytes[name..]).map_or(0, |n| n + 1)];
    let (mut at, mut count) = (start, 0);
    let mut after_blank_line = false;
    loop {
        let rest = &text[at..];
        match rest.as_bytes() {
            [b'[', second, ..] if *second != b'%' => {
                let repeats_first = count >= MIN_TAGS_OF_A_GAME
                    && first_name.get(1) == Some(second)
                    && rest.as_bytes().starts_with(first_name);
                if repeats_first || (after_blank_line && repeats_tag(&text[start..at], rest)) {
                    return (at, false);
                }
                at += tag_length(rest);
                count += 1;
                after_blank_line = false;
            }
            [b'\n', ..] => {
                after_blank_line |= bytes[at - 1] == b'\n';
                at += 1;
            }
            [b';' | b'%', ..] => at += line_length(rest),
            [b'{', ..] if !after_blank_line => {
                let comment = Tag::split_comment(rest).filter(|comment| {
                    let next = rest[comment.length..].trim_start();
                    Tag::starts(next) && !repeats_tag(&text[start..at], next)
                });
                let Some(comment) = comment else { return (at, true) };
                at += comment.length;
            }
            _ => match rest.chars().next() {
                Some(space) if space.is_whitespace() => at += space.len_utf8(),
                _ => return (at, true),
            },
        }
    }
}

/// The length of the tag that `text` starts with, or of its line if it is none.
#[inline]
fn tag_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    match memchr2(b']', b'\n', bytes) {
        Some(end) if bytes[end - 1..].starts_with(b"\"]\n") => end + 2,
        _ => Tag::split(text).map_or_else(|| line_length(text), |tag| tag.length),
    }
}

/// Whether the tag that `next` starts with is already among the last lines of `section`.
fn repeats_tag(section: &str, next: &str) -> bool {
    const LINES_SEARCHED: usize = 64;
    Tag::split(next).is_some_and(|next| {
        let mut earlier = section.rsplit('[').take(LINES_SEARCHED);
        earlier.any(|tag| {
            tag.split([' ', '"']).next().is_some_and(|name| name.eq_ignore_ascii_case(next.name))
        })
    })
}

/// Where the movetext that begins at `start` ends, with the blank lines after it.
fn movetext_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let mut at = start;
    let mut line_end = at + line_length(&text[at..]);
    // The last words outside comments.
    let mut last_words = "";
    // Up to here there is known to be no move, so a move 1 would be this game's own.
    let mut prose_end = start;
    at += plain_comments(&bytes[at..line_end]);
    loop {
        let found = memchr3(b'{', b';', b'[', &bytes[at..line_end]).map_or(line_end, |n| at + n);
        let moves = text[at..found].trim_end();
        if !moves.is_empty() {
            last_words = moves;
        }
        at = match bytes.get(found) {
            None => return found,
            Some(b'{') => match comment_end(text, found) {
                Ok(end) => end,
                Err(next_game) => return next_game,
            },
            Some(b';') => line_end,
            Some(b'[') if Tag::starts(&text[found..]) || starts_header(&text[found..]) => {
                return found;
            }
            Some(b'[') => found + 1,
            Some(_) => {
                let next = text[found..].trim_start();
                let next_at = text.len() - next.len();
                let is_over = if words::ends_in_result(last_words) {
                    !next.starts_with(['{', '(', ')', '$', ';'])
                } else {
                    !last_words.is_empty()
                        && starts_over(text, start..found, next_at)
                        && words::has_move(&text[std::mem::replace(&mut prose_end, found)..found])
                };
                if is_over {
                    return next_at;
                }
                if next.starts_with('%') { next_at + line_length(next) } else { next_at }
            }
        };
        if at > line_end {
            line_end = at + line_length(&text[at..]);
        }
    }
}

/// How much of a line can be passed over without a look at each comment: up to the end of the last
/// one, if a word follows that and nothing before it could start a tag or a comment to the line's end.
fn plain_comments(line: &[u8]) -> usize {
    let Some(end) = memchr::memrchr(b'}', line) else { return 0 };
    // No early exit, so that it is vectorised.
    let is_odd = line[..end].iter().zip(&line[1..]).fold(false, |is_odd, (&byte, &next)| {
        is_odd | (byte == b';') | ((byte == b'[') & (next != b'%'))
    });
    let has_word =
        line[end + 1..].trim_ascii_start().first().is_some_and(u8::is_ascii_alphanumeric);
    if has_word && !is_odd { end + 1 } else { 0 }
}

/// Whether, after `moves` with no result, a blank line and a new move 1 follow at `next`.
fn starts_over(text: &str, moves: Range<usize>, next: usize) -> bool {
    let Some(after_number) = text[next..].strip_prefix("1.") else { return false };
    let so_far =
        &text.as_bytes()[moves.start.max(moves.end.saturating_sub(LOOKAHEAD_BYTES))..moves.end];
    count_lines(&text[moves.end..next]) > 1
        && !after_number.trim_start().starts_with(['.', '…'])
        && memchr_iter(b'(', so_far).count() <= memchr_iter(b')', so_far).count()
}

/// The end of the comment that opens at `open` or, if it is never closed, of its game.
///
/// A tag at the start of a line belongs to the next game unless a closing brace comes soon after it,
/// and before any opening one.
fn comment_end(text: &str, open: usize) -> Result<usize, usize> {
    let bytes = text.as_bytes();
    let mut at = open;
    loop {
        at += memchr2(b'}', b'\n', &bytes[at..]).ok_or(text.len())? + 1;
        if bytes[at - 1] == b'}' {
            return Ok(at);
        }
        if Tag::starts(text[at..].trim_start_matches([' ', '\t'])) {
            let near = &bytes[at..bytes.len().min(at + LOOKAHEAD_BYTES)];
            let close = memchr2(b'{', b'}', near).filter(|&brace| near[brace] == b'}');
            return close.map(|brace| at + brace + 1).ok_or(at);
        }
    }
}
