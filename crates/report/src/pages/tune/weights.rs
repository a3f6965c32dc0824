//! The fitted weights: heat maps of the tables by square, and lists of the rest.

use plylab_stats::Estimate;
use polars::prelude::col;
use serde::Deserialize;

use super::{Summary, cell};
use crate::{
    Result,
    kit::{Folder, HeatMap, Html, Render, Section, Table, html, number},
};

/// A page shows no more than this of a large model. `weights.csv` has it all.
const MAX_BOARDS: usize = 12;
const MAX_LISTED: usize = 500;

#[derive(Deserialize)]
pub(super) struct Weight {
    term: String,
    entry: u32,
    is_square: bool,
    middlegame: f64,
    middlegame_low: f64,
    middlegame_high: f64,
    endgame: Option<f64>,
    endgame_low: Option<f64>,
    endgame_high: Option<f64>,
    pub(super) games: u64,
    // An older run has none of these.
    middlegame_start: Option<f64>,
    endgame_start: Option<f64>,
    square: Option<u32>,
    #[serde(default)]
    is_mirrored: bool,
}

impl Weight {
    /// From a1 = 0, if it is in a table of squares. In a mirrored one, it is on the queen's side.
    fn square(&self) -> Option<u32> {
        self.square.or(self.is_square.then_some(self.entry))
    }

    /// As in `Tempo`, `Mobility[3]` or `Knight[13] b4, g4`. Its term has so many `entries`.
    pub(super) fn name(&self, entries: usize) -> Html {
        let square_name =
            |square: u32| format!("{}{}", char::from(b'a' + (square % 8) as u8), square / 8 + 1);
        let squares = self.square().into_iter().flat_map(|square| {
            [square].into_iter().chain(self.is_mirrored.then_some(square ^ 7)).map(square_name)
        });
        match squares.collect::<Vec<_>>().join(", ") {
            _ if entries == 1 => self.term.render(),
            squares if squares.is_empty() => html!("{}[{}]", self.term, self.entry),
            squares => html!("{}[{}] <small>{}</small>", self.term, self.entry, squares),
        }
    }

    pub(super) fn starts(&self) -> [Option<f64>; 2] {
        [self.middlegame_start, self.endgame_start]
    }

    /// The middlegame's and, if there is one, the endgame's.
    pub(super) fn estimates(&self) -> [Option<Estimate>; 2] {
        let middlegame =
            Estimate { value: self.middlegame, ci95: [self.middlegame_low, self.middlegame_high] };
        let endgame = || {
            Some(Estimate { value: self.endgame?, ci95: [self.endgame_low?, self.endgame_high?] })
        };
        [Some(middlegame), endgame()]
    }
}

pub(super) fn read(folder: &Folder) -> Result<Vec<Weight>> {
    folder.rows(folder.scan("weights")?.filter(col("games").is_not_null()))
}

pub(super) fn by_term(weights: &[Weight]) -> impl Iterator<Item = &[Weight]> {
    weights.chunk_by(|a, b| a.term == b.term)
}

fn terms(weights: &[Weight], is_square: bool) -> impl Iterator<Item = &[Weight]> {
    by_term(weights).filter(move |term| term[0].square().is_some() == is_square)
}

pub(super) fn squares(weights: &[Weight], summary: &Summary) -> Option<Section> {
    let (mut maps, mut margins) = (Vec::new(), Vec::new());
    for term in terms(weights, true).take(MAX_BOARDS) {
        let is_tapered = term[0].endgame.is_some();
        let phases = if is_tapered { &[", opening", ", endgame"][..] } else { &[""] };
        for (phase, suffix) in phases.iter().enumerate() {
            let map = |figure: fn(&Estimate) -> f64| {
                let values = std::array::from_fn(|square| {
                    let square = if term[0].is_mirrored { square.min(square ^ 7) } else { square };
                    let entry = term.iter().find(|weight| weight.square() == Some(square as u32));
                    let seen = entry.filter(|weight| weight.games > 0);
                    seen.and_then(|weight| weight.estimates()[phase])
                        .map_or(f64::NAN, |estimate| figure(&estimate))
                });
                let mirror = if term[0].is_mirrored { " (mirrored)" } else { "" };
                HeatMap::new(format!("{}{suffix}{mirror}", term[0].term), values)
            };
            maps.push(map(|estimate| estimate.value));
            margins.push(map(Estimate::margin));
        }
    }
    let mean = if summary.traced.as_ref().is_some_and(|traced| !traced.source.is_empty()) {
        "keeps the average that it started with"
    } else {
        "averages zero"
    };
    let note = html!(
        "In centipawns, for White, whose first rank is at the bottom. Where material is fitted too, each \
         table {} over the squares that the piece stood on. An empty square never came up.",
        mean
    );
    let margins = Section::new("Half the 95% interval of each square").grid(margins);
    (!maps.is_empty()).then(|| {
        Section::new("Piece-square tables")
            .note(note)
            .grid(maps)
            .folded("How sure each square is", margins)
    })
}

pub(super) fn others(weights: &[Weight]) -> Option<Section> {
    let is_tapered = weights.first()?.endgame.is_some();
    let listed: Vec<_> = terms(weights, false)
        .flat_map(|term| term.iter().map(move |weight| (weight, term.len())))
        .collect();
    let group = |weight: &Weight| weight.term.split('.').next().unwrap_or_default().to_owned();
    let mut section = Section::new("Other weights").note(
        "In centipawns, with 95% intervals. Games are those in which the two sides differ in the feature. \
         weights.csv, beside this report, has every weight.",
    );
    for rows in listed[..listed.len().min(MAX_LISTED)].chunk_by(|a, b| group(a.0) == group(b.0)) {
        let phases = if is_tapered { &["Opening", "Endgame"][..] } else { &["Value"] };
        let mut table = Table::new(["Weight"].iter().chain(phases).chain(&["Games"]));
        for &(weight, entries) in rows {
            let name = weight.name(entries);
            let values =
                weight.estimates().into_iter().flatten().map(|estimate| cell(&estimate, 0));
            table.row(
                [name].into_iter().chain(values).chain([number::count(weight.games).render()]),
            );
        }
        section = section.folded(&group(rows[0].0), table);
    }
    (!listed.is_empty()).then_some(section)
}
