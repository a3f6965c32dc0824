//! Piece values and trades, overall and by rating band.

use super::{Band, PIECES, Pieces, Summary, Trade, cell, measured, stacked, with_interval};
use crate::kit::{Html, Intervals, Lines, Render, Section, Table, html, number};

/// A band whose pawn is less sure than this share of it has intervals that would dwarf the chart.
const CHARTED_DOUBT: f64 = 0.5;

pub(super) fn values(summary: &Summary) -> Option<Section> {
    let pieces = summary.piece_values?;
    let mut chart = Intervals::new("Worth in pawns, with 95% intervals");
    for ((name, beginner), worth) in PIECES.into_iter().zip(measured(&pieces)) {
        chart.point(name, worth.value, worth.ci95, number::fixed(worth.value, 2));
        chart.reference("A beginner’s value", beginner);
    }

    let columns = [
        ("Fitted", Some(pieces)),
        ("Opening", summary.middlegame_values),
        ("Endgame", summary.endgame_values),
    ];
    let (headings, columns): (Vec<_>, Vec<Pieces>) =
        columns.into_iter().filter_map(|(name, values)| Some((name, values?))).unzip();
    let mut table = Table::new(["Piece", "Beginner"].into_iter().chain(headings));
    let pawns = columns.iter().map(|values| cell(&values.pawn, 2)).skip(1);
    table.row(
        [html!("Pawn"), html!("1"), number::fixed(pieces.pawn.value, 2).render()]
            .into_iter()
            .chain(pawns),
    );
    for (piece, (name, beginner)) in PIECES.into_iter().enumerate() {
        let values = columns.iter().map(|values| cell(&measured(values)[piece], 2));
        table.row([name.render(), number::fixed(beginner, 0).render()].into_iter().chain(values));
    }

    let mut section = Section::new("Piece values").with(chart).with(table);
    if let Some(pawn) = summary.pawn_elo {
        let lead = summary.rating_lead.map(|lead| {
            html!(" Being rated 100 points higher is worth {} pawns.", with_interval(&lead, 2))
        });
        section = section.text(html!(
            "An extra pawn raises the expected score as much as {} Elo would.{}",
            with_interval(&pawn, 0),
            lead
        ));
    }
    Some(section.note(html!(
        "{} The unit is the average pawn. Values are blended at the mean phase of the positions, which \
         is {} of the way from the endgame to the opening.",
        what_a_value_holds(summary),
        number::percent(summary.mean_phase, 0)
    )))
}

fn what_a_value_holds(summary: &Summary) -> String {
    let whole = "A piece’s value is its material weight plus the average of any other terms that are \
                 declared to be part of its worth.";
    let why = if summary.traced.is_some() {
        ". No term is declared `of` the piece, so what its squares or its mobility add is left out"
    } else {
        ", as it has no other term"
    };
    match &summary.material_alone[..] {
        [] => whole.into(),
        [_, _, _, _, _] => format!("Each piece’s value is its material weight alone{why}."),
        some => format!(
            "{whole} For each of {}, it is the material weight alone{why}.",
            some.join(", ")
        ),
    }
}

fn verdict(trade: &Trade) -> Html {
    match trade.gain.ci95 {
        [low, _] if low > 0.0 => html!("<span class=good>good deal</span>"),
        [_, high] if high < 0.0 => html!("<span class=bad>bad deal</span>"),
        _ => html!("too close to call"),
    }
}

fn gain(trade: &Trade) -> Html {
    stacked(number::signed(trade.gain.value, 2), trade.gain.ci95, 2)
}

pub(super) fn trades(trades: &[Trade]) -> Option<Section> {
    let mut table = Table::new(["You give", "Gain in pawns", "By 1/3/3/5/9"]);
    for trade in trades {
        let beginner = number::signed(trade.beginner_gain, 0).render();
        table.row([
            html!("{} for {}<br>{}", trade.give, trade.get, verdict(trade)),
            gain(trade),
            beginner,
        ]);
    }
    let section = Section::new("Trades").with(table).note(
        "These are averages over all positions, with 95% intervals. In any one position, activity and \
         king safety can matter more.",
    );
    (!trades.is_empty()).then_some(section)
}

pub(super) fn bands(bands: &[Band]) -> Option<Section> {
    let pools = bands.chunk_by(|a, b| a.pool == b.pool);
    let mut section = Section::new("By rating").text(
        "Each band of the two players’ mean rating has a fit of its own. Ratings from different sites \
         or speeds are on different scales, so they are kept apart. The charts leave out the least \
         sure bands.",
    );
    for pool in pools {
        let fitted: Vec<_> =
            pool.iter().filter_map(|band| Some((band, band.piece_values?))).collect();
        if !fitted.is_empty() {
            section = section
                .heading(&pool[0].pool)
                .with(band_chart(&fitted))
                .with(band_values(&fitted))
                .folded("Trades, as the gain in pawns", band_trades(&fitted));
        }
    }
    let thin: Vec<_> = bands.iter().filter(|band| band.piece_values.is_none()).collect();
    if !thin.is_empty() {
        let games = number::counted(thin.iter().map(|band| band.games).sum(), "game");
        section = section.note(html!(
            "Left out for too few games: {}, with {} in all.",
            number::counted(thin.len() as u64, "band"),
            games
        ));
    }
    (!bands.is_empty()).then_some(section)
}

fn ratings(band: &Band) -> Html {
    html!("{}–{}", band.ratings[0], band.ratings[1])
}

fn band_chart(fitted: &[(&Band, Pieces)]) -> Option<Lines> {
    let is_sure =
        |band: &Band| band.pawn_elo.is_some_and(|pawn| pawn.margin() < CHARTED_DOUBT * pawn.value);
    let fitted: Vec<_> = fitted.iter().filter(|(band, _)| is_sure(band)).collect();
    let mut chart = Lines::new("Worth in pawns, with 95% intervals", "Mean rating");
    for (piece, (name, _)) in PIECES.into_iter().enumerate() {
        let points = fitted.iter().map(|(band, pieces)| {
            let [low, high] = band.ratings.map(f64::from);
            (low.midpoint(high + 1.0), measured(pieces)[piece])
        });
        chart = chart
            .line(name, points.clone().map(|(rating, worth)| (rating, worth.value)))
            .band(points.map(|(rating, worth)| (rating, worth.ci95)));
    }
    (fitted.len() > 1).then_some(chart)
}

fn band_values(fitted: &[(&Band, Pieces)]) -> Table {
    let pieces = PIECES.map(|(name, beginner)| format!("{name} ({beginner})"));
    let mut table = Table::new(
        ["Rating", "Games"]
            .into_iter()
            .chain(pieces.iter().map(String::as_str))
            .chain(["A pawn in Elo"]),
    );
    for (band, pieces) in fitted {
        let values = measured(pieces).map(|worth| cell(&worth, 2));
        let pawn = band.pawn_elo.map(|elo| cell(&elo, 0)).render();
        table.row(
            [ratings(band), number::count(band.games).render()]
                .into_iter()
                .chain(values)
                .chain([pawn]),
        );
    }
    table
}

fn band_trades(fitted: &[(&Band, Pieces)]) -> Table {
    let mut table = Table::new(
        [html!("You give")].into_iter().chain(fitted.iter().map(|(band, _)| ratings(band))),
    );
    for (index, trade) in fitted[0].0.trades.iter().enumerate() {
        let gains = fitted.iter().map(|(band, _)| band.trades.get(index).map(gain).render());
        table.row([html!("{} for {}", trade.give, trade.get)].into_iter().chain(gains));
    }
    table
}
