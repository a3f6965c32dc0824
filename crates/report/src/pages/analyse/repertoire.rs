//! One person's openings as a tree for each colour, with the first move where their games go wrong.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plylab_stats::Estimate;
use serde::Deserialize;

use super::seats::{FEW_GAMES, Score, Seats, cell};
use crate::Result;
use crate::kit::{Html, Render, Section, Table, html, number};

/// A line is shown if it has two games, and one in this many of its colour's.
const RAREST_LINE: usize = 25;
/// In points of percent.
const NOTABLY_LOWER: f64 = 10.0;
/// The repeated mistakes that are given as advice.
const ADVISED: usize = 2;

#[derive(Deserialize)]
struct Seat {
    color: String,
    points: Option<f64>,
    opening_family: Option<String>,
    first_moves: Option<String>,
    first_error_ply: Option<usize>,
    first_error_fen: Option<String>,
    first_error: Option<String>,
    first_error_best: Option<String>,
}

const COLUMNS: &str = "color points opening_family first_moves first_error_ply first_error_fen first_error first_error_best";

impl Seat {
    fn moves(&self) -> impl Iterator<Item = &str> {
        self.first_moves.iter().flat_map(|moves| moves.split_whitespace())
    }
}

/// The groups of `seats` that share a key, the largest first.
fn groups<'a, K: Ord>(
    seats: &[&'a Seat],
    key: impl Fn(&'a Seat) -> Option<K>,
) -> Vec<Vec<&'a Seat>> {
    let mut groups = BTreeMap::<K, Vec<&Seat>>::new();
    for &seat in seats {
        key(seat).into_iter().for_each(|key| groups.entry(key).or_default().push(seat));
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    groups
}

/// The games whose first mistake was the same move in the same position, the commonest first.
fn repeated_errors<'a>(seats: &[&'a Seat]) -> Vec<Vec<&'a Seat>> {
    let mut errors =
        groups(seats, |seat| seat.first_error_fen.as_ref().zip(seat.first_error.as_ref()));
    errors.retain(|games| games.len() > 1);
    errors
}

/// The half-moves of a game from the place `from` up to `to`: `2…Nc6 3.Bb5`.
fn numbered(seat: &Seat, from: usize, to: usize) -> String {
    let moves = seat.moves().enumerate().take(to).skip(from).map(|(ply, san)| match ply % 2 {
        0 => format!("{}.{san}", ply / 2 + 1),
        _ if ply == from => format!("{}…{san}", ply / 2 + 1),
        _ => san.into(),
    });
    moves.collect::<Vec<_>>().join(" ")
}

/// Moves that all its games have in common, from where they part from those of its sisters.
struct Line<'a> {
    seats: Vec<&'a Seat>,
    from: usize,
    to: usize,
    depth: usize,
}

impl<'a> Line<'a> {
    /// Adds the lines that `seats` go on with at the half-move `from`, each before its own branches.
    fn grow(seats: &[&'a Seat], from: usize, depth: usize, least: usize, lines: &mut Vec<Self>) {
        for seats in
            groups(seats, |seat| seat.moves().nth(from)).into_iter().filter(|it| it.len() >= least)
        {
            let is_shared = |&(ply, san): &(usize, &str)| {
                seats.iter().all(|seat| seat.moves().nth(ply) == Some(san))
            };
            let to = seats[0].moves().enumerate().take_while(is_shared).count();
            lines.push(Self { seats: seats.clone(), from, to, depth });
            Self::grow(&seats, to, depth + 1, least, lines);
        }
    }

    fn score(&self) -> Score {
        Score::of(self.seats.iter().map(|seat| seat.points))
    }

    /// The name of the opening that all its games have.
    fn name(&self) -> Option<&'a str> {
        let name = &self.seats[0].opening_family;
        name.as_deref().filter(|_| self.seats.iter().all(|seat| seat.opening_family == *name))
    }

    /// The commonest first mistake, unless a later line has all its games, or else when the first comes.
    fn first_error(&self, later: &[Self]) -> Html {
        let is_shown_later = |games: &&Vec<&Seat>| {
            let branches = later.iter().take_while(|line| line.depth > self.depth);
            branches.into_iter().any(|line| {
                games.iter().all(|game| line.seats.iter().any(|seat| std::ptr::eq(*seat, *game)))
            })
        };
        if let Some(games) =
            repeated_errors(&self.seats).iter().find(|games| !is_shown_later(games))
        {
            let better = games[0].first_error_best.as_ref().map(|best| format!("; better {best}"));
            return html!(
                "<strong class=bad>{}?</strong><br><small>{} times{}</small>",
                games[0].first_error,
                games.len(),
                better
            );
        }
        // A game with no mistake counts as the latest.
        let mut plies: Vec<_> =
            self.seats.iter().map(|seat| seat.first_error_ply.unwrap_or(usize::MAX)).collect();
        plies.sort_unstable();
        match plies[(plies.len() - 1) / 2] {
            usize::MAX => html!("mostly none"),
            ply => html!("by move {}", ply.div_ceil(2)),
        }
    }
}

pub(super) struct Repertoire(Vec<Seat>);

impl Repertoire {
    pub(super) fn read(seats: &Seats) -> Result<Self> {
        Ok(Self(seats.rows(&Vec::from_iter(COLUMNS.split_whitespace()))?))
    }

    /// The first mistakes that were made most often.
    pub(super) fn advice(&self) -> Vec<Html> {
        let item = |games: Vec<&Seat>| {
            let (seat, before) = (games[0], games[0].first_error_ply.unwrap_or(1) - 1);
            let line = (1..=seat.moves().count())
                .contains(&before)
                .then(|| format!(" after {}", numbered(seat, 0, before)));
            let better = seat.first_error_best.as_ref().map(|best| format!(" Better is {best}."));
            html!(
                "<strong>A repeated mistake.</strong> {}?{}, in {} games.{}",
                seat.first_error,
                line,
                games.len(),
                better
            )
        };
        repeated_errors(&Vec::from_iter(&self.0)).into_iter().take(ADVISED).map(item).collect()
    }

    pub(super) fn section(&self) -> Option<Section> {
        let (mut section, mut is_empty) = (Section::new("Openings"), true);
        for (color, name) in [("white", "White"), ("black", "Black")] {
            let seats: Vec<_> = self.0.iter().filter(|seat| seat.color == color).collect();
            let mut lines = Vec::new();
            Line::grow(&seats, 0, 0, (seats.len() / RAREST_LINE).max(2), &mut lines);
            if !lines.is_empty() {
                is_empty = false;
                section = section
                    .heading(format!("As {name}"))
                    .text(overview(&seats, &lines))
                    .with(table(&lines));
            }
        }
        let note = "Each line goes on from the one that it stands under, and rare ones are left out. The last column has \
                    a first mistake that was repeated, or else the move by which half of the games have had one.";
        (!is_empty).then(|| section.note(note))
    }
}

/// The score with a colour, and the line that does worst.
fn overview(seats: &[&Seat], lines: &[Line]) -> String {
    let (games, score) = (
        number::counted(seats.len() as u64, "game"),
        Score::of(seats.iter().map(|seat| seat.points)),
    );
    let Some(overall) = score.estimate() else { return format!("{games}, with no result.") };
    let scored = lines
        .iter()
        .filter(|line| line.score().finished() >= FEW_GAMES && line.seats.len() < seats.len());
    let scored = scored.filter_map(|line| Some((line, line.score().estimate()?)));
    let lowest = scored
        .min_by(|a, b| a.1.value.total_cmp(&b.1.value))
        .filter(|(_, it)| it.value <= overall.value - NOTABLY_LOWER);
    let lowest = lowest.map(|(line, score)| {
        let moves = numbered(line.seats[0], 0, line.to);
        format!(" It is lowest after {moves}, at {}, though the lowest of several lines is partly chance.", percent(score))
    });
    format!("The score in {games} is {}.{}", percent(overall), lowest.unwrap_or_default())
}

fn percent(score: Estimate) -> String {
    format!("{}% ({})", number::fixed(score.value, 0), number::interval(score.ci95, 0))
}

fn table(lines: &[Line]) -> Table {
    let mut table = Table::new(["Line", "Games", "Score %", "First mistake"]);
    for (place, line) in lines.iter().enumerate() {
        let parent = lines[..place].iter().rfind(|other| other.depth < line.depth);
        let name = line.name().filter(|&name| parent.and_then(Line::name) != Some(name));
        table.row([
            html!(
                "<div style=\"margin-left:{}px\">{} <small>{}</small></div>",
                12 * line.depth,
                numbered(line.seats[0], line.from, line.to),
                name
            ),
            number::count(line.seats.len() as u64).render(),
            cell(line.score().estimate(), ""),
            line.first_error(&lines[place + 1..]),
        ]);
    }
    table
}
