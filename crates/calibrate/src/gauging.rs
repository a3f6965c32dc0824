//! Fits the [`Gauge`] that turns moves into a rating, and measures how far off it is.

use plylab_engine::levels::{Evidence, Gauge};
use plylab_formats::strength::Reading;
use plylab_stats::wilson;

use crate::{
    clusters::mean,
    implied::{line, line_terms},
    people::REGULAR_GAMES,
};

/// The numbers of games for which the error is reported.
const GAMES: [usize; 3] = [1, 5, REGULAR_GAMES];
/// The spread is fitted to players with at least this many games, in which chance has less say.
const SEVERAL_GAMES: usize = 5;
/// With fewer such players there is no gauge.
const LEAST_PLAYERS: usize = 10;
/// The line and the two errors depend on each other, so they are fitted in turn.
const ROUNDS: usize = 8;
/// The least and the greatest of either error, in points of rating.
const ERRORS: [f64; 2] = [1.0, 10_000.0];
const BISECTIONS: u32 = 30;

/// A held-out player.
pub(crate) struct Player {
    pub(crate) fold: usize,
    /// Their rating in each game, and what its moves say.
    pub(crate) games: Vec<(f64, Evidence)>,
}

/// Some games of one player: the mean of their ratings, and all their evidence.
type Case = (f64, Evidence);

impl Player {
    fn first(&self, games: usize) -> Option<Case> {
        let games = self.games.get(..games)?;
        let rating = games.iter().map(|it| it.0).sum::<f64>() / games.len() as f64;
        let evidence: Evidence = games.iter().map(|it| it.1).sum();
        (evidence.information > 0.0).then_some((rating, evidence))
    }
}

/// The gauge under which the players' errors, in standard errors, have a mean square of one: in
/// single games, and over several. `None` if they are too few, or their moves say nothing.
pub(crate) fn fit<'a>(players: impl Iterator<Item = &'a Player> + Clone) -> Option<Gauge> {
    let whole = |player: &Player| player.first(player.games.len());
    let all: Vec<_> = players.clone().filter_map(whole).collect();
    let single: Vec<_> = players.clone().filter_map(|player| player.first(1)).collect();
    let several: Vec<_> =
        players.filter(|it| it.games.len() >= SEVERAL_GAMES).filter_map(whole).collect();
    if several.len() < LEAST_PLAYERS {
        return None;
    }
    let mut gauge = Gauge { centre: 0.0, scale: 0.0, noise: ERRORS[1], spread: ERRORS[0] };
    for _ in 0..ROUNDS {
        let sums = all.iter().fold([0.0; 5], |sums: [f64; 5], &(rating, evidence)| {
            let (terms, weight) =
                (line_terms(rating, evidence.lean()), gauge.error(evidence).powi(-2));
            std::array::from_fn(|it| sums[it] + weight * terms[it])
        });
        let [start, slope] = line(sums);
        (gauge.centre, gauge.scale) = (-start / slope, 1.0 / slope);
        gauge.noise = matching(&single, |noise| Gauge { noise, ..gauge });
        gauge.spread = matching(&several, |spread| Gauge { spread, ..gauge });
    }
    let Gauge { centre, scale, noise, spread } = gauge;
    let [centre, scale, noise, spread] = [centre, scale, noise, spread].map(f64::round);
    Some(Gauge { centre, scale, noise, spread }).filter(Gauge::is_sound)
}

/// The error at which `gauge` gives `cases` a mean square of one.
fn matching(cases: &[Case], gauge: impl Fn(f64) -> Gauge) -> f64 {
    let mut range = ERRORS;
    for _ in 0..BISECTIONS {
        let middle = f64::midpoint(range[0], range[1]);
        let gauge = gauge(middle);
        let square =
            |&(rating, it): &Case| ((gauge.reading(it) - rating) / gauge.error(it)).powi(2);
        range[usize::from(cases.iter().map(square).sum::<f64>() < cases.len() as f64)] = middle;
    }
    range[0]
}

/// Each player is rated by the gauge of the other folds. A rating outside `range` counts as its end.
pub(crate) fn readings(players: &[Player], folds: usize, range: [f64; 2]) -> Vec<Reading> {
    let gauges: Vec<_> =
        (0..folds).map(|fold| fit(players.iter().filter(move |it| it.fold != fold))).collect();
    let reading = |games| {
        let rated = |player: &Player| {
            let (rating, evidence) = player.first(games)?;
            Some((rating.clamp(range[0], range[1]), gauges[player.fold]?.read(evidence, range)?))
        };
        let mut cases: Vec<_> = players.iter().filter_map(rated).collect();
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (median, count) = (cases.get(cases.len() / 2)?.0, cases.len() as f64);
        let covered = cases.iter().filter(|(rating, it)| it.covers(*rating)).count();
        Some(Reading {
            games,
            players: cases.len(),
            error: mean((0..).zip(cases.iter().map(|(rating, it)| (it.value - rating).abs()))),
            blind_error: cases.iter().map(|it| (it.0 - median).abs()).sum::<f64>() / count,
            margin: cases.iter().map(|it| it.1.margin()).sum::<f64>() / count,
            covered: wilson(covered as u64, cases.len() as u64),
        })
    };
    GAMES.into_iter().filter_map(reading).collect()
}

#[cfg(test)]
mod tests {
    use plylab_stats::Rng;

    use super::*;

    const TRUE: Gauge = Gauge { centre: 900.0, scale: 700.0, noise: 500.0, spread: 120.0 };

    fn simulated(players: usize) -> Vec<Player> {
        let mut rng = Rng::new(1);
        let player = |number: usize| {
            let rating = 200.0 + 1400.0 * rng.unit();
            let style = TRUE.spread * rng.normal();
            let game = |_| {
                let information = 0.5 + 3.0 * rng.unit();
                let reading = rating + style + TRUE.noise / information.sqrt() * rng.normal();
                let score = information * (reading - TRUE.centre) / TRUE.scale;
                (rating, Evidence { score, information })
            };
            Player { fold: number % 4, games: (0..[1, 5, 20][number % 3]).map(game).collect() }
        };
        (0..players).map(player).collect()
    }

    #[test]
    fn the_gauge_of_simulated_players_is_recovered() {
        let Gauge { centre, scale, noise, spread } = fit(simulated(3_000).iter()).unwrap();
        let ratios =
            [centre / TRUE.centre, scale / TRUE.scale, noise / TRUE.noise, spread / TRUE.spread];
        assert!(ratios.iter().all(|it| (0.92..1.08).contains(it)), "{ratios:?}");
        assert_eq!(fit(simulated(12).iter()), None);
    }

    #[test]
    fn its_intervals_cover_95_in_100_and_narrow_with_more_games() {
        let readings = readings(&simulated(3_000), 4, [200.0, 1600.0]);
        assert_eq!(readings.iter().map(|it| it.players).collect::<Vec<_>>(), [3_000, 2_000, 1_000]);
        assert!(readings.iter().all(|it| (0.93..0.97).contains(&it.covered.value)), "{readings:?}");
        assert!(readings.is_sorted_by(|fewer, more| fewer.margin > more.margin));
    }
}
