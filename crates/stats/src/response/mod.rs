//! Finds the peak of a response to each of several factors, from noisy comparisons of two levels.
//!
//! The response is `-Σ k h(x - m)`. Each factor has a peak `m`, a shape `h`, and a curvature `k`,
//! which may be 0. The levels of different factors are assigned independently, so each factor is
//! fitted alone, with the others as noise. The fit is Bayesian, and the factors share their prior.
//!
//! The priors suit a response in Elo, and levels in about twentieths of a factor's range.

mod curve;
mod design;
mod likelihood;
mod prior;
mod shape;

pub use self::curve::Curve;
use self::likelihood::Likelihood;

/// Observations of the response at a higher level, less that at a lower one.
#[derive(Clone, Copy, Debug)]
pub struct Contrast {
    /// The lower level and the higher.
    pub levels: [f64; 2],
    /// How many observations there are.
    pub count: f64,
    /// Their sum.
    pub sum: f64,
}

/// One factor, whose start is level 0.
#[derive(Clone, Debug)]
pub struct Factor {
    /// The least and the greatest level.
    pub bounds: [f64; 2],
    /// How far its peak is expected to be from the start, compared with other factors'. Usually 1.
    pub reach: f64,
    /// What has been observed.
    pub contrasts: Vec<Contrast>,
}

/// Fits each factor, given the `variance` of one observation. The peaks are resolved most finely
/// where the `earlier` curves had them, so a fit without any is worth repeating.
pub fn fit(factors: &[Factor], variance: f64, earlier: &[Curve]) -> Vec<Curve> {
    let likelihood = |(place, factor): (usize, &Factor)| {
        Likelihood::new(
            factor,
            earlier.get(place).map_or([0.0, factor.reach], Curve::focus),
            variance,
        )
    };
    let likelihoods: Vec<_> = factors.iter().enumerate().map(likelihood).collect();
    let priors = prior::learn(factors, &likelihoods);
    likelihoods.into_iter().zip(&priors).map(|(it, prior)| Curve::new(it, prior)).collect()
}
