//! The page of a test suite: the share solved, by theme, and the positions missed.

use plylab_diagram::{Arrow, Board};
use plylab_formats::suite::{Miss, SuiteSummary, Theme};
use plylab_rules::{Position, San};
use plylab_stats::Estimate;

use crate::Result;
use crate::kit::{Figure, Folder, Html, Intervals, Page, Section, Table, html, number};

/// So many of the positions missed get a board.
const BOARDS: usize = 12;

pub(super) fn page(folder: &Folder) -> Result<Page> {
    let SuiteSummary { engine, total, themes, missed, interrupted, .. } = folder.summary()?;
    let answer = html!(
        "{} {}, {} solved <strong>{} of {}</strong>{}.",
        if engine.effort.is_some() { "With" } else { "At" },
        engine.search(),
        engine.name,
        number::count(total.solved),
        number::counted(total.positions, "position"),
        if interrupted { " so far; the run is unfinished" } else { "" }
    );
    let mut page = Page::new("Test suite", answer).figure(share("Solved", total.share));
    if let Some(points) = &total.points {
        let label =
            format!("Points: {} of {}", number::count(points.won), number::count(points.most));
        page = page.figure(share(&label, points.share));
    }
    Ok(page
        .section((!themes.is_empty()).then(|| themes_section(&themes)))
        .section((!missed.is_empty()).then(|| missed_section(&missed))))
}

fn in_percent(share: Estimate) -> [f64; 2] {
    share.ci95.map(|end| 100.0 * end)
}

fn share(label: &str, share: Estimate) -> Figure {
    let interval = number::interval(in_percent(share), 1);
    Figure::new(label, number::percent(share.value, 1)).note(format!("95%: {interval}"))
}

fn themes_section(themes: &[Theme]) -> Section {
    let mut solved = Intervals::new("Solved, in percent, with its 95% interval");
    let mut points = Intervals::new("Points, in percent of the most, with their 95% interval");
    for Theme { name, tally, .. } in themes {
        let text = format!("{} of {}", tally.solved, tally.positions);
        solved.point(name, 100.0 * tally.share.value, in_percent(tally.share), text);
        if let Some(won) = &tally.points {
            let text = format!("{} of {}", won.won, won.most);
            points.point(name, 100.0 * won.share.value, in_percent(won.share), text);
        }
    }
    let has_points = themes.iter().any(|theme| theme.tally.points.is_some());
    Section::new("By theme").with(solved).with(has_points.then_some(points))
}

fn missed_section(missed: &[Miss]) -> Section {
    let mut table = Table::new(["Position", "Played", "Wanted", "FEN"]);
    for miss in missed {
        table.row([&miss.id, &miss.played, &miss.wanted(), &miss.fen]);
    }
    Section::new("Missed")
        .grid(missed.iter().take(BOARDS).filter_map(card))
        .folded(&format!("All {}", number::count(missed.len() as u64)), table)
}

fn card(miss: &Miss) -> Option<Html> {
    let position: Position = miss.fen.parse().ok()?;
    let mut board = Board::new(&position).seen_by(position.turn());
    let best = miss.best.iter().map(|san| (san, Arrow::Good));
    for (san, arrow) in best.chain([(&miss.played, Arrow::Bad)]) {
        let mv = san.parse::<San>().ok()?.to_move(&position).ok()?.to_uci(position.variant());
        board = board.arrow(mv.from, mv.to, arrow);
    }
    Some(html!(
        "{}<p>{}<br>Played <strong class=bad>{}</strong>; {}</p>",
        // The diagram holds nothing but shapes and the FEN of a parsed position.
        Html::trusted(board.to_string()),
        miss.id,
        miss.played,
        miss.wanted()
    ))
}
