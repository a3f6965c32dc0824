//! A calibration's figures and verdicts, in words.

use std::collections::BTreeMap;

use plylab_formats::calibrate::{Status, Unit};
use plylab_stats::Estimate;

use crate::kit::{Html, Render, html, number};

impl Render for Status {
    fn render(&self) -> Html {
        if *self == Self::Passed {
            self.to_string().render()
        } else {
            html!("<strong>{}</strong>", self.to_string())
        }
    }
}

impl Writes for Unit {
    fn text(self, value: f64) -> String {
        match self {
            Self::Elo | Self::Plies => number::fixed(value, 0),
            Self::Share => number::percent(value, 1),
            Self::Difference => number::signed(100.0 * value, 1),
            _ => number::fixed(value, 2),
        }
    }
}

/// A unit that writes its figures.
pub(super) trait Writes: Copy {
    fn text(self, value: f64) -> String;

    fn range(self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.text(low), self.text(high))
    }

    /// The figure, and its interval in small print.
    fn estimate(self, estimate: Option<Estimate>) -> Html {
        estimate.map_or(number::NONE.render(), |Estimate { value, ci95 }| {
            html!("{} <small>({})</small>", self.text(value), self.range(ci95))
        })
    }

    /// The same on two lines, for a table of many columns.
    fn stacked(self, estimate: Option<Estimate>) -> Html {
        estimate.map_or(number::NONE.render(), |Estimate { value, ci95 }| {
            html!("{} <br><small>{}</small>", self.text(value), self.range(ci95))
        })
    }
}

/// `unrated: 271; bullet: 4,527`.
pub(super) fn reasons(left_out: &BTreeMap<&str, u64>) -> String {
    let each =
        left_out.iter().map(|(reason, &games)| format!("{reason}: {}", number::count(games)));
    if left_out.is_empty() { "none".into() } else { each.collect::<Vec<_>>().join("; ") }
}
