//! Movetext as people type it. Every byte is either understood or named in a message.

use plylab_rules::San;

use crate::notation::{self, LANGUAGES, Letters};
use crate::problem::{Fault, excerpt};
use crate::replay::{Misplaced, Replay};
use crate::tags::line_length;
use crate::words::{self, NULL_MOVES, is_space, word_length};
use crate::{Game, GameResult, Note, Repair};

/// Words that close a hand-written score, and are kept as a comment.
const CLOSING_WORDS: [&str; 16] = [
    "white",
    "black",
    "resigns",
    "resigned",
    "resign",
    "wins",
    "won",
    "lost",
    "on",
    "time",
    "draw",
    "drawn",
    "agreed",
    "checkmate",
    "stalemate",
    "and",
];
const NOVELTY_NAG: u8 = 146;

/// What reading a movetext gives, beside the moves and notes.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    /// The result that ends it, if one does.
    pub(crate) result: Option<GameResult>,
    pub(crate) warnings: Vec<Fault>,
}

/// Reads the movetext that starts `start` bytes into `text`, in whichever letters it can be read.
pub(crate) fn read(text: &str, start: usize, game: &mut Game) -> Result<Reading, Fault> {
    let blank = game.clone();
    let mut furthest = match Parser::new(text, start, game, Letters::English).run() {
        Ok(reading) => return Ok(reading),
        Err(fault) => fault,
    };
    let bytes = &text.as_bytes()[start..];
    let trust_case =
        bytes.windows(2).any(|pair| b"KQRBN".contains(&pair[0]) && pair[1].is_ascii_lowercase());
    let mut readable: Option<Reading> = None;
    for letters in [Letters::AnyCase { trust_case }].into_iter().chain(LANGUAGES) {
        let mut attempt = blank.clone();
        let mut reading = match Parser::new(text, start, &mut attempt, letters).run() {
            Ok(reading) => reading,
            Err(fault) => {
                furthest = if fault.at > furthest.at { fault } else { furthest };
                continue;
            }
        };
        if readable.is_some() && attempt.moves != game.moves {
            return Err(Fault::new(
                furthest.at,
                "its piece letters are not English, and fit more than one language",
            ));
        }
        if readable.is_none() {
            let how = match letters {
                Letters::Foreign(language, _) => format!("as {language}"),
                _ => "without regard to case".into(),
            };
            reading.warnings.push(Fault::new(start, format!("piece letters read {how}")));
            *game = attempt;
            game.repair(Repair::PieceLetters);
            readable = Some(reading);
        }
    }
    readable.ok_or(furthest)
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    letters: Letters,
    replay: Replay<'a>,
    /// Where each open variation starts.
    openings: Vec<usize>,
    /// A move number has been read, and its move has not.
    is_move_due: bool,
    /// A move has been typed with spaces in it, so a lone `N` is no novelty.
    has_spaced_moves: bool,
    reading: Reading,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, at: usize, game: &'a mut Game, letters: Letters) -> Self {
        Self {
            text,
            at,
            letters,
            replay: Replay::new(game, &text[at..]),
            openings: Vec::new(),
            is_move_due: false,
            has_spaced_moves: false,
            reading: Reading::default(),
        }
    }

    fn run(mut self) -> Result<Reading, Fault> {
        loop {
            self.go_to(self.rest().trim_start_matches(is_space));
            if self.rest().is_empty() {
                break;
            }
            let start = self.at;
            if let Err(cause) = self.token()
                && !self.introduction(start)
            {
                self.recover(Fault::new(start, cause))?;
            }
        }
        if let Some(&open) = self.openings.first() {
            return Err(unclosed_variation(open));
        }
        self.replay.finish();
        Ok(self.reading)
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Moves on to `rest`, which is a tail of the text.
    fn go_to(&mut self, rest: &str) {
        self.at = self.text.len() - rest.len();
    }

    fn token(&mut self) -> Result<(), String> {
        let rest = self.rest();
        let starts_line = self.at == 0 || self.text[..self.at].ends_with('\n');
        match rest.as_bytes() {
            [b'{', ..] => self.braced_comment()?,
            [b';', ..] => self.keep_as_comment(1, line_length(rest)),
            [b'%', ..] if starts_line => self.at += line_length(rest),
            [b'[', b'%' | b'#', ..] => {
                let end = rest.find(']').ok_or("`[` is never closed")?;
                self.keep_as_comment(0, end + 1);
                self.replay.game.repair(Repair::Comment);
            }
            _ if self.reading.result.is_some() => self.after_result()?,
            [b'(', ..] => self.open_variation()?,
            [b')', ..] => {
                self.replay.close_variation().map_err(|why| why.to_string())?;
                self.openings.pop();
                self.at += 1;
            }
            [b'$', ..] => {
                let (nag, rest) =
                    words::split_nag(rest).ok_or("`$` is not followed by a number up to 255")?;
                self.replay.note(Note::Nag(nag));
                self.go_to(rest);
            }
            _ => match (words::split_result(rest), self.split_number()) {
                (Some((result, rest)), _) => self.result(result, rest),
                (None, Some((number, for_black, rest))) => self.number(number, for_black, rest)?,
                (None, None) => self.word()?,
            },
        }
        Ok(())
    }

    /// Passes `length` bytes, and keeps all but the first `skip` as a comment.
    fn keep_as_comment(&mut self, skip: usize, length: usize) {
        self.replay.comment(&self.rest()[skip..length]);
        self.at += length;
    }

    /// Keeps as a comment any lines of prose from `start` up to move 1, and says whether it did.
    fn introduction(&mut self, start: usize) -> bool {
        const MAX_LINES: usize = 100;
        let text = &self.text[start..];
        if self.is_move_due || !self.replay.game.moves.is_empty() {
            return false;
        }
        let length = memchr::memchr_iter(b'\n', text.as_bytes())
            .take(MAX_LINES)
            .find(|&end| words::starts_movetext(text[end + 1..].trim_start_matches([' ', '\t'])))
            .filter(|&end| !words::has_move(&text[..end]));
        let Some(length) = length else { return false };
        self.at = start;
        self.keep_as_comment(0, length);
        self.replay.game.repair(Repair::Comment);
        let shown = excerpt(&text[..length]);
        let cause = format!("text before the moves is kept as a comment: `{shown}`");
        self.reading.warnings.push(Fault::new(start, cause));
        true
    }

    fn braced_comment(&mut self) -> Result<(), String> {
        let length = comment_length(self.rest()).ok_or("a comment is never closed with `}`")?;
        let inside = &self.rest()[1..length - 1];
        if inside.matches('{').count() > inside.matches('}').count() {
            let cause = "a comment holds `{`: if it was meant to close before that, moves are lost";
            self.reading.warnings.push(Fault::new(self.at, cause));
        }
        self.replay.comment(inside);
        self.at += length;
        Ok(())
    }

    fn open_variation(&mut self) -> Result<(), String> {
        match self.replay.open_variation() {
            Ok(()) => self.openings.push(self.at),
            Err(why @ Misplaced::VariationFirst) => {
                let fault = Fault::new(self.at, why.to_string());
                return self.variation_to_comment(self.at, &fault).map_err(|fault| fault.cause);
            }
            Err(why) => {
                // Past a limit there is nothing to recover.
                self.openings.clear();
                return Err(why.to_string());
            }
        }
        self.at += 1;
        Ok(())
    }

    /// A fault in a variation costs only that variation its moves.
    fn recover(&mut self, fault: Fault) -> Result<(), Fault> {
        let Some(open) = self.openings.pop() else { return Err(fault) };
        self.replay.leave_variation();
        self.variation_to_comment(open, &fault)
    }

    fn variation_to_comment(&mut self, open: usize, fault: &Fault) -> Result<(), Fault> {
        self.at = open;
        let length = variation_length(self.rest()).ok_or_else(|| unclosed_variation(open))?;
        self.keep_as_comment(0, length);
        self.replay.game.repair(Repair::Comment);
        let cause = format!("a variation is kept as a comment: {}", fault.cause);
        self.reading.warnings.push(Fault::new(fault.at, cause));
        Ok(())
    }

    fn result(&mut self, result: GameResult, rest: &str) {
        let written = &self.text[self.at..self.text.len() - rest.len()];
        if self.replay.depth() > 0 {
            self.replay.comment(written);
        } else {
            self.reading.result = Some(result);
            if written != result.as_str() {
                self.replay.game.repair(Repair::Result);
            }
        }
        self.go_to(rest);
    }

    /// A remark may follow the result, but no moves.
    fn after_result(&mut self) -> Result<(), String> {
        let line = self.rest().split(['\n', '{']).next().unwrap_or_default();
        let first_word = &line[..word_length(line)];
        if words::split_result(line).is_some_and(|(again, _)| Some(again) != self.reading.result) {
            return Err(format!("a second result, `{}`, follows the first", excerpt(line)));
        }
        let after_number =
            words::split_number(line).map_or("", |(_, _, rest)| &rest[..word_length(rest)]);
        if notation::looks_like_move(first_word) || notation::looks_like_move(after_number) {
            return Err(format!("moves follow the result: `{}`", excerpt(line)));
        }
        self.keep_as_comment(0, line.len());
        self.replay.game.repair(Repair::Comment);
        Ok(())
    }

    /// A move number, which may also be written `12:` or, outside variations, `12)`.
    fn split_number(&self) -> Option<(u32, bool, &'a str)> {
        words::split_number(self.rest()).or_else(|| {
            let (number, rest) = words::split_digits(self.rest())?;
            let after_bracket = rest.strip_prefix(')').filter(|_| self.replay.depth() == 0);
            Some((number, false, after_bracket.or(rest.strip_prefix(": "))?))
        })
    }

    fn number(&mut self, number: u32, for_black: bool, rest: &str) -> Result<(), String> {
        // A score may end on the number of the move that was never made.
        let is_last = words::split_result(rest.trim_start()).is_some();
        if !self.replay.is_numbered(number, for_black) && !is_last {
            let written = format!("{number}{}", if for_black { "..." } else { "." });
            return Err(Misplaced::Number { written, due: self.replay.due() }.to_string());
        }
        if !self.text[self.at..self.text.len() - rest.len()].is_ascii() {
            self.replay.game.repair(Repair::Notation);
        }
        self.is_move_due = true;
        self.go_to(rest);
        Ok(())
    }

    /// A move with any glyphs after it, or a word that may stand between moves.
    fn word(&mut self) -> Result<(), String> {
        let rest = self.rest().trim_start_matches(['.', '…']);
        let written = self.spaced_move(rest)?.unwrap_or(&rest[..word_length(rest)]);
        self.go_to(&rest[written.len()..]);
        let (word, mut nags) = words::spelling(written);
        let word = word.as_str();
        if NULL_MOVES.contains(&word) {
            self.replay.pass().map_err(|why| why.to_string())?;
            self.is_move_due = false;
        } else if matches!(word, "N" | "TN") && !self.is_move_due {
            nags.push(NOVELTY_NAG);
        } else if let Some(novelty) = word.strip_suffix('N')
            && !self.is_legal(word, self.letters)
            && self.is_legal(novelty, self.letters)
        {
            self.play(novelty, written)?;
            nags.push(NOVELTY_NAG);
        } else if CLOSING_WORDS.contains(&word.trim_end_matches('.').to_ascii_lowercase().as_str())
        {
            self.closing_word(written);
        } else if !notation::without_suffixes(word).is_empty() {
            self.play(word, written)?;
        } else if !word.is_empty() {
            self.replay.game.repair(Repair::Notation);
        }
        nags.into_iter().rev().for_each(|nag| self.replay.note(Note::Nag(nag)));
        Ok(())
    }

    fn is_legal(&self, written: &str, letters: Letters) -> bool {
        letters.to_move(&words::spelling(written).0, &self.replay.position).is_ok()
    }

    /// The move that `text` starts with, if it is typed with spaces in it, as `N f3` or `e2 - e4`.
    fn spaced_move(&mut self, text: &'a str) -> Result<Option<&'a str>, String> {
        let first = &text[..word_length(text)];
        // Any language may have a novelty, but only in English can it be a knight as well.
        let may_be_novelty = first == "N" && !self.is_move_due && !self.has_spaced_moves;
        if let Some(whole) = words::spaced_moves(text).next().filter(|_| may_be_novelty)
            && self.is_legal(whole, Letters::English)
            && self.is_legal(&whole[first.len()..], Letters::English)
        {
            let (due, whole) = (self.replay.due(), excerpt(whole));
            return Err(format!("{due}{whole} is ambiguous (a knight, or a novelty and a pawn)"));
        }
        let whole =
            words::spaced_moves(text).filter(|whole| self.is_legal(whole, self.letters)).last();
        let whole = whole.filter(|_| !self.is_legal(first, self.letters));
        self.has_spaced_moves |= whole.is_some();
        Ok(whole)
    }

    fn closing_word(&mut self, word: &str) {
        let (depth, game) = (self.replay.depth(), &mut *self.replay.game);
        game.repair(Repair::Comment);
        match game.notes.list.last_mut() {
            Some((ply, Note::Comment(text))) if depth == 0 && *ply == game.moves.len() => {
                text.extend([" ", word])
            }
            _ => self.replay.comment(word),
        }
    }

    fn play(&mut self, word: &str, written: &str) -> Result<(), String> {
        let position = &self.replay.position;
        // A sentence's full stop may follow the last move.
        let word = word.strip_suffix('.').filter(|_| !word.ends_with("e.p.")).unwrap_or(word);
        let mv = self.letters.to_move(word, position);
        let mv = mv.map_err(|why| format!("{}{} {why}", self.replay.due(), excerpt(written)))?;
        let is_san = word.parse::<San>().is_ok_and(|san| match san {
            San::Normal { role, file, rank, capture, .. } => {
                let is_odd = role == plylab_rules::Role::Pawn
                    && (rank.is_some() || file.is_some() != capture);
                !is_odd && !word.starts_with('P')
            }
            San::Castle(_) => true,
        });
        if !(is_san && written.starts_with(word)) && self.letters == Letters::English {
            self.replay.game.repair(Repair::Notation);
        }
        self.is_move_due = false;
        self.replay.play(mv).map_err(|why| why.to_string())
    }
}

fn unclosed_variation(open: usize) -> Fault {
    Fault::new(open, "a variation is never closed with `)`")
}

/// The length of the comment that `text` starts with. The standard has no nested braces, so they
/// count as nested only if they balance.
fn comment_length(text: &str) -> Option<usize> {
    let mut braces = memchr::memchr2_iter(b'{', b'}', text.as_bytes());
    let (mut open, mut end) = (0usize, None);
    while let Some(at) = braces.next().filter(|&at| end.is_none() || text[at..].starts_with('}')) {
        if text[at..].starts_with('{') {
            open += 1;
            continue;
        }
        (open, end) = (open - 1, Some(at + 1));
        if open == 0 {
            break;
        }
    }
    end
}

/// The length of the variation that `text` starts with, found without reading its moves.
fn variation_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (0, 0usize);
    loop {
        at += text[at..].find(['(', ')', '{', ';'])?;
        let rest = &text[at..];
        at += match rest.as_bytes()[0] {
            b'{' => comment_length(rest)?,
            // Prose in parentheses may have a semicolon in it, and close on the same line.
            b';' if rest.bytes().find(|&byte| byte == b')' || byte == b'\n') != Some(b')') => {
                line_length(rest)
            }
            sign => {
                depth = depth + usize::from(sign == b'(') - usize::from(sign == b')');
                1
            }
        };
        if depth == 0 {
            return Some(at);
        }
    }
}
