//! What else the model is used for: rating a player, and saying how hard a move is to find.

use plylab_formats::calibrate::{Summary, Unit};

use super::words::Writes;
use crate::kit::{Render, Section, Table, number};

pub(super) fn readings(summary: &Summary) -> Option<Section> {
    let mut table = Table::new([
        "Games",
        "Players",
        "Mean error",
        "Of a blind guess",
        "Interval",
        "Holds their rating",
    ]);
    for it in &summary.readings {
        table.row([
            it.games.render(),
            number::count(it.players as u64).render(),
            Unit::Elo.stacked(it.error),
            Unit::Elo.text(it.blind_error).render(),
            format!("±{}", Unit::Elo.text(it.margin)).render(),
            Unit::Share.stacked(Some(it.covered)),
        ]);
    }
    (!summary.readings.is_empty()).then(|| {
        Section::new("A rating from moves")
            .text(
                "The levels can also guess a person’s rating from their moves alone. Here that was done \
                 for players whom the model had never seen, and compared with their rating on the site. \
                 The interval that comes with a guess should hold that rating 95% of the time.",
            )
            .with(table)
            .note(
                "A blind guess gives everyone in the row the same, middle rating. A guess never leaves \
                 the measured ratings, which makes its error smaller than it would be among all players.",
            )
    })
}

pub(super) fn findings(summary: &Summary) -> Option<Section> {
    let mut table = Table::new(["The model says", "People found it", "Positions"]);
    for it in &summary.findings {
        table.row([
            Unit::Share.text(it.predicted).render(),
            Unit::Share.estimate(it.found),
            number::count(it.positions as u64).render(),
        ]);
    }
    (!summary.findings.is_empty()).then(|| {
        Section::new("Who finds the best move?")
            .text(
                "An analysis says what share of the players of a rating would find the better move. \
                 Here that share is set against what people did, for the judge’s move, from the hardest \
                 positions to the easiest.",
            )
            .with(table)
    })
}
