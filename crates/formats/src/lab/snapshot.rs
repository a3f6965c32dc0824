//! `progress.json`: where a run stood a moment ago.

use plylab_stats::Trinomial;
use serde::{Deserialize, Serialize};

use crate::{Unit, games::Progress};

/// What a run publishes about once a second. It is derived from the run's work, and can be deleted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    /// What is counted.
    pub unit: Unit,
    /// How many are done.
    pub done: u64,
    /// How many there are in all, or are expected.
    pub total: Option<u64>,
    /// The pace since the last resume.
    pub per_second: Option<f64>,
    /// Its curves so far.
    pub charts: Vec<Chart>,
    /// Of a match or an SPRT.
    pub checkpoint: Option<Checkpoint>,
}

impl Snapshot {
    /// One that only counts.
    pub fn new(unit: Unit, done: u64, total: Option<u64>) -> Self {
        Self { unit, done, total, per_second: None, charts: Vec::new(), checkpoint: None }
    }
}

/// The count of a journal's first games, so that a reader need only add the rest.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checkpoint {
    /// What those games come to.
    pub progress: Progress,
    /// The first player's results in them.
    pub outcomes: Trinomial,
    /// The journal's length at the time.
    pub journal_bytes: u64,
    /// Every game before this offset is counted.
    pub counted_bytes: u64,
}

/// Curves over one pair of axes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chart {
    /// What the vertical axis measures.
    pub caption: String,
    /// What the horizontal one does.
    pub x_label: String,
    /// The curves.
    pub lines: Vec<Line>,
    /// Where an SPRT fails, and where it passes.
    pub bounds: Option<[f64; 2]>,
}

impl Chart {
    /// One with no bounds.
    pub fn new(caption: &str, x_label: &str, lines: Vec<Line>) -> Self {
        Self { caption: caption.into(), x_label: x_label.into(), lines, bounds: None }
    }
}

/// One curve.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Line {
    /// Its name in the legend.
    pub name: String,
    /// Each is `(x, y)`.
    pub points: Vec<(f64, f32)>,
}

impl Line {
    const POINTS: usize = 120;

    /// Through an even sample of `items`, with the first and the last.
    pub fn through<T>(name: &str, items: &[T], point: impl Fn(&T) -> Option<(f64, f64)>) -> Self {
        let (rest, last) = items.split_at(items.len().saturating_sub(1));
        let sample = rest.iter().step_by(rest.len() / Self::POINTS + 1).chain(last);
        // JSON has no way to write a number that is not finite.
        let points = sample.filter_map(point).map(|(x, y)| (x, y as f32));
        Self { name: name.into(), points: points.filter(|(_, y)| y.is_finite()).collect() }
    }
}
