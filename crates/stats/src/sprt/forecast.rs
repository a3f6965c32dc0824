//! How long a test takes, by Wald's approximation: the LLR as a Brownian motion with drift between
//! two absorbing bounds. It ignores the last step's overshoot, so very short tests run a little longer.

use serde::{Deserialize, Serialize};

use super::{Model, Sprt, Verdict};
use crate::counts::{Counts, mean_and_sigma};
use crate::elo;

/// Below this ratio of drift to variance the driftless formulas are the more accurate ones.
const NO_DRIFT: f64 = 1e-5;

/// The unknown strength is averaged over this many points on each side, out to four standard errors.
const GRID_POINTS: i32 = 200;
const GRID_REACH: f64 = 4.0;

/// Until games say otherwise, a game's score is taken to spread as with half of them drawn.
const USUAL_GAME_VARIANCE: f64 = 0.125;
const USUAL_VARIANCE_GAMES: f64 = 10.0;

/// What to expect of a test, for a player of known strength.
///
/// ```
/// use plylab_stats::{Model, Sprt};
///
/// // A player who is exactly at the upper bound passes with the chance 1 − β.
/// let forecast = Sprt::new(Model::Logistic, 0.0, 5.0, 0.05, 0.05)?.forecast(5.0, 0.6);
/// assert_eq!(format!("{:.2}", forecast.pass_chance), "0.95");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Forecast {
    /// The mean number of games to a verdict.
    pub games: f64,
    /// The chance that the test passes.
    pub pass_chance: f64,
}

impl Sprt {
    /// The course of a new test when the true strength is `elo`, on the scale of the bounds.
    /// `draw_rate`, from 0 to under 1, matters to logistic bounds only.
    pub fn forecast(&self, elo: f64, draw_rate: f64) -> Forecast {
        let sigma = (1.0 - draw_rate).max(f64::EPSILON).sqrt() / 2.0;
        self.walk(0.0, self.lead(elo, sigma), sigma)
    }

    /// The mean number of games still to play, averaged over the strengths that the results so far
    /// leave plausible. Before any game it is the longest case, a strength midway between the bounds.
    pub fn games_left<const N: usize>(&self, counts: &Counts<N>) -> f64 {
        let llr = self.llr(counts);
        if self.verdict(llr) != Verdict::Undecided {
            return 0.0;
        }
        let games = counts.games() as f64;
        let (score, spread) = mean_and_sigma(&counts.sample().shares);
        let squares = games * spread * spread * Counts::<N>::GAMES_EACH as f64;
        let usual = USUAL_VARIANCE_GAMES * USUAL_GAME_VARIANCE;
        let sigma = ((squares + usual) / (games + USUAL_VARIANCE_GAMES)).sqrt();
        if games == 0.0 {
            return self.walk(0.0, self.lead(self.elo0.midpoint(self.elo1), sigma), sigma).games;
        }
        let (mut sum, mut total_weight) = (0.0, 0.0);
        for point in -GRID_POINTS..=GRID_POINTS {
            let z = GRID_REACH * f64::from(point) / f64::from(GRID_POINTS);
            let weight = libm::exp(-z * z / 2.0);
            sum += weight * self.walk(llr, (score - 0.5) / sigma + z / games.sqrt(), sigma).games;
            total_weight += weight;
        }
        sum / total_weight
    }

    /// A strength as the score's lead over one half, in standard deviations of one game.
    fn lead(&self, elo: f64, sigma: f64) -> f64 {
        match self.model {
            Model::Normalized => elo / elo::NORMALIZED_PER_SIGMA,
            Model::Logistic => (elo::to_score(elo) - 0.5) / sigma,
        }
    }

    fn walk(&self, llr: f64, lead: f64, sigma: f64) -> Forecast {
        let (null, alternative) = (self.lead(self.elo0, sigma), self.lead(self.elo1, sigma));
        let variance = (alternative - null).powi(2);
        let drift = (alternative - null) * (lead - null.midpoint(alternative));
        let (down, up) = (llr - self.lower(), self.upper() - llr);
        let pull = 2.0 * drift.abs() / variance;
        if pull < NO_DRIFT {
            return Forecast { games: down * up / variance, pass_chance: down / (down + up) };
        }
        // The chance of ending at the bound that the drift points to; this form cannot overflow.
        let with_drift =
            |behind: f64| libm::expm1(-pull * behind) / libm::expm1(-pull * (down + up));
        let pass_chance = if drift > 0.0 { with_drift(down) } else { 1.0 - with_drift(up) };
        Forecast { games: (pass_chance * up - (1.0 - pass_chance) * down) / drift, pass_chance }
    }
}
