//! A game's clocks and its time control, each of which shows the other's unit.

use std::time::Duration;

use crate::{Game, TimeControl, comment::clock_and_fields};

/// No time control has more minutes than this, so a larger number is in seconds.
const MAX_MINUTES: f64 = 240.0;

impl Game {
    /// The `TimeControl` tag. Broadcasts write it in minutes, as `90+30`, which their clocks show.
    pub fn time_control(&self) -> Option<TimeControl> {
        let control = TimeControl::read(self.tags.known("TimeControl")?)?;
        let in_minutes = TimeControl { base: 60.0 * control.base, ..control };
        let is_in_minutes = control.base <= MAX_MINUTES
            && (self.written_clocks().flatten().next())
                .is_some_and(|(first, _)| first > control.most() && in_minutes.starts_at(first));
        Some(if is_in_minutes { in_minutes } else { control })
    }

    /// The time that the mover has left after each half-move, where a comment gives it.
    ///
    /// ```
    /// use plylab_pgn::{Reader, Text};
    ///
    /// // With 90 minutes each, this is hours and minutes.
    /// let pgn = "[TimeControl \"5400+30\"]\n\n1. e4 {[%clk 1:23]} e5 *";
    /// let (games, _) = Reader::from_text(Text::new("club.pgn", pgn.as_bytes())?).collect()?;
    /// assert_eq!(games[0].clocks(), [Some(std::time::Duration::from_secs(4980)), None]);
    /// # Ok::<(), plylab_pgn::Error>(())
    /// ```
    pub fn clocks(&self) -> Vec<Option<Duration>> {
        let written: Vec<_> = self.written_clocks().collect();
        let has_hours = written.iter().flatten().next().is_some_and(|&(first, fields)| {
            let fits = |control: TimeControl| control.starts_at(first.saturating_mul(60));
            fields == 2 && self.time_control().is_some_and(fits)
        });
        let scale = |fields| if has_hours && fields == 2 { 60 } else { 1 };
        let clock = |(clock, fields): (Duration, usize)| clock.saturating_mul(scale(fields));
        written.into_iter().map(|written| written.map(clock)).collect()
    }

    fn written_clocks(&self) -> impl Iterator<Item = Option<(Duration, usize)>> {
        (1..=self.moves.len()).map(|ply| self.comments(ply).find_map(clock_and_fields))
    }
}

impl TimeControl {
    /// More than a clock shows after a first move, even if the opponent has given it some time.
    fn most(self) -> Duration {
        Duration::try_from_secs_f64(1.5 * self.base + 2.0 * self.increment).unwrap_or(Duration::MAX)
    }

    /// Whether a game's first clock could be this.
    fn starts_at(self, clock: Duration) -> bool {
        clock.as_secs_f64() >= self.base / 4.0 && clock <= self.most()
    }
}
