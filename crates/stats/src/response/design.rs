//! Which two levels to compare next.

use super::Curve;

/// The quantiles of the peak between which the best level is in doubt.
const DOUBT: [[f64; 2]; 3] = [[0.05, 0.5], [0.25, 0.75], [0.5, 0.95]];
/// How much it matters to settle each of those doubts.
const DOUBT_WEIGHTS: [f64; 3] = [0.1, 1.0, 0.1];

impl Curve {
    /// The two of `levels` whose comparison would tell the most about the best level, if it were
    /// made with an error of this `variance`: the one that explains the most variance of the
    /// response's slopes across the peak.
    pub fn most_telling(&self, levels: &[f64], variance: f64) -> Option<[f64; 2]> {
        let count = levels.len();
        let doubts = DOUBT.map(|ends| ends.map(|chance| self.quantile(chance)));
        let (mut means, mut products) = (vec![0.0; count], vec![0.0; count * count]);
        let (mut slope_means, mut crossed) = ([0.0; 3], vec![[0.0; 3]; count]);
        let mut losses = vec![0.0; count];
        for it in &self.hypotheses {
            let [mean, square] = it.moments;
            let slopes = doubts.map(|[a, b]| (it.loss(b) - it.loss(a)) / (b - a));
            losses.iter_mut().zip(levels).for_each(|(loss, &level)| *loss = it.loss(level));
            slope_means = [0, 1, 2].map(|at| slope_means[at] + mean * slopes[at]);
            for (row, &loss) in losses.iter().enumerate() {
                means[row] += mean * loss;
                crossed[row] = [0, 1, 2].map(|at| crossed[row][at] + square * loss * slopes[at]);
                let cells = products[row * count..].iter_mut().zip(&losses[..=row]);
                cells.for_each(|(cell, other)| *cell += square * loss * other);
            }
        }
        let covariance = |a: usize, b: usize| products[a * count + b] - means[a] * means[b];
        let worth = |(low, high): (usize, usize)| {
            let own = covariance(low, low) + covariance(high, high) - 2.0 * covariance(high, low);
            let shared = [0, 1, 2].map(|at| {
                crossed[high][at] - crossed[low][at] - slope_means[at] * (means[high] - means[low])
            });
            let explained: f64 = shared.iter().zip(DOUBT_WEIGHTS).map(|(it, w)| w * it * it).sum();
            (explained / (own + variance), [levels[low], levels[high]])
        };
        let pairs = (0..count).flat_map(|high| (0..high).map(move |low| (low, high)));
        pairs.map(worth).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, levels)| levels)
    }
}
