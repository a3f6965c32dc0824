//! Adding up a suite's positions, in all and by theme.

use std::collections::HashMap;

use plylab_formats::suite::{Miss, Points, Tally, Theme};
use plylab_rules::Move;
use plylab_stats::{Estimate, Mean, wilson};

use super::problem::Problem;

/// A position, and the engine's move.
pub(super) type Attempt<'a> = (&'a Problem, Move);

pub(super) fn tally(attempts: &[Attempt]) -> Tally {
    let solved = attempts.iter().filter(|(problem, mv)| problem.is_solved_by(*mv)).count() as u64;
    let positions = attempts.len() as u64;
    let scored: Vec<_> =
        attempts.iter().filter_map(|(problem, mv)| problem.points_of(*mv)).collect();
    let points = (!scored.is_empty()).then(|| points(&scored));
    Tally { positions, solved, share: wilson(solved, positions), points, _non_exhaustive: () }
}

/// The share `r = Σ won / Σ most` has the standard error of `(won − r most) / mean(most)`, as any
/// ratio estimator does.
fn points(scored: &[[u32; 2]]) -> Points {
    let [won, most] = [0, 1].map(|part| scored.iter().map(|it| u64::from(it[part])).sum::<u64>());
    let (value, count) = (won as f64 / most as f64, scored.len() as f64);
    let residual =
        |&[won, best]: &[u32; 2]| (f64::from(won) - value * f64::from(best)) * count / most as f64;
    let margin = Mean::from_iter(scored.iter().map(residual)).estimate().map(|it| it.margin());
    let ci95 = match margin.filter(|&margin| margin > 1e-12) {
        Some(margin) => [(value - margin).max(0.0), (value + margin).min(1.0)],
        // Positions that all score alike show no spread, so the widest is assumed: all or nothing.
        None => {
            let end = |hits: f64| wilson(hits as u64, count as u64).ci95;
            [end((value * count).floor())[0], end((value * count).ceil())[1]]
        }
    };
    Points { won, most, share: Estimate { value, ci95 }, _non_exhaustive: () }
}

pub(super) fn themes(attempts: &[Attempt]) -> Vec<Theme> {
    let (mut themes, mut places) = (Vec::<(&str, Vec<Attempt>)>::new(), HashMap::new());
    for &attempt in attempts {
        let name = attempt.0.theme.as_deref().unwrap_or("no theme");
        // STS writes the words of one theme in two orders.
        let mut words: Vec<_> = name.split([' ', '/']).collect();
        words.sort_unstable();
        let place = *places.entry(words).or_insert(themes.len());
        if place == themes.len() {
            themes.push((name, Vec::new()));
        }
        themes[place].1.push(attempt);
    }
    if !(2..attempts.len()).contains(&themes.len()) {
        return Vec::new();
    }
    let theme = |(name, attempts): (&str, Vec<Attempt>)| Theme {
        name: name.into(),
        tally: tally(&attempts),
        _non_exhaustive: (),
    };
    themes.into_iter().map(theme).collect()
}

pub(super) fn missed(attempts: &[Attempt]) -> Vec<Miss> {
    let miss = |&(problem, mv): &Attempt| {
        let san = |moves: &[Move]| moves.iter().map(|&mv| problem.san(mv)).collect();
        Miss {
            id: problem.id.clone(),
            fen: problem.game.position().to_string(),
            played: problem.san(mv),
            best: san(&problem.best),
            avoid: san(&problem.avoid),
            _non_exhaustive: (),
        }
    };
    attempts.iter().filter(|(problem, mv)| !problem.is_solved_by(*mv)).map(miss).collect()
}

#[cfg(test)]
mod tests {
    use plylab_stats::Rng;

    use super::*;

    #[test]
    fn the_interval_of_a_themes_points_covers_their_share_95_times_in_100() {
        // The mean is 6.4 of 10.
        let (mut rng, worth) = (Rng::new(1), [10, 10, 7, 5, 0]);
        let mut covers = || {
            let scored: Vec<_> = (0..100).map(|_| [worth[rng.index(5)], 10]).collect();
            points(&scored).share.covers(0.64)
        };
        let covered = (0..2000).filter(|_| covers()).count();
        assert!((1870..=1930).contains(&covered), "{covered}");
        assert!(points(&[[10, 10]; 3]).share.ci95[0] < 0.5);
    }
}
