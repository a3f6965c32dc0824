//! Writes PGN in the standard's export format.

use std::fmt::{Display, Write};

use plylab_rules::{Color, Move, Position, San, Variant};

use crate::notes::at_ply;
use crate::{Game, GameResult, Note, Variation};

const MAX_LINE_BYTES: usize = 79;
/// The tags that come first in every game, before `Result`, with what stands for a missing one.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// Appends one game to a string.
///
/// ```
/// use plylab_pgn::{GameResult, Writer};
/// use plylab_rules::{Position, San, Variant};
///
/// let (mut pgn, start) = (String::new(), Position::default());
/// let tags = [("White", "new"), ("Black", "base")];
/// let mut writer = Writer::new(&mut pgn, &tags, start, Variant::Standard, GameResult::Draw);
/// writer.play("e4".parse::<San>()?.to_move(&start)?);
/// writer.comment(format_args!("+0.30/{} 0.1s", 12));
/// writer.finish();
/// assert!(pgn.ends_with("[Result \"1/2-1/2\"]\n\n1. e4 {+0.30/12 0.1s} 1/2-1/2\n\n"));
/// # Ok::<(), plylab_rules::SanError>(())
/// ```
#[must_use = "a game is ended by `finish`"]
pub struct Writer<'a> {
    out: &'a mut String,
    result: GameResult,
    position: Position,
    /// The position before the last move.
    previous: Position,
    /// Where the current line of text starts in `out`.
    line_start: usize,
    /// Black's move needs its number, as something stands between it and White's.
    interrupted: bool,
    /// A variation has opened, and its `(` goes with the next token.
    opening: bool,
    scratch: String,
}

impl<'a> Writer<'a> {
    /// Writes the seven standard tags and then the rest of `tags`. `Result`, `SetUp`, `FEN` and, for
    /// Chess960, `Variant` come from the other arguments.
    pub fn new(
        out: &'a mut String,
        tags: &[(&str, impl AsRef<str>)],
        start: Position,
        variant: Variant,
        result: GameResult,
    ) -> Self {
        for (name, missing) in ROSTER {
            let given = tags.iter().find(|(given, _)| *given == name);
            write_tag(out, name, given.map_or(missing, |(_, value)| value.as_ref()));
        }
        write_tag(out, "Result", result.as_str());
        let is_chess960 = variant == Variant::Chess960;
        for (name, value) in tags {
            let is_ours =
                matches!(*name, "Result" | "SetUp" | "FEN") || (is_chess960 && *name == "Variant");
            if !is_ours && ROSTER.iter().all(|(written, _)| written != name) {
                write_tag(out, name, value.as_ref());
            }
        }
        if is_chess960 {
            write_tag(out, "Variant", "Chess960");
        }
        if is_chess960 || start != Position::default() {
            write_tag(out, "SetUp", "1");
            write_tag(out, "FEN", &start.to_string());
        }
        out.push('\n');
        let (line_start, scratch) = (out.len(), String::new());
        Self {
            out,
            result,
            position: start,
            previous: start,
            line_start,
            interrupted: true,
            opening: false,
            scratch,
        }
    }

    /// Writes a legal move.
    pub fn play(&mut self, mv: Move) {
        self.write_move(San::with_suffix(&self.position, mv), self.position.after(mv));
    }

    fn write_move(&mut self, san: impl Display, next: Position) {
        let number = self.position.fullmove_number();
        match self.position.turn() {
            Color::White => self.token(format_args!("{number}. {san}")),
            Color::Black if self.interrupted => self.token(format_args!("{number}... {san}")),
            Color::Black => self.token(san),
        }
        self.previous = std::mem::replace(&mut self.position, next);
        self.interrupted = false;
    }

    /// Writes a numeric annotation glyph.
    pub fn nag(&mut self, nag: u8) {
        self.token(format_args!("${nag}"));
    }

    /// Writes a comment. PGN cannot escape braces, so they become parentheses.
    pub fn comment(&mut self, text: impl Display) {
        let mut comment = std::mem::take(&mut self.scratch);
        comment.clear();
        let _ = write!(comment, "{{{text}");
        if comment[1..].contains(|c: char| c == '{' || c == '}' || c.is_control()) {
            let safe = comment[1..].chars().map(|c| match c {
                '{' => '(',
                '}' => ')',
                c if c.is_control() => ' ',
                c => c,
            });
            comment = std::iter::once('{').chain(safe).collect();
        }
        comment.push('}');
        // A line may break at a space, but not inside a command such as `[%clk 0:01:00]`, and not
        // where the next would start like a tag or an escape.
        let (mut start, mut in_command) = (0, false);
        if comment.len() > MAX_LINE_BYTES {
            for (at, pair) in comment.as_bytes().windows(2).enumerate() {
                in_command = (in_command || pair == b"[%") && pair[0] != b']';
                if pair[0] == b' ' && !in_command && !matches!(pair[1], b'[' | b'%' | b' ') {
                    self.token(&comment[start..at]);
                    start = at + 1;
                }
            }
        }
        self.token(&comment[start..]);
        self.scratch = comment;
        self.interrupted = true;
    }

    /// Writes legal moves that could have been played in place of the last one.
    pub fn variation(&mut self, variation: &Variation) {
        if variation.moves.is_empty() {
            return;
        }
        let (resume, start) = (self.position, self.previous);
        (self.position, self.interrupted, self.opening) = (start, true, true);
        at_ply(&variation.notes, 0).for_each(|note| self.note(note));
        for (ply, &mv) in (1..).zip(&variation.moves) {
            match (mv, self.position.after_null_move()) {
                (Some(mv), _) => self.play(mv),
                (None, Some(next)) => self.write_move("--", next),
                (None, None) => break,
            }
            at_ply(&variation.notes, ply).for_each(|note| self.note(note));
        }
        if self.out.len() - self.line_start >= MAX_LINE_BYTES {
            self.out.push('\n');
            self.line_start = self.out.len();
        }
        self.out.push(')');
        (self.position, self.previous, self.interrupted) = (resume, start, true);
    }

    /// Writes any kind of note.
    pub fn note(&mut self, note: &Note) {
        match note {
            Note::Nag(nag) => self.nag(*nag),
            Note::Comment(text) => self.comment(text),
            Note::Variation(variation) => self.variation(variation),
        }
    }

    /// Writes the result and the blank line after it.
    pub fn finish(mut self) {
        self.token(self.result.as_str());
        self.out.push_str("\n\n");
    }

    /// Writes `text` after a space, which becomes a line end if the line gets too long.
    fn token(&mut self, text: impl Display) {
        let space = self.out.len();
        let starts_line = space == self.line_start;
        if !starts_line {
            self.out.push(' ');
        }
        if std::mem::take(&mut self.opening) {
            self.out.push('(');
        }
        let _ = write!(self.out, "{text}");
        if !starts_line && self.out.len() - self.line_start > MAX_LINE_BYTES {
            self.out.replace_range(space..=space, "\n");
            self.line_start = space + 1;
        }
    }
}

pub(crate) fn write_tag(out: &mut String, name: &str, value: &str) {
    // A name must start with a letter, and be ASCII.
    out.push_str(if name.starts_with(|c: char| c.is_ascii_alphabetic()) { "[" } else { "[X" });
    out.extend(name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }));
    out.push_str(" \"");
    for c in value.chars() {
        if c == '"' || c == '\\' {
            out.push('\\');
        }
        out.push(if c.is_control() { ' ' } else { c });
    }
    out.push_str("\"]\n");
}

impl Game {
    /// Appends the game to `out` as standard PGN, with all its tags and notes.
    pub fn write(&self, out: &mut String) {
        let tags: Vec<_> = self.tags.iter().collect();
        let mut writer = Writer::new(out, &tags, self.start, self.variant, self.result);
        self.notes(0).for_each(|note| writer.note(note));
        for (ply, &mv) in (1..).zip(&self.moves) {
            writer.play(mv);
            self.notes(ply).for_each(|note| writer.note(note));
        }
        writer.finish();
    }
}
