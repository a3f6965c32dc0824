//! One player's time.

use std::time::Duration;

use plylab_players::{Clock, Limit};

pub(super) struct Timer {
    limit: Limit,
    margin: Duration,
    pub(super) clock: Option<Clock>,
}

impl Timer {
    pub(super) fn new(limit: Limit, margin: Duration) -> Self {
        let clock =
            if let Limit::Clock(control) = limit { Some(control.full_clock()) } else { None };
        Self { limit, margin, clock }
    }

    /// The longest that the next move may take, if time is limited.
    pub(super) fn allowance(&self) -> Option<Duration> {
        let time =
            if let Limit::MoveTime(time) = self.limit { time } else { self.clock?.remaining };
        Some(time.saturating_add(self.margin))
    }

    /// Charges a move, and returns false if the flag fell. Time is added only after that is
    /// settled, so a flag that falls on the last move of a period has fallen.
    pub(super) fn charge(&mut self, elapsed: Duration) -> bool {
        if self.allowance().is_some_and(|allowance| elapsed > allowance) {
            return false;
        }
        if let (Some(clock), Limit::Clock(control)) = (&mut self.clock, self.limit) {
            clock.remaining = clock.remaining.saturating_sub(elapsed) + clock.increment;
            clock.moves_to_go = clock.moves_to_go.map(|moves| moves.saturating_sub(1));
            if clock.moves_to_go == Some(0) {
                (clock.remaining, clock.moves_to_go) =
                    (clock.remaining + control.base, control.period);
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(milliseconds: u64) -> Duration {
        Duration::from_millis(milliseconds)
    }

    fn timer(key: &str, value: &str, margin: u64) -> Timer {
        Timer::new(Limit::parse(key, value).unwrap(), ms(margin))
    }

    #[test]
    fn a_period_and_an_increment_add_their_time_after_the_move() {
        let mut timer = timer("tc", "2/1+0.1", 0);
        let mut after = |elapsed| {
            timer.charge(ms(elapsed)).then(|| timer.clock.map(|c| (c.remaining, c.moves_to_go)))?
        };
        assert_eq!(after(300), Some((ms(800), Some(1))));
        assert_eq!(after(800), Some((ms(1100), Some(2))));
        assert_eq!(after(100), Some((ms(1100), Some(1))));
        assert_eq!(after(1101), None, "neither the next period nor the increment saves the flag");
    }

    #[test]
    fn the_margin_forgives_and_leaves_no_debt() {
        let mut clock = timer("tc", "1+0.1", 50);
        assert!(clock.charge(ms(1050)));
        assert_eq!(clock.allowance(), Some(ms(150)));
        let mut fixed = timer("movetime", "100", 50);
        assert!(fixed.charge(ms(150)) && fixed.charge(ms(150)) && !fixed.charge(ms(151)));
        assert!(timer("nodes", "1", 0).charge(Duration::MAX));
    }
}
