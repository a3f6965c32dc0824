//! Scores and clocks, as sites and match runners write them in comments.
//!
//! ```
//! use std::time::Duration;
//! use plylab_pgn::comment::{self, Eval};
//! use plylab_rules::Color;
//!
//! let lichess = "[%eval -0.35] [%clk 0:04:59]";
//! assert_eq!(comment::eval(lichess), Some(Eval::Centipawns(-35)));
//! assert_eq!(comment::clock(lichess), Some(Duration::from_secs(299)));
//! // A match runner gives the mover's view, and `score` turns it into White's.
//! assert_eq!(comment::score("+0.92/22 5.7s", Color::Black), Some(Eval::Centipawns(-92)));
//! ```

use std::ops;
use std::time::Duration;

use plylab_rules::Color;
pub use plylab_rules::Eval;

/// Where the command `[%name ...]` lies in `comment`, and its operands.
fn find_command<'a>(comment: &'a str, name: &str) -> Option<(ops::Range<usize>, &'a str)> {
    memchr::memchr_iter(b'[', comment.as_bytes()).find_map(|start| {
        let after_name = comment[start + 1..].strip_prefix('%')?.strip_prefix(name)?;
        let after_name = after_name.strip_prefix(|c: char| c.is_whitespace())?;
        let end = after_name.find(['[', ']']).filter(|&end| after_name[end..].starts_with(']'))?;
        Some((start..comment.len() - after_name.len() + end + 1, after_name[..end].trim()))
    })
}

/// What is left of `comment` without its `[%eval]`.
pub fn without_eval(comment: &str) -> std::borrow::Cow<'_, str> {
    let Some((span, _)) = find_command(comment, "eval") else { return comment.into() };
    match (comment[..span.start].trim_end(), comment[span.end..].trim_start()) {
        (rest, "") | ("", rest) => rest.into(),
        (before, after) => format!("{before} {after}").into(),
    }
}

/// The `[%eval]` of a comment: White's view of the position after the move.
pub fn eval(comment: &str) -> Option<Eval> {
    // A depth may follow a comma.
    let value = find_command(comment, "eval")?.1.split([',', ' ']).next()?;
    match value.split_once('#') {
        Some(("" | "+", moves)) => mate(moves, 1),
        Some(("-", moves)) => mate(moves, 1).map(|eval| -eval),
        Some(_) => None,
        None => pawns(value),
    }
}

/// White's view of the score in a comment on a move by `mover`: an `[%eval]`, TCEC's `wv=0.92`, or a
/// match runner's `+0.92/22 5.7s` or `-M8/30 0.1s`.
pub fn score(comment: &str, mover: Color) -> Option<Eval> {
    let tcec = || signed(comment.split(',').find_map(|field| field.trim().strip_prefix("wv="))?);
    let runner = || {
        let (score, depth) = comment.split([' ', ',', '\n']).next()?.split_once('/')?;
        depth.parse::<u32>().ok().filter(|_| score.contains(['.', 'M']))?;
        signed(score).map(|eval| eval.relative(mover))
    };
    eval(comment).or_else(runner).or_else(tcec)
}

/// A score in pawns, or as `M` and the half-moves to mate.
fn signed(text: &str) -> Option<Eval> {
    match text.split_once('M') {
        Some(("" | "+", plies)) => mate(plies, 2),
        Some(("-", plies)) => mate(plies, 2).map(|eval| -eval),
        Some(_) => None,
        None => pawns(text),
    }
}

/// A mate whose distance is given in `units_per_move`. A distance of 0 does not say who is mated.
fn mate(distance: &str, units_per_move: u16) -> Option<Eval> {
    let distance: i16 = distance.parse().ok().filter(|&distance| distance != 0)?;
    let moves = i32::from(distance.unsigned_abs().div_ceil(units_per_move));
    Some(Eval::Mate(moves * i32::from(distance.signum())))
}

fn pawns(text: &str) -> Option<Eval> {
    /// Beyond the scores that engines give to tablebase wins.
    const MAX_PAWNS: f64 = 10_000.0;
    let pawns: f64 = text.parse().ok().filter(|pawns: &f64| pawns.abs() <= MAX_PAWNS)?;
    Some(Eval::Centipawns((pawns * 100.0).round() as i32))
}

/// The `[%clk]` of a comment: the time that the mover has left.
pub fn clock(comment: &str) -> Option<Duration> {
    let mut parts = find_command(comment, "clk")?.1.split(':');
    let seconds =
        parts.try_fold(0.0, |total, part| Some(total * 60.0 + part.parse::<f64>().ok()?))?;
    Duration::try_from_secs_f64(seconds).ok()
}
