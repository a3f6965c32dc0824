//! The files of a run.

use plylab_store::{Run, Table, row, write_file};

use crate::Error;
use crate::evaluation::{Board, Shape};
use crate::findings::{Findings, Lens};

row! {
    /// One line of `weights.parquet`, in centipawns. Only a fitted weight has intervals and games.
    struct WeightRow<'a> {
        term: &'a str,
        entry: u16,
        is_square: bool,
        middlegame: f64,
        middlegame_low: Option<f64>,
        middlegame_high: Option<f64>,
        endgame: Option<f64>,
        endgame_low: Option<f64>,
        endgame_high: Option<f64>,
        games: Option<u32>,
        middlegame_start: f64,
        endgame_start: Option<f64>,
        square: Option<u16>,
        is_mirrored: bool,
    }
}

row! {
    /// One line of `loss.parquet`. Step 0 is the starting weights.
    struct LossRow {
        step: u32,
        prior: f64,
        train_loss: f64,
        validation_loss: Option<f64>,
    }
}

pub(crate) fn write(run: &Run, findings: &Findings, lens: &Lens) -> Result<(), Error> {
    let (evaluation, weights, margins) = (lens.evaluation, findings.weights(), findings.margins());
    for (name, text) in evaluation.exports(&weights) {
        write_file(run.path(name), text)?;
    }
    if let Some(weights) = findings.piece_values_alone() {
        write_file(run.path("piece-values.toml"), evaluation.to_toml(&weights))?;
    }
    if let Some(source) = &evaluation.source {
        source.write(&weights, run)?;
    }

    let mut table = Table::<WeightRow>::create_with_csv(run.path("weights.parquet"), true)?;
    for term in &evaluation.terms {
        for (entry, feature) in (0..).zip(term.features.clone()) {
            let slot = lens.layout.slot(feature);
            let value = |phase: usize| {
                (phase == 0 || evaluation.is_tapered).then_some(weights[feature][phase])
            };
            let end = |phase: usize, side: f64| {
                slot.and(value(phase)).map(|value| value + side * margins[feature][phase])
            };
            table.push(&WeightRow {
                term: &term.name,
                entry,
                is_square: term.shape == Shape::Board(Board::WHOLE),
                middlegame: weights[feature][0],
                middlegame_low: end(0, -1.0),
                middlegame_high: end(0, 1.0),
                endgame: value(1),
                endgame_low: end(1, -1.0),
                endgame_high: end(1, 1.0),
                games: slot.map(|slot| findings.fit.uncertainty.clusters[slot]),
                middlegame_start: evaluation.start[feature][0],
                endgame_start: evaluation.is_tapered.then_some(evaluation.start[feature][1]),
                square: term.square(entry.into()).map(|square| square as u16),
                is_mirrored: matches!(term.shape, Shape::Board(board) if board.is_mirrored()),
            })?;
        }
    }
    table.finish()?;

    let mut table = Table::<LossRow>::create(run.path("loss.parquet"))?;
    for (step, point) in (0..).zip(&findings.fit.curve) {
        let (train_loss, validation_loss) = (point.train_loss, point.validation_loss);
        table.push(&LossRow { step, prior: point.strength, train_loss, validation_loss })?;
    }
    Ok(table.finish()?)
}
