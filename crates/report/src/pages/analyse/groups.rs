//! The tables of openings and of players.

use polars::prelude::col;
use serde::Deserialize;

use super::seats::{FEW_GAMES, FEW_NOTE, Group, Named, Seats, cell, few_mark, percentage};
use crate::Result;
use crate::kit::{Render, Section, Table, html, number};

const OPENINGS_SHOWN: u32 = 12;
const PLAYERS_SHOWN: u32 = 25;

#[derive(Deserialize)]
struct Opening {
    name: String,
    color: String,
}

pub(super) fn openings(seats: &Seats) -> Result<Option<Section>> {
    let keys = [("name", col("opening_family")), ("color", col("color"))];
    let groups: Vec<Group<Opening>> = seats.groups(&keys, OPENINGS_SHOWN)?;
    let name = |Opening { name, color }: &Opening| {
        format!("{name}, as {}", if color == "white" { "White" } else { "Black" })
    };
    Ok(section("Openings", "Opening", &groups, OPENINGS_SHOWN, name))
}

pub(super) fn players(seats: &Seats) -> Result<Option<Section>> {
    let groups: Vec<Group<Named>> = seats.groups(&[("name", col("player"))], PLAYERS_SHOWN)?;
    let section =
        section("Players", "Player", &groups, PLAYERS_SHOWN, |player| player.name.clone());
    Ok(section.map(|section| section.note("Add --player NAME for a lesson that compares one of them with others of their rating, or --roster FILE for several.")))
}

fn section<K>(
    title: &str,
    heading: &str,
    groups: &[Group<K>],
    most: u32,
    name: impl Fn(&K) -> String,
) -> Option<Section> {
    let mut table = Table::new([heading, "Games", "Score %", "Accuracy", "Blunders a game"]);
    for group in groups {
        table.row([
            html!("{}{}", name(&group.key), few_mark(group.games)),
            number::count(group.games).render(),
            cell(group.score.estimate(), ""),
            cell(percentage(&group.mean), ""),
            number::fixed(group.blunders as f64 / group.mean.count() as f64, 1).render(),
        ]);
    }
    let mut section = Section::new(title).with(table);
    if groups.len() == most as usize {
        section = section
            .note(format!("These are the {most} with the most games; seats.parquet has them all."));
    }
    if groups.last()?.games < FEW_GAMES {
        section = section.note(FEW_NOTE);
    }
    Some(section)
}
