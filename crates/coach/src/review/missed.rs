//! The turning points of the learner's games as puzzles, which come back at growing intervals.

use chrono::{Days, Local, NaiveDateTime, NaiveTime, TimeDelta};
use serde::{Deserialize, Serialize};

use super::retry::{Moment, Retry};
use crate::Coach;
use crate::error::{Answer, Refusal, stale};
use crate::games::Games;
use crate::request::Nothing;
use crate::view::{Scene, count, uci};

/// The days until a puzzle comes back, after it was solved at the first try so many times in a row.
const DAYS: [u64; 6] = [1, 3, 7, 14, 30, 60];
const AFTER_A_MISS: TimeDelta = TimeDelta::minutes(10);

/// Where one puzzle stands.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Card {
    /// How often in a row it was solved at the first try.
    streak: usize,
    /// In local time. A new puzzle has none, and is due at once.
    due: Option<NaiveDateTime>,
}

impl Card {
    fn is_due(&self, now: NaiveDateTime) -> bool {
        self.due.is_none_or(|due| due <= now)
    }

    /// Only the first try counts, since any result puts the puzzle off.
    fn record(&mut self, is_solved: bool, now: NaiveDateTime) {
        if !self.is_due(now) {
            return;
        }
        *self = if is_solved {
            let day = now.date() + Days::new(DAYS[self.streak.min(DAYS.len() - 1)]);
            Self { streak: self.streak + 1, due: Some(day.and_time(NaiveTime::MIN)) }
        } else {
            Self { streak: 0, due: Some(now + AFTER_A_MISS) }
        };
    }
}

/// `in 10 minutes`, `tomorrow`, `in 3 days`.
fn when(due: NaiveDateTime, now: NaiveDateTime) -> String {
    let minutes = (due - now).num_seconds().unsigned_abs().div_ceil(60) as usize;
    match (due.date() - now.date()).num_days() {
        _ if due - now <= AFTER_A_MISS => format!("in {}", count(minutes, "minute")),
        ..=0 => "later today".into(),
        1 => "tomorrow".into(),
        days => format!("in {days} days"),
    }
}

/// All the puzzles, at one moment.
#[derive(Serialize)]
pub(crate) struct Deck {
    all: usize,
    due: usize,
    /// How many were solved at the first try when they last came.
    solved: usize,
    /// When the first of the others comes back.
    next: Option<String>,
    /// The game and the half-move to try now: one that has come back, or else the newest game's.
    #[serde(skip)]
    first: Option<(usize, usize)>,
}

impl Deck {
    pub(crate) fn new(games: &Games, now: NaiveDateTime) -> Self {
        let cards = games.newest_first().into_iter().flat_map(|(id, saved)| {
            saved.missed.iter().map(move |(&ply, &card)| ((id, ply), card))
        });
        let (due, later): (Vec<_>, Vec<_>) = cards.partition(|(_, card)| card.is_due(now));
        Self {
            all: due.len() + later.len(),
            due: due.len(),
            solved: due.iter().chain(&later).filter(|(_, card)| card.streak > 0).count(),
            next: later.iter().filter_map(|(_, card)| card.due).min().map(|due| when(due, now)),
            first: due.iter().min_by_key(|(_, card)| (card.due.is_none(), card.due)).map(|it| it.0),
        }
    }
}

#[derive(Serialize)]
pub(crate) struct View {
    deck: Deck,
    /// There is none while nothing is due.
    puzzle: Option<Puzzle>,
}

#[derive(Serialize)]
struct Puzzle {
    id: usize,
    ply: usize,
    played: String,
    opponent: String,
    date: String,
    scene: Scene,
    /// When it comes back, once it is over.
    again: Option<String>,
}

impl Puzzle {
    fn new(coach: &Coach, (id, ply): (usize, usize)) -> Answer<(Self, Moment)> {
        let saved = coach
            .game(id)
            .ok()
            .filter(|saved| saved.missed.contains_key(&ply))
            .ok_or_else(stale)?;
        let moment = Moment::of(&saved, ply)?;
        let (played, opponent, scene) = (uci(moment.played), saved.opponent(), moment.task());
        Ok((Self { id, ply, played, opponent, date: saved.date, scene, again: None }, moment))
    }
}

pub(crate) fn now() -> NaiveDateTime {
    Local::now().naive_local()
}

pub(crate) fn show(coach: &Coach, _: Nothing) -> Answer<View> {
    let deck = coach.store.read(|progress| Deck::new(&progress.games, now()));
    let puzzle = deck.first.map(|first| Puzzle::new(coach, first)).transpose()?;
    Ok(View { deck, puzzle: puzzle.map(|(puzzle, _)| puzzle) })
}

pub(crate) fn answer(coach: &Coach, Retry { id, ply, text, reveal }: Retry) -> Answer<View> {
    let (puzzle, moment) = Puzzle::new(coach, (id, ply))?;
    let tried = moment.read(text.as_deref())?;
    if tried.is_none() && !reveal {
        return Err(Refusal::not_allowed("Give a move, or ask for the engine's."));
    }
    let (verdict, now) = (moment.judge(tried, &coach.tables)?, now());
    let (due, deck) = coach.store.update(|progress| {
        let card = progress.games.get_mut(id)?.missed.get_mut(&ply).ok_or_else(stale)?;
        card.record(tried.is_some() && verdict.is_ok(), now);
        Ok((card.due, Deck::new(&progress.games, now)))
    })?;
    let scene = moment.solved(verdict.map_err(Refusal::not_allowed)?, tried.is_some());
    Ok(View {
        deck,
        puzzle: Some(Puzzle { scene, again: due.map(|due| when(due, now)), ..puzzle }),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_intervals_grow_and_a_miss_starts_them_again() {
        let mut now: NaiveDateTime = "2026-12-31T22:30:00".parse().unwrap();
        let (mut card, mut waits) = (Card::default(), Vec::new());
        for is_solved in [true, true, true, false, true, true, true, true, true, true, true] {
            assert!(card.is_due(now));
            card.record(is_solved, now);
            // A second try changes nothing.
            card.record(!is_solved, now);
            waits.push(when(card.due.unwrap(), now));
            assert!(!card.is_due(card.due.unwrap() - TimeDelta::seconds(1)));
            now = card.due.unwrap() + TimeDelta::hours(9);
        }
        let expected = "tomorrow, in 3 days, in 7 days, in 10 minutes, tomorrow, in 3 days, in 7 days, \
            in 14 days, in 30 days, in 60 days, in 60 days";
        assert_eq!(waits.join(", "), expected);
    }
}
