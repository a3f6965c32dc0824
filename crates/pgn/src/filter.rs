//! The filters that every reading command shares.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use plylab_rules::Color;
use serde::{Deserialize, Serialize};

use crate::{Date, Game, GameResult, TimeClass, UnknownPlayer};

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
    #[arg(long = "result", value_name = "RESULT", value_delimiter = ',', help_heading = Filter::HEADING)]
    pub results: Vec<GameResult>,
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

impl Filter {
    /// The heading of its flags in a command's help.
    #[doc(hidden)]
    pub const HEADING: &str = "Which games to read";

    /// Whether `name` is one of [`players`](Self::players).
    pub fn is_player(&self, name: &str) -> bool {
        self.players.iter().any(|wanted| same_name(wanted, name))
    }

    /// Why no game at all can pass, if that is so.
    pub fn contradiction(&self) -> Option<String> {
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
        (self.players.is_empty()
            || Color::ALL.iter().any(|&color| self.is_player(game.player(color))))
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
    }
}

/// Names are the same if they differ only in case and spacing, as `Fir,Robin` and `fir, robin` do.
fn same_name(one: &str, other: &str) -> bool {
    folded(one).eq(folded(other))
}

/// What the spellings of one name have in common.
#[doc(hidden)]
pub fn name_key(name: &str) -> String {
    folded(name).collect()
}

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
}

/// Looks for the wanted players, and keeps the nearest names to each until it turns up.
pub(crate) struct NameSearch<'a>(Vec<Wanted<'a>>);

struct Wanted<'a> {
    name: &'a str,
    found: AtomicBool,
    /// The most alike first.
    nearest: Mutex<Vec<(f64, String)>>,
}

impl<'a> NameSearch<'a> {
    const SUGGESTIONS: usize = 5;
    /// Longer names are compared by this much of them, as comparing takes quadratic time.
    const COMPARED_CHARS: usize = 64;

    pub(crate) fn new(names: &'a [String]) -> Self {
        Self(
            names
                .iter()
                .map(|name| Wanted { name, found: false.into(), nearest: Mutex::default() })
                .collect(),
        )
    }

    #[inline]
    pub(crate) fn see(&self, game: &Game) {
        for wanted in self.0.iter().filter(|wanted| !wanted.found.load(Ordering::Relaxed)) {
            Color::ALL.into_iter().for_each(|color| wanted.compare(game.player(color)));
        }
    }

    pub(crate) fn unknown(self) -> Vec<UnknownPlayer> {
        let missing = self.0.into_iter().filter(|wanted| !wanted.found.load(Ordering::Relaxed));
        let describe = |wanted: Wanted| {
            let nearest = wanted.nearest.into_inner().unwrap_or_else(PoisonError::into_inner);
            UnknownPlayer {
                name: wanted.name.into(),
                nearest: nearest.into_iter().map(|(_, name)| name).collect(),
                _non_exhaustive: (),
            }
        };
        missing.map(describe).collect()
    }
}

impl Wanted<'_> {
    fn compare(&self, name: &str) {
        if same_name(self.name, name) {
            self.found.store(true, Ordering::Relaxed);
        } else if name != "?" {
            let [ours, theirs] = [self.name, name]
                .map(|name| folded(name).take(NameSearch::COMPARED_CHARS).collect::<String>());
            // A first name or a surname alone is nearer than any misspelling.
            let likeness = strsim::jaro_winkler(&ours, &theirs) + f64::from(theirs.contains(&ours));
            let mut nearest = self.nearest.lock().unwrap_or_else(PoisonError::into_inner);
            if nearest.iter().all(|(_, known)| known != name) {
                nearest.push((likeness, name.to_owned()));
                nearest.sort_by(|a, b| b.0.total_cmp(&a.0).then_with(|| a.1.cmp(&b.1)));
                nearest.truncate(NameSearch::SUGGESTIONS);
            }
        }
    }
}
