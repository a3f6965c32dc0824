//! 95% intervals for shares and means.

use serde::{Deserialize, Serialize};

/// Half the width of a 95% normal interval, in standard errors.
pub const Z95: f64 = 1.959_964;

/// A figure with its 95% interval.
///
/// ```
/// let gain = plylab_stats::Estimate::normal(12.0, 5.0);
/// assert_eq!(format!("{:.0} ± {:.1}", gain.value, gain.margin()), "12 ± 9.8");
/// assert!(!gain.covers(0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The best estimate.
    pub value: f64,
    /// The low and the high end.
    pub ci95: [f64; 2],
}

impl Estimate {
    /// The normal interval around `value`.
    pub fn normal(value: f64, standard_error: f64) -> Self {
        let margin = Z95 * standard_error;
        Self { value, ci95: [value - margin, value + margin] }
    }

    /// Half the interval's width: the figure after a "±".
    pub fn margin(&self) -> f64 {
        (self.ci95[1] - self.ci95[0]) / 2.0
    }

    /// Whether `value` lies in the interval.
    pub fn covers(&self, value: f64) -> bool {
        (self.ci95[0]..=self.ci95[1]).contains(&value)
    }
}

/// The standard normal distribution function.
pub fn normal_cdf(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

/// A share with Wilson's score interval (1927). With no trials it is 0, within `[0, 1]`.
///
/// ```
/// let [low, high] = plylab_stats::wilson(81, 263).ci95;
/// assert_eq!(format!("{low:.4} to {high:.4}"), "0.2553 to 0.3662");
/// ```
pub fn wilson(hits: u64, trials: u64) -> Estimate {
    if trials == 0 {
        return Estimate { value: 0.0, ci95: [0.0, 1.0] };
    }
    let n = trials as f64;
    let share = hits.min(trials) as f64 / n;
    let pull = Z95 * Z95 / n;
    let centre = (share + pull / 2.0) / (1.0 + pull);
    let margin = Z95 * ((share * (1.0 - share) + pull / 4.0) / n).sqrt() / (1.0 + pull);
    let ci95 = [(centre - margin).clamp(0.0, share), (centre + margin).clamp(share, 1.0)];
    Estimate { value: share, ci95 }
}

/// A running mean and variance of independent values, by Welford's method.
///
/// ```
/// let mean = plylab_stats::Mean::from_iter([2.0, 4.0, 6.0]);
/// assert_eq!((mean.mean(), mean.variance()), (4.0, Some(4.0)));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Mean {
    count: u64,
    mean: f64,
    squares: f64,
}

impl Mean {
    /// Takes in one value.
    pub fn push(&mut self, value: f64) {
        self.merge(&Self { count: 1, mean: value, squares: 0.0 });
    }

    /// Takes in all the values of `other`.
    pub fn merge(&mut self, other: &Self) {
        if other.count == 0 {
            return;
        }
        let before = self.count as f64;
        self.count += other.count;
        let share = other.count as f64 / self.count as f64;
        let gap = other.mean - self.mean;
        self.mean += gap * share;
        self.squares += other.squares + gap * gap * before * share;
    }

    /// How many values there are.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// The mean, or 0 of no values.
    pub fn mean(&self) -> f64 {
        self.mean
    }

    /// The values' variance, which takes two or more.
    pub fn variance(&self) -> Option<f64> {
        (self.count > 1).then(|| self.squares / (self.count - 1) as f64)
    }

    /// The mean with Student's interval, which takes two values or more.
    pub fn estimate(&self) -> Option<Estimate> {
        let freedom = self.count.checked_sub(1).filter(|&freedom| freedom > 0)?;
        let variance = self.squares / freedom as f64 / self.count as f64;
        let margin = student_95(freedom) * variance.sqrt();
        Some(Estimate { value: self.mean, ci95: [self.mean - margin, self.mean + margin] })
    }
}

impl FromIterator<f64> for Mean {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut mean = Self::default();
        values.into_iter().for_each(|value| mean.push(value));
        mean
    }
}

/// What [`Z95`] becomes when the standard error is itself estimated: the 97.5% point of Student's
/// t, from a table and then Fisher's expansion in `1 / freedom`.
pub fn student_95(freedom: u64) -> f64 {
    const FEW: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    const EXPANSION: [f64; 4] = [Z95, 2.372_27, 2.822_50, 2.555_85];
    if freedom <= FEW.len() as u64 {
        return FEW[(freedom as usize).saturating_sub(1)];
    }
    EXPANSION.iter().rev().fold(0.0, |sum, term| sum / freedom as f64 + term)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wilson_matches_published_intervals() {
        // Newcombe (1998), table II.
        for (hits, trials, low, high) in
            [(81, 263, 0.2553, 0.3662), (0, 20, 0.0, 0.1611), (1, 29, 0.0061, 0.1718)]
        {
            let [got_low, got_high] = wilson(hits, trials).ci95;
            assert!((got_low - low).abs() < 1e-4 && (got_high - high).abs() < 1e-4);
        }
        assert_eq!(wilson(0, 0).ci95, [0.0, 1.0]);
    }

    #[test]
    fn a_mean_gets_students_interval() {
        // 1 to 10: standard error 0.9574, and t with 9 degrees of freedom is 2.262.
        let mut mean: Mean = (1..=4).map(f64::from).collect();
        mean.merge(&(5..=10).map(f64::from).collect());
        let estimate = mean.estimate().unwrap();
        assert!((estimate.value - 5.5).abs() < 1e-12);
        assert!((estimate.margin() - 2.262 * 0.9574).abs() < 1e-3);
        assert_eq!(Mean::from_iter([1.0]).estimate(), None);
    }
}
