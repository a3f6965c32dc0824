//! A rating from moves alone.
//!
//! The network gives each move a likelihood at each rating. The slope of its logarithm in the
//! rating is the move's *score*, and the variance of the score is the *information* of the
//! position. Over many moves, their ratio is one Newton step towards the likeliest rating.
//!
//! The likelihood alone would give far too narrow an interval, as people of one rating differ in
//! style. So a [`Gauge`], fitted on players whom the network never saw, turns the ratio into a
//! rating and says how far off it may be.

use std::{iter::Sum, ops::Add};

use plylab_rules::{Color, Game, Move};
use plylab_stats::{Estimate, Z95};
use serde::Deserialize;

use super::{Levels, RATINGS, Sight, softmax};

/// The people who were measured reach this far beyond the lowest and the highest level.
const OVERHANG: u32 = 100;
/// An aim, and each number of a gauge, is no further than this from zero.
pub(super) const MAX_POINTS: f64 = 100_000.0;
/// The ratings over which the posterior mean is summed.
const GRID: u32 = 200;

/// What some moves say of their player's rating. That of several moves is their sum.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, Deserialize)]
pub struct Evidence {
    /// The slope of their log-likelihood, at the middle of the measured range.
    pub score: f64,
    /// Its variance.
    pub information: f64,
}

/// How the evidence of a player's moves goes with their rating.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gauge {
    /// The rating of those whose score is zero.
    pub centre: f64,
    /// The points of rating for each unit of score over information.
    pub scale: f64,
    /// The standard error of the rating that is due to chance, at one unit of information.
    pub noise: f64,
    /// The standard error that no number of games takes away.
    pub spread: f64,
}

impl Evidence {
    /// The place on the rating scale that it points to.
    pub fn lean(self) -> f64 {
        self.score / self.information
    }
}

impl Add for Evidence {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { score: self.score + other.score, information: self.information + other.information }
    }
}

impl Sum for Evidence {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), Add::add)
    }
}

impl Gauge {
    /// Whether it can be read: its rating rises with the lean, and it has some error.
    pub fn is_sound(&self) -> bool {
        let is_positive = |it: &f64| (f64::MIN_POSITIVE..=MAX_POINTS).contains(it);
        self.centre.abs() <= MAX_POINTS
            && [self.scale, self.noise, self.spread].iter().all(is_positive)
    }

    /// The rating whose players give this evidence on average.
    pub fn reading(&self, evidence: Evidence) -> f64 {
        self.centre + self.scale * evidence.lean()
    }

    /// The standard error of that.
    pub fn error(&self, evidence: Evidence) -> f64 {
        (self.spread.powi(2) + self.noise.powi(2) / evidence.information).sqrt()
    }

    /// The rating that `evidence` points to, unless it is empty. It is the mean over `range`, by
    /// the likelihood of each rating. An interval that reaches an end of `range` is open there.
    pub fn read(&self, evidence: Evidence, range: [f64; 2]) -> Option<Estimate> {
        let ([low, high], evidence) = (range, Some(evidence).filter(|it| it.information > 0.0)?);
        let (reading, error) = (self.reading(evidence), self.error(evidence));
        let ratings = (0..=GRID).map(|it| low + (high - low) * f64::from(it) / f64::from(GRID));
        let misfit = |rating: f64| ((rating - reading) / error).powi(2) / 2.0;
        let least = misfit(reading.clamp(low, high));
        let [sum, total] = ratings.fold([0.0; 2], |[sum, total], rating| {
            let weight = libm::exp(least - misfit(rating));
            [sum + weight * rating, total + weight]
        });
        let value = if total > 0.0 { sum / total } else { reading.clamp(low, high) };
        let ci95 =
            [(reading - Z95 * error).clamp(low, value), (reading + Z95 * error).clamp(value, high)];
        Some(Estimate { value, ci95 })
    }
}

impl Levels {
    /// The ratings of the people whom the levels were measured against.
    #[doc(hidden)]
    pub fn range(&self) -> [f64; 2] {
        [self.measured[0].saturating_sub(OVERHANG), self.measured[1] + OVERHANG].map(f64::from)
    }

    /// The measured level that is nearest to `rating`.
    #[doc(hidden)]
    pub fn nearest(&self, rating: f64) -> u32 {
        (rating.round() as u32).min(self.measured[1]).max(self.measured[0].max(*RATINGS.start()))
    }

    /// What the move `played` says of its player. The first moves say nothing: one who always opens
    /// alike would have the same accident counted in every game.
    #[doc(hidden)]
    pub fn evidence(&self, sight: &Sight, played: Move) -> Evidence {
        let played = sight.moves().iter().position(|&mv| mv == played);
        let Some(played) = played.filter(|_| !sight.is_habit) else { return Evidence::default() };
        let [low, middle, high] = [-1.0, 0.0, 1.0].map(|place| self.network.logits(sight, place));
        let slopes: Vec<_> =
            high.iter().zip(low).map(|(high, low)| f64::from(high - low) / 2.0).collect();
        let chances = softmax(&middle);
        let mean = |of: &dyn Fn(f64) -> f64| -> f64 {
            slopes.iter().zip(&chances).map(|(&slope, chance)| chance * of(slope)).sum()
        };
        let usual = mean(&|slope| slope);
        Evidence { score: slopes[played] - usual, information: mean(&|it| (it - usual).powi(2)) }
    }

    /// What `color`'s moves say, among the `moves` of a game from the start position.
    #[doc(hidden)]
    pub fn evidence_of(&self, moves: &[Move], color: Color) -> Evidence {
        let mut game = Game::default();
        let of_move = |&mv: &Move| {
            let own =
                (game.position().turn() == color).then(|| self.evidence(&Sight::of(&game), mv));
            game.play(mv);
            own
        };
        moves.iter().filter_map(of_move).sum()
    }

    /// The rating that `evidence` points to, within [`range`](Self::range), if the levels have a gauge.
    #[doc(hidden)]
    pub fn rate(&self, evidence: Evidence) -> Option<Estimate> {
        self.gauge?.read(evidence, self.range())
    }

    /// The share of people of this rating who would play `mv`. Unlike a level's probabilities, it is
    /// not sharpened.
    #[doc(hidden)]
    pub fn share(&self, sight: &Sight, mv: Move, rating: f64) -> f64 {
        let [low, high] = self.range();
        let shares = softmax(&self.network.logits(sight, self.place(rating.clamp(low, high))));
        sight.moves().iter().position(|&it| it == mv).map_or(0.0, |index| shares[index])
    }
}
