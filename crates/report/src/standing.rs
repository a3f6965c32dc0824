//! A run that has not come to its end: what is done, and its curves so far.

use plylab_formats::lab::{Chart, RunState, RunStatus};

use crate::kit::{Colour, Html, Lines, Page, Render, Section, Table, html, number};

/// The words that an unfinished run's answer starts with.
pub(crate) fn preamble(run: &RunStatus) -> Html {
    let state = if run.state == RunState::Running { "still running" } else { "stopped" };
    html!("<strong>Unfinished</strong> ({}). ", state)
}

/// For a run that has no results to show yet.
pub(crate) fn page(run: &RunStatus, stages: &[RunStatus]) -> Page {
    let answer = match count(run) {
        Some(count) => html!("So far: {}.", count),
        None if stages.is_empty() => html!("It has no results yet."),
        None => html!("Its stages so far are below."),
    };
    let mut table = Table::new(["Stage", "State", "Done", "Elo, with its 95% interval"]);
    for stage in stages {
        let name = std::path::Path::new(&stage.folder).file_name().unwrap_or_default();
        let cells = [
            Some(name.display().to_string()),
            Some(stage.outcome()),
            count(stage),
            stage.elo_text(),
        ];
        table.row(cells);
    }
    let charts = charts(run);
    Page::new(format!("{}: {}", run.kind, run.subject), answer)
        .section((!stages.is_empty()).then(|| Section::new("Stages").with(table)))
        .section((!charts.is_empty()).then(|| Section::new("Curves so far").grid(charts)))
}

/// `1,200 games`, or `1,200 of 5,000 steps`.
pub fn count(run: &RunStatus) -> Option<String> {
    let (done, total) = run.count()?;
    let total = total.map(|total| format!(" of {}", number::count(total))).unwrap_or_default();
    Some(format!("{}{total} {}", number::count(done), run.unit()))
}

/// The curves that a run has published.
pub fn charts(run: &RunStatus) -> Vec<Html> {
    run.snapshot.iter().flat_map(|snapshot| &snapshot.charts).map(chart).collect()
}

fn chart(Chart { caption, x_label, lines, bounds }: &Chart) -> Html {
    let mut chart = Lines::new(caption, x_label);
    for line in lines.iter().filter(|line| !line.points.is_empty()) {
        chart = chart.line(&line.name, line.points.iter().map(|&(x, y)| (x, y.into())));
    }
    if let Some([lower, upper]) = *bounds {
        chart = chart.bound("passes", upper, Colour::Green).bound("fails", lower, Colour::Red);
    }
    chart.render()
}
