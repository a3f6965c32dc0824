//! A trained network's page: its loss curves, what it makes of the pieces, and its worst misses.

use plylab_diagram::Board;
use plylab_formats::train::{Miss, PieceValues, Summary};
use plylab_rules::Position;
use serde::Deserialize;

use super::tune::PIECES;
use crate::Result;
use crate::kit::{Figure, Folder, Html, Intervals, Lines, Page, Section, Table, html, number};

#[derive(Deserialize)]
struct Point {
    epoch: f64,
    train_loss: f64,
    validation_loss: Option<f64>,
}

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: Summary = folder.summary()?;
    let (kind, loss) =
        summary.validation_loss.map_or(("training", summary.train_loss), |loss| ("held-out", loss));
    let answer = html!(
        "Trained on {}, the network reached a {} loss of <strong>{}</strong>.",
        number::counted(summary.positions - summary.validation_positions, "position"),
        kind,
        number::fixed(loss, 5)
    );
    let mut page = Page::new("A trained network", answer)
        .warnings(&summary.warnings)
        .figure(Figure::new("Training loss", number::fixed(summary.train_loss, 5)));
    if let Some((loss, ends)) = summary.validation_loss.zip(summary.validation_loss_ci95) {
        page = page.figure(
            Figure::new("Held-out loss", number::fixed(loss, 5)).note(number::interval(ends, 5)),
        );
    }
    Ok(page
        .section(curves(folder, &summary)?)
        .section(summary.piece_values.map(piece_values))
        .section(misses(
            &summary.worst,
            folder.manifest().settings["lookahead"].as_f64() > Some(0.0),
        )))
}

fn curves(folder: &Folder, summary: &Summary) -> Result<Section> {
    let points: Vec<Point> = folder.rows(folder.scan("loss")?)?;
    // The first batches meet random weights, and their loss would flatten the rest of the chart.
    let trained = points.iter().skip(usize::from(points.len() > 2));
    let mut chart = Lines::new("Mean squared error of the expected score", "Epoch")
        .line("Trained on", trained.map(|point| (point.epoch, point.train_loss)));
    if summary.validation_loss.is_some() {
        chart = chart.line(
            "Held out",
            points.iter().filter_map(|point| Some((point.epoch, point.validation_loss?))),
        );
    }
    Ok(Section::new("The loss").with(chart).note(html!(
        "The network is {}. It took {} in {}, with {} held out. A held-out loss that rises while the other \
         falls means too little data for the network. A lower loss is not Elo: only a match shows that.",
        summary.architecture,
        number::counted(summary.steps, "step"),
        number::counted(summary.epochs.into(), "epoch"),
        number::counted(summary.validation_positions, "position")
    )))
}

fn piece_values(values: PieceValues) -> Section {
    let mut chart = Intervals::new("Worth in pawns, with 95% intervals");
    let mut table = Table::new(["Piece", "Beginner", "Network", "95% interval"]);
    for ((name, beginner), worth) in
        PIECES.into_iter().zip([values.knight, values.bishop, values.rook, values.queen])
    {
        let value = number::fixed(worth.value, 2);
        chart.point(name, worth.value, worth.ci95, &value);
        chart.reference("A beginner’s value", beginner);
        table.row([
            name.into(),
            number::fixed(beginner, 0),
            value,
            number::interval(worth.ci95, 2),
        ]);
    }
    Section::new("What it makes of the pieces").with(chart).with(table).note(html!(
        "A network has no piece values of its own. These are how far its evaluation of a level held-out \
         position falls, on average, when one piece is taken off; for a pawn that is {} centipawns ({}). \
         The intervals are for this network: another seed gives another.",
        number::fixed(values.pawn_centipawns.value, 0),
        number::interval(values.pawn_centipawns.ci95, 0)
    ))
}

/// With `--lookahead`, a position's score is not that of its own search.
fn misses(worst: &[Miss], looks_ahead: bool) -> Option<Section> {
    let source = if looks_ahead { "this and later searches" } else { "search" };
    let section = Section::new("Where it is most wrong")
        .note(
            "The held-out positions in which its expected score is furthest from the data’s, one at most \
             from each game. Scores are White’s, in pawns. A search may see a tactic that no evaluation could. \
             bulletformat keeps no colours, so its positions all have White to move.",
        )
        .grid(worst.iter().filter_map(|miss| card(miss, source)));
    (!worst.is_empty()).then_some(section)
}

fn card(miss: &Miss, source: &str) -> Option<Html> {
    let position: Position = miss.fen.parse().ok()?;
    let ending = match miss.result {
        1.0 => "White won",
        0.0 => "Black won",
        _ => "The game was drawn",
    };
    Some(html!(
        "{}<p>Network <strong class=bad>{}</strong>, {} <strong>{}</strong>. {} to move. {}.</p>\
             <p class=note><code>{}</code></p>",
        // The diagram holds nothing but shapes and the FEN of a parsed position.
        Html::trusted(Board::new(&position).to_string()),
        number::signed(f64::from(miss.network) / 100.0, 2),
        source,
        number::signed(f64::from(miss.search) / 100.0, 2),
        position.turn().to_string(),
        ending,
        miss.fen
    ))
}
