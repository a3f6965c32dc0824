//! Accuracy by phase, by colour, and by time left.

use plylab_stats::{Estimate, Mean};
use polars::prelude::col;

use super::seats::{FEW_GAMES, FEW_NOTE, Group, Named, Seats, few_mark, percentage, with_interval};
use crate::Result;
use crate::kit::{Html, Intervals, Section, html, number};

const PHASES: [(&str, &str); 3] = [
    ("Opening", "opening_accuracy"),
    ("Middlegame", "middlegame_accuracy"),
    ("Endgame", "endgame_accuracy"),
];
const TIME_LEFT: [(&str, &str); 4] = [
    ("Over half", "time_over_50_accuracy"),
    ("25% to 50%", "time_25_to_50_accuracy"),
    ("10% to 25%", "time_10_to_25_accuracy"),
    ("Under 10%", "time_under_10_accuracy"),
];

struct Row {
    label: &'static str,
    games: u64,
    accuracy: Estimate,
}

impl Row {
    fn new(label: &'static str, mean: &Mean) -> Option<Self> {
        Some(Self { label, games: mean.count(), accuracy: percentage(mean)? })
    }

    /// Whether there are games enough to say that this is worse than `other`.
    fn is_below(&self, other: &Self) -> bool {
        self.games.min(other.games) >= FEW_GAMES && self.accuracy.ci95[1] < other.accuracy.ci95[0]
    }

    fn value(&self) -> String {
        number::fixed(self.accuracy.value, 0)
    }
}

pub(super) struct Accuracy {
    phases: Vec<Row>,
    time_left: Vec<Row>,
    colors: Vec<Row>,
    /// Release 0.1.0 counted the moves of decided games too.
    is_of_undecided: bool,
}

impl Accuracy {
    pub(super) fn read(seats: &Seats, games: &Seats) -> Result<Self> {
        let rows = |columns: &[(&'static str, &str)]| -> Result<Vec<Row>> {
            let rows =
                columns.iter().map(|&(label, column)| Ok(Row::new(label, &games.mean(column)?)));
            rows.filter_map(Result::transpose).collect()
        };
        let colors: Vec<Group<Named>> = seats.groups(&[("name", col("color"))], 2)?;
        let color = |(label, name)| {
            Row::new(label, &colors.iter().find(|group| group.key.name == name)?.mean)
        };
        Ok(Self {
            is_of_undecided: seats.has("was_winning")?,
            phases: rows(&PHASES)?,
            time_left: rows(&TIME_LEFT)?,
            colors: [("White", "white"), ("Black", "black")]
                .into_iter()
                .filter_map(color)
                .collect(),
        })
    }

    pub(super) fn advice(&self) -> impl Iterator<Item = Html> {
        let weakest = self.phases.iter().find(|phase| {
            let mut others =
                self.phases.iter().filter(|other| other.label != phase.label).peekable();
            others.peek().is_some() && others.all(|other| phase.is_below(other))
        });
        let phase = weakest.map(|phase| {
            let name = phase.label.to_lowercase();
            html!(
                "<strong>The {}</strong> is the weakest phase: its moves average {}% accuracy.",
                name,
                phase.value()
            )
        });
        let with_time = |label| self.time_left.iter().find(|row| row.label == label);
        let clock = with_time(TIME_LEFT[3].0)
            .zip(with_time(TIME_LEFT[0].0))
            .filter(|(short, ample)| short.is_below(ample));
        let clock = clock.map(|(short, ample)| {
            html!(
                "<strong>The clock:</strong> moves fall from {}% to {}% accuracy in its last tenth. Save time for the end.",
                ample.value(),
                short.value()
            )
        });
        phase.into_iter().chain(clock)
    }

    pub(super) fn section(&self) -> Option<Section> {
        let charts = [
            ("Accuracy of moves, by phase", &self.phases),
            ("Accuracy of games, by colour", &self.colors),
            ("Accuracy of moves, by the share of the clock left", &self.time_left),
        ];
        let mut section = Section::new("Accuracy");
        for (caption, rows) in charts.iter().filter(|(_, rows)| !rows.is_empty()) {
            let mut chart = Intervals::new(*caption);
            for Row { label, games, accuracy } in rows.iter() {
                let label = format!("{label}{}", few_mark(*games));
                chart.point(&label, accuracy.value, accuracy.ci95, with_interval(Some(*accuracy)));
            }
            section = section.with(chart);
        }
        section = section.note(match self.is_of_undecided {
            true => "Phases and clocks are compared in undecided positions, where the player’s winning \
                     chances were from 20% to 80%. In a decided one almost any move is accurate.",
            false => "This run counted the moves of decided positions too, where almost any move is \
                      accurate. That flatters the endgame; analyse the games again to leave them out.",
        });
        if self.time_left.is_empty() {
            section =
                section.note("These moves have no clock times, so there is no chart by time left.");
        }
        if charts.iter().flat_map(|(_, rows)| rows.iter()).any(|row| row.games < FEW_GAMES) {
            section = section.note(FEW_NOTE);
        }
        (!self.phases.is_empty()).then_some(section)
    }
}
