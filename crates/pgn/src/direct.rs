//! The fastest path: a main line of standard moves, with any comments and glyphs, as databases have it.
//!
//! It needs no tokenizer, and a move is taken apart without a branch on its shape, which no
//! predictor can guess. At anything else the game is given up, and `clean` reads it from the start.

use plylab_rules::{Move, Position, Role, San, Square, cpu};

use crate::replay::Replay;
use crate::{Game, GameResult, words};

/// For looking at eight bytes at once.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
const TOP_BITS: u64 = EACH_BYTE * 0x80;

/// Reads the moves and notes of `text` into `game`, and returns the result that ends them.
pub(crate) fn read(text: &str, game: &mut Game) -> Option<GameResult> {
    let results =
        [GameResult::WhiteWins, GameResult::BlackWins, GameResult::Draw, GameResult::Unknown];
    let (result, moves) = results
        .into_iter()
        .find_map(|result| Some((result, text.strip_suffix(result.as_str())?)))?;
    let mut replay = Replay::new(game, "");
    cpu::fastest(
        #[inline(always)]
        || play(moves, &mut replay),
    )?;
    replay.finish();
    game.notes.keep(moves);
    Some(result)
}

/// Plays moves and notes that each end in one space or line end.
#[inline(always)]
fn play(movetext: &str, replay: &mut Replay) -> Option<()> {
    let mut text = movetext.as_bytes();
    while let [first, ..] = text {
        if matches!(first, b'{' | b'$' | b'?' | b'!') {
            let start = movetext.len() - text.len();
            let length = note_length(movetext.get(start..)?)?;
            replay.game.notes.spans.push((replay.game.moves.len(), start..start + length));
            text = after_blank(&text[length..])?;
            continue;
        }
        if first.is_ascii_digit() {
            let mut number = 0u32;
            while let [digit @ b'0'..=b'9', rest @ ..] = text {
                number = number.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
                text = rest;
            }
            let (for_black, rest) = match text {
                [b'.', b'.', b'.', rest @ ..] => (true, rest),
                [b'.', rest @ ..] => (false, rest),
                _ => return None,
            };
            text =
                replay.is_numbered(number, for_black).then(|| after_blank(rest).unwrap_or(rest))?;
        }
        let (mut word, rest) = text.split_at(word_length(text)?);
        text = if matches!(word.last()?, b'?' | b'!') {
            word = word.split(|byte| matches!(byte, b'?' | b'!')).next()?;
            &text[word.len()..]
        } else {
            after_blank(rest)?
        };
        replay.play(to_move(word, &replay.position)?).ok()?;
    }
    Some(())
}

/// The length of the comment or glyph that `text` starts with.
#[inline(always)]
fn note_length(text: &str) -> Option<usize> {
    let Some(inside) = text.strip_prefix('{') else {
        return Some(text.len() - words::split_nag(text)?.1.len());
    };
    let brace = next_brace(inside.as_bytes())?;
    (inside.as_bytes()[brace] == b'}').then_some(brace + 2)
}

/// Comments are so short that a call of `memchr` would take longer than the search.
#[inline(always)]
fn next_brace(text: &[u8]) -> Option<usize> {
    let (chunks, rest) = text.as_chunks();
    for (index, &chunk) in chunks.iter().enumerate() {
        let equals = |byte: u8| {
            let difference = u64::from_le_bytes(chunk) ^ (EACH_BYTE * u64::from(byte));
            difference.wrapping_sub(EACH_BYTE) & !difference & TOP_BITS
        };
        let braces = equals(b'{') | equals(b'}');
        if braces != 0 {
            return Some(8 * index + braces.trailing_zeros() as usize / 8);
        }
    }
    Some(text.len() - rest.len() + rest.iter().position(|byte| matches!(byte, b'{' | b'}'))?)
}

#[inline(always)]
fn after_blank(text: &[u8]) -> Option<&[u8]> {
    if let [b' ' | b'\n', rest @ ..] = text { Some(rest) } else { None }
}

/// The bytes before the first blank.
#[inline(always)]
fn word_length(text: &[u8]) -> Option<usize> {
    // Only a byte below `!` borrows, so the first top bit that is set marks the word's end.
    let blanks = text.first_chunk().map_or(0, |&bytes| {
        u64::from_le_bytes(bytes).wrapping_sub(EACH_BYTE * u64::from(b'!')) & TOP_BITS
    });
    match blanks {
        0 => text.iter().position(u8::is_ascii_whitespace),
        _ => Some(blanks.trailing_zeros() as usize / 8),
    }
}

#[inline(always)]
fn to_move(word: &[u8], position: &Position) -> Option<Move> {
    let word = &word[..word.len() - usize::from(matches!(word.last()?, b'+' | b'#'))];
    let &[.., to_file @ b'a'..=b'h', to_rank @ b'1'..=b'8'] = word else {
        return rare_move(word, position);
    };
    let role = ROLES[usize::from(word[0])];
    let is_pawn = role == Role::Pawn;
    let mut at = usize::from(!is_pawn);
    let mut take = |first: u8, count: u8| {
        let value = word.get(at).map_or(0, |byte| *byte).wrapping_sub(first);
        let is_there = (value < count) & (at + 2 < word.len());
        at += usize::from(is_there);
        is_there.then_some(value)
    };
    let (file, rank, capture) = (take(b'a', 8), take(b'1', 8), take(b'x', 1).is_some());
    // A pawn names its file when it captures, and never its rank.
    let is_odd = is_pawn & (rank.is_some() | (file.is_some() != capture));
    if is_odd | (at + 2 != word.len()) {
        return None;
    }
    let to = Square::new(to_file - b'a', to_rank - b'1');
    San::Normal { role, file, rank, capture, to, promotion: None }.to_move(position).ok()
}

/// The piece that a move's first byte stands for.
const ROLES: [Role; 256] = {
    let mut roles = [Role::Pawn; 256];
    roles[b'N' as usize] = Role::Knight;
    roles[b'B' as usize] = Role::Bishop;
    roles[b'R' as usize] = Role::Rook;
    roles[b'Q' as usize] = Role::Queen;
    roles[b'K' as usize] = Role::King;
    roles
};

/// Castling and promotion.
#[inline(never)]
fn rare_move(word: &[u8], position: &Position) -> Option<Move> {
    let is_standard =
        matches!(word, b"O-O" | b"O-O-O" | [_, _, b'=', _] | [_, b'x', _, _, b'=', _]);
    str::from_utf8(word).ok().filter(|_| is_standard)?.parse::<San>().ok()?.to_move(position).ok()
}
