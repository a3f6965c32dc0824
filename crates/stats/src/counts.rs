//! Results of games and of game pairs, and the Elo they imply.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::elo;
use crate::interval::{Z95, normal_cdf};

/// Stands in for a count of zero, so that no result is impossible and no variance is zero.
const EMPTY_CELL: f64 = 0.001;

/// The normal approximation is trusted once this many results differ from the commonest one.
const ENOUGH_SPREAD: u64 = 40;

/// How a game went for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// No points.
    Loss,
    /// Half a point.
    Draw,
    /// A point.
    Win,
}

impl Outcome {
    /// From worst to best.
    pub const ALL: [Self; 3] = [Self::Loss, Self::Draw, Self::Win];

    /// The same game, for the opponent.
    #[must_use]
    pub fn reversed(self) -> Self {
        Self::ALL[2 - self.half_points()]
    }

    /// 0, 1 or 2.
    pub fn half_points(self) -> usize {
        self as usize
    }

    /// 0, 0.5 or 1.
    pub fn score(self) -> f64 {
        self.half_points() as f64 / 2.0
    }
}

/// How often each of `N` evenly spaced scores occurred, from worst to best. Stored as an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Counts<const N: usize>([u64; N]);

/// Game pairs: `[LL, LD, DD + WL, WD, WW]`.
///
/// ```
/// use plylab_stats::{Outcome::*, Pentanomial};
///
/// let mut pairs = Pentanomial::default();
/// pairs.add([Win, Loss]);
/// pairs.add([Draw, Win]);
/// assert_eq!((pairs.cells(), pairs.games()), ([0, 0, 1, 1, 0], 4));
/// ```
pub type Pentanomial = Counts<5>;

/// Single games: `[losses, draws, wins]`.
///
/// ```
/// use plylab_stats::{Outcome, Trinomial};
///
/// let games = Trinomial::new([20, 50, 30]);
/// assert_eq!((games.count(Outcome::Win), games.reversed().count(Outcome::Win)), (30, 20));
/// ```
pub type Trinomial = Counts<3>;

/// What a sample says of a strength difference, as if its length had been fixed beforehand.
/// Every figure is finite.
///
/// ```
/// let estimate = plylab_stats::Trinomial::new([200, 500, 300]).estimate();
/// assert_eq!(format!("{:.0} ± {:.0}", estimate.elo, estimate.elo_margin()), "35 ± 15");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EloEstimate {
    /// The mean score, from 0 to 1.
    pub score: f64,
    /// The logistic Elo difference.
    pub elo: f64,
    /// Its 95% interval.
    pub elo_ci95: [f64; 2],
    /// The likelihood of superiority, from 0 to 1.
    pub los: f64,
    /// Normalized Elo: the score's lead in units of its own spread.
    pub nelo: f64,
    /// Its 95% interval.
    pub nelo_ci95: [f64; 2],
}

impl EloEstimate {
    /// With fewer games, the spread that they show says too little of the true one.
    pub const FEW_GAMES: u64 = 20;

    /// Half the width of the Elo interval.
    pub fn elo_margin(&self) -> f64 {
        (self.elo_ci95[1] - self.elo_ci95[0]) / 2.0
    }

    /// Half the width of the normalized Elo interval.
    pub fn nelo_margin(&self) -> f64 {
        (self.nelo_ci95[1] - self.nelo_ci95[0]) / 2.0
    }
}

impl Pentanomial {
    /// Counts a pair, from one player's results in its two games.
    pub fn add(&mut self, pair: [Outcome; 2]) {
        self.0[pair[0].half_points() + pair[1].half_points()] += 1;
    }
}

impl Trinomial {
    /// Counts a game.
    pub fn add(&mut self, outcome: Outcome) {
        self.0[outcome.half_points()] += 1;
    }

    /// How many games had this outcome.
    pub fn count(&self, outcome: Outcome) -> u64 {
        self.0[outcome.half_points()]
    }
}

impl<const N: usize> Counts<N> {
    /// The games behind one count.
    pub(crate) const GAMES_EACH: usize = (N - 1) / 2;

    /// Counts from their cells, worst score first.
    pub const fn new(cells: [u64; N]) -> Self {
        const { assert!(N == 3 || N == 5, "counts are of games or of pairs") };
        Self(cells)
    }

    /// The cells, worst score first.
    pub fn cells(&self) -> [u64; N] {
        self.0
    }

    /// The sum of the cells.
    pub fn total(&self) -> u64 {
        self.0.iter().fold(0, |sum, &n| sum.saturating_add(n))
    }

    /// The number of games: two for each pair.
    pub fn games(&self) -> u64 {
        self.total().saturating_mul(Self::GAMES_EACH as u64)
    }

    /// The same results, for the opponent.
    #[must_use]
    pub fn reversed(mut self) -> Self {
        self.0.reverse();
        self
    }

    /// Elo, normalized Elo and the likelihood of superiority. Where the results are few or nearly
    /// all alike, the intervals are score intervals, and else those of the normal approximation.
    pub fn estimate(&self) -> EloEstimate {
        let (sample, normal) = (self.sample(), self.normal_estimate());
        // With one kind of result, the figure itself is set by the filler of the empty cells.
        let is_mixed = self.0.iter().filter(|&&count| count > 0).count() > 1;
        let margin =
            normal.nelo_margin() * if is_mixed { sample.normalized_variance().sqrt() } else { 1.0 };
        let nelo_ci95 = [normal.nelo - margin, normal.nelo + margin];
        if self.total() - self.0.into_iter().max().unwrap_or(0) >= ENOUGH_SPREAD {
            return EloEstimate { nelo_ci95, ..normal };
        }
        let ends = sample.interval();
        let per_game = elo::NORMALIZED_PER_SIGMA / (Self::GAMES_EACH as f64).sqrt();
        let [low, high] =
            ends.map(|(score, sigma)| per_game * (score - 0.5) / sigma.max(f64::EPSILON));
        EloEstimate {
            elo_ci95: ends.map(|(score, _)| elo::from_score(score)),
            los: normal_cdf(sample.z(0.5)),
            nelo_ci95: [low.min(nelo_ci95[0]), high.max(nelo_ci95[1])],
            ..normal
        }
    }

    /// The same by the normal approximation alone, as fishtest has it. Its intervals are far too
    /// narrow for results that are nearly all alike.
    pub fn normal_estimate(&self) -> EloEstimate {
        let sample = self.sample();
        let (score, sigma) = mean_and_sigma(&sample.shares);
        let error = sigma / sample.size.sqrt();
        let games_each = Self::GAMES_EACH as f64;
        let nelo = elo::NORMALIZED_PER_SIGMA * (score - 0.5) / (sigma * games_each.sqrt());
        let nelo_margin = Z95 * elo::NORMALIZED_PER_SIGMA / (sample.size * games_each).sqrt();
        EloEstimate {
            score,
            elo: elo::from_score(score),
            elo_ci95: [score - Z95 * error, score + Z95 * error].map(elo::from_score),
            los: normal_cdf((score - 0.5) / error),
            nelo,
            nelo_ci95: [nelo - nelo_margin, nelo + nelo_margin],
        }
    }

    pub(crate) fn sample(&self) -> Sample<N> {
        let cells = self.0.map(|n| (n as f64).max(EMPTY_CELL));
        let size = cells.iter().sum();
        Sample { shares: cells.map(|n| n / size), size }
    }
}

/// Counts with their empty cells filled, as shares of their sum.
pub(crate) struct Sample<const N: usize> {
    pub(crate) shares: [f64; N],
    pub(crate) size: f64,
}

impl<const N: usize> Sample<N> {
    /// `n` times the variance of `t = (mean − ½) / sigma`, which is `1 − t × skewness + t² × (kurtosis − 1) / 4`
    /// by the delta method. It is 1 between equals, and grows with the gap, since `sigma` is estimated too.
    fn normalized_variance(&self) -> f64 {
        let (mean, sigma) = mean_and_sigma(&self.shares);
        let moment = |power| -> f64 {
            self.shares
                .iter()
                .zip(scores::<N>())
                .map(|(share, score)| share * ((score - mean) / sigma).powi(power))
                .sum()
        };
        let t = (mean - 0.5) / sigma;
        (1.0 - t * moment(3) + t * t * (moment(4) - 1.0) / 4.0).max(0.0)
    }
}

/// The score of each cell.
pub(crate) fn scores<const N: usize>() -> [f64; N] {
    std::array::from_fn(|i| i as f64 / (N - 1) as f64)
}

/// The mean and the standard deviation of the score under a distribution over the cells.
pub(crate) fn mean_and_sigma<const N: usize>(shares: &[f64; N]) -> (f64, f64) {
    let cells = || shares.iter().zip(scores::<N>());
    let mean: f64 = cells().map(|(share, score)| share * score).sum();
    let variance: f64 = cells().map(|(share, score)| share * (score - mean).powi(2)).sum();
    (mean, variance.sqrt())
}

impl<const N: usize> Default for Counts<N> {
    fn default() -> Self {
        Self::new([0; N])
    }
}

impl<const N: usize> std::ops::AddAssign for Counts<N> {
    fn add_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(sum, n)| *sum += n);
    }
}

impl<const N: usize> std::fmt::Display for Counts<N> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:?}", self.0)
    }
}

impl<const N: usize> Serialize for Counts<N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_slice().serialize(serializer)
    }
}

impl<'de, const N: usize> Deserialize<'de> for Counts<N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<u64>::deserialize(deserializer)?.try_into().map(Self::new).map_err(|cells: Vec<_>| {
            de::Error::custom(format_args!("expected {N} counts, found {}", cells.len()))
        })
    }
}
