//! A rating list and its crosstable.

use plylab_stats::{
    Outcome, Trinomial,
    ratings::{Bound, Rating, RatingList},
};

use super::{likelihood, tally};
use crate::kit::{Html, Intervals, Render, Section, Table, html, number};

/// The charts show this many players from the top. The list has them all.
const SHOWN_PLAYERS: usize = 40;

/// Ratings around zero get a sign.
pub(super) fn elo(list: &RatingList, player: &Rating) -> String {
    let format = if list.is_anchored() { number::fixed } else { number::signed };
    let mark = match player.bound {
        Some(Bound::AtLeast) => "≥ ",
        Some(Bound::AtMost) => "≤ ",
        Some(Bound::Loose) => "≈ ",
        None => "",
    };
    format!("{mark}{}", format(player.elo, 0))
}

/// The interval, which is open on a side that the games do not limit.
fn ends(player: &Rating) -> [f64; 2] {
    let [low, high] = player.elo_ci95;
    match player.bound {
        Some(Bound::AtLeast) => [low, f64::INFINITY],
        Some(Bound::AtMost) => [f64::NEG_INFINITY, high],
        Some(Bound::Loose) => [f64::NEG_INFINITY, f64::INFINITY],
        None => [low, high],
    }
}

pub(super) fn interval(list: &RatingList, player: &Rating) -> String {
    let is_fixed = list.all_anchors().iter().any(|it| it.name == player.name && it.margin == 0.0);
    let [low, high] = player.elo_ci95.map(|end| number::fixed(end, 0));
    match player.bound {
        _ if is_fixed => "fixed".into(),
        Some(Bound::AtLeast) => format!("{low} or more"),
        Some(Bound::AtMost) => format!("{high} or less"),
        Some(Bound::Loose) => "unbounded".into(),
        None => format!("{low} to {high}"),
    }
}

pub(super) fn section(list: &RatingList) -> Section {
    let mut chart = Intervals::new("Elo, with 95% intervals");
    for player in list.players.iter().take(SHOWN_PLAYERS) {
        chart.point(&player.name, player.elo, ends(player), elo(list, player));
    }
    let mut table = Table::new([
        "Player",
        "Elo",
        "95% interval",
        "Score",
        "Won / drawn / lost",
        "Above the next",
    ]);
    for (rank, player) in (1..).zip(&list.players) {
        table.row([
            format!("{rank}.\u{a0}{}", player.name),
            elo(list, player),
            interval(list, player),
            number::percent(player.score, 1),
            tally([player.wins, player.draws, player.losses]),
            player.los_next.map(likelihood).unwrap_or_default(),
        ]);
    }
    let origin = match &list.anchor {
        Some(anchor) => format!("{} is fixed at {}", anchor.name, number::fixed(anchor.elo, 0)),
        None if list.anchors.is_empty() => "they average zero".to_owned(),
        None => {
            let anchors: Vec<String> = list.anchors.iter().map(ToString::to_string).collect();
            format!(
                "placed by these anchors, whose doubt the intervals take in: {}",
                anchors.join(", ")
            )
        }
    };
    let first_move = list.first_move_advantage;
    Section::new("Ratings").with(chart).with(table).note(format!(
        "Ratings are fitted by maximum likelihood, and {origin}. Moving first is worth {} Elo ({}). \
         The last column is the likelihood that a player is stronger than the next.",
        number::signed(first_move.value, 0),
        number::interval(first_move.ci95, 0)
    ))
}

pub(super) fn crosstable(list: &RatingList) -> Section {
    let size = list.players.len().min(SHOWN_PLAYERS);
    let mut cells = vec![vec![Html::default(); size]; size];
    for encounter in &list.crosstable {
        let [higher, lower] = encounter.players;
        if higher.max(lower) < size {
            cells[higher][lower] = cell(encounter.games);
            cells[lower][higher] = cell(encounter.games.reversed());
        }
    }
    let mut table =
        Table::new(["Player".to_owned()].into_iter().chain((1..=size).map(|n| n.to_string())));
    for ((rank, player), row) in (1u32..).zip(&list.players).zip(cells) {
        table.row([html!("{}.\u{a0}{}", rank, player.name)].into_iter().chain(row));
    }
    let cut = (size < list.players.len()).then(|| format!(" Only the top {size} are shown."));
    Section::new("Crosstable").with(table).note(html!(
        "The score of the row's player against the column's, over its wins, draws and losses.{}",
        cut.render()
    ))
}

fn cell(games: Trinomial) -> Html {
    let counts @ [wins, draws, losses] =
        [Outcome::Win, Outcome::Draw, Outcome::Loss].map(|outcome| games.count(outcome));
    let score = (wins as f64 + draws as f64 / 2.0) / games.total() as f64;
    let class = match wins.cmp(&losses) {
        std::cmp::Ordering::Greater => "good",
        std::cmp::Ordering::Equal => "",
        std::cmp::Ordering::Less => "bad",
    };
    html!(
        "<span class=\"{}\">{}</span><br><small>{}</small>",
        class,
        number::percent(score, 0),
        counts.map(number::count).join("/")
    )
}
