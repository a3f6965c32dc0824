//! From an engine's centipawns to those that Lichess's Win% curve was made for.

use std::{fmt, str::FromStr, sync::LazyLock};

use plylab_rules::{Eval, Position, Role};
use plylab_tactics::exchange;
use serde::{Deserialize, Serialize};

use crate::WinPercent;

const FACTORS: std::ops::RangeInclusive<f64> = 0.01..=100.0;

/// How a judge's scores are read.
///
/// ```
/// use plylab_analysis::Scale;
///
/// assert_eq!("1.7".parse(), Ok(Scale::Factor(1.7)));
/// assert_eq!("builtin".parse(), Ok(Scale::Builtin));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scale {
    /// By the map that was fitted for the built-in engine's network.
    Builtin,
    /// Multiplied by this.
    Factor(f64),
}

impl Scale {
    pub(crate) fn apply(self, eval: Eval, position: &Position) -> Eval {
        let Eval::Centipawns(score) = eval else { return eval };
        let scaled = match self {
            Self::Builtin => ScoreMap::shipped().map(score.into(), position),
            Self::Factor(factor) => factor * f64::from(score),
        };
        Eval::Centipawns(scaled.round() as i32)
    }
}

impl FromStr for Scale {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let factor = text.parse().ok().filter(|factor| FACTORS.contains(factor)).map(Self::Factor);
        factor.or((text == "builtin").then_some(Self::Builtin)).ok_or_else(|| {
            format!(
                "give a factor from {} to {}, such as 1.7, or `builtin`",
                FACTORS.start(),
                FACTORS.end()
            )
        })
    }
}

/// `data/judge.toml`: a rising curve from the network's scores to Lichess's.
///
/// A lead is first multiplied by `e^(material_slope × (pawns − 50) / 50)`, where `pawns` is the worth
/// of all the men on the board: the network makes less of a lead on a full board than Lichess does.
#[derive(Debug, Deserialize)]
pub struct ScoreMap {
    /// The hash of the network that it was fitted for.
    network: String,
    material_slope: f64,
    /// Our lead and Lichess's, from the origin on. Straight lines join them, and go on at slope 1.
    knots: Vec<[f64; 2]>,
}

impl ScoreMap {
    const KNOTS: [f64; 8] = [50.0, 100.0, 200.0, 300.0, 450.0, 700.0, 1000.0, 1500.0];
    /// What a mate, or any greater lead, counts as in a fit.
    const MOST: f64 = 3000.0;

    fn shipped() -> &'static Self {
        static SHIPPED: LazyLock<ScoreMap> = LazyLock::new(|| {
            toml::from_str(include_str!("../../../data/judge.toml"))
                .expect("the shipped map is valid")
        });
        &SHIPPED
    }

    /// The map for positions with our centipawns and Lichess's score, both from one side's view.
    ///
    /// Each knot joins the same quantile of the two sizes of lead. Least squares would pull every
    /// score towards zero, and so mark too few moves. It only chooses the material's slope.
    pub fn fit(network: String, samples: &[(Position, i32, Eval)]) -> Option<Self> {
        let sorted = |mut leads: Vec<f64>| {
            leads.sort_by(f64::total_cmp);
            leads
        };
        let lead = |eval| {
            if let Eval::Centipawns(score) = eval { f64::from(score).abs() } else { Self::MOST }
        };
        let theirs = sorted(samples.iter().map(|&(.., eval)| lead(eval).min(Self::MOST)).collect());
        let greatest = *theirs.last()?;
        let candidates = (0..=10).map(|tenths| {
            let material_slope = f64::from(tenths) / 10.0;
            let ours =
                samples.iter().map(|(at, score, _)| weighed(f64::from(*score), at, material_slope));
            let ours = sorted(ours.collect());
            let same_rank = |knot| theirs.get(ours.partition_point(|&lead| lead < knot)).copied();
            let knots = Self::KNOTS.map(|knot| [knot, same_rank(knot).unwrap_or(greatest)]);
            let map = Self { network: network.clone(), material_slope, knots: knots.into() };
            (map.error(samples), map)
        });
        candidates.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, map)| map)
    }

    /// The root mean square of its error, in points of Win%.
    pub fn error(&self, samples: &[(Position, i32, Eval)]) -> f64 {
        let squares = samples.iter().map(|(position, score, theirs)| {
            let ours = Eval::Centipawns(self.map(f64::from(*score), position) as i32);
            (WinPercent::of(ours).0 - WinPercent::of(*theirs).0).powi(2)
        });
        (squares.sum::<f64>() / samples.len() as f64).sqrt()
    }

    fn map(&self, score: f64, position: &Position) -> f64 {
        let (lead, mut below) = (weighed(score, position, self.material_slope), [0.0; 2]);
        let mut slope = 1.0;
        for &knot in &self.knots {
            if lead < knot[0] {
                slope = (knot[1] - below[1]) / (knot[0] - below[0]);
                break;
            }
            below = knot;
        }
        (below[1] + slope * (lead - below[0])).copysign(score)
    }
}

fn weighed(score: f64, position: &Position, material_slope: f64) -> f64 {
    const USUAL_PAWNS: f64 = 50.0;
    let worth = Role::ALL.map(|role| position.by_role(role).count() as i32 * exchange::value(role));
    let pawns = f64::from(worth.iter().sum::<i32>()) / 100.0;
    score.abs() * (material_slope * (pawns - USUAL_PAWNS) / USUAL_PAWNS).exp()
}

/// As its file has it.
impl fmt::Display for ScoreMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "# From the network's scores to Lichess's, written by `plylab-bench score-map`."
        )?;
        writeln!(f, "version = 1\nnetwork = \"{}\"", self.network)?;
        writeln!(f, "material_slope = {:?}\nknots = {:?}", self.material_slope, self.knots)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_map_was_fitted_for_the_network_that_ships() {
        let network = plylab_store::hash_bytes(include_bytes!("../../../data/network.nnue"));
        assert_eq!(ScoreMap::shipped().network, network, "fit it again, as data/README.md says");
        assert!(ScoreMap::shipped().knots.is_sorted_by(|one, next| one[1] < next[1]));
    }

    #[test]
    fn a_fit_finds_a_planted_factor_and_its_dependence_on_the_material() {
        // 78 pawns' worth, and 5.
        let boards =
            [(Position::default(), 78.0), ("7k/8/8/8/8/8/8/KR6 w - -".parse().unwrap(), 5.0)];
        let planted =
            |score: i32, pawns: f64| 1.5 * f64::from(score) * (0.4 * (pawns / 50.0 - 1.0)).exp();
        let samples = (-1400..1400).flat_map(|score| {
            boards.map(|(board, pawns)| {
                (board, score, Eval::Centipawns(planted(score, pawns) as i32))
            })
        });
        let map = ScoreMap::fit(String::new(), &samples.collect::<Vec<_>>()).unwrap();
        let map: ScoreMap = toml::from_str(&map.to_string()).unwrap();
        for (score, (board, pawns)) in [(-600, boards[0]), (120, boards[1])] {
            assert!((map.map(score.into(), &board) - planted(score, pawns)).abs() < 3.0, "{map}");
        }
    }
}
