//! The filters that every reading command shares.

mod names;
mod wanted;

use plylab_rules::Color;
use serde::{Deserialize, Serialize};

pub(crate) use self::names::NameSearch;
pub use self::names::name_key;
use self::names::same_name;
pub use self::wanted::{EcoRange, Outcome, Side, WantedPosition};
use crate::{Date, Game, GameResult, TimeClass};

/// Which games to keep. The default keeps all. A game that lacks what a filter asks about fails it.
///
/// ```
/// use plylab_pgn::{Filter, GameResult, Reader, Text};
///
/// let mut draws = Filter::default();
/// draws.results.push(GameResult::Draw);
/// let text = Text::new("club.pgn", &b"1. e4 1-0\n\n1. d4 d5 1/2-1/2\n"[..])?;
/// let (games, _) = Reader::from_text(text).filter(draws).collect()?;
/// assert_eq!(Vec::from_iter(games.iter().map(|game| game.number)), [2]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, clap::Args)]
#[non_exhaustive]
pub struct Filter {
    /// Only games of this player, in any case; repeat it for a person's other names.
    #[arg(long = "player", value_name = "NAME", help_heading = Filter::HEADING)]
    pub players: Vec<String>,
    /// Only games in which that player had this colour.
    #[arg(long, alias = "colour", value_name = "COLOR", ignore_case = true, help_heading = Filter::HEADING)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub color: Option<Side>,
    /// Only games that ended so for that player.
    #[arg(long = "outcome", value_name = "OUTCOME", value_delimiter = ',', ignore_case = true, help_heading = Filter::HEADING)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub outcomes: Vec<Outcome>,
    /// Only games in which both players are rated at least this.
    #[arg(long, value_name = "ELO", help_heading = Filter::HEADING)]
    pub min_rating: Option<u16>,
    /// Only games in which both players are rated at most this.
    #[arg(long, value_name = "ELO", help_heading = Filter::HEADING)]
    pub max_rating: Option<u16>,
    /// Only games from this date on: 2024, 2024-03 or 2024-03-07.
    #[arg(long, value_name = "DATE", value_parser = year_first, help_heading = Filter::HEADING)]
    pub since: Option<Date>,
    /// Only games up to the end of this year, month or day.
    #[arg(long, value_name = "DATE", value_parser = year_first, help_heading = Filter::HEADING)]
    pub until: Option<Date>,
    /// Only games at these speeds: bullet, blitz, rapid, classical, daily.
    #[arg(long = "time-class", value_name = "CLASS", value_delimiter = ',', help_heading = Filter::HEADING)]
    pub time_classes: Vec<TimeClass>,
    /// Only games with these results: 1-0, 0-1, 1/2-1/2, *.
    #[arg(long = "result", value_name = "RESULT", value_delimiter = ',', value_parser = result, help_heading = Filter::HEADING)]
    pub results: Vec<GameResult>,
    /// Only games whose opening has these words in its name, such as "Sicilian"; it may be repeated.
    #[arg(long = "opening", value_name = "WORDS", value_parser = wanted::opening, help_heading = Filter::HEADING)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub openings: Vec<String>,
    /// Only games with these ECO codes: B90, C, E6 or B20-B99.
    #[arg(long, value_name = "CODE", value_delimiter = ',', help_heading = Filter::HEADING)]
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[doc(hidden)]
    pub eco: Vec<EcoRange>,
    /// Only games that reach this position, by any order of moves.
    #[arg(long, value_name = "FEN", help_heading = Filter::HEADING)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[doc(hidden)]
    pub position: Option<WantedPosition>,
    /// Leave out a game that has the players, date and moves of an earlier one.
    #[arg(long, help_heading = Filter::HEADING)]
    pub drop_duplicates: bool,
}

/// A date that can be read only one way.
fn year_first(text: &str) -> Result<Date, &'static str> {
    let starts_with_year = text.bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let date = text.parse().ok().filter(|_| starts_with_year);
    date.ok_or("write a date as 2024, 2024-03 or 2024-03-07")
}

fn result(text: &str) -> Result<GameResult, String> {
    text.parse().map_err(|error| format!("{error}; for a player's wins or losses, use --outcome"))
}

impl Filter {
    /// The heading of its flags in a command's help.
    #[doc(hidden)]
    pub const HEADING: &str = "Which games to read";

    /// Whether `name` is one of [`players`](Self::players).
    pub fn is_player(&self, name: &str) -> bool {
        self.players.iter().any(|wanted| same_name(wanted, name))
    }

    /// Whether the side of `color` is one that was asked for. With no players named, both are.
    #[doc(hidden)]
    pub fn is_subject(&self, game: &Game, color: Color) -> bool {
        (self.players.is_empty() || self.is_player(game.player(color)))
            && self.color.is_none_or(|side| side.color() == color)
            && (self.outcomes.is_empty()
                || self.outcomes.iter().any(|it| game.result.points(color) == Some(it.points())))
    }

    /// Why no game at all can pass, if that is so.
    pub fn contradiction(&self) -> Option<String> {
        if self.players.is_empty() && (self.color.is_some() || !self.outcomes.is_empty()) {
            let flag = if self.color.is_some() { "--color" } else { "--outcome" };
            return Some(format!("{flag} is about one player: add --player NAME"));
        }
        let ratings = self.min_rating.zip(self.max_rating).filter(|(min, max)| min > max);
        let dates =
            self.since.zip(self.until).filter(|(since, until)| since.earliest() > until.latest());
        ratings
            .map(|(min, max)| format!("no game can be rated at least {min} and at most {max}"))
            .or(dates
                .map(|(since, until)| format!("no game can be from {since} on and up to {until}")))
    }

    /// Whether `game` passes every filter but that for duplicates.
    pub(crate) fn accepts(&self, game: &Game) -> bool {
        let both_rated = |fits: &dyn Fn(u16) -> bool| {
            Color::ALL.iter().all(|&color| game.rating(color).is_some_and(fits))
        };
        Color::ALL.iter().any(|&color| self.is_subject(game, color))
            && self.min_rating.is_none_or(|min| both_rated(&|rating| rating >= min))
            && self.max_rating.is_none_or(|max| both_rated(&|rating| rating <= max))
            && self.since.is_none_or(|since| {
                game.date().is_some_and(|date| date.earliest() >= since.earliest())
            })
            && self
                .until
                .is_none_or(|until| game.date().is_some_and(|date| date.latest() <= until.latest()))
            && (self.time_classes.is_empty()
                || game.time_class().is_some_and(|class| self.time_classes.contains(&class)))
            && (self.results.is_empty() || self.results.contains(&game.result))
            && self.position.is_none_or(|position| position.first_ply(game).is_some())
            && self.accepts_opening(game)
    }

    fn accepts_opening(&self, game: &Game) -> bool {
        if self.openings.is_empty() && self.eco.is_empty() {
            return true;
        }
        let opening = game.opening();
        let has_code = |code| self.eco.iter().any(|range| range.contains(code));
        let has_words = |name| self.openings.iter().any(|words| wanted::names_opening(words, name));
        (self.eco.is_empty() || opening.eco.is_some_and(has_code))
            && (self.openings.is_empty() || opening.name.is_some_and(has_words))
    }
}
