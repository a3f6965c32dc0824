//! The log-likelihood ratio. Each hypothesis is represented by the likeliest distribution of scores
//! that has exactly its Elo, which is Owen's empirical likelihood; Michel Van den Bergh worked out
//! the normalized form for fishtest.

use super::Model;
use crate::counts::{Counts, Sample, mean_and_sigma, scores};
use crate::elo;

/// The normalized fit has settled when no probability moves by this much.
const SETTLED: f64 = 1e-12;
const MAX_ROUNDS: usize = 1000;

/// Enough for bisection alone to reach full precision.
const MAX_ROOT_STEPS: usize = 200;

/// Newton's method doubles the digits at each step, so after one this small none are left.
const LAST_STEP: f64 = 1e-9;

pub(super) fn ratio<const N: usize>(sample: &Sample<N>, model: Model, bounds: [f64; 2]) -> f64 {
    let shares = &sample.shares;
    let [null, alternative] = bounds.map(|bound| match model {
        Model::Logistic => with_mean(shares, elo::to_score(bound)),
        Model::Normalized => {
            let games = Counts::<N>::GAMES_EACH as f64;
            with_lead(shares, games.sqrt() * bound / elo::NORMALIZED_PER_SIGMA)
        }
    });
    sample.size * (0..N).map(|i| shares[i] * libm::log(alternative[i] / null[i])).sum::<f64>()
}

/// The likeliest distribution with the given mean, which is strictly between 0 and 1.
fn with_mean<const N: usize>(shares: &[f64; N], mean: f64) -> [f64; N] {
    constrained(shares, &scores().map(|score| score - mean), &mut 0.0).unwrap_or(*shares)
}

/// The likeliest distribution whose mean is `lead` of its own standard deviations above one half.
/// That constraint is not linear, so it is linearised at the last answer until the answer settles.
fn with_lead<const N: usize>(shares: &[f64; N], lead: f64) -> [f64; N] {
    let mut current = [1.0 / N as f64; N];
    let mut multiplier = 0.0;
    for _ in 0..MAX_ROUNDS {
        let (mean, sigma) = mean_and_sigma(&current);
        let gaps = scores()
            .map(|score| score - 0.5 - lead * (sigma + (score - mean).powi(2) / sigma) / 2.0);
        let Some(next) = constrained(shares, &gaps, &mut multiplier) else {
            // The lead is out of reach from here: move towards the cell that can supply it.
            current = current.map(|share| share / 2.0);
            current[if lead < 0.0 { 0 } else { N - 1 }] += 0.5;
            continue;
        };
        let settled = (0..N).all(|i| (next[i] - current[i]).abs() < SETTLED);
        current = next;
        if settled {
            break;
        }
    }
    current
}

/// The likeliest distribution under which `gaps` average zero, or `None` if they have one sign.
///
/// It is `share / (1 + x * gap)` for the Lagrange multiplier `x`, a root found by Newton's method
/// inside a shrinking bracket. `multiplier` brings a first guess and takes away the root.
fn constrained<const N: usize>(
    shares: &[f64; N],
    gaps: &[f64; N],
    multiplier: &mut f64,
) -> Option<[f64; N]> {
    let largest = gaps.iter().copied().fold(0.0, f64::max);
    let smallest = gaps.iter().copied().fold(0.0, f64::min);
    if largest <= 0.0 || smallest >= 0.0 {
        return None;
    }
    let (mut low, mut high) = (-1.0 / largest, -1.0 / smallest);
    let poles = (low, high);
    let mut x = if low < *multiplier && *multiplier < high { *multiplier } else { 0.0 };
    for _ in 0..MAX_ROOT_STEPS {
        let (mut value, mut slope) = (0.0, 0.0);
        for (share, gap) in shares.iter().zip(gaps) {
            let term = gap / divisor(x, *gap);
            value += share * term;
            slope += share * term * term;
        }
        let step = value / slope;
        if step.abs() <= LAST_STEP * (x - poles.0).min(poles.1 - x) {
            x += step;
            break;
        }
        *(if value > 0.0 { &mut low } else { &mut high }) = x;
        let next = if low < x + step && x + step < high { x + step } else { low.midpoint(high) };
        if next <= low || next >= high {
            break;
        }
        x = next;
    }
    *multiplier = x;
    Some(std::array::from_fn(|i| shares[i] / divisor(x, gaps[i])))
}

/// With billions of games and an empty cell the root is within rounding of a pole.
fn divisor(x: f64, gap: f64) -> f64 {
    (1.0 + x * gap).max(f64::EPSILON)
}
