//! The seven tests, and how their checks add up.

use crate::{Check, Status, Test};

/// The tests, in the order of their numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Topic {
    Rating = 1,
    Prediction,
    Habits,
    Games,
    SecondJudge,
    Control,
    Ladder,
}

impl Topic {
    pub(crate) fn test(self, checks: Vec<Check>) -> Test {
        let status = checks.iter().map(|check| check.status).max().unwrap_or(Status::NotMeasured);
        let title = match self {
            Self::Rating => "Implied rating",
            Self::Prediction => "Picks the person's move",
            Self::Habits => "Untuned rates",
            Self::Games => "Its own games",
            Self::SecondJudge => "A second judge",
            Self::Control => "A negative control",
            Self::Ladder => "The ladder",
        };
        Test { number: self as usize, title, status, needs: None, checks, _non_exhaustive: () }
    }

    pub(crate) fn needs(self, what: &'static str) -> Test {
        Test { needs: Some(what), ..self.test(Vec::new()) }
    }
}

#[cfg(test)]
mod tests {
    use plylab_stats::Estimate;

    use super::*;
    use crate::Unit;

    #[test]
    fn only_a_whole_interval_decides() {
        let check = |low, high| {
            let value = Estimate { value: f64::midpoint(low, high), ci95: [low, high] };
            Check::new("", Unit::Elo, Some(value), [425.0, 575.0])
        };
        let [inside, across, wide, outside] =
            [check(430.0, 570.0), check(420.0, 500.0), check(0.0, 999.0), check(580.0, 600.0)];
        assert_eq!(wide.status, Status::Undecided);
        let status = |checks: &[&Check]| {
            Topic::Rating.test(checks.iter().copied().cloned().collect()).status
        };
        assert_eq!(status(&[&inside]), Status::Passed);
        assert_eq!(status(&[&inside, &across]), Status::Undecided);
        assert_eq!(status(&[&across, &outside, &inside]), Status::Failed);
    }
}
