//! What is known of one factor's response.

use super::{
    likelihood::{Likelihood, SCALES},
    prior::Prior,
    shape::{SHAPES, Shape},
};

/// Hypotheses less likely than this are dropped.
const NEGLIGIBLE: f64 = 1e-7;
/// The best level is sought among this many quantiles of the peak.
const CANDIDATES: u32 = 40;

#[derive(Clone)]
pub(super) struct Hypothesis {
    peak: f64,
    shape: Shape,
    /// Its chance, times the means of the curvature and of its square.
    pub(super) moments: [f64; 2],
}

impl Hypothesis {
    /// The loss at a level, for a curvature of 1.
    #[inline]
    pub(super) fn loss(&self, level: f64) -> f64 {
        self.shape.loss(level - self.peak)
    }
}

/// The posterior of one factor's response.
#[derive(Clone)]
pub struct Curve {
    pub(super) hypotheses: Vec<Hypothesis>,
    edges: Vec<f64>,
    /// The chance that the peak is in each cell, if there is an effect.
    cells: Vec<f64>,
    /// The Bayes factor of some effect against none.
    pub evidence: f64,
}

impl Curve {
    pub(super) fn new(likelihood: Likelihood, prior: &Prior) -> Self {
        let (Likelihood { edges, integrals, flat }, mut hypotheses) = (likelihood, Vec::new());
        let mut cells = vec![0.0; prior.cells.len()];
        for (cell, shapes) in integrals.chunks(SHAPES.len()).enumerate() {
            let peak = edges[cell].midpoint(edges[cell + 1]);
            for (shape, scales) in SHAPES.into_iter().zip(shapes) {
                let (mut chance, mut moments) = (0.0, [0.0; 2]);
                for (integral, share) in scales.iter().zip(prior.shares) {
                    let weight =
                        prior.cells[cell] * share * integral.likelihood / SHAPES.len() as f64;
                    chance += weight;
                    moments = [0, 1].map(|at| moments[at] + weight * integral.moments[at]);
                }
                cells[cell] += chance;
                hypotheses.push((chance, Hypothesis { peak, shape, moments }));
            }
        }
        let some: f64 = cells.iter().sum();
        let total = some + prior.shares[SCALES.len()] * flat;
        cells.iter_mut().for_each(|chance| *chance /= some);
        let kept = hypotheses.into_iter().filter(|(chance, _)| *chance > NEGLIGIBLE * some);
        let scaled =
            kept.map(|(_, it)| Hypothesis { moments: it.moments.map(|m| m / total), ..it });
        Self { hypotheses: scaled.collect(), edges, cells, evidence: prior.evidence }
    }

    /// The level that the peak is below with this chance, if there is an effect.
    pub fn quantile(&self, mut chance: f64) -> f64 {
        for (cell, &within) in self.edges.windows(2).zip(&self.cells) {
            if chance < within {
                return cell[0] + (cell[1] - cell[0]) * chance / within;
            }
            chance -= within;
        }
        self.edges[self.cells.len()]
    }

    /// The expected loss at a level.
    pub fn loss(&self, level: f64) -> f64 {
        self.hypotheses.iter().map(|it| it.moments[0] * it.loss(level)).sum()
    }

    /// The level with the least expected loss. `settle` gives the nearest level that is allowed.
    pub fn best(&self, settle: impl Fn(f64) -> f64) -> f64 {
        let levels = (1..CANDIDATES).map(|at| self.quantile(f64::from(at) / f64::from(CANDIDATES)));
        let losses = levels.map(settle).map(|level| (self.loss(level), level));
        losses.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(0.0, |(_, level)| level)
    }

    /// Where the next fit needs its finest cells.
    pub(super) fn focus(&self) -> [f64; 2] {
        [self.quantile(0.5), (self.quantile(0.8) - self.quantile(0.2)).max(1e-3)]
    }
}
