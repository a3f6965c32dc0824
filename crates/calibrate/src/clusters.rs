//! Intervals by bootstrap over players, whose moves are not independent of each other.

use std::collections::BTreeMap;

use plylab_stats::{Estimate, Rng};
use rayon::prelude::*;

const RESAMPLES: usize = 1_000;
const TAIL: usize = RESAMPLES / 40;

/// `N` sums for each player.
#[derive(Default)]
pub(crate) struct Clusters<const N: usize>(BTreeMap<u64, [f64; N]>);

impl<const N: usize> FromIterator<(u64, [f64; N])> for Clusters<N> {
    fn from_iter<I: IntoIterator<Item = (u64, [f64; N])>>(terms: I) -> Self {
        let mut clusters = BTreeMap::new();
        for (player, terms) in terms {
            add(clusters.entry(player).or_insert([0.0; N]), &terms);
        }
        Self(clusters)
    }
}

impl<const N: usize> Clusters<N> {
    pub(crate) fn players(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn total(&self) -> [f64; N] {
        total(self.0.values())
    }

    /// A statistic of the sums with its percentile interval, or `None` if it is so often undefined
    /// that there is no such interval.
    pub(crate) fn estimate(&self, statistic: impl Fn([f64; N]) -> f64 + Sync) -> Option<Estimate> {
        let players: Vec<_> = self.0.values().collect();
        let resample = |number: usize| {
            let mut rng = Rng::stream(0, number as u64);
            statistic(total(players.iter().map(|_| players[rng.index(players.len())])))
        };
        let mut values: Vec<_> =
            (0..RESAMPLES).into_par_iter().map(resample).filter(|it| it.is_finite()).collect();
        values.sort_by(f64::total_cmp);
        let value = statistic(self.total());
        (players.len() > 1 && value.is_finite() && values.len() + TAIL >= RESAMPLES).then(|| {
            let ci95 = [values[TAIL].min(value), values[values.len() - 1 - TAIL].max(value)];
            Estimate { value, ci95 }
        })
    }
}

/// The mean of some values, each with its player.
pub(crate) fn mean(values: impl IntoIterator<Item = (u64, f64)>) -> Option<Estimate> {
    let sums: Clusters<2> = values.into_iter().map(|(player, it)| (player, [it, 1.0])).collect();
    sums.estimate(|[sum, count]| sum / count)
}

fn add<const N: usize>(sums: &mut [f64; N], terms: &[f64; N]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

fn total<'a, const N: usize>(all: impl Iterator<Item = &'a [f64; N]>) -> [f64; N] {
    let mut sums = [0.0; N];
    all.for_each(|terms| add(&mut sums, terms));
    sums
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_counts_players_and_not_moves() {
        let mut rng = Rng::new(1);
        let habits: Vec<_> = (0..400).map(|player| (player, rng.normal())).collect();
        let margin = mean(habits.iter().flat_map(|&it| [it; 50])).unwrap().margin();
        // 1.96 / sqrt(400); by moves it would be a seventh of that.
        assert!((0.08..0.12).contains(&margin), "{margin}");
        assert_eq!(mean([(1, 2.0), (1, 3.0)]), None);
        assert_eq!(mean([]), None);
    }
}
