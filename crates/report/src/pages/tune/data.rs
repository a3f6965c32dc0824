//! How the fit went, and what it was given.

use plylab_formats::tune::Removed;
use serde::Deserialize;

use super::Summary;
use crate::{
    Result,
    kit::{Bars, Folder, Lines, Section, Table, html, number},
};

#[derive(Deserialize)]
struct Step {
    step: f64,
    train_loss: f64,
    validation_loss: Option<f64>,
}

pub(super) fn loss(folder: &Folder, summary: &Summary) -> Result<Section> {
    let steps: Vec<Step> = folder.rows(folder.scan("loss")?)?;
    let mut chart = Lines::new("Mean squared error of the expected score", "Step")
        .line("Fitted positions", steps.iter().map(|step| (step.step, step.train_loss)));
    let mut table = Table::new(["Loss", "Positions", "At the start", "Fitted"]);
    let mut row = |name: &str, positions, start, end| {
        table.row([
            name,
            &number::count(positions),
            &number::fixed(start, 6),
            &number::fixed(end, 6),
        ]);
    };
    let trained = summary.positions.saturating_sub(summary.validation_positions);
    row("Training", trained, summary.start_train_loss, summary.train_loss);
    if let Some((start, end)) = summary.start_validation_loss.zip(summary.validation_loss) {
        chart = chart.line(
            "Held out",
            steps.iter().filter_map(|step| Some((step.step, step.validation_loss?))),
        );
        row("Held out", summary.validation_positions, start, end);
    }
    let mut section = Section::new("The fit").with(chart).with(table);
    if let Some(unit) = summary.unit {
        let curve = "A score of s predicts 1 / (1 + 10^(−K s / 400)) of the points.";
        section = section.text(html!("{} {}.", curve, unit.to_string()));
    }
    Ok(section.note(html!(
        "{} in {}, with a prior of strength {}. The two losses are of different games, so compare how far \
         each fell, and not their levels. A lower loss is not Elo: only a match shows that.",
        number::counted(summary.weights_fitted, "weight"),
        number::counted(summary.steps, "step"),
        number::fixed(summary.prior, 0)
    )))
}

pub(super) fn positions(summary: &Summary) -> Section {
    let input = &summary.input;
    let mut chart = Bars::new("Positions used, and those that each rule removed");
    let Removed { unfinished, forfeit, book, check, capture, unresolved, cap, by_tracer, .. } =
        input.removed;
    let removed = [
        ("Game has no result", unfinished),
        ("Game lost on time or left", forfeit),
        ("Opening book", book),
        ("In check", check),
        ("Capture played or winning", capture),
        ("No quiet end", unresolved),
        ("Over the cap for a game", cap),
        ("Skipped by the tracer", by_tracer),
    ];
    for (name, count) in
        [("Used", summary.positions)].into_iter().chain(removed).filter(|&(_, count)| count > 0)
    {
        chart.bar(name, count as f64, number::count(count));
    }
    let counts = [
        ("Games read", input.games_read),
        ("Games that could not be read", input.games_unreadable),
        ("Games left out by a filter", input.games_filtered),
        ("Games used", input.games_used),
        ("Duplicates among them", input.duplicate_games),
        ("Pairs among them", input.pairs),
        ("Labelled lines with no game", input.lines_without_game),
        ("Lines that could not be read", input.bad_lines),
        ("Positions with a search score", input.with_score),
        ("Positions with a rating gap", input.with_rating_gap),
        ("Clusters fitted", summary.clusters),
    ];
    let mut table = Table::new(["Input", "Count"]);
    for (name, count) in counts.into_iter().filter(|&(_, count)| count > 0) {
        table.row([name, &number::count(count)]);
    }
    Section::new("The positions").with(chart).with(table).note(
        "The positions of a game share one result, so the intervals count each cluster once. A cluster is \
         a game with its duplicates and the other game of its pair, and is held out whole or not at all. \
         A labelled line with no game is a cluster of its own.",
    )
}
