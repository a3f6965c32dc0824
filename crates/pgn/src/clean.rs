//! The fast path: standard movetext with any notes, tokenized by pgn-reader.
//!
//! pgn-reader passes over move numbers and whatever it does not know. So a cursor follows it through
//! the text, finds each token that it reports, and checks what lies between. At the first byte that
//! is not accounted for, the game is given up, and `lenient` reads it from the start.

use std::io::{self, Read};
use std::ops::ControlFlow::{self, Break, Continue};

use pgn_reader::shakmaty::{self, san};
use pgn_reader::{Nag, Outcome, RawComment, SanPlus, Skip, Visitor};
use plylab_rules::{Color, Move, Role, San, Square, cpu};

use crate::frame::{Batch, Frame, Kind};
use crate::replay::Replay;
use crate::{Game, GameResult, Note, words};

/// Reads the movetexts of a batch, in order, with one tokenizer for as long as they are clean.
pub(crate) struct Tokenizer<'a> {
    batch: &'a Batch,
    /// The tokenizer, and the frame that it will read next.
    reader: Option<(pgn_reader::Reader<Movetexts<'a>>, usize)>,
}

impl<'a> Tokenizer<'a> {
    pub(crate) fn new(batch: &'a Batch) -> Self {
        Self { batch, reader: None }
    }

    /// Reads the moves and notes of frame `index` into `game`, and returns the result that ends
    /// them. `None` means that the text is not clean, or not right.
    pub(crate) fn read(&mut self, index: usize, game: &mut Game) -> Option<GameResult> {
        let (text, frames) = (&self.batch.text, &self.batch.frames[index..]);
        let own_text = movetext(text, &frames[0]);
        if own_text.is_empty() {
            return None;
        }
        let mut reader = match self.reader.take() {
            Some((reader, next)) if next == index => reader,
            _ => pgn_reader::Reader::new(Movetexts { text, frames, rest: b"", separator: b"" }),
        };
        let mut follower =
            Follower { text: own_text, at: 0, replay: Replay::new(game, own_text), result: None };
        let result = reader.read_game(&mut follower).ok()???;
        self.reader = Some((reader, index + 1));
        Some(result)
    }
}

fn movetext<'a>(text: &'a str, frame: &Frame) -> &'a str {
    match frame.kind {
        Kind::Game { movetext, .. } => {
            text[frame.span.start + movetext..frame.span.end].trim_ascii()
        }
        _ => "",
    }
}

/// The movetexts of some frames as one stream, with a blank line after each.
struct Movetexts<'a> {
    text: &'a str,
    frames: &'a [Frame],
    rest: &'a [u8],
    separator: &'static [u8],
}

impl Read for Movetexts<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.rest.is_empty() && self.separator.is_empty() {
            let Some(frame) = self.frames.split_off_first() else { return Ok(0) };
            (self.rest, self.separator) = (movetext(self.text, frame).as_bytes(), b"\n\n");
        }
        let length = self.rest.read(buffer)?;
        Ok(length + self.separator.read(&mut buffer[length..])?)
    }
}

/// Follows pgn-reader through one game's movetext.
struct Follower<'a> {
    text: &'a str,
    at: usize,
    replay: Replay<'a>,
    result: Option<GameResult>,
}

impl Follower<'_> {
    #[inline(always)]
    fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(0)
    }

    #[inline(always)]
    fn skip_spaces(&mut self) {
        while matches!(self.peek(), b' ' | b'\n') {
            self.at += 1;
        }
    }

    /// Passes `token`, if that is what comes next.
    #[inline]
    fn expect(&mut self, token: &str) -> Option<()> {
        self.skip_spaces();
        self.text.as_bytes()[self.at..]
            .starts_with(token.as_bytes())
            .then(|| self.at += token.len())
    }

    /// Passes the move number, if there is one and it is right.
    #[inline(always)]
    fn pass_number(&mut self) -> Option<()> {
        self.skip_spaces();
        if !self.peek().is_ascii_digit() {
            return Some(());
        }
        let mut number = 0u32;
        while let digit @ b'0'..=b'9' = self.peek() {
            number = number.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
            self.at += 1;
        }
        let (dots, for_black) = match self.text.as_bytes()[self.at..] {
            [b'.', b'.', b'.', ..] => (3, true),
            [b'.', ..] => (1, false),
            _ => return None,
        };
        self.at += dots;
        self.skip_spaces();
        self.replay.is_numbered(number, for_black).then_some(())
    }

    /// Passes the text of `token`, and returns the legal move that it names.
    #[inline(always)]
    fn pass_move(&mut self, token: &san::San) -> Option<Move> {
        let &san::San::Normal { role, file, rank, capture, to, promotion: None } = token else {
            return self.pass_rare_move(token);
        };
        let is_pawn = role == shakmaty::Role::Pawn;
        let prefix = [!is_pawn, file.is_some(), rank.is_some(), capture];
        self.at += prefix.into_iter().map(usize::from).sum::<usize>();
        let &[letter, digit] = self.text.as_bytes().get(self.at..)?.first_chunk()?;
        self.at += 2;
        let is_there =
            (letter == b'a' + u8::from(to.file())) & (digit == b'1' + u8::from(to.rank()));
        // A pawn names its file when it captures, and never its rank.
        let is_odd = is_pawn & (rank.is_some() | (file.is_some() != capture));
        if is_odd | !is_there {
            return None;
        }
        let (role, to) = (Role::ALL[usize::from(role) - 1], Square::from_index(usize::from(to)));
        let (file, rank) = (file.map(u8::from), rank.map(u8::from));
        San::Normal { role, file, rank, capture, to, promotion: None }
            .to_move(&self.replay.position)
            .ok()
    }

    /// Castling and promotion, which are rare enough to be read again from our own text.
    #[inline(never)]
    fn pass_rare_move(&mut self, token: &san::San) -> Option<Move> {
        let length = match *token {
            san::San::Castle(shakmaty::CastlingSide::KingSide) => "O-O".len(),
            san::San::Castle(shakmaty::CastlingSide::QueenSide) => "O-O-O".len(),
            san::San::Normal { capture: true, .. } => "exd8=Q".len(),
            san::San::Normal { .. } => "e8=Q".len(),
            _ => return None,
        };
        let san: San = self.text.get(self.at..self.at + length)?.parse().ok()?;
        self.at += length;
        san.to_move(&self.replay.position).ok()
    }

    #[inline(always)]
    fn play(&mut self, token: &SanPlus) -> Option<()> {
        self.pass_number()?;
        let mv = self.pass_move(&token.san)?;
        self.at += usize::from(token.suffix.is_some() & matches!(self.peek(), b'+' | b'#'));
        match self.peek() {
            b' ' => self.at += 1,
            b'\n' | b'!' | b'?' | b'(' | b')' | b'{' | b'$' => {}
            _ => return None,
        }
        self.replay.play(mv).ok()
    }

    fn pass_nag(&mut self, Nag(nag): Nag) -> Option<()> {
        self.skip_spaces();
        let (found, rest) =
            words::split_nag(&self.text[self.at..]).filter(|&(found, _)| found == nag)?;
        self.at = self.text.len() - rest.len();
        self.replay.note(Note::Nag(found));
        Some(())
    }

    /// Takes the whole comment from our own text, of which pgn-reader may have reported only the end.
    fn pass_comment(&mut self) -> Option<()> {
        self.expect("{")?;
        let rest = &self.text[self.at..];
        let end = memchr::memchr2(b'{', b'}', rest.as_bytes())
            .filter(|&end| rest[end..].starts_with('}'))?;
        self.replay.comment(&rest[..end]);
        self.at += end + 1;
        Some(())
    }

    fn pass_result(&mut self, outcome: Outcome) -> Option<()> {
        let result = match outcome {
            Outcome::Unknown => GameResult::Unknown,
            known => GameResult::from_winner(
                known.winner().map(|side| side.fold_wb(Color::White, Color::Black)),
            ),
        };
        self.expect(result.as_str())?;
        (self.at == self.text.len() && self.replay.depth() == 0).then(|| self.result = Some(result))
    }
}

type Step<T = ()> = ControlFlow<Option<GameResult>, T>;

#[inline(always)]
fn step(accounted_for: Option<()>) -> Step {
    accounted_for.map_or(Break(None), Continue)
}

impl Visitor for Follower<'_> {
    type Tags = ();
    type Movetext = ();
    type Output = Option<GameResult>;

    fn begin_tags(&mut self) -> Step {
        Continue(())
    }

    fn begin_movetext(&mut self, (): ()) -> Step {
        Continue(())
    }

    #[inline(always)]
    fn san(&mut self, (): &mut (), token: SanPlus) -> Step {
        step(cpu::fastest(
            #[inline(always)]
            || self.play(&token),
        ))
    }

    fn nag(&mut self, (): &mut (), nag: Nag) -> Step {
        step(self.pass_nag(nag))
    }

    /// An unclosed comment must not lead pgn-reader on through the games that follow.
    fn partial_comment(&mut self, (): &mut (), _: RawComment) -> Step {
        step(self.text[self.at..].contains('}').then_some(()))
    }

    fn comment(&mut self, (): &mut (), _: RawComment) -> Step {
        step(self.pass_comment())
    }

    fn begin_variation(&mut self, (): &mut ()) -> Step<Skip> {
        step(self.expect("(").and_then(|()| self.replay.open_variation().ok()))?;
        Continue(Skip(false))
    }

    fn end_variation(&mut self, (): &mut ()) -> Step {
        step(self.expect(")").and_then(|()| self.replay.close_variation().ok()))
    }

    fn outcome(&mut self, (): &mut (), outcome: Outcome) -> Step {
        step(self.pass_result(outcome))
    }

    fn end_game(&mut self, (): ()) -> Option<GameResult> {
        self.replay.finish();
        self.result
    }
}
