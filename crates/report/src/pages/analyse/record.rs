//! One person's results, rating and use of the clock, for each site and time class apart.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plylab_stats::Mean;
use serde::Deserialize;

use super::seats::{FEW_GAMES, FEW_NOTE, Score, Seats, cell, few_mark, percentage, share};
use super::trend;
use crate::Result;
use crate::kit::{Html, Lines, Render, Section, Table, html, number};

#[derive(Deserialize)]
struct Seat {
    game: i64,
    site: Option<String>,
    time_class: Option<String>,
    is_chess960: bool,
    year: Option<i64>,
    month: Option<i64>,
    day: Option<i64>,
    time_of_day: Option<String>,
    rating: Option<u16>,
    points: Option<f64>,
    accuracy: Option<f64>,
    was_winning: bool,
    was_losing: bool,
    lost_on_time: Option<bool>,
    seconds_a_move: Option<f64>,
}

const COLUMNS: &str = "game site time_class is_chess960 year month day time_of_day rating points accuracy was_winning \
                       was_losing lost_on_time seconds_a_move";

impl Seat {
    fn step(&self) -> Option<i64> {
        Some(trend::step(self.year?, self.month?, self.day.unwrap_or(1)))
    }
}

/// The games whose ratings are on one scale.
struct Pool {
    name: String,
    seats: Vec<Seat>,
}

pub(super) struct Record(Vec<Pool>);

impl Record {
    pub(super) fn read(seats: &Seats) -> Result<Self> {
        let mut rows: Vec<Seat> = seats.rows(&Vec::from_iter(COLUMNS.split_whitespace()))?;
        rows.sort_by_key(|seat| seat.game);
        // Lichess hands out the newest game first.
        let mut steps = rows.iter().filter_map(Seat::step);
        if steps.next().zip(steps.next_back()).is_some_and(|(first, last)| first > last) {
            rows.reverse();
        }
        rows.sort_by_cached_key(|seat| (seat.step(), seat.time_of_day.clone()));
        let mut pools = BTreeMap::<String, Vec<Seat>>::new();
        for seat in rows {
            let words = [
                seat.site.as_deref(),
                seat.time_class.as_deref().or(Some("of no time class")),
                seat.is_chess960.then_some("Chess960"),
            ];
            pools
                .entry(Vec::from_iter(words.into_iter().flatten()).join(" "))
                .or_default()
                .push(seat);
        }
        let mut pools: Vec<_> =
            pools.into_iter().map(|(name, seats)| Pool { name, seats }).collect();
        pools.sort_by_key(|pool| Reverse(pool.seats.len()));
        Ok(Self(pools))
    }

    /// The commonest time class, if there are several.
    pub(super) fn main_time_class(&self) -> Option<&str> {
        let mut classes = self.0.iter().map(|pool| pool.seats[0].time_class.as_deref());
        let main = classes.next()??;
        classes.any(|other| other != Some(main)).then_some(main)
    }

    /// The last rating in the pool with the most games.
    pub(super) fn rating(&self) -> Option<u16> {
        self.0.first()?.ratings().last().copied()
    }

    pub(super) fn section(&self) -> Option<Section> {
        let mut results = Table::new(["Games", "Won–drawn–lost", "Score %", "Accuracy", "Rating"]);
        let mut habits = Table::new([
            "Games",
            "Won positions converted %",
            "Lost positions saved %",
            "Seconds a move",
            "Losses on time",
        ]);
        let (mut chart, mut days) = (Lines::new("Rating", "Date"), BTreeMap::new());
        for pool in &self.0 {
            results.row(pool.results());
            habits.row(pool.habits());
            // The last rating of each day.
            let by_day: BTreeMap<i64, u16> =
                pool.seats.iter().filter_map(|seat| seat.step().zip(seat.rating)).collect();
            if by_day.len() > 1 {
                chart = chart.line(
                    &pool.name,
                    by_day.iter().map(|(&day, &rating)| (day as f64, rating.into())),
                );
                days.extend(by_day);
            }
        }
        let names = days.keys().map(|&day| (day as f64, trend::date(day)));
        let section = Section::new("The record")
            .with(results)
            .with((!days.is_empty()).then(|| chart.x_names(names)))
            .with(habits)
            .note("A position is won if the player’s winning chances are 80% or more on two turns in a row, and lost at \
                   20% or less. It is saved by a draw or a win.");
        let has_few = (self.0.last()?.seats.len() as u64) < FEW_GAMES;
        Some(if has_few { section.note(FEW_NOTE) } else { section })
    }
}

impl Pool {
    fn label(&self) -> Html {
        let games = self.seats.len() as u64;
        html!("{} {}{}", number::count(games), self.name, few_mark(games))
    }

    /// The ratings in order: those of the dated games, if there are any.
    fn ratings(&self) -> Vec<u16> {
        let has_dates = self.seats.iter().any(|seat| seat.step().is_some());
        let placed = self.seats.iter().filter(|seat| seat.step().is_some() == has_dates);
        placed.filter_map(|seat| seat.rating).collect()
    }

    fn results(&self) -> [Html; 5] {
        let score = Score::of(self.seats.iter().map(|seat| seat.points));
        let accuracy: Mean = self.seats.iter().filter_map(|seat| seat.accuracy).collect();
        let rating = match self.ratings()[..] {
            [] => number::NONE.render(),
            [only] => only.render(),
            [first, .., last] => html!("{} → {}", first, last),
        };
        let record = html!("{}–{}–{}", score.wins, score.draws, score.losses);
        [self.label(), record, cell(score.estimate(), ""), cell(percentage(&accuracy), ""), rating]
    }

    fn habits(&self) -> [Html; 5] {
        let score = |is_counted: fn(&Seat) -> bool| {
            Score::of(self.seats.iter().filter(|seat| is_counted(seat)).map(|seat| seat.points))
        };
        let counted = |hits: u64, games: u64| match games {
            0 => number::NONE.render(),
            _ => html!("{}<br><small>{} of {}</small>", cell(share(hits, games), ""), hits, games),
        };
        let (won, lost) = (score(|seat| seat.was_winning), score(|seat| seat.was_losing));
        let seconds: Mean = self.seats.iter().filter_map(|seat| seat.seconds_a_move).collect();
        let interval = seconds.estimate().map(|it| {
            html!("<br><small>{}</small>", number::interval(it.ci95.map(|end| end.max(0.0)), 1))
        });
        let (flagged, known) = (
            score(|seat| seat.lost_on_time == Some(true)),
            score(|seat| seat.lost_on_time.is_some()),
        );
        [
            self.label(),
            counted(won.wins, won.finished()),
            counted(lost.wins + lost.draws, lost.finished()),
            if seconds.count() == 0 {
                number::NONE.render()
            } else {
                html!("{}{}", number::fixed(seconds.mean(), 1), interval)
            },
            if known.losses == 0 {
                number::NONE.render()
            } else {
                html!("{} of {}", flagged.losses, known.losses)
            },
        ]
    }
}
