//! How far the fitted ratings may be from the true ones.

use rayon::prelude::*;

use super::system::System;
use crate::Rng;
use crate::optimise::{add_scaled, dot};

/// Linear systems that are solved together.
const LANES: usize = 8;

/// With more players than this, their variances are sampled from so many draws.
const MAX_EXACT: usize = 1_000;
const DRAWS: usize = 256;
const SAMPLING_TOLERANCE: f64 = 1e-3;

/// The players of one group, strongest first, and those whose mean rating is `origin_elo`.
pub(super) struct Group {
    pub(super) members: Vec<usize>,
    pub(super) origin: Vec<usize>,
    pub(super) origin_elo: f64,
}

impl Group {
    fn measure_from_origin(&self, ratings: &mut [[f64; LANES]]) {
        let mut origin = [0.0; LANES];
        self.origin.iter().for_each(|&player| {
            add_scaled(&mut origin, &[1.0 / self.origin.len() as f64; LANES], &ratings[player])
        });
        self.members
            .iter()
            .for_each(|&player| add_scaled(&mut ratings[player], &[-1.0; LANES], &origin));
    }
}

/// The sandwich estimator of the fitted values' covariance.
pub(super) struct Covariance {
    pub(super) information: System,
    pub(super) gradient_variance: System,
    pub(super) rows: usize,
}

impl Covariance {
    /// For each contrast, its variance and that of its difference from the next one.
    fn variances<const L: usize>(&self, contrasts: Vec<[f64; L]>) -> [[f64; 2]; L] {
        let own = self.information.solve(contrasts);
        let to_next: Vec<[f64; L]> =
            own.iter().map(|row| std::array::from_fn(|l| row[l] - row[(l + 1) % L])).collect();
        let [own, to_next] = [own, to_next].map(|x| dot(&x, &self.gradient_variance.times(&x)));
        std::array::from_fn(|l| [own[l].max(0.0), to_next[l].max(f64::MIN_POSITIVE)])
    }

    /// The same for the rating of each listed player, measured from the origin of the player's group.
    pub(super) fn of_players(&self, groups: &[Group]) -> Vec<[f64; 2]> {
        let listed: Vec<_> = groups
            .iter()
            .flat_map(|group| group.members.iter().map(move |&p| (p, group)))
            .collect();
        if listed.len() <= MAX_EXACT {
            self.exactly(&listed)
        } else {
            self.by_sampling(groups, &listed)
        }
    }

    /// One solve for each player.
    fn exactly(&self, listed: &[(usize, &Group)]) -> Vec<[f64; 2]> {
        // Batches overlap by one player, so that every two neighbours share one.
        let starts = (0..listed.len()).into_par_iter().step_by(LANES - 1);
        let batches = starts.flat_map_iter(|start| {
            let mut contrasts = vec![[0.0; LANES]; self.rows];
            for (lane, &(player, group)) in listed[start..].iter().take(LANES).enumerate() {
                contrasts[player][lane] = 1.0;
                let share = 1.0 / group.origin.len() as f64;
                group.origin.iter().for_each(|&other| contrasts[other][lane] -= share);
            }
            self.variances(contrasts).into_iter().take((LANES - 1).min(listed.len() - start))
        });
        batches.collect()
    }

    /// The same from [`DRAWS`] solves in all, each of a random gradient `g`: the spread of the solutions
    /// `x` is the covariance. Much of a player's `x` is explained by the player's own `g`, whose
    /// variance is known, so only the rest is left to chance: `Var x = β² Var g + Var(x − β g)`.
    fn by_sampling(&self, groups: &[Group], listed: &[(usize, &Group)]) -> Vec<[f64; 2]> {
        let batch = |number: usize| {
            let gradients =
                self.gradient_variance.draw::<LANES>(self.rows, &mut Rng::new(number as u64));
            let mut ratings = self.information.solve_to(gradients.clone(), SAMPLING_TOLERANCE);
            groups.iter().for_each(|group| group.measure_from_origin(&mut ratings));
            let sums = listed.iter().enumerate().map(|(place, &(player, _))| {
                let (x, g) = (ratings[player], gradients[player]);
                let next = ratings[listed[(place + 1) % listed.len()].0];
                let sum = |term: &dyn Fn(usize) -> f64| (0..LANES).map(term).sum::<f64>() as f32;
                [
                    sum(&|l| x[l] * x[l]),
                    sum(&|l| x[l] * g[l]),
                    sum(&|l| g[l] * g[l]),
                    sum(&|l| (x[l] - next[l]).powi(2)),
                ]
            });
            sums.collect::<Vec<_>>()
        };
        let batches: Vec<_> = (0..DRAWS / LANES).into_par_iter().map(batch).collect();
        let known = self.gradient_variance.diagonal(self.rows);
        let variances = listed.iter().enumerate().map(|(place, &(player, _))| {
            let mean = |term: usize| {
                batches.iter().map(|sums| f64::from(sums[place][term])).sum::<f64>() / DRAWS as f64
            };
            let [xx, xg, gg, to_next] = [0, 1, 2, 3].map(mean);
            let beta = if gg > 0.0 { xg / gg } else { 0.0 };
            [(xx + beta * beta * (known[player] - gg)).max(0.0), to_next.max(f64::MIN_POSITIVE)]
        });
        variances.collect()
    }

    /// For each of `players`, the covariance of its gap from `origin` with that of everyone.
    pub(super) fn of_gaps(&self, origin: usize, players: &[usize]) -> Vec<Vec<f64>> {
        let batches = players.par_chunks(LANES).flat_map_iter(|batch| {
            let mut contrasts = vec![[0.0; LANES]; self.rows];
            for (lane, &player) in batch.iter().enumerate() {
                (contrasts[player][lane], contrasts[origin][lane]) = (1.0, -1.0);
            }
            let half = self.gradient_variance.times(&self.information.solve(contrasts));
            let rows = self.information.solve(half);
            (0..batch.len())
                .map(move |lane| rows.iter().map(|row| row[lane] - rows[origin][lane]).collect())
        });
        batches.collect()
    }

    pub(super) fn of_advantage(&self) -> f64 {
        let mut contrast = vec![[0.0]; self.rows];
        contrast[self.rows - 1] = [1.0];
        self.variances(contrast)[0][0]
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Results, fit::Fit, groups::Groups};
    use super::*;
    use crate::Outcome;

    #[test]
    fn sampled_errors_are_within_a_few_percent_of_the_exact_ones() {
        const PLAYERS: usize = 300;
        let (mut results, mut rng) = (Results::default(), Rng::new(1));
        let ids: Vec<_> = (0..PLAYERS).map(|number| results.player(&number.to_string())).collect();
        for game in 0..8 * PLAYERS {
            // People meet others of about their own strength.
            let (first, second) = (game % PLAYERS, (game + 1 + rng.index(30)) % PLAYERS);
            results.add_game(
                ids[first],
                ids[second],
                Outcome::ALL[rng.weighted(&[0.45, 0.05, 0.5])],
            );
        }
        let fit = Fit::new(&results, &Groups::new(&results, &[]));
        let (information, gradient_variance) =
            (fit.information(), fit.gradient_variance(PLAYERS - 1));
        let covariance = Covariance { information, gradient_variance, rows: PLAYERS + 1 };
        let all: Vec<_> = (0..PLAYERS).collect();
        let groups = [Group { members: all.clone(), origin: all, origin_elo: 0.0 }];
        let listed: Vec<_> = (0..PLAYERS).map(|player| (player, &groups[0])).collect();
        let (exact, sampled) =
            (covariance.exactly(&listed), covariance.by_sampling(&groups, &listed));
        for figure in 0..2 {
            let gaps = exact
                .iter()
                .zip(&sampled)
                .take(PLAYERS - 1)
                .map(|(a, b)| (b[figure] / a[figure]).sqrt() - 1.0);
            let typical = (gaps.map(|gap| gap * gap).sum::<f64>() / PLAYERS as f64).sqrt();
            println!("sampled standard errors are off by {typical:.3}");
            assert!(typical < 0.06, "{figure}: {typical}");
        }
    }
}
