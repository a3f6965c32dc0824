//! The interval of a mean score, for results that show too little of their own spread.
//!
//! It is Rao's score interval for a multinomial, which is Wilson's when there are two outcomes. A mean
//! `μ` is judged by the spread of the likeliest distribution `q` that has it, and not by the sample's:
//!
//! ```text
//! q[i] = p[i] / (1 + λ (a[i] − μ)),    with λ such that Σ q[i] (a[i] − μ) = 0
//! z²   = n (mean − μ)² / variance(q) = n λ (mean − μ)
//! ```
//!
//! for the shares `p` of the scores `a`. So results that have not occurred yet still count as possible.

use crate::{
    Z95,
    counts::{Sample, mean_and_sigma, scores},
};

const HALVINGS: u32 = 50;

impl<const N: usize> Sample<N> {
    /// How many standard errors the sample's mean lies above `mean`.
    pub(crate) fn z(&self, mean: f64) -> f64 {
        let cells =
            || self.shares.iter().zip(scores::<N>()).map(|(share, score)| (share, score - mean));
        let is_too_small = |lambda: f64| {
            cells().map(|(share, gap)| share * gap / (1.0 + lambda * gap)).sum::<f64>() > 0.0
        };
        let lambda = bisect(-1.0 / (1.0 - mean), 1.0 / mean, is_too_small);
        let lead = mean_and_sigma(&self.shares).0 - mean;
        (self.size * lambda * lead).abs().sqrt().copysign(lead)
    }

    /// The least and the greatest mean that the sample allows, each with the spread that it implies.
    pub(crate) fn interval(&self) -> [(f64, f64); 2] {
        let seen = mean_and_sigma(&self.shares).0;
        let low = bisect(0.0, seen, |mean| self.z(mean) > Z95);
        let high = bisect(seen, 1.0, |mean| self.z(mean) > -Z95);
        [low, high].map(|mean| (mean, (mean - seen).abs() * self.size.sqrt() / Z95))
    }
}

/// The point from which `is_below` no longer holds.
fn bisect(mut low: f64, mut high: f64, is_below: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..HALVINGS {
        let middle = low.midpoint(high);
        *(if is_below(middle) { &mut low } else { &mut high }) = middle;
    }
    low.midpoint(high)
}
