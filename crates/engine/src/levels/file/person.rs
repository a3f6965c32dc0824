//! The `[person]` table.

use std::{collections::BTreeMap, fmt::Write as _};

use plylab_rules::{Fen, Position, San};
use serde::Deserialize;
use toml::Spanned;

use super::{Flaw, require};
use crate::levels::{Person, RATINGS};

const MAX_GAMES: f64 = 1e9;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Stored {
    name: String,
    rating: Spanned<u32>,
    #[serde(default)]
    openings: BTreeMap<String, Spanned<BTreeMap<String, f64>>>,
}

pub(super) fn write(person: &Person, text: &mut String) {
    let name = toml::Value::from(person.name.as_str());
    _ = writeln!(text, "\n[person]\nname = {name}\nrating = {}", person.rating);
    *text += "\n# The games in which they chose each move. An old game counts as less than one.\n";
    *text += "[person.openings]\n";
    let mut openings: Vec<_> = person.openings.values().collect();
    openings.sort_by_key(|it| (it.position.fullmove_number(), it.position.turn().index()));
    for opening in openings {
        let entry = |&(mv, games)| format!("\"{}\" = {games:.3}", San::new(&opening.position, mv));
        let mut moves: Vec<_> = opening.games.iter().map(entry).collect();
        moves.sort();
        _ = writeln!(text, "\"{}\" = {{ {} }}", Fen::new(&opening.position), moves.join(", "));
    }
}

pub(super) fn read(stored: Stored) -> Result<Person, Flaw> {
    let (rating, [low, high]) = (*stored.rating.get_ref(), [RATINGS.start(), RATINGS.end()]);
    require(RATINGS.contains(&rating), &stored.rating, format!("a level is from {low} to {high}"))?;
    let mut person = Person::new(stored.name, rating);
    for (fen, moves) in &stored.openings {
        let flaw = |cause: &dyn ToString| (Some(moves.span().start), cause.to_string());
        let position: Position = fen.parse().map_err(|cause| flaw(&cause))?;
        for (san, &games) in moves.get_ref() {
            let san: San = san.parse().map_err(|cause| flaw(&cause))?;
            let mv = san.to_move(&position).map_err(|cause| flaw(&cause))?;
            let cause = format!("the games of {san} are from 0 to {MAX_GAMES}");
            require((0.0..=MAX_GAMES).contains(&games), moves, cause)?;
            person.add(&position, mv, games);
        }
    }
    Ok(person)
}
