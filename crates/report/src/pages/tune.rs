//! A fit's page: piece values against a beginner's, the trades they imply, the tables and the loss.
//! For another engine, the loss and the weights that moved come first.

mod data;
mod pieces;
mod traced;
mod weights;

use plylab_formats::tune::{Band, Pieces, Summary, Trade};
use plylab_stats::Estimate;

use crate::{
    Result,
    kit::{Figure, Folder, Html, Page, Render, html, number},
};

/// The pieces that are measured in pawns, with a beginner's value of each.
pub(super) const PIECES: [(&str, f64); 4] =
    [("Knight", 3.0), ("Bishop", 3.0), ("Rook", 5.0), ("Queen", 9.0)];

/// In the order of [`PIECES`].
fn measured(pieces: &Pieces) -> [Estimate; 4] {
    [pieces.knight, pieces.bishop, pieces.rook, pieces.queen]
}

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let weights = weights::read(folder)?;
    if let Some(tracer) = &summary.traced {
        return Ok(traced::opening(&summary, tracer, &weights)
            .section(data::loss(folder, &summary)?)
            .section(weights::squares(&weights, &summary))
            .section(weights::others(&weights))
            .section(pieces::values(&summary))
            .section(pieces::bands(&summary.bands))
            .section(data::positions(&summary)));
    }
    let title =
        if summary.piece_values.is_some() { "What the pieces are worth" } else { "Fitted weights" };
    let mut page = Page::new(title, answer(&summary)).warnings(&summary.warnings);
    for ((name, _), worth) in PIECES.iter().zip(summary.piece_values.iter().flat_map(measured)) {
        page = page.figure(
            Figure::new(*name, number::fixed(worth.value, 2)).note(number::interval(worth.ci95, 2)),
        );
    }
    Ok(page
        .section(pieces::values(&summary))
        .section(pieces::trades(&summary.trades))
        .section(pieces::bands(&summary.bands))
        .section(weights::squares(&weights, &summary))
        .section(weights::others(&weights))
        .section(data::loss(folder, &summary)?)
        .section(data::positions(&summary)))
}

fn source(summary: &Summary) -> String {
    match summary.input.lines_without_game {
        0 => number::counted(summary.input.games_used, "game"),
        _ => number::counted(summary.positions, "position"),
    }
}

fn answer(summary: &Summary) -> Html {
    if let Some(pieces) = summary.piece_values {
        let [knight, bishop, rook, queen] =
            measured(&pieces).map(|worth| number::fixed(worth.value, 2));
        return html!(
            "In {}, a knight is worth <strong>{}</strong> pawns, a bishop <strong>{}</strong>, a rook \
             <strong>{}</strong> and a queen <strong>{}</strong>.",
            source(summary),
            knight,
            bishop,
            rook,
            queen
        );
    }
    fall_in_loss(summary)
}

fn fall_in_loss(summary: &Summary) -> Html {
    let (kind, (start, end)) = match summary.start_validation_loss.zip(summary.validation_loss) {
        Some(losses) => ("held-out", losses),
        None => ("training", (summary.start_train_loss, summary.train_loss)),
    };
    html!(
        "Fitting {} to {} took the {} loss from {} to <strong>{}</strong>.",
        number::counted(summary.weights_fitted, "weight"),
        source(summary),
        kind,
        number::fixed(start, 5),
        number::fixed(end, 5)
    )
}

/// `3.12 (2.98 to 3.27)`, with the interval in small print.
fn with_interval(estimate: &Estimate, decimals: usize) -> Html {
    html!(
        "{} <small>({})</small>",
        number::fixed(estimate.value, decimals),
        number::interval(estimate.ci95, decimals)
    )
}

/// The same on two lines, which keeps a table narrow enough for a phone.
fn stacked(value: impl Render, ci95: [f64; 2], decimals: usize) -> Html {
    html!("{}<br><small>{}</small>", value, number::interval(ci95, decimals))
}

fn cell(estimate: &Estimate, decimals: usize) -> Html {
    stacked(number::fixed(estimate.value, decimals), estimate.ci95, decimals)
}
