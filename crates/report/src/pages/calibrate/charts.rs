//! The charts and tables that several sections share.

use plylab_formats::calibrate::{Check, Implied, Style, Unit};

use super::words::Writes;
use crate::kit::{Colour, Intervals, Lines, Render, Table, html, number};

/// The checks of one unit, each with its nearer bound.
pub(super) fn checks(caption: &str, unit: Unit, checks: &[Check]) -> Intervals {
    let mut chart = Intervals::new(format!("{caption}, with 95% intervals"));
    let scale = if matches!(unit, Unit::Share | Unit::Difference) { 100.0 } else { 1.0 };
    for check in checks.iter().filter(|check| check.unit == unit) {
        let Some(it) = check.value else { continue };
        chart.point(
            &check.name,
            scale * it.value,
            it.ci95.map(|end| scale * end),
            unit.text(it.value),
        );
        let [low, high] = check.bounds;
        let nearer = if it.value - low < high - it.value { low } else { high };
        chart.reference("The nearer bound", scale * nearer);
    }
    match unit {
        Unit::Ratio => chart.baseline(1.0),
        Unit::Difference => chart.baseline(0.0),
        _ => {}
    }
    chart
}

/// The checks in figures. `who` is the player that is compared with people.
pub(super) fn table(who: &str, checks: &[Check]) -> Table {
    let has_sides = checks.iter().any(|check| check.sides.is_some());
    let headings = ["Check", "Verdict", "Figure", "Bounds", "People", who];
    let mut table = Table::new(&headings[..if has_sides { 6 } else { 4 }]);
    for check in checks {
        let bounds = match (check.unit, check.bounds) {
            (Unit::Share, [low, 1.0]) => format!("{} or more", check.unit.text(low)),
            (unit, bounds) => unit.range(bounds),
        };
        let figure = check.unit.stacked(check.value);
        let sides = check.sides.map(|it| [it.people, it.level].map(|side| it.unit.stacked(side)));
        let sides = sides.unwrap_or_default().into_iter().filter(|_| has_sides);
        table.row(
            [check.name.render(), check.status.render(), figure, bounds.render()]
                .into_iter()
                .chain(sides),
        );
    }
    table
}

/// Each player's excess loss by the people's rating. Its implied rating is where that is zero.
pub(super) fn excess<'a>(players: impl IntoIterator<Item = &'a Implied>) -> Lines {
    let chart =
        Lines::new("Its loss a move less the person's, with 95% intervals", "The people's rating");
    players.into_iter().fold(chart.bound("", 0.0, Colour::Muted), |chart, player| {
        let bands = || player.bands.iter().map(|&(rating, excess)| (f64::from(rating), excess));
        chart
            .line(&player.name, bands().map(|(x, it)| (x, it.value)))
            .band(bands().map(|(x, it)| (x, it.ci95)))
    })
}

pub(super) fn implied(players: &[Implied]) -> Table {
    let mut table = Table::new(["Player", "Implied rating", "Moves", "People"]);
    for it in players {
        let beyond = it.is_extrapolated.then(|| html!("<br><small>beyond the data</small>"));
        table.row([
            it.name.render(),
            html!("{}{}", Unit::Elo.stacked(it.rating), beyond),
            number::count(it.moves as u64).render(),
            number::count(it.players as u64).render(),
        ]);
    }
    table
}

pub(super) fn lengths([people, level]: &[Style; 2], name: &str) -> Lines {
    let percent = |style: &Style| {
        style.lengths.iter().map(|&(x, it)| (x as f64, 100.0 * it)).collect::<Vec<_>>()
    };
    Lines::new("Percent of games, by length", "Plies")
        .line("People", percent(people))
        .line(name, percent(level))
}
