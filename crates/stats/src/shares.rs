//! Shares that are not plain counts of independent trials: a score with draws, and events that come
//! in groups.

use crate::{Estimate, Outcome, Trinomial, Z95, wilson};

/// The share of the points in some games, unless there are none.
///
/// The interval is Agresti and Coull's (1998), which adds about two wins and two losses, with the
/// variance that the draws leave. So it holds when every game was won, and narrows with draws.
pub fn score(games: &Trinomial) -> Option<Estimate> {
    let [losses, draws, wins] = Outcome::ALL.map(|outcome| games.count(outcome) as f64);
    let (played, added) = (losses + draws + wins, Z95 * Z95 / 2.0);
    let (value, padded) = ((wins + draws / 2.0) / played, played + 2.0 * added);
    let centre = (wins + added + draws / 2.0) / padded;
    let variance = (wins + added + draws / 4.0) / padded - centre * centre;
    let [low, high] = Estimate::normal(centre, (variance / padded).sqrt()).ci95;
    (played > 0.0)
        .then(|| Estimate { value, ci95: [low.clamp(0.0, value), high.clamp(value, 1.0)] })
}

/// Events among trials that come in groups, such as the moves of a game. The groups are independent,
/// and the trials of one need not be.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grouped {
    groups: u64,
    events: u64,
    trials: u64,
    /// Sums over the groups of events², events × trials, and trials².
    products: [f64; 3],
}

impl Grouped {
    /// Takes in one group.
    pub fn push(&mut self, events: u32, trials: u32) {
        self.groups += u64::from(trials > 0);
        self.events += u64::from(events);
        self.trials += u64::from(trials);
        let (events, trials) = (f64::from(events), f64::from(trials));
        let [squared_events, mixed, squared_trials] = &mut self.products;
        *squared_events += events * events;
        *mixed += events * trials;
        *squared_trials += trials * trials;
    }

    /// The groups that have a trial.
    pub fn groups(&self) -> u64 {
        self.groups
    }

    /// The events of all groups.
    pub fn events(&self) -> u64 {
        self.events
    }

    /// The trials of all groups.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// Events for each trial, or 0 with no trials.
    pub fn share(&self) -> f64 {
        self.events as f64 / self.trials.max(1) as f64
    }

    /// How many independent trials would give the share as precisely: the trials divided by Kish's
    /// design effect, which is taken to be at least 1.
    pub fn effective_trials(&self) -> f64 {
        let (share, trials, groups) = (self.share(), self.trials as f64, self.groups as f64);
        let [squared_events, mixed, squared_trials] = self.products;
        let residuals = squared_events - 2.0 * share * mixed + share * share * squared_trials;
        let effect = residuals * groups / (groups - 1.0) / (trials * share * (1.0 - share));
        trials / if effect.is_finite() { effect.max(1.0) } else { 1.0 }
    }

    /// The share, with Wilson's interval for the effective trials.
    pub fn estimate(&self) -> Estimate {
        let (value, trials) = (self.share(), self.effective_trials());
        let [low, high] = wilson((value * trials).round() as u64, trials.round() as u64).ci95;
        Estimate { value, ci95: [low.min(value), high.max(value)] }
    }
}

/// By how many standard errors one share exceeds another, each given with its independent trials.
///
/// The difference of `2 asin √share` overstates it where a share is near 0 or 1, and the pooled score
/// test where few trials meet many. So this is the lesser of the two.
pub fn excess((share, trials): (f64, f64), (other, other_trials): (f64, f64)) -> f64 {
    let [share, other] = [share, other].map(|share| share.clamp(0.0, 1.0));
    let by_angle = 2.0 * (share.sqrt().asin() - other.sqrt().asin());
    let pooled = (share * trials + other * other_trials) / (trials + other_trials);
    let by_score = (share - other) / (pooled * (1.0 - pooled)).sqrt();
    let lesser = if by_score.abs() < by_angle.abs() { by_score } else { by_angle };
    lesser / (1.0 / trials + 1.0 / other_trials).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    const RUNS: usize = 2000;

    #[test]
    fn the_interval_of_a_score_covers_with_few_games_and_with_many_draws() {
        let mut rng = Rng::new(1);
        for (wins, draws, games) in
            [(0.5, 0.0, 10), (0.9, 0.05, 12), (0.2, 0.7, 300), (0.45, 0.05, 300)]
        {
            let covers = |_: &usize| {
                let mut counts = Trinomial::default();
                for _ in 0..games {
                    let draw = rng.unit();
                    counts.add(
                        Outcome::ALL[usize::from(draw < wins) + usize::from(draw < wins + draws)],
                    );
                }
                score(&counts).unwrap().covers(wins + draws / 2.0)
            };
            let share = (0..RUNS).filter(covers).count() as f64 / RUNS as f64;
            assert!(share > 0.93 && (games < 100 || share < 0.97), "{wins} {draws}: {share}");
        }
        assert_eq!(score(&Trinomial::default()), None);
    }

    #[test]
    fn rare_events_at_one_rate_seldom_differ_by_many_standard_errors() {
        // The normal tail past 2.64 is 0.0041. The chances here are exact, by Poisson's law.
        let chance = |mean: f64, count: u32| {
            (1..=count).fold((-mean).exp(), |chance, k| chance * mean / f64::from(k))
        };
        for (mean, ratio) in [(1.0, 1.0), (3.0, 1.0), (8.0, 1.0), (1.0, 20.0), (5.0, 20.0)] {
            let share = |count: u32, trials: f64| (f64::from(count) / trials, trials);
            let mut tails = [0.0; 2];
            for (own, others) in (0..40).flat_map(|own| (0..200).map(move |others| (own, others))) {
                let excess = excess(share(own, 4000.0), share(others, 4000.0 * ratio));
                if excess.abs() > 2.64 {
                    tails[usize::from(excess > 0.0)] +=
                        chance(mean, own) * chance(mean * ratio, others);
                }
            }
            assert!(tails[0] < 0.005 && tails[1] < 0.005, "{mean} {ratio}: {tails:?}");
        }
    }

    #[test]
    fn events_that_come_together_widen_the_interval() {
        let mut rng = Rng::new(2);
        // A fifth of the groups have all the events, so the share is 0.1.
        let covers = |_: &usize| {
            let mut grouped = Grouped::default();
            for _ in 0..100 {
                let events =
                    if rng.unit() < 0.2 { (0..20).filter(|_| rng.unit() < 0.5).count() } else { 0 };
                grouped.push(events as u32, 20);
            }
            grouped.estimate().covers(0.1)
        };
        let share = (0..RUNS).filter(covers).count() as f64 / RUNS as f64;
        assert!((0.93..0.97).contains(&share), "{share}");
    }
}
