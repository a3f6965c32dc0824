//! What moves say of their players: parts of a calibration's summary, and of an analysis's.

use std::collections::BTreeMap;

use plylab_stats::Estimate;
use serde::{Deserialize, Serialize};

use crate::{Label, label};

/// Ratings from moves are written to the nearest multiple of this, as none is more precise.
const ROUNDING: f64 = 10.0;

/// A player's rating by their moves alone.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MoveRating {
    /// The people whose ratings are the scale.
    pub pool: String,
    /// The estimate, within `range`.
    pub rating: Estimate,
    /// The ratings that were measured. An interval that reaches an end is open there.
    pub range: [f64; 2],
    /// The games that it is from.
    pub games: usize,
    /// The player's mean rating in those of them that are of the pool. The estimate does not use it.
    pub site_rating: Option<f64>,
    /// The measured level that is likeliest to be as strong: `site_rating`, held within the
    /// interval, or else the estimate.
    pub level: u32,
}

/// A person's rating in an analysis, and whom they might play.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suggestion {
    /// The rating.
    pub by_moves: MoveRating,
    /// The name of the built-in levels on its scale.
    pub levels: String,
    /// The one to play.
    pub level: u32,
}

impl MoveRating {
    /// Whether the interval is open below, and above.
    pub fn open_ends(&self) -> [bool; 2] {
        [self.rating.ci95[0] <= self.range[0], self.rating.ci95[1] >= self.range[1]]
    }

    /// `about 640`; or `1600 or more`, if the moves point beyond the ratings that were measured.
    pub fn value(&self) -> String {
        match self.beyond() {
            Some((end, side)) => format!("{end} or {side}"),
            None => format!("about {}", rounded(self.rating.value)),
        }
    }

    /// `420 to 860`, with an open end said in words.
    pub fn interval(&self) -> String {
        let [low, high] = self.rating.ci95.map(rounded);
        match self.open_ends() {
            [true, true] => "too few moves to rule out any rating".into(),
            _ if self.beyond().is_some() => "beyond the ratings that were measured".into(),
            [true, false] => format!("{high} or less"),
            [false, true] => format!("{low} or more"),
            [false, false] => format!("{low} to {high}"),
        }
    }

    /// The end of the range that nearly all of the interval lies past.
    fn beyond(&self) -> Option<(f64, &'static str)> {
        const NEAR: f64 = 100.0;
        let ([low, high], [floor, ceiling]) = (self.rating.ci95, self.range);
        match self.open_ends() {
            [false, true] if low > ceiling - NEAR => Some((rounded(low), "more")),
            [true, false] if high < floor + NEAR => Some((rounded(high), "less")),
            _ => None,
        }
    }
}

fn rounded(rating: f64) -> f64 {
    (rating / ROUNDING).round() * ROUNDING
}

/// How well a level predicts the people of its band, none of whom its model has seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prediction {
    /// The middle of the band.
    pub level: u32,
    /// The people.
    pub players: usize,
    /// Their moves.
    pub moves: u64,
    /// How often the level's likeliest move is theirs.
    pub first_choice: Option<Estimate>,
    /// How often the move that it draws is.
    pub sampled_move: Option<Estimate>,
}

/// How far off a rating from moves is, for players who were held out.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reading {
    /// The games of each player that it is from.
    pub games: usize,
    /// The players who have so many.
    pub players: usize,
    /// The mean distance from their rating on the site.
    pub error: Option<Estimate>,
    /// The same for a guess of these players' median rating, which looks at no move.
    pub blind_error: f64,
    /// The mean half-width of the intervals.
    pub margin: f64,
    /// The share of the intervals that hold the site's rating.
    pub covered: Estimate,
}

/// Positions in which the model gives the judge's move about the same chance.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// How many there are.
    pub positions: usize,
    /// The share of people who, it says, find that move.
    pub predicted: f64,
    /// The share who did.
    pub found: Option<Estimate>,
}

/// One person, and the levels that play like them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Portrait {
    /// Their name in the games.
    pub name: String,
    /// Their games that count.
    pub games: usize,
    /// Their other games, by the reason why they do not count.
    #[serde(deserialize_with = "label::keys")]
    pub left_out: BTreeMap<Label, u64>,
    /// Their rating by the moves of their latest games, and the level that their bot plays at.
    pub rating: MoveRating,
    /// The opening positions in which it follows them.
    pub positions: usize,
    /// The test on their later games, if they have enough.
    pub forecast: Option<Forecast>,
}

/// A bot made from someone's earlier games, and a plain level, in the positions of the later ones.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forecast {
    /// The earlier games, and the later ones.
    pub games: [usize; 2],
    /// The plain level, and the bot's.
    pub levels: [u32; 2],
    /// The person's moves in the later games.
    pub moves: usize,
    /// How often the likeliest move of the plain level is theirs, and that of the bot.
    pub first_choice: [Estimate; 2],
    /// The second less the first, paired by game.
    pub gain: Estimate,
    /// How many times likelier the bot makes their move, as a geometric mean.
    pub likelihood_ratio: Estimate,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_that_reaches_the_end_of_the_data_is_open_there() {
        let said = |value, ci95| {
            let rating = Estimate { value, ci95 };
            let it = MoveRating {
                pool: String::new(),
                rating,
                range: [200.0, 1600.0],
                games: 1,
                site_rating: None,
                level: 0,
            };
            format!("{} ({})", it.value(), it.interval())
        };
        assert_eq!(said(643.0, [418.0, 861.0]), "about 640 (420 to 860)");
        assert_eq!(said(1400.0, [1130.0, 1600.0]), "about 1400 (1130 or more)");
        assert_eq!(said(390.0, [200.0, 700.0]), "about 390 (700 or less)");
        assert_eq!(
            said(1570.0, [1570.0, 1600.0]),
            "1570 or more (beyond the ratings that were measured)"
        );
        assert_eq!(
            said(900.0, [200.0, 1600.0]),
            "about 900 (too few moves to rule out any rating)"
        );
    }
}
