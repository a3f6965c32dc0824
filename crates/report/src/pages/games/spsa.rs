//! The page of an SPSA run: where each parameter went.

use plylab_formats::spsa::{SpsaSummary, Tuned};
use polars::prelude::{col, lit};
use serde::Deserialize;

use super::{endings_section, game_count, warnings};
use crate::{
    Result,
    kit::{Colour, Folder, Html, Lines, Page, Section, Table, html, number},
};

/// The answer names this many parameters, of those that moved the most.
const NAMED_PARAMETERS: usize = 3;

/// With more parameters than this, the charts stand two to a row.
const FULL_WIDTH_CHARTS: usize = 2;

#[derive(Deserialize)]
struct Point {
    games: f64,
    value: f64,
}

pub(in crate::pages) fn page(folder: &Folder) -> Result<Page> {
    let summary: SpsaSummary = folder.summary()?;
    if let Some(flaw) = &summary.flaw {
        let answer = html!("The run is <strong>invalid</strong>, and gives no values: {}.", flaw);
        return Ok(Page::new("SPSA tuning", answer)
            .warnings(warnings(false, &summary.warnings))
            .section(endings_section(&summary.endings, summary.games)));
    }
    let mut table = Table::new(["Parameter", "Start", "Tuned", "Last quarter", "Allowed"]);
    let mut charts = Vec::new();
    for parameter in &summary.parameters {
        let Tuned { ref name, start, min, max, range95, .. } = *parameter;
        let value = parameter.value as f64;
        table.row([
            // A long name may break after each of its words.
            name.replace('_', "_\u{200b}"),
            number::fixed(start, 0),
            number::fixed(value, 0),
            number::interval(range95, 1),
            number::interval([min, max], 0),
        ]);
        let query = folder.scan("parameters")?.filter(col("name").eq(lit(name.as_str())));
        let path: Vec<Point> = folder.rows(query)?;
        let chart = Lines::new(name, "Games").line(name, path.iter().map(|p| (p.games, p.value)));
        charts.push(chart.bound(
            &format!("tuned: {}", number::fixed(value, 0)),
            value,
            Colour::Orange,
        ));
    }
    let values = Section::new("Tuned values").with(table).note(
        "A tuned value is the mean over the last quarter of the run. The range that held 95% of \
         that quarter shows how settled it is, and is no confidence interval for the best value. \
         Test the new values with an SPRT before keeping them.",
    );
    let paths = Section::new("The path of each parameter");
    let paths =
        if charts.len() > FULL_WIDTH_CHARTS { paths.grid(charts) } else { paths.with(charts) };
    Ok(Page::new("SPSA tuning", answer(&summary))
        .warnings(warnings(summary.interrupted, &summary.warnings))
        .section(values)
        .section(paths)
        .section(endings_section(&summary.endings, summary.games)))
}

fn answer(summary: &SpsaSummary) -> Html {
    let distance = |p: &Tuned| (p.value as f64 - p.start).abs() / (p.max - p.min);
    let mut moved: Vec<_> =
        summary.parameters.iter().filter(|p| p.value as f64 != p.start.round()).collect();
    moved.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    let mut answer = html!("After {}", game_count(summary.games));
    for Tuned { name, start, value, .. } in moved.iter().take(NAMED_PARAMETERS) {
        let (start, value) = (number::fixed(*start, 0), number::fixed(*value as f64, 0));
        answer.push(html!(", {} went from {} to <strong>{}</strong>", name, start, value));
    }
    answer.push(match moved.len() {
        0 => ", no parameter has moved.".to_owned(),
        1..=NAMED_PARAMETERS => ".".to_owned(),
        count => format!(", and {} more moved less.", count - NAMED_PARAMETERS),
    });
    answer
}
