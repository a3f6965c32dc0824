//! The page of an SPSA run: where each parameter went.

use plylab_formats::spsa::{Method, SpsaSummary, Tuned};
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
    // A run of the first release had no model fitted.
    let spread =
        if summary.method.is_some() { "Best value (95% interval)" } else { "Last quarter" };
    let mut table = Table::new(["Parameter", "Start", "Tuned", spread, "Allowed"]);
    let mut charts = Vec::new();
    for parameter in &summary.parameters {
        let Tuned { ref name, start, min, max, range95, best_ci95, .. } = *parameter;
        let value = parameter.result();
        table.row([
            // A long name may break after each of its words.
            name.replace('_', "_\u{200b}"),
            exact(start),
            exact(value),
            match best_ci95 {
                Some(interval) => exact_interval(interval),
                None if summary.method.is_some() => "no effect seen".into(),
                None => number::interval(range95, 1),
            },
            exact_interval([min, max]),
        ]);
        let query = folder.scan("parameters")?.filter(col("name").eq(lit(name.as_str())));
        let path: Vec<Point> = folder.rows(query)?;
        let chart = Lines::new(name, "Games").line(name, path.iter().map(|p| (p.games, p.value)));
        charts.push(chart.bound(&format!("tuned: {}", exact(value)), value, Colour::Orange));
    }
    let values = Section::new("Tuned values").with(table).note(note(summary.method));
    let paths = Section::new("The path of each parameter");
    let paths =
        if charts.len() > FULL_WIDTH_CHARTS { paths.grid(charts) } else { paths.with(charts) };
    Ok(Page::new("SPSA tuning", answer(&summary))
        .warnings(warnings(summary.interrupted, &summary.warnings))
        .section(values)
        .section(paths)
        .section(endings_section(&summary.endings, summary.games)))
}

fn decimals(value: f64) -> usize {
    value.to_string().split_once('.').map_or(0, |(_, fraction)| fraction.len())
}

fn exact(value: f64) -> String {
    number::fixed(value, decimals(value))
}

fn exact_interval([low, high]: [f64; 2]) -> String {
    number::interval([low, high], decimals(low).max(decimals(high)))
}

fn note(method: Option<Method>) -> String {
    let value = match method {
        Some(Method::Plain) | None => "the mean over the last quarter of the run",
        Some(_) => "the one with the highest expected Elo, by a model of all the pairs",
    };
    let spread = match method {
        Some(_) => {
            "The interval is for the best value while the others stay as they were tuned. Where no \
             effect was seen, the games are too few to show one or there is none, and the value is \
             a guess."
        }
        None => {
            "The range that held 95% of that quarter shows how settled it is, and is no confidence \
             interval for the best value."
        }
    };
    format!(
        "A tuned value is {value}. {spread} Test the new values with an SPRT before keeping them."
    )
}

fn answer(summary: &SpsaSummary) -> Html {
    let has_model = summary.method.is_some();
    let distance = |p: &Tuned| (p.result() - p.start).abs() / (p.max - p.min);
    let is_news = |p: &&Tuned| match p.best_ci95 {
        Some([low, high]) => !(low..=high).contains(&p.start),
        None => !has_model && p.result() != p.start.round(),
    };
    let mut moved: Vec<_> = summary.parameters.iter().filter(is_news).collect();
    moved.sort_by(|a, b| distance(b).total_cmp(&distance(a)));
    let mut answer = html!("After {}", game_count(summary.games));
    for tuned in moved.iter().take(NAMED_PARAMETERS) {
        let (name, start, value) = (&tuned.name, exact(tuned.start), exact(tuned.result()));
        answer.push(html!(", {} went from {} to <strong>{}</strong>", name, start, value));
        if let Some(interval) = tuned.best_ci95 {
            answer.push(format!(" (best at {})", exact_interval(interval)));
        }
    }
    answer.push(match moved.len() {
        0 if has_model => {
            ", no parameter is shown to have a better value than its start.".to_owned()
        }
        0 => ", no parameter has moved.".to_owned(),
        1..=NAMED_PARAMETERS => ".".to_owned(),
        count => format!(", and {} more moved less.", count - NAMED_PARAMETERS),
    });
    answer
}
