//! The rating that a player's moves imply: that of the people whose moves, in the same positions,
//! lose as much.

use plylab_engine::levels::RATINGS;
use plylab_stats::Estimate;

use crate::{
    Implied,
    clusters::{Clusters, mean},
    people::{Moment, is_in_band},
};

/// How much more Win% a player lost than a person, in one position.
#[derive(Clone, Copy)]
pub(crate) struct Excess {
    pub(crate) player: u64,
    pub(crate) rating: f64,
    pub(crate) loss: f64,
}

/// The sums of a least-squares line: of 1, x, x², y and xy.
pub(crate) type LineSums = [f64; 5];

pub(crate) fn line_terms(x: f64, y: f64) -> LineSums {
    [1.0, x, x * x, y, x * y]
}

/// The line's value at zero, and its slope.
pub(crate) fn line([n, x, xx, y, xy]: LineSums) -> [f64; 2] {
    let slope = (n * xy - x * y) / (n * xx - x * x);
    [(y - slope * x) / n, slope]
}

/// Better people lose less, so the line must rise. If it does not, the data put no bound on the
/// rating, and it is the end of the scale on the side that the mean points to.
fn crossing(sums: LineSums) -> f64 {
    let ([start, slope], top) = (line(sums), f64::from(*RATINGS.end()));
    let [.., total_excess, _] = sums;
    match slope > 0.0 {
        true => (-start / slope).clamp(0.0, top),
        false if total_excess > 0.0 => 0.0,
        false => top,
    }
}

impl Excess {
    pub(crate) fn all<'a>(
        moments: impl Iterator<Item = Moment<'a>>,
        losses: Vec<f64>,
    ) -> Vec<Self> {
        let excess =
            |(it, loss): (Moment, _)| Self { player: it.player(), rating: it.rating(), loss };
        moments.zip(losses).map(excess).collect()
    }

    fn terms(&self) -> LineSums {
        line_terms(self.rating, self.loss)
    }
}

pub(crate) fn rating(
    name: String,
    excesses: &[Excess],
    levels: impl Iterator<Item = u32>,
) -> Implied {
    let sums: Clusters<5> = excesses.iter().map(|it| (it.player, it.terms())).collect();
    let band = |level| {
        let within = excesses.iter().filter(|it| is_in_band(it.rating, level));
        Some((level, mean(within.map(|it| (it.player, it.loss)))?))
    };
    let rating = sums.estimate(crossing);
    let is_outside = |Estimate { value, .. }| {
        excesses.iter().all(|it| it.rating < value) || excesses.iter().all(|it| it.rating > value)
    };
    Implied {
        name,
        rating,
        is_extrapolated: rating.is_some_and(is_outside),
        slope: sums.estimate(|sums| 100.0 * line(sums)[1]),
        moves: excesses.len(),
        players: sums.players(),
        bands: levels.filter_map(band).collect(),
        _non_exhaustive: (),
    }
}

/// How far a second judge moves the implied rating. Both have judged the same moves, and each
/// resample serves both.
pub(crate) fn shift(first: &[Excess], second: &[Excess]) -> Option<Estimate> {
    let terms = |(first, second): (&Excess, &Excess)| {
        let ([n, x, xx, y, xy], [.., other_y, other_xy]) = (first.terms(), second.terms());
        (first.player, [n, x, xx, y, xy, other_y, other_xy])
    };
    let sums: Clusters<7> = first.iter().zip(second).map(terms).collect();
    sums.estimate(|[n, x, xx, y, xy, other_y, other_xy]| {
        crossing([n, x, xx, other_y, other_xy]) - crossing([n, x, xx, y, xy])
    })
}

#[cfg(test)]
mod tests {
    use plylab_stats::Rng;

    use super::*;

    /// People whose loss falls by `slope` a point and who have habits of their own, against a
    /// player as good as those rated 640.
    fn simulated(seed: u64, slope: f64) -> Estimate {
        let mut rng = Rng::new(seed);
        let mut excesses = Vec::new();
        for player in 0..300 {
            let (rating, habit) = (300.0 + 600.0 * rng.unit(), 0.5 * rng.normal());
            let mut loss = || slope * (rating - 640.0) + habit + 4.0 * rng.normal();
            excesses.extend((0..30).map(|_| Excess { player, rating, loss: loss() }));
        }
        rating(String::new(), &excesses, [].into_iter()).rating.unwrap()
    }

    #[test]
    fn the_interval_covers_the_true_rating_95_times_in_100() {
        let estimates: Vec<_> = (0..100).map(|seed| simulated(seed, 0.004)).collect();
        let covering = estimates.iter().filter(|it| it.covers(640.0)).count();
        assert!((88..100).contains(&covering), "{covering}");
        assert!(estimates.iter().all(|it| it.margin() < 60.0));
    }

    #[test]
    fn people_who_all_play_alike_put_no_bound_on_a_rating() {
        assert!(simulated(1, 0.0).margin() > 500.0);
    }
}
