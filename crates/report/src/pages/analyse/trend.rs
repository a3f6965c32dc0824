//! Accuracy over time.

use plylab_stats::{Estimate, Mean};
use polars::prelude::{col, lit};
use serde::Deserialize;

use super::seats::{FEW_GAMES, Group, Seats, percentage, with_interval};
use crate::Result;
use crate::kit::{Lines, Section};

const MONTHS: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];
/// The axis gives every month this many days.
const MONTH_DAYS: i64 = 31;
/// Every day of a century.
const MOST_DAYS: u32 = 37_200;
/// Games without dates are taken in at most this many blocks.
const MOST_BLOCKS: u32 = 1000;
const MOST_POINTS: u64 = 24;

#[derive(Deserialize)]
struct Step {
    step: i64,
}

/// A point of the trend: the games from one step up to the next point's.
struct Stretch {
    step: i64,
    accuracy: Mean,
}

/// Joins neighbouring steps until each has games enough, and there are few enough to draw.
fn stretches(mut steps: Vec<Group<Step>>) -> Vec<Stretch> {
    steps.sort_by_key(|group| group.key.step);
    let enough =
        FEW_GAMES.max(steps.iter().map(|group| group.mean.count()).sum::<u64>() / MOST_POINTS);
    let mut stretches: Vec<Stretch> = Vec::new();
    for group in steps.iter().filter(|group| group.mean.count() > 0) {
        match stretches.last_mut().filter(|last| last.accuracy.count() < enough) {
            Some(last) => last.accuracy.merge(&group.mean),
            None => stretches.push(Stretch { step: group.key.step, accuracy: group.mean }),
        }
    }
    if let [.., before, last] = &mut stretches[..]
        && last.accuracy.count() < FEW_GAMES.max(enough / 2)
    {
        before.accuracy.merge(&last.accuracy);
        stretches.pop();
    }
    stretches
}

fn by_date(seats: &Seats) -> Result<Vec<Stretch>> {
    let month = col("year") * lit(12) + col("month") - lit(1);
    let day = month * lit(MONTH_DAYS) + col("day").fill_null(lit(1)) - lit(1);
    Ok(stretches(seats.groups(&[("step", day)], MOST_DAYS)?))
}

/// A day's place on the axis.
pub(super) fn step(year: i64, month: i64, day: i64) -> i64 {
    (12 * year + month - 1) * MONTH_DAYS + day - 1
}

pub(super) fn date(step: i64) -> String {
    let (day, month) = (step % MONTH_DAYS + 1, step / MONTH_DAYS);
    format!("{day} {} {}", MONTHS[month.rem_euclid(12) as usize], month / 12)
}

fn by_order(seats: &Seats) -> Result<Vec<Stretch>> {
    #[derive(Default, Deserialize)]
    struct Last {
        game: Option<i64>,
    }
    let games = seats.total::<Last>([col("game").max()])?.game.unwrap_or(0);
    let block = lit(games / i64::from(MOST_BLOCKS) + 1);
    let first_of_block = col("game") - (col("game") - lit(1)) % block;
    Ok(stretches(seats.groups(&[("step", first_of_block)], MOST_BLOCKS)?))
}

/// Accuracy by date or, if the dates give no two points, in the order of the input. The seats are
/// those of `time_class`, if one is named.
pub(super) fn section(seats: &Seats, time_class: Option<&str>) -> Result<Option<Section>> {
    let dated = by_date(seats)?;
    let is_dated = dated.len() > 1;
    let points = if is_dated { dated } else { by_order(seats)? };
    let estimates: Vec<(f64, Estimate)> = points
        .iter()
        .filter_map(|point| Some((point.step as f64, percentage(&point.accuracy)?)))
        .collect();
    let [(_, first), .., (_, last)] = estimates[..] else { return Ok(None) };

    let kind = time_class.map(|class| format!("{class} ")).unwrap_or_default();
    let mut chart = Lines::new(
        format!("Accuracy of {kind}games"),
        if is_dated { "Date" } else { "Game, in the order of the input" },
    )
    .line("Accuracy", estimates.iter().map(|(x, estimate)| (*x, estimate.value)))
    .band(estimates.iter().map(|(x, estimate)| (*x, estimate.ci95)));
    if is_dated {
        chart = chart.x_names(points.iter().map(|point| (point.step as f64, date(point.step))));
    }
    let change = match (first.ci95[1] < last.ci95[0], last.ci95[1] < first.ci95[0]) {
        (true, _) => "a rise",
        (_, true) => "a fall",
        _ => "a difference that could be chance",
    };
    let (first, last) = (with_interval(Some(first)), with_interval(Some(last)));
    Ok(Some(
        Section::new("Accuracy over time")
            .text(format!("Accuracy was {first} in the first {kind}games and {last} in the last: {change}."))
            .with(chart)
            .note("Each point stands for the games from there up to the next point, and for at least ten."),
    ))
}
