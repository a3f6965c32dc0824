//! Scores and clocks, as sites and match runners write them in comments.
//!
//! These functions see one comment. [`Game::scores`](crate::Game::scores) and
//! [`Game::clocks`](crate::Game::clocks) see them all, and so can tell their units.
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

use crate::scores::Written;

/// Where the command `[%name ...]` lies in `comment`, and its operands.
pub(crate) fn find_command<'a>(
    comment: &'a str,
    name: &str,
) -> Option<(ops::Range<usize>, &'a str)> {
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
    Written::in_command(comment).map(Written::eval)
}

/// White's view of the score in a comment on a move by `mover`: an `[%eval]`, TCEC's `wv=0.92`, or a
/// match runner's `+0.92/22 5.7s` or `-M8/30 0.1s`.
pub fn score(comment: &str, mover: Color) -> Option<Eval> {
    let written = Written::find(comment).filter(|written| !written.could_be_prose)?;
    Some(written.form.side().for_white(written.eval(), mover))
}

/// The `[%clk]` of a comment: the time that the mover has left.
pub fn clock(comment: &str) -> Option<Duration> {
    clock_and_fields(comment).map(|(clock, _)| clock)
}

/// The same, and how many numbers it is written with. A line may break anywhere between them.
pub(crate) fn clock_and_fields(comment: &str) -> Option<(Duration, usize)> {
    let mut fields = find_command(comment, "clk")?.1.split(':');
    let (seconds, count) = fields.try_fold((0.0, 0), |(total, count), field| {
        Some((total * 60.0 + field.trim().parse::<f64>().ok()?, count + 1))
    })?;
    Some((Duration::try_from_secs_f64(seconds).ok()?, count))
}
