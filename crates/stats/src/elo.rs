//! The Elo scales.

use std::f64::consts::LN_10;

/// Elo per unit of log-odds.
pub const PER_LOGIT: f64 = 400.0 / LN_10;

/// Normalized Elo per standard deviation of one game's score.
pub const NORMALIZED_PER_SIGMA: f64 = 800.0 / LN_10;

/// Scores are kept this far from 0 and 1, so a clean sweep reads as about 1200 Elo.
const SCORE_MARGIN: f64 = 0.001;

/// The expected score of a player who is `elo` stronger.
///
/// ```
/// assert_eq!(format!("{:.2}", plylab_stats::elo::to_score(200.0)), "0.76");
/// ```
pub fn to_score(elo: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-elo / PER_LOGIT))
}

/// The Elo difference that a mean score implies. Always finite.
///
/// ```
/// assert_eq!(plylab_stats::elo::from_score(0.64).round(), 100.0);
/// ```
pub fn from_score(score: f64) -> f64 {
    let score = score.clamp(SCORE_MARGIN, 1.0 - SCORE_MARGIN);
    PER_LOGIT * libm::log(score / (1.0 - score))
}
