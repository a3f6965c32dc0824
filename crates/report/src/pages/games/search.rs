//! How deep and how fast each of two players searched, and how much time it took.

use std::collections::BTreeMap;

use plylab_stats::{Estimate, Mean};
use polars::prelude::{DataType, Expr, col, lit};
use serde::Deserialize;

use super::{has_searches, pair_or_game};
use crate::{
    Result,
    kit::{Folder, Html, Section, Table, html, number},
};

/// Pairs are dealt into this many independent lots, whose spread gives the intervals. So the two
/// games of an opening stay together, and memory does not grow with the games.
const LOTS: i64 = 500;

/// One player's sums over the games of a lot.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Sums {
    lot: i64,
    games: f64,
    nodes: f64,
    seconds: f64,
    moves: f64,
    depths: f64,
    games_with_depth: f64,
    clock_shares: f64,
    games_with_clock: f64,
}

#[derive(Clone, Copy)]
enum Scale {
    Plies,
    /// Shown to three digits, with the difference in percent.
    Amount,
    Share,
}

/// A row of the table: the ratio of two sums.
struct Measure(&'static str, Scale, fn(&Sums) -> [f64; 2]);

const MEASURES: [Measure; 6] = [
    Measure("Depth", Scale::Plies, |sums| [sums.depths, sums.games_with_depth]),
    Measure("Nodes a second", Scale::Amount, |sums| [sums.nodes, sums.seconds]),
    Measure("Nodes a move", Scale::Amount, |sums| [sums.nodes, sums.moves]),
    Measure("Milliseconds a move", Scale::Amount, |sums| [1e3 * sums.seconds, sums.moves]),
    Measure("Seconds a game", Scale::Amount, |sums| [sums.seconds, sums.games]),
    Measure("Share of its clock used", Scale::Share, |it| [it.clock_shares, it.games_with_clock]),
];

pub(super) fn section(folder: &Folder, names: [&str; 2]) -> Result<Option<Section>> {
    let lots = lots(folder, names[0])?;
    let mut table = Table::new(["", names[0], names[1], "Difference"]);
    for Measure(name, scale, parts) in MEASURES {
        let sides = [0, 1].map(|side| Ratio::of(lots.iter().map(|lot| parts(&lot[side]))));
        if sides.iter().any(Option::is_some) {
            let difference = sides[0].as_ref().zip(sides[1].as_ref());
            let difference = difference.map(|(first, second)| scale.difference(first, second));
            let own = sides.iter().map(|side| match side {
                Some(side) => scale.cell(side),
                None => html!("{}", number::NONE),
            });
            table.row([html!("{}", name)].into_iter().chain(own).chain([html!("{}", difference)]));
        }
    }
    let note = "Under each figure is its 95% interval, which allows for the luck of the openings \
                and not for a busy machine. Depth and nodes are as each engine counts them, and a \
                dash means that it gave none. Depth leaves out the moves with a mate score.";
    Ok((!lots.is_empty()).then(|| Section::new("Search and time").with(table).note(note)))
}

/// The sums of the first player and of the other one, in each lot.
fn lots(folder: &Folder, first: &str) -> Result<Vec<[Sums; 2]>> {
    #[derive(Deserialize)]
    struct Row {
        is_first: bool,
        #[serde(flatten)]
        sums: Sums,
    }
    let (mut lots, has_searches) = (BTreeMap::<i64, [Sums; 2]>::new(), has_searches(folder)?);
    for colour in ["white", "black"] {
        let column = |name: &str| col(format!("{colour}_{name}"));
        let sum = |name: &str| column(name).cast(DataType::Float64).sum();
        let mut sums: Vec<Expr> = vec![
            column("seconds").count().alias("games"),
            sum("nodes").alias("nodes"),
            sum("seconds").alias("seconds"),
        ];
        if has_searches {
            sums.extend([
                sum("moves").alias("moves"),
                sum("depth").alias("depths"),
                column("depth").count().alias("games_with_depth"),
                sum("clock_used").alias("clock_shares"),
                column("clock_used").count().alias("games_with_clock"),
            ]);
        }
        let lot = (pair_or_game() % lit(LOTS)).alias("lot");
        let keys = [lot, col(colour).eq(lit(first)).alias("is_first")];
        for Row { is_first, sums } in folder.rows(folder.scan("games")?.group_by(keys).agg(sums))? {
            lots.entry(sums.lot).or_default()[usize::from(!is_first)].add(sums);
        }
    }
    Ok(lots.into_values().collect())
}

impl Sums {
    fn add(&mut self, other: Self) {
        self.games += other.games;
        self.nodes += other.nodes;
        self.seconds += other.seconds;
        self.moves += other.moves;
        self.depths += other.depths;
        self.games_with_depth += other.games_with_depth;
        self.clock_shares += other.clock_shares;
        self.games_with_clock += other.games_with_clock;
    }
}

/// The ratio `R = Σy / Σx` over the lots.
struct Ratio {
    value: f64,
    /// `(y − R x) / mean(x)` of each lot. By the delta method, their mean errs as the ratio does.
    errors: Vec<f64>,
}

impl Ratio {
    fn of(lots: impl Iterator<Item = [f64; 2]> + Clone) -> Option<Self> {
        let [all_y, all_x] = [0, 1].map(|part| lots.clone().map(|lot| lot[part]).sum::<f64>());
        let (value, mean_x) = (all_y / all_x, all_x / lots.clone().count() as f64);
        let errors = lots.map(|[y, x]| (y - value * x) / mean_x).collect();
        (all_y > 0.0 && all_x > 0.0).then_some(Self { value, errors })
    }

    fn minus(&self, other: &Self) -> Self {
        let errors = self.errors.iter().zip(&other.errors).map(|(own, other)| own - other);
        Self { value: self.value - other.value, errors: errors.collect() }
    }

    fn ln(&self) -> Self {
        let errors = self.errors.iter().map(|error| error / self.value);
        Self { value: self.value.ln(), errors: errors.collect() }
    }

    /// One lot gives no interval.
    fn estimate(&self) -> Option<Estimate> {
        self.errors.iter().map(|error| self.value + error).collect::<Mean>().estimate()
    }

    fn cell(&self, show: impl Fn(f64) -> String) -> Html {
        let ends = self.estimate().map(|estimate| estimate.ci95.map(&show));
        let interval = ends.map(|[low, high]| html!("<br><small>{} to {}</small>", low, high));
        html!("{}{}", show(self.value), interval)
    }
}

impl Scale {
    fn cell(self, ratio: &Ratio) -> Html {
        match self {
            Self::Plies => ratio.cell(|depth| number::fixed(depth.max(0.0), 2)),
            Self::Amount => ratio.ln().cell(|log| three_digits(log.exp())),
            Self::Share => ratio.cell(|share| number::percent(share.max(0.0), 1)),
        }
    }

    fn difference(self, first: &Ratio, second: &Ratio) -> Html {
        let percent = |share: f64| number::signed(100.0 * share, 1);
        match self {
            Self::Plies => first.minus(second).cell(|plies| number::signed(plies, 2)),
            Self::Amount => first.ln().minus(&second.ln()).cell(|log| percent(log.exp_m1()) + "%"),
            Self::Share => first.minus(second).cell(|share| percent(share) + " pt"),
        }
    }
}

/// `0.0123`, `123`, `12.3k` or `1.23M`.
fn three_digits(value: f64) -> String {
    let (value, suffix) = match value {
        999_500.0.. => (value / 1e6, "M"),
        999.5.. => (value / 1e3, "k"),
        _ => (value, ""),
    };
    number::fixed(value, (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize) + suffix
}

#[cfg(test)]
mod tests {
    use plylab_stats::Rng;

    use super::*;

    #[test]
    fn the_intervals_of_a_speed_and_of_a_gain_in_speed_cover_them_95_times_in_100() {
        let (mut rng, mut covered) = (Rng::new(1), [0; 2]);
        for _ in 0..2000 {
            // Both players share a game's length, and how fast its positions are to search.
            let lots = (0..60).map(|_| {
                let (seconds, ease) = (1.0 + 4.0 * rng.unit(), 0.5 + rng.unit());
                [1050.0, 1000.0]
                    .map(|speed| [seconds * ease * (speed + 50.0 * rng.normal()), seconds])
            });
            let lots: Vec<_> = lots.collect();
            let [new, base] =
                [0, 1].map(|side| Ratio::of(lots.iter().map(|it| it[side])).unwrap().ln());
            covered[0] += u32::from(base.estimate().unwrap().covers(1000f64.ln()));
            covered[1] += u32::from(new.minus(&base).estimate().unwrap().covers(1.05f64.ln()));
        }
        assert!(covered.iter().all(|count| (1865..=1935).contains(count)), "{covered:?}");
    }

    #[test]
    fn amounts_have_three_digits() {
        let texts = [0.01234, 123.4, 12_345.0, 2_345_678.0].map(three_digits);
        assert_eq!(texts, ["0.0123", "123", "12.3k", "2.35M"]);
    }
}
