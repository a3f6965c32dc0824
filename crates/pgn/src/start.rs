//! The variant and the start position that a game's tags give.

use plylab_rules::{Fen, FenError, Position, Variant};

use crate::problem::excerpt;
use crate::{Game, Repair};

/// Values of the `Variant` tag, with only their letters and digits, in lower case.
const STANDARD_NAMES: [&str; 8] = [
    "standard",
    "normal",
    "chess",
    "classical",
    "fromposition",
    "oddschess",
    "standardchess",
    "orthodox",
];
const CHESS960_NAMES: [&str; 12] = [
    "chess960",
    "960",
    "fischerandom",
    "fischerrandom",
    "fischerrandomchess",
    "fischer",
    "frc",
    "dfrc",
    "doublechess960",
    "freestyle",
    "freestylechess",
    "wildfr",
];

/// Sets the variant and the start position, with a warning if the FEN had to be mended. An error
/// is the tag at fault, in lower case, and the cause.
pub(crate) fn set_up(game: &mut Game) -> Result<Option<String>, (&'static str, String)> {
    game.variant = Variant::Standard;
    if let Some(variant) = game.tags.known("Variant") {
        let name = variant.to_ascii_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        if CHESS960_NAMES.contains(&name.as_str()) {
            game.variant = Variant::Chess960;
        } else if !STANDARD_NAMES.contains(&name.as_str()) {
            return Err(("variant", format!("the variant {} is not supported", excerpt(variant))));
        }
    }
    let Some(fen) = game.tags.known("FEN") else {
        game.start = Position::default();
        return Ok(None);
    };
    match position(fen, Variant::Chess960) {
        Ok(start) => {
            game.start = start;
            if start.variant() == Variant::Chess960 {
                game.variant = Variant::Chess960;
            }
            Ok(None)
        }
        Err(why) => {
            game.start = with_possible_rights(fen, game.variant)
                .ok_or_else(|| ("fen", format!("bad FEN tag: {why}")))?;
            game.repair(Repair::Tags);
            Ok(Some(format!("{why}; the FEN is taken as {}", game.start)))
        }
    }
}

fn position(fen: &str, variant: Variant) -> Result<Position, FenError> {
    Ok(fen.parse::<Fen>()?.to_position(variant)?)
}

/// Board editors leave `KQkq` on any position, or stop after the side to move. This keeps only
/// the rights to castle and to take en passant that the board allows.
fn with_possible_rights(fen: &str, variant: Variant) -> Option<Position> {
    let mut fields = fen.split_whitespace();
    let (board, turn) = (fields.next()?, fields.next()?);
    let [rights, en_passant] = [(); 2].map(|()| fields.next().unwrap_or("-"));
    let counters = fields.collect::<Vec<_>>().join(" ");
    let with = |rights: &str, en_passant: &str| {
        position(&format!("{board} {turn} {rights} {en_passant} {counters}"), variant).ok()
    };
    let is_possible = |right: &char| with(&right.to_string(), "-").is_some();
    let possible: String = rights.chars().take(4).filter(is_possible).collect();
    let rights = if possible.is_empty() { "-" } else { &possible };
    with(rights, en_passant).or_else(|| with(rights, "-"))
}
