//! The fastest path: movetext that is only numbers, standard moves and a result, as in most databases.
//!
//! It needs no tokenizer, and a move is taken apart without a branch on its shape, which no
//! predictor can guess. At anything else the game is given up, and `clean` reads it from the start.

use plylab_rules::{Move, Position, Role, San, Square, cpu};

use crate::replay::Replay;
use crate::{Game, GameResult};

/// Reads the moves of `text` into `game`, and returns the result that ends them.
pub(crate) fn read(text: &str, game: &mut Game) -> Option<GameResult> {
    if memchr::memchr3(b'{', b'(', b'$', text.as_bytes()).is_some() {
        return None;
    }
    let results =
        [GameResult::WhiteWins, GameResult::BlackWins, GameResult::Draw, GameResult::Unknown];
    let (result, moves) = results
        .into_iter()
        .find_map(|result| Some((result, text.strip_suffix(result.as_str())?)))?;
    let mut replay = Replay::new(game, "");
    cpu::fastest(
        #[inline(always)]
        || play(moves.as_bytes(), &mut replay),
    )?;
    replay.finish();
    Some(result)
}

/// Plays words that each end in one space or line end.
#[inline(always)]
fn play(mut text: &[u8], replay: &mut Replay) -> Option<()> {
    while let [first, ..] = text {
        if first.is_ascii_digit() {
            let mut number = 0u32;
            while let [digit @ b'0'..=b'9', rest @ ..] = text {
                number = number.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
                text = rest;
            }
            let ([b'.', b' ' | b'\n', rest @ ..] | [b'.', rest @ ..]) = text else { return None };
            text = replay.is_numbered(number, false).then_some(rest)?;
        }
        let (word, rest) = split_word(text)?;
        replay.play(to_move(word, &replay.position)?).ok()?;
        text = rest;
    }
    Some(())
}

/// A word of up to seven bytes, and what follows the space or line end after it.
#[inline(always)]
fn split_word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let length = match text.first_chunk() {
        Some(&bytes) => {
            let bytes = u64::from_le_bytes(bytes);
            // Only a byte below `!` borrows, so the first top bit that is set marks the word's end.
            let blanks = bytes.wrapping_sub(EACH_BYTE * u64::from(b'!')) & (EACH_BYTE * 0x80);
            blanks.trailing_zeros() as usize / 8
        }
        None => text.iter().position(u8::is_ascii_whitespace)?,
    };
    let (word, [b' ' | b'\n', rest @ ..]) = text.split_at(length) else { return None };
    Some((word, rest))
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
