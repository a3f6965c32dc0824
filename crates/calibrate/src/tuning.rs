//! The two settings that make a level's moves lose as much as people's, each solved from two probes.
//!
//! The sharpness does most of it, but is a straight line in the rating. The model gains less from
//! each further 200 points that it is asked for, and the aims make up for that bend.

use std::iter;

use crate::{
    clusters::Clusters,
    implied::{line, line_terms},
    people::is_in_band,
};

/// The two sharpnesses that are judged. The loss is taken to be linear in the inverse between and
/// near them.
pub(crate) const SHARPNESS_PROBES: [f64; 2] = [1.0, 1.25];
/// The sharpness is solved for at this place of the rating scale and at its opposite, and is a line
/// through them.
const KNOT: f64 = 0.5;
pub(crate) const SHARPNESS: [f64; 2] = [0.6, 2.0];

/// Aims this far below and above each level are judged, and the loss is taken to be linear in them.
pub(crate) const AIM_PROBE: f64 = 120.0;
/// How far an aim may lie from its level.
const AIM_SHIFTS: [f64; 2] = [-150.0, 500.0];
/// The probes of a band count as differing by at least this part of what they do on average.
const LEAST_EFFECT: f64 = 0.3;

/// A person's move, and how much more the weaker and the stronger probe lose.
#[derive(Clone, Copy)]
pub(crate) struct Probed {
    pub(crate) rating: f64,
    /// That rating, on a scale from −1 to 1.
    pub(crate) place: f64,
    pub(crate) excess: [f64; 2],
}

/// The sharpness at each end of the scale.
pub(crate) fn sharpness(moves: &[Probed]) -> [f64; 2] {
    let [soft, sharp] = [0, 1].map(|probe| {
        let terms = moves.iter().map(|it| line_terms(it.place, it.excess[probe]));
        line(iter::repeat(0).zip(terms).collect::<Clusters<5>>().total())
    });
    let inverses = SHARPNESS_PROBES.map(f64::recip);
    let [low, high] = [-KNOT, KNOT].map(|place| {
        let [soft, sharp] = [soft, sharp].map(|[start, slope]| start + slope * place);
        let part = if soft > sharp { soft / (soft - sharp) } else { 0.0 };
        let inverse = inverses[0] + part * (inverses[1] - inverses[0]);
        1.0 / inverse.max(1.0 / SHARPNESS[1])
    });
    [-1.0, 1.0].map(|place| {
        let sharpness = f64::midpoint(low, high) + place * (high - low) / (2.0 * KNOT);
        (sharpness.clamp(SHARPNESS[0], SHARPNESS[1]) * 1e3).round() / 1e3
    })
}

/// The aim of each of `levels`, which are evenly spaced. One band alone would place it poorly, so the
/// bands' excess losses are smoothed by a parabola, and the effect of the probes by a line.
pub(crate) fn aims(moves: &[Probed], levels: &[u32]) -> Vec<f64> {
    let means = |of: fn([f64; 2]) -> f64| -> Vec<f64> {
        let mean = |&level| {
            let band = moves.iter().filter(|it| is_in_band(it.rating, level));
            band.clone().map(|it| of(it.excess)).sum::<f64>() / band.count().max(1) as f64
        };
        levels.iter().map(mean).collect()
    };
    let excesses = smoothed(&means(|[weak, strong]| f64::midpoint(weak, strong)), 2);
    let effects = smoothed(&means(|[weak, strong]| (weak - strong) / 2.0), 1);
    let least = LEAST_EFFECT * effects.iter().sum::<f64>() / effects.len() as f64;
    let mut below = f64::MIN;
    let aim = |(&level, (excess, effect)): (&u32, (f64, f64))| {
        let shift = if least > 0.0 { AIM_PROBE * excess / effect.max(least) } else { 0.0 };
        below = below.max(f64::from(level) + shift.clamp(AIM_SHIFTS[0], AIM_SHIFTS[1]).round());
        below
    };
    levels.iter().zip(excesses.into_iter().zip(effects)).map(aim).collect()
}

/// The least-squares polynomial of degree 1 or 2 through evenly spaced values, at their places.
fn smoothed(values: &[f64], degree: usize) -> Vec<f64> {
    let count = values.len() as f64;
    // Gram's polynomials, which are orthogonal over such places.
    let gram = |order: usize, index: usize| {
        let x = index as f64 - (count - 1.0) / 2.0;
        [1.0, x, x * x - (count * count - 1.0) / 12.0][order]
    };
    let part = |order, index| {
        let sum = |of: &dyn Fn(usize) -> f64| {
            (0..values.len()).map(|it| gram(order, it) * of(it)).sum::<f64>()
        };
        gram(order, index) * sum(&|it| values[it]) / sum(&|it| gram(order, it))
    };
    let orders = 0..=degree.min(values.len().saturating_sub(1));
    (0..values.len()).map(|index| orders.clone().map(|order| part(order, index)).sum()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probed(excess: impl Fn(f64, f64) -> [f64; 2]) -> Vec<Probed> {
        let one = |rating: f64| {
            let place = (rating - 900.0) / 600.0;
            Probed { rating, place, excess: excess(rating, place) }
        };
        (300..=1500).step_by(200).map(f64::from).map(one).collect()
    }

    #[test]
    fn the_sharpness_is_the_one_at_which_the_excess_loss_vanishes() {
        let excess = |_, place| {
            SHARPNESS_PROBES.map(|probe| 7.0 * (1.0 / probe - 1.0 / (1.15 + 0.05 * place)))
        };
        let [low, high] = sharpness(&probed(excess));
        assert!((low - 1.1).abs() < 0.005 && (high - 1.2).abs() < 0.005, "{low} {high}");
    }

    #[test]
    fn each_aim_is_the_one_at_which_the_model_is_as_strong_as_the_level_says() {
        let strength = |aim: f64| aim + 40.0 - ((aim - 900.0) / 60.0).powi(2);
        let excess = |rating: f64, _| {
            [-AIM_PROBE, AIM_PROBE].map(|it| 0.003 * (rating - strength(rating + it)))
        };
        let levels: Vec<_> = (300..=1500).step_by(200).collect();
        let aims = aims(&probed(excess), &levels);
        let errors: Vec<_> =
            aims.iter().zip(&levels).map(|(&aim, &it)| strength(aim) - f64::from(it)).collect();
        assert!(errors.iter().all(|it| it.abs() < 8.0) && aims[6] > 1570.0, "{aims:?} {errors:?}");
        assert_eq!(super::aims(&probed(|_, _| [1.0; 2]), &[300, 500]), [300.0, 500.0]);
    }
}
