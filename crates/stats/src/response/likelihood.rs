//! How well each peak, shape and curvature explains one factor's contrasts.

use std::f64::consts::TAU;

use super::{Contrast, Factor, shape::SHAPES};
use crate::normal_cdf;

/// The places where the peak may be are cut into this many cells.
const CELLS: usize = 32;
/// A response that still rises at a bound has its peak beyond it: up to this far past the farther
/// bound, and as far on the other side, or the prior would push a start near a bound away from it.
const BEYOND: f64 = 2.0;
/// The curvature's prior is a mixture of half-normal distributions with these scales.
pub(super) const SCALES: [f64; 5] = [0.025, 0.1, 0.4, 1.6, 10.0];

/// A peak and a shape, with the curvature `k` integrated out under one scale.
#[derive(Clone, Copy)]
pub(super) struct Integral {
    pub(super) likelihood: f64,
    /// The means of `k` and of `k²`.
    pub(super) moments: [f64; 2],
}

/// Likelihoods, all multiplied by one constant that keeps them in range.
pub(super) struct Likelihood {
    /// The bounds of the cells.
    pub(super) edges: Vec<f64>,
    /// By cell, then by shape.
    pub(super) integrals: Vec<[Integral; SCALES.len()]>,
    /// That of no effect at all.
    pub(super) flat: f64,
}

impl Likelihood {
    /// The cells are finest within `width` of `centre`. `variance` is that of one observation.
    pub(super) fn new(factor: &Factor, [centre, width]: [f64; 2], variance: f64) -> Self {
        let farthest = factor.bounds[1].max(-factor.bounds[0]) + BEYOND;
        let [from, to] = [-farthest, farthest].map(|end| libm::asinh((end - centre) / width));
        let edge =
            |at: usize| centre + width * libm::sinh(from + (to - from) * at as f64 / CELLS as f64);
        let edges: Vec<f64> = (0..=CELLS).map(edge).collect();

        // The log-likelihood is `k b - k² a / 2`.
        let mut sums = Vec::with_capacity(CELLS * SHAPES.len());
        for peak in edges.windows(2).map(|cell| cell[0].midpoint(cell[1])) {
            sums.extend(SHAPES.map(|shape| {
                let add = |(a, b): (f64, f64), &Contrast { levels: [low, high], count, sum }| {
                    let lead = shape.loss(low - peak) - shape.loss(high - peak);
                    (a + count * lead * lead, b + sum * lead)
                };
                let (a, b) = factor.contrasts.iter().fold((0.0, 0.0), add);
                (a / variance, b / variance)
            }));
        }
        let widest = SCALES[SCALES.len() - 1].powi(-2);
        let exponent = |&(a, b): &(f64, f64)| b.max(0.0).powi(2) / (a + widest) / 2.0;
        let shift = sums.iter().map(exponent).fold(0.0, f64::max);
        let integrals =
            sums.iter().map(|&(a, b)| SCALES.map(|scale| integrate(a, b, scale, shift)));
        Self { edges, integrals: integrals.collect(), flat: libm::exp(-shift) }
    }

    /// The mean over the shapes, for each cell and scale.
    pub(super) fn by_cell(&self) -> Vec<[f64; SCALES.len()]> {
        let mean = |shapes: &[[Integral; SCALES.len()]], scale: usize| {
            shapes.iter().map(|it| it[scale].likelihood).sum::<f64>() / SHAPES.len() as f64
        };
        let cells = self.integrals.chunks(SHAPES.len());
        cells.map(|shapes| std::array::from_fn(|scale| mean(shapes, scale))).collect()
    }
}

/// Under a half-normal prior, `k` is normal with precision `p = a + 1 / scale²`, cut off at 0. With
/// `z = b / √p`, the integral is `2 Φ(z) exp(z² / 2) / (scale √p)`.
fn integrate(a: f64, b: f64, scale: f64, shift: f64) -> Integral {
    /// Below this `z`, `Φ(z) / φ(z)` comes from its continued fraction.
    const TAIL: f64 = -6.0;
    let deviation = (a + 1.0 / (scale * scale)).sqrt().recip();
    let z = b * deviation;
    let (mass, hazard) = if z < TAIL {
        let hazard = -z + 1.0 / (-z + 2.0 / (-z + 3.0 / -z));
        (libm::exp(-shift) / TAU.sqrt() / hazard, hazard)
    } else {
        let below = normal_cdf(z);
        (below * libm::exp(z * z / 2.0 - shift), libm::exp(-z * z / 2.0) / TAU.sqrt() / below)
    };
    Integral {
        likelihood: 2.0 * mass * deviation / scale,
        moments: [deviation * (z + hazard), deviation * deviation * (1.0 + z * (z + hazard))],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closed_form_agrees_with_a_sum_over_curvatures() {
        for (a, b, scale) in [(0.0, 0.0, 1.0), (4.0, 9.0, 2.0), (4.0, -3.0, 0.5), (1.0, -12.0, 1.0)]
        {
            let ks = (0..200_000).map(|i| (f64::from(i) + 0.5) * 1e-4);
            let weight = |k: f64| {
                let exponent = k * b - k * k * (a + 1.0 / (scale * scale)) / 2.0;
                2e-4 * exponent.exp() / TAU.sqrt() / scale
            };
            let sum = |power| ks.clone().map(|k| weight(k) * k.powi(power)).sum::<f64>();
            let Integral { likelihood, moments: [mean, square] } = integrate(a, b, scale, 0.0);
            for (found, wanted) in [(1.0, sum(0)), (mean, sum(1)), (square, sum(2))] {
                assert!((likelihood * found / wanted - 1.0).abs() < 0.01, "{a} {b}: {found}");
            }
        }
    }
}
