//! Queries of `seats.parquet`, which has a row for each player in each game.

use plylab_stats::{Estimate, Mean, Trinomial, shares, wilson};
use polars::prelude::{DataType, Expr, IntoLazy, LazyFrame, SortMultipleOptions, col, len, lit};
use polars_plan::plans::AExprSorted;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::kit::{Folder, Html, html, number};

/// A figure from fewer games than this is marked.
pub(super) const FEW_GAMES: u64 = 10;
pub(super) const FEW_MARK: &str = "*";
pub(super) const FEW_NOTE: &str = "* Fewer than 10 games: too few to go by.";

/// The columns that are averaged over a game's seats.
const MEANS: [&str; 10] = [
    "points",
    "accuracy",
    "acpl",
    "opening_accuracy",
    "middlegame_accuracy",
    "endgame_accuracy",
    "time_over_50_accuracy",
    "time_25_to_50_accuracy",
    "time_10_to_25_accuracy",
    "time_under_10_accuracy",
];

pub(super) fn few_mark(games: u64) -> &'static str {
    if games < FEW_GAMES { FEW_MARK } else { "" }
}

pub(super) struct Seats<'a> {
    folder: &'a Folder,
    table: LazyFrame,
}

/// The seats that share a key, with the mean of one column and their score.
#[derive(Deserialize)]
pub(super) struct Group<K> {
    #[serde(flatten)]
    pub(super) key: K,
    pub(super) games: u64,
    #[serde(flatten)]
    pub(super) mean: Mean,
    #[serde(flatten)]
    pub(super) score: Score,
    pub(super) blunders: u64,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Score {
    pub(super) wins: u64,
    pub(super) draws: u64,
    pub(super) losses: u64,
}

impl Score {
    /// That of games with these points, where they have a result.
    pub(super) fn of(points: impl Iterator<Item = Option<f64>> + Clone) -> Self {
        let [wins, draws, losses] =
            [1.0, 0.5, 0.0].map(|it| points.clone().filter(|&of| of == Some(it)).count() as u64);
        Self { wins, draws, losses }
    }

    /// The games that have a result.
    pub(super) fn finished(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points in percent.
    pub(super) fn estimate(&self) -> Option<Estimate> {
        shares::score(&Trinomial::new([self.losses, self.draws, self.wins])).map(in_percent)
    }
}

pub(super) fn in_percent(Estimate { value, ci95 }: Estimate) -> Estimate {
    Estimate { value: 100.0 * value, ci95: ci95.map(|end| 100.0 * end) }
}

/// A share of some games in percent, unless there are none.
pub(super) fn share(hits: u64, games: u64) -> Option<Estimate> {
    (games > 0).then(|| in_percent(wilson(hits, games)))
}

/// A mean from 0 to 100. One game could be anywhere in that range.
pub(super) fn percentage(mean: &Mean) -> Option<Estimate> {
    let ci95 = mean
        .estimate()
        .map_or([0.0, 100.0], |estimate| estimate.ci95.map(|end| end.clamp(0.0, 100.0)));
    (mean.count() > 0).then(|| Estimate { value: mean.mean(), ci95 })
}

/// `54 (48–60)`.
pub(super) fn with_interval(estimate: Option<Estimate>) -> String {
    estimate.map_or(number::NONE.into(), |Estimate { value, ci95: [low, high] }| {
        format!("{value:.0} ({low:.0}–{high:.0})")
    })
}

/// The same for a table, where the interval goes under the value so that a phone has room.
pub(super) fn cell(estimate: Option<Estimate>, mark: &str) -> Html {
    let Some(Estimate { value, ci95 }) = estimate else { return html!("{}", number::NONE) };
    html!("{}{}<br><small>{}</small>", number::fixed(value, 0), mark, number::interval(ci95, 0))
}

/// The fields of a [`Mean`].
fn moments(column: &str) -> [Expr; 3] {
    let values = || col(column).cast(DataType::Float64);
    let count = || values().count();
    [
        count().alias("count"),
        values().mean().fill_null(lit(0.0)).alias("mean"),
        (values().var(0).fill_null(lit(0.0)) * count().cast(DataType::Float64)).alias("squares"),
    ]
}

impl<'a> Seats<'a> {
    pub(super) fn new(folder: &'a Folder) -> Result<Self> {
        Ok(Self { folder, table: folder.scan("seats")? })
    }

    /// Those whose `column` has this text.
    pub(super) fn only(&self, column: &str, text: &str) -> Self {
        Self { folder: self.folder, table: self.table.clone().filter(col(column).eq(lit(text))) }
    }

    /// Read once and kept in memory, which suits the seats of one person.
    pub(super) fn held(self) -> Result<Self> {
        Ok(Self { folder: self.folder, table: self.table.collect()?.lazy() })
    }

    /// Whether the table has a column, which that of an earlier release may lack.
    pub(super) fn has(&self, column: &str) -> Result<bool> {
        Ok(self.table.clone().collect_schema()?.contains(column))
    }

    /// Every row, which suits the seats of one person.
    pub(super) fn rows<T: DeserializeOwned>(&self, columns: &[&str]) -> Result<Vec<T>> {
        self.folder
            .rows(self.table.clone().select(Vec::from_iter(columns.iter().map(|&name| col(name)))))
    }

    /// One row for each judged game, with the mean of its seats. The two players of a game go
    /// wrong together, so an interval that counted them apart would be too narrow.
    pub(super) fn by_game(&self) -> Self {
        let means = MEANS.map(|column| col(column).mean());
        let dates = ["year", "month", "day"].map(|column| col(column).first());
        let blunders = [col("blunders").sum(), col("blunders").mean().alias("blunder_rate")];
        let judged = self.table.clone().filter(col("moves").gt(lit(0)));
        // Told that the seats are in the order of their games, polars holds only a few at a time.
        let ascending = AExprSorted { descending: Some(false), nulls_last: Some(false) };
        let games = judged.with_column(col("game").set_sorted_flag(ascending)).group_by(["game"]);
        Self { folder: self.folder, table: games.agg([&means[..], &dates, &blunders].concat()) }
    }

    /// One row of aggregates over all seats.
    pub(super) fn total<T: DeserializeOwned + Default>(
        &self,
        aggregates: impl AsRef<[Expr]>,
    ) -> Result<T> {
        Ok(self.folder.rows(self.table.clone().select(aggregates))?.pop().unwrap_or_default())
    }

    /// The mean of a column over the seats that have a value in it.
    pub(super) fn mean(&self, column: &str) -> Result<Mean> {
        self.total(moments(column))
    }

    /// The `most` largest groups by `keys`, the largest first, with their mean accuracy. Seats with
    /// a null key are left out.
    pub(super) fn groups<K: DeserializeOwned>(
        &self,
        keys: &[(&str, Expr)],
        most: u32,
    ) -> Result<Vec<Group<K>>> {
        let named: Vec<Expr> = keys.iter().map(|(name, key)| key.clone().alias(*name)).collect();
        let known = keys
            .iter()
            .fold(self.table.clone(), |table, (_, key)| table.filter(key.clone().is_not_null()));
        let mut aggregates = vec![
            len().alias("games"),
            col("points").eq(lit(1.0)).sum().alias("wins"),
            col("points").eq(lit(0.5)).sum().alias("draws"),
            col("points").eq(lit(0.0)).sum().alias("losses"),
            col("blunders").sum(),
        ];
        aggregates.extend(moments("accuracy"));
        let order: Vec<&str> =
            ["games"].into_iter().chain(keys.iter().map(|(name, _)| *name)).collect();
        let descending = order.iter().map(|&name| name == "games");
        let options = SortMultipleOptions::default().with_order_descending_multi(descending);
        self.folder.rows(known.group_by(named).agg(aggregates).sort(order, options).limit(most))
    }

    /// The name that the player has in most games, as the games spell it.
    pub(super) fn commonest_name(&self) -> Result<Option<String>> {
        Ok(self.groups::<Named>(&[("name", col("player"))], 1)?.pop().map(|group| group.key.name))
    }
}

#[derive(Deserialize)]
pub(super) struct Named {
    pub(super) name: String,
}
