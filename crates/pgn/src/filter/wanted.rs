//! The values that filters take: a side, an outcome, openings and a position.

use std::str::FromStr;

use plylab_rules::{Color, FenError, Position};
use serde::{Deserialize, Serialize};

use crate::Game;

/// A colour, as a flag's value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "a variant's documentation would lengthen the flag's help")]
pub enum Side {
    White,
    Black,
}

impl Side {
    pub(super) fn color(self) -> Color {
        if self == Self::White { Color::White } else { Color::Black }
    }
}

/// How a game ended for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs, reason = "a variant's documentation would lengthen the flag's help")]
pub enum Outcome {
    #[value(aliases = ["wins", "won"])]
    Win,
    #[value(aliases = ["draws", "drawn"])]
    Draw,
    #[value(aliases = ["losses", "lost"])]
    Loss,
}

impl Outcome {
    pub(super) fn points(self) -> f64 {
        match self {
            Self::Win => 1.0,
            Self::Draw => 0.5,
            Self::Loss => 0.0,
        }
    }
}

/// The ECO codes from one to another, both included.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EcoRange(String, String);

impl EcoRange {
    /// A tag may add to the code, as in `B90a`.
    pub(super) fn contains(&self, code: &str) -> bool {
        code.get(..3).is_some_and(|code| (&*self.0..=&*self.1).contains(&code))
    }
}

impl FromStr for EcoRange {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.to_ascii_uppercase();
        let (first, last) = text.split_once(['-', '–']).unwrap_or((&text, &text));
        let (first, last) = (first.trim(), last.trim());
        // `B20-99` leaves out the second letter.
        let letter = first.get(..1).filter(|_| last.starts_with(|c: char| c.is_ascii_digit()));
        let range =
            Self(format!("{first:0<3}"), format!("{:9<3}", letter.unwrap_or("").to_owned() + last));
        let is_code =
            |code: &str| matches!(code.as_bytes(), [b'A'..=b'E', b'0'..=b'9', b'0'..=b'9']);
        let is_valid = is_code(&range.0) && is_code(&range.1) && range.0 <= range.1;
        is_valid.then_some(range).ok_or("write a code from A00 to E99 as B90, C, E6 or B20-B99")
    }
}

/// The value of `--opening`, which has to have a word.
pub(super) fn opening(text: &str) -> Result<String, &'static str> {
    text.contains(char::is_alphanumeric)
        .then(|| text.into())
        .ok_or("give words of an opening's name")
}

/// Whether `wanted` stands in `name`, from the start of a word. Case, punctuation, the accents that
/// names of openings have and the spelling of "defence" do not count.
pub(super) fn names_opening(wanted: &str, name: &str) -> bool {
    let plain = |text: &str| {
        let letters =
            text.chars().flat_map(char::to_lowercase).filter(|c| !matches!(c, '\'' | '’'));
        let letters = letters.map(|c| match c {
            'ä' | 'á' => 'a',
            'é' | 'è' => 'e',
            'ö' | 'ó' | 'ø' => 'o',
            'ü' => 'u',
            c => c,
        });
        let text: String = letters.collect();
        let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        words.flat_map(|word| [" ", word]).collect::<String>().replace("defence", "defense")
    };
    plain(name).contains(&plain(wanted))
}

/// A position to look for. Its move counters do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct WantedPosition(pub Position);

impl WantedPosition {
    /// How many half-moves of `game` come before it first stands on the board.
    pub fn first_ply(&self, game: &Game) -> Option<usize> {
        let (mut position, men) = (game.start, self.0.occupied().count());
        for (ply, &mv) in game.moves.iter().enumerate() {
            if position.key() == self.0.key() {
                return Some(ply);
            } else if position.occupied().count() < men {
                return None;
            }
            position.play(mv);
        }
        (position.key() == self.0.key()).then_some(game.moves.len())
    }
}

impl FromStr for WantedPosition {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        text.trim().parse().map(Self)
    }
}

impl TryFrom<String> for WantedPosition {
    type Error = FenError;

    fn try_from(text: String) -> Result<Self, FenError> {
        text.parse()
    }
}

impl From<WantedPosition> for String {
    fn from(wanted: WantedPosition) -> Self {
        wanted.0.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_whole_a_start_or_a_range() {
        let codes = ["A99", "B19", "B20", "B90a", "C00", "B"];
        for (text, inside) in [
            ("b90", "B90a"),
            ("B", "B19 B20 B90a"),
            ("B2", "B20"),
            ("B20-99", "B20 B90a"),
            ("A9 - B1", "A99 B19"),
        ] {
            let range: EcoRange = text.parse().unwrap();
            assert_eq!(
                Vec::from_iter(codes.into_iter().filter(|code| range.contains(code))).join(" "),
                inside
            );
        }
        for text in ["", "F00", "B200", "C-B", "Sicilian", "é"] {
            assert!(text.parse::<EcoRange>().is_err(), "{text}");
        }
    }

    #[test]
    fn an_opening_is_found_as_people_type_it() {
        for (wanted, name, is_found) in [
            ("kings indian defence", "King's Indian Defense: Normal Variation", true),
            ("Grunfeld", "Grünfeld Defense", true),
            ("caro kann", "Caro-Kann Defense", true),
            ("najdorf", "Sicilian Defense: Najdorf Variation", true),
            ("Queen’s Gambit", "Queen's Pawn Game: Englund Gambit", false),
            ("talian", "Italian Game", false),
        ] {
            assert_eq!(names_opening(wanted, name), is_found, "{wanted}");
        }
    }
}
