//! The filters that every reading command shares.

use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use plylab_rules::Color;
use serde::{Deserialize, Serialize};

use crate::problem::excerpt;
use crate::{Date, Game, GameResult, TimeClass};

/// Which games to keep. The default keeps all. A game that lacks what a filter asks about fails it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Filter {
    /// One of the players has one of these names, in any case.
    pub players: Vec<String>,
    /// Both players are rated at least this.
    pub min_rating: Option<u16>,
    /// Both players are rated at most this.
    pub max_rating: Option<u16>,
    /// Played on or after the first day of this date.
    pub since: Option<Date>,
    /// Played on or before the last day of this date.
    pub until: Option<Date>,
    /// Played at one of these speeds.
    pub time_classes: Vec<TimeClass>,
    /// Ended in one of these results.
    pub results: Vec<GameResult>,
    /// Only the first of the games that share a [`Game::id`].
    pub drop_duplicates: bool,
}

impl Filter {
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

fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace()).flat_map(char::to_lowercase)
}

/// A name that was asked for and that no game has.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct UnknownPlayer {
    /// The name as it was given.
    pub name: String,
    /// The names in the input that are most like it, the nearest first.
    pub nearest: Vec<String>,
}

impl fmt::Display for UnknownPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no game has a player called `{}`", self.name)?;
        let nearest: Vec<_> =
            self.nearest.iter().map(|name| format!("`{}`", excerpt(name))).collect();
        if nearest.is_empty() {
            Ok(())
        } else {
            write!(f, "; the nearest names are {}", nearest.join(", "))
        }
    }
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
