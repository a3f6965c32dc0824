//! What the factors say about each other: how far peaks lie from their starts, and how sharp they are.

use super::{
    Factor,
    likelihood::{Likelihood, SCALES},
};

/// A peak follows Student's t with 4 degrees of freedom around the start. Its scale is the
/// factor's reach times one of these, which all factors share, with these chances.
const SPREADS: [(f64, f64); 7] =
    [(0.35, 0.05), (0.6, 0.1), (1.0, 0.2), (1.6, 0.25), (2.5, 0.2), (4.0, 0.15), (8.0, 0.05)];
/// The shares of the curvature's scales, and last of no effect, before any observation.
const SHARES: Shares = [0.1, 0.2, 0.25, 0.15, 0.1, 0.2];
/// Those shares weigh as much as this many factors.
const SHARES_WEIGHT: f64 = 6.0;
const EM_STEPS: usize = 10;

type Shares = [f64; SCALES.len() + 1];

/// One factor's prior, given the others.
pub(super) struct Prior {
    /// The chance that the peak is in each cell.
    pub(super) cells: Vec<f64>,
    pub(super) shares: Shares,
    /// The Bayes factor of some effect against none, under the prior before any observation.
    pub(super) evidence: f64,
}

/// A factor under one spread.
struct Case {
    cells: Vec<f64>,
    likelihoods: Shares,
}

fn dot(one: &Shares, other: &Shares) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum::<f64>().max(f64::MIN_POSITIVE)
}

fn normalised(mut weights: Vec<f64>) -> Vec<f64> {
    let total: f64 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
    weights
}

fn student_cdf(t: f64) -> f64 {
    let x = t / (t * t + 4.0).sqrt();
    0.5 + x * (3.0 - x * x) / 4.0
}

fn cases(factor: &Factor, likelihood: &Likelihood) -> [Case; SPREADS.len()] {
    /// No cell is ruled out, however far it is.
    const LEAST: f64 = 1e-12;
    let by_cell = likelihood.by_cell();
    SPREADS.map(|(spread, _)| {
        let below = |edge: f64| student_cdf(edge / (spread * factor.reach));
        let cells = likelihood.edges.windows(2).map(|cell| below(cell[1]) - below(cell[0]));
        let cells = normalised(cells.map(|chance| chance.max(LEAST)).collect());
        let likelihoods = std::array::from_fn(|scale| match scale < SCALES.len() {
            true => cells.iter().zip(&by_cell).map(|(chance, cell)| chance * cell[scale]).sum(),
            false => likelihood.flat,
        });
        Case { cells, likelihoods }
    })
}

/// The chance of each spread, given all the factors.
fn spreads(factors: &[[Case; SPREADS.len()]], shares: &Shares) -> Vec<f64> {
    let log = |spread: usize| {
        let logs = factors.iter().map(|cases| libm::log(dot(&cases[spread].likelihoods, shares)));
        libm::log(SPREADS[spread].1) + logs.sum::<f64>()
    };
    let logs: Vec<f64> = (0..SPREADS.len()).map(log).collect();
    let most = logs.iter().copied().fold(f64::MIN, f64::max);
    normalised(logs.iter().map(|log| libm::exp(log - most)).collect())
}

/// The spread is integrated out, and the shares are fitted by expectation-maximisation.
pub(super) fn learn(factors: &[Factor], likelihoods: &[Likelihood]) -> Vec<Prior> {
    let factors: Vec<_> = factors.iter().zip(likelihoods).map(|(a, b)| cases(a, b)).collect();
    let mut shares = SHARES;
    for _ in 0..EM_STEPS {
        let (chances, mut counts) =
            (spreads(&factors, &shares), SHARES.map(|it| it * SHARES_WEIGHT));
        for (case, chance) in factors.iter().flat_map(|cases| cases.iter().zip(&chances)) {
            let total = dot(&case.likelihoods, &shares);
            for ((count, share), likelihood) in counts.iter_mut().zip(shares).zip(case.likelihoods)
            {
                *count += chance * share * likelihood / total;
            }
        }
        shares = counts.map(|count| count / (SHARES_WEIGHT + factors.len() as f64));
    }
    let chances = spreads(&factors, &shares);
    factors.iter().map(|cases| prior(cases, &chances, shares)).collect()
}

fn prior(cases: &[Case], chances: &[f64], shares: Shares) -> Prior {
    // The factor's own observations are divided out, or they would count twice.
    let others = cases.iter().zip(chances).map(|(case, all)| all / dot(&case.likelihoods, &shares));
    let others = normalised(others.collect());
    let cell = |at: usize| cases.iter().zip(&others).map(|(case, it)| it * case.cells[at]).sum();

    let mut effects = SHARES.map(|share| share / (1.0 - SHARES[SCALES.len()]));
    effects[SCALES.len()] = 0.0;
    let some =
        cases.iter().zip(SPREADS).map(|(case, (_, it))| it * dot(&case.likelihoods, &effects));
    let evidence = some.sum::<f64>() / cases[0].likelihoods[SCALES.len()];
    Prior { cells: (0..cases[0].cells.len()).map(cell).collect(), shares, evidence }
}
