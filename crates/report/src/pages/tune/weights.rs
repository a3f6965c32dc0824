//! The fitted weights: heat maps of the tables by square, and lists of the rest.

use plylab_stats::Estimate;
use polars::prelude::col;
use serde::Deserialize;

use super::cell;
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
    games: u64,
}

impl Weight {
    /// The middlegame's and, if there is one, the endgame's.
    fn estimates(&self) -> [Option<Estimate>; 2] {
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

fn terms(weights: &[Weight], is_square: bool) -> impl Iterator<Item = &[Weight]> {
    weights.chunk_by(|a, b| a.term == b.term).filter(move |term| term[0].is_square == is_square)
}

pub(super) fn squares(weights: &[Weight]) -> Option<Section> {
    let (mut maps, mut margins) = (Vec::new(), Vec::new());
    for term in terms(weights, true).take(MAX_BOARDS) {
        let is_tapered = term[0].endgame.is_some();
        let phases = if is_tapered { &[", opening", ", endgame"][..] } else { &[""] };
        for (phase, suffix) in phases.iter().enumerate() {
            let map = |figure: fn(&Estimate) -> f64| {
                let values = std::array::from_fn(|square| {
                    let seen = term.get(square).filter(|weight| weight.games > 0);
                    seen.and_then(|weight| weight.estimates()[phase])
                        .map_or(f64::NAN, |estimate| figure(&estimate))
                });
                HeatMap::new(format!("{}{suffix}", term[0].term), values)
            };
            maps.push(map(|estimate| estimate.value));
            margins.push(map(Estimate::margin));
        }
    }
    let note = "In centipawns, for White, whose first rank is at the bottom. Where material is fitted too, each \
                table averages zero over the squares that the piece stood on. An empty square never \
                came up.";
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
            let name: Html = if entries == 1 {
                weight.term.render()
            } else {
                html!("{}[{}]", weight.term, weight.entry)
            };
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
