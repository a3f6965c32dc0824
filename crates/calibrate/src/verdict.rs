//! Tests, and the checks that they are made of.

use plylab_stats::Estimate;
use serde::Serialize;

/// What the data say of a claim. A test is as bad as its worst check.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Status {
    /// The whole 95% interval is within the bounds.
    Passed,
    /// The interval lies across a bound, or there are too few cases for one.
    Undecided,
    /// The whole interval is outside the bounds.
    Failed,
    /// What it takes was not given.
    NotMeasured,
}

impl std::fmt::Display for Status {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Undecided => "undecided",
            Self::Failed => "failed",
            Self::NotMeasured => "not measured",
        })
    }
}

/// What a figure counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unit {
    /// Rating points.
    Elo,
    /// A share of one.
    Share,
    /// The level's share less the people's.
    Difference,
    /// The level's rate over the people's.
    Ratio,
    /// Half-moves.
    Plies,
    /// Points of Win%.
    WinPercent,
}

/// One figure, and the bounds that it has to lie within.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// What is measured.
    pub name: String,
    /// The unit of `value` and `bounds`.
    pub unit: Unit,
    /// The figure, unless there are too few cases.
    pub value: Option<Estimate>,
    /// The least and the most that pass.
    pub bounds: [f64; 2],
    /// What the figure compares, if it is a ratio or a difference.
    pub sides: Option<Sides>,
    /// The outcome.
    pub status: Status,
}

/// The same rate for people and for a level.
#[derive(Clone, Copy, Debug, Serialize)]
#[non_exhaustive]
pub struct Sides {
    /// Its unit.
    pub unit: Unit,
    /// The people's.
    pub people: Option<Estimate>,
    /// The level's.
    pub level: Option<Estimate>,
}

/// One of the seven tests.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Test {
    /// From 1.
    pub number: usize,
    /// What it asks.
    pub title: &'static str,
    /// The outcome.
    pub status: Status,
    /// What it would take to measure, if it was not measured.
    pub needs: Option<&'static str>,
    /// Its parts.
    pub checks: Vec<Check>,
}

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

impl Check {
    pub(crate) fn new(
        name: impl Into<String>,
        unit: Unit,
        value: Option<Estimate>,
        bounds: [f64; 2],
    ) -> Self {
        let status = match value.map(|value| value.ci95) {
            Some([low, high]) if bounds[0] <= low && high <= bounds[1] => Status::Passed,
            Some([low, high]) if high < bounds[0] || bounds[1] < low => Status::Failed,
            _ => Status::Undecided,
        };
        Self { name: name.into(), unit, value, bounds, sides: None, status }
    }

    pub(crate) fn between(
        self,
        unit: Unit,
        people: Option<Estimate>,
        level: Option<Estimate>,
    ) -> Self {
        Self { sides: Some(Sides { unit, people, level }), ..self }
    }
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
        Test { number: self as usize, title, status, needs: None, checks }
    }

    pub(crate) fn needs(self, what: &'static str) -> Test {
        Test { needs: Some(what), ..self.test(Vec::new()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
