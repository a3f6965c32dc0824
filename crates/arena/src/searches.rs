//! What the players' searches in one game come to, for its row of `games.parquet`.

use std::fmt::Write;

use plylab_players::{Limit, Score};
use plylab_rules::Color;

use crate::{GameRecord, field::Field, record::SearchInfo};

/// One side's searches in a game.
pub(crate) struct Searches {
    pub(crate) moves: u32,
    pub(crate) seconds: f64,
    /// The mean, without the moves with a mate score, where engines run up to their greatest depth.
    pub(crate) depth: Option<f64>,
    /// The share that it used of all the time that its clock was given.
    pub(crate) clock_used: Option<f64>,
}

impl Searches {
    pub(crate) fn of(record: &GameRecord, color: Color, field: &Field) -> Self {
        let own = || by_mover(record).filter(move |&(mover, _)| mover == color).map(|(_, it)| it);
        let moves = own().count() as u32;
        let seconds = own().fold(0.0, |sum, search| sum + search.seconds());
        let depths = own().filter(|search| search.score().and_then(Score::mate_in).is_none());
        let depths = depths.map(SearchInfo::depth).filter(|&depth| depth > 0);
        let (count, sum) = depths.fold((0.0, 0.0), |(n, sum), it| (n + 1.0, sum + f64::from(it)));
        let player = field.participants.get(record.players[color.index()]);
        let limit = player.map(|player| player.limit.scaled(record.clock_scale.unwrap_or(1.0)));
        let given = limit.and_then(|limit| seconds_given(limit, moves));
        Self {
            moves,
            seconds,
            depth: (count > 0.0).then(|| sum / count),
            clock_used: given.map(|given| seconds / given),
        }
    }
}

/// All that a clock has been given when the last of so many moves begins.
fn seconds_given(limit: Limit, moves: u32) -> Option<f64> {
    let (Limit::Clock(clock), earlier) = (limit, moves.checked_sub(1)?) else { return None };
    let periods = 1 + clock.period.and_then(|period| earlier.checked_div(period)).unwrap_or(0);
    let seconds = f64::from(periods) * clock.base.as_secs_f64()
        + f64::from(earlier) * clock.increment.as_secs_f64();
    (seconds > 0.0).then_some(seconds)
}

/// A word for each move, from White's side: centipawns, `#3` for a mate in three moves, or `?`.
pub(crate) fn score_text(record: &GameRecord) -> String {
    let mut text = String::with_capacity(4 * record.thoughts.len());
    for (mover, search) in by_mover(record) {
        let (score, sign) = (search.score(), mover.pick(1, -1));
        _ = match (score.and_then(Score::mate_in), score.and_then(Score::centipawns)) {
            (Some(moves), _) if moves > 0 => write!(text, "#{} ", sign * moves),
            // An engine may say "mate 0" of being mated, which would have no sign.
            (Some(moves), _) => write!(text, "#{} ", sign * moves.min(-1)),
            (None, Some(centipawns)) => write!(text, "{} ", sign * centipawns),
            (None, None) => write!(text, "? "),
        };
    }
    text.pop();
    text
}

fn by_mover(record: &GameRecord) -> impl Iterator<Item = (Color, SearchInfo)> {
    let black_starts = record.fen.as_ref().is_some_and(|fen| fen.split(' ').nth(1) == Some("b"));
    let book_plies = record.book_moves.split_ascii_whitespace().count();
    let movers = Color::ALL.into_iter().cycle().skip((usize::from(black_starts) + book_plies) % 2);
    movers.zip(record.thoughts.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_is_given_each_period_and_increment_before_the_last_move() {
        let given = |clock, moves| seconds_given(Limit::parse("tc", clock).unwrap(), moves);
        assert_eq!([0, 1, 11].map(|moves| given("8+0.5", moves)), [None, Some(8.0), Some(13.0)]);
        assert_eq!([40, 41].map(|moves| given("40/60", moves)), [Some(60.0), Some(120.0)]);
        assert_eq!(seconds_given(Limit::Nodes(9), 9), None);
    }
}
