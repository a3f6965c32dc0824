//! The page of self-play for training data: how much there is, and how the games ended.

use plylab_formats::datagen::DatagenSummary;

use crate::Result;
use crate::kit::{Bars, Figure, Folder, Page, Section, html, number};

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let summary: DatagenSummary = folder.summary()?;
    let answer = html!(
        "{} gave <strong>{}</strong>{}.",
        number::counted(summary.games, "game"),
        number::counted(summary.positions, "position"),
        if summary.interrupted { " so far; the run is unfinished" } else { "" }
    );
    let mut results = Bars::new("Games");
    let counts = [
        ("White won", summary.white_wins),
        ("Drawn", summary.draws),
        ("Black won", summary.black_wins),
    ];
    for (label, games) in counts {
        results.bar(
            label,
            games as f64,
            number::percent(games as f64 / summary.games.max(1) as f64, 1),
        );
    }
    let left_out = (summary.games_left_out > 0).then(|| {
        format!(
            "Left out as forfeited or unscored: {}.",
            number::counted(summary.games_left_out, "game")
        )
    });
    let bytes_each = number::fixed(summary.bytes as f64 / summary.positions.max(1) as f64, 1);
    let size = Figure::new("games.viri", number::fixed(summary.bytes as f64 / 1e6, 1) + " MB");
    Ok(Page::new("Training data", answer)
        .warnings(summary.warnings.iter().chain(&left_out))
        .figure(Figure::new("Positions", number::count(summary.positions)).note("before any filter"))
        .figure(size.note(format!("{bytes_each} bytes a position")))
        .section(Section::new("Results").with(results).note(html!(
            "<code>plylab data check games.viri</code> counts the scores and the phases, and what a trainer would drop."
        ))))
}
