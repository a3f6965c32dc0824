//! The shards of a merged run, side by side.

use plylab_formats::games::Part;

use crate::kit::{Section, Table, html, number};

pub(super) fn section(parts: &[Part], first_player: &str) -> Option<Section> {
    let is_timed = parts.iter().any(|part| part.clock_scale.is_some());
    let headings = ["Part", "Games", "Score", "95% interval", "Forfeits", "Clock factor"];
    let columns = headings.len() - usize::from(!is_timed);
    let mut table = Table::new(headings.into_iter().take(columns));
    for part in parts {
        let flag =
            part.stands_out.as_ref().map(|_| html!(" <strong class=bad>stands out</strong>"));
        let interval = part.score_ci95.map(|ends| number::interval(ends.map(|end| 100.0 * end), 1));
        let cells = [
            html!("{}{}", part.name, flag),
            html!("{}", number::count(part.games)),
            html!("{}", part.score.map(|score| number::percent(score, 1))),
            html!("{}", interval),
            html!("{}", number::count(part.forfeits)),
            html!("{}", part.clock_scale.map(|scale| number::fixed(scale, 2))),
        ];
        table.row(cells.into_iter().take(columns));
    }
    let mut note = format!(
        "The score is that of {first_player}, in all the games of a part, also those past a verdict."
    );
    if is_timed {
        note += " Each machine measured its speed, and multiplied the time limits by its factor.";
    }
    (!parts.is_empty()).then(|| Section::new("Where the games were played").with(table).note(note))
}
