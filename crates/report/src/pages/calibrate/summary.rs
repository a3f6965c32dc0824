//! What the page reads of a calibration's summary.

use std::collections::BTreeMap;

use plylab_stats::Estimate;
use serde::Deserialize;

use crate::kit::{Html, Render, html, number};

#[derive(Deserialize)]
pub(super) struct Summary {
    pub(super) pool: String,
    pub(super) focus: u32,
    pub(super) measured: [u32; 2],
    pub(super) fingerprint: Option<String>,
    pub(super) tests: Vec<Test>,
    pub(super) levels: Vec<Implied>,
    pub(super) second_opinions: Vec<Implied>,
    pub(super) engines: Vec<Implied>,
    pub(super) performance: Option<Performance>,
    pub(super) games: Option<[Style; 2]>,
    pub(super) control: Option<Control>,
    pub(super) ladder: Vec<Step>,
    pub(super) rungs: Vec<Placing>,
    pub(super) data: Option<Data>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Status {
    Passed,
    Undecided,
    Failed,
    NotMeasured,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Unit {
    Elo,
    Share,
    Difference,
    Ratio,
    Plies,
    WinPercent,
}

#[derive(Deserialize)]
pub(super) struct Test {
    pub(super) number: usize,
    pub(super) title: String,
    pub(super) status: Status,
    pub(super) needs: Option<String>,
    pub(super) checks: Vec<Check>,
}

#[derive(Deserialize)]
pub(super) struct Check {
    pub(super) name: String,
    pub(super) unit: Unit,
    pub(super) value: Option<Estimate>,
    pub(super) bounds: [f64; 2],
    pub(super) sides: Option<Sides>,
    pub(super) status: Status,
}

#[derive(Deserialize)]
pub(super) struct Sides {
    pub(super) unit: Unit,
    pub(super) people: Option<Estimate>,
    pub(super) level: Option<Estimate>,
}

#[derive(Deserialize)]
pub(super) struct Implied {
    pub(super) name: String,
    pub(super) rating: Option<Estimate>,
    pub(super) is_extrapolated: bool,
    pub(super) slope: Option<Estimate>,
    pub(super) moves: u64,
    pub(super) players: u64,
    pub(super) bands: Vec<(u32, Estimate)>,
}

#[derive(Deserialize)]
pub(super) struct Performance {
    pub(super) bot: String,
    pub(super) games: u64,
    pub(super) opponents: u64,
    pub(super) mean_opponent: f64,
    pub(super) score: f64,
    pub(super) rating: Estimate,
    pub(super) is_one_sided: bool,
    pub(super) games_needed: u64,
    pub(super) left_out: BTreeMap<String, u64>,
}

#[derive(Deserialize)]
pub(super) struct Style {
    pub(super) games: u64,
    pub(super) given_up: Option<Estimate>,
    pub(super) cut_short: Option<Estimate>,
    pub(super) lengths: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
pub(super) struct Control {
    pub(super) depth: u32,
    pub(super) random_share: f64,
    pub(super) moves: u64,
    pub(super) tests: Vec<Test>,
}

#[derive(Deserialize)]
pub(super) struct Step {
    pub(super) levels: [u32; 2],
    pub(super) games: u64,
    pub(super) gap: Estimate,
    pub(super) verdict: String,
    pub(super) sprt_games: u64,
}

#[derive(Deserialize)]
pub(super) struct Placing {
    pub(super) rating: u32,
    pub(super) share: f64,
    pub(super) nodes: u64,
    pub(super) games: u64,
    pub(super) gap: Estimate,
}

#[derive(Deserialize)]
pub(super) struct Data {
    pub(super) sources: Vec<Source>,
    pub(super) credits: Vec<String>,
    pub(super) shape_moves: u64,
    pub(super) moves: u64,
    pub(super) players: u64,
    pub(super) player_games: u64,
    pub(super) folds: u64,
    pub(super) focus_moves: u64,
    pub(super) judged_moves: u64,
    pub(super) judges: Vec<String>,
    pub(super) sharpness: Option<[f64; 2]>,
}

#[derive(Deserialize)]
pub(super) struct Source {
    pub(super) file: String,
    pub(super) games: u64,
    pub(super) pool_games: u64,
    pub(super) left_out: BTreeMap<String, u64>,
}

impl Status {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Undecided => "undecided",
            Self::Failed => "failed",
            Self::NotMeasured => "not measured",
        }
    }
}

impl Render for Status {
    fn render(&self) -> Html {
        if *self == Self::Passed {
            self.word().render()
        } else {
            html!("<strong>{}</strong>", self.word())
        }
    }
}

impl Unit {
    pub(super) fn text(self, value: f64) -> String {
        match self {
            Self::Elo | Self::Plies => number::fixed(value, 0),
            Self::Share => number::percent(value, 1),
            Self::Difference => number::signed(100.0 * value, 1),
            Self::Ratio | Self::WinPercent => number::fixed(value, 2),
        }
    }

    pub(super) fn range(self, [low, high]: [f64; 2]) -> String {
        format!("{} to {}", self.text(low), self.text(high))
    }

    /// The figure, and its interval in small print.
    pub(super) fn estimate(self, estimate: Option<Estimate>) -> Html {
        estimate.map_or(number::NONE.render(), |Estimate { value, ci95 }| {
            html!("{} <small>({})</small>", self.text(value), self.range(ci95))
        })
    }

    /// The same on two lines, for a table of many columns.
    pub(super) fn stacked(self, estimate: Option<Estimate>) -> Html {
        estimate.map_or(number::NONE.render(), |Estimate { value, ci95 }| {
            html!("{} <br><small>{}</small>", self.text(value), self.range(ci95))
        })
    }
}

/// `unrated: 271; bullet: 4,527`.
pub(super) fn reasons(left_out: &BTreeMap<String, u64>) -> String {
    let each =
        left_out.iter().map(|(reason, &games)| format!("{reason}: {}", number::count(games)));
    if left_out.is_empty() { "none".into() } else { each.collect::<Vec<_>>().join("; ") }
}
