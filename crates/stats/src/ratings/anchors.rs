//! Placing a group's ratings on another list, from the players who are on both.
//!
//! The games give each rating's gap from one anchor, the reference, with covariance `C`. Each other
//! anchor `j` then shows a surprise `z[j]`: its listed gap less its played one. With `σ` for the
//! listed errors, the surprises have covariance `S[j][k] = C[j][k] + σ[ref]² + (j = k) σ[j]²`.
//! Conditioning on them moves player `i` by `cᵀ S⁻¹ z` and takes `cᵀ S⁻¹ c` off its variance, where
//! `c[j] = C[i][j] + σ[ref]²`. That is generalised least squares, whichever anchor is the reference.

use serde::{Deserialize, Serialize};

use super::covariance::Covariance;
use super::{Anchor, RatingError};
use crate::elo::PER_LOGIT;
use crate::optimise::{Cholesky, Symmetric};
use crate::{Estimate, Z95, normal_cdf};

/// The chance that a list with true anchors is warned of a contradiction.
const FALSE_ALARM: f64 = 0.01;
const MAX_MARGIN: f64 = 10_000.0;

/// A player whose rating is known to within a margin, written `NAME=ELO:MARGIN` or `NAME=ELO`.
///
/// ```
/// let anchor: plylab_stats::ratings::SoftAnchor = "stash=3000:15".parse()?;
/// assert_eq!((anchor.name.as_str(), anchor.elo, anchor.margin), ("stash", 3000.0, 15.0));
/// # Ok::<(), plylab_stats::ratings::RatingError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SoftAnchor {
    /// The player.
    pub name: String,
    /// The rating.
    pub elo: f64,
    /// Half the width of its 95% interval: the figure after a "±". At 0 the rating is fixed.
    pub margin: f64,
}

impl SoftAnchor {
    /// The plain anchor, if `anchors` are just one, and it has no margin.
    pub fn as_plain(anchors: &[Self]) -> Option<Anchor> {
        match anchors {
            [Self { name, elo, margin: 0.0 }] => Some(Anchor { name: name.clone(), elo: *elo }),
            _ => None,
        }
    }

    /// Refuses too many `anchors`, and two for one player.
    #[doc(hidden)]
    pub fn check(anchors: &[Self]) -> Result<(), RatingError> {
        if anchors.len() > super::MAX_ANCHORS {
            return Err(RatingError::TooManyAnchors(anchors.len()));
        }
        let is_repeat = |&(place, anchor): &(usize, &Self)| {
            anchors[..place].iter().any(|earlier| earlier.name == anchor.name)
        };
        let repeat = anchors.iter().enumerate().find(is_repeat);
        repeat.map_or(Ok(()), |(_, anchor)| Err(RatingError::RepeatedAnchor(anchor.name.clone())))
    }

    /// In log-odds squared.
    fn variance(&self) -> f64 {
        (self.margin / Z95 / PER_LOGIT).powi(2)
    }
}

impl From<Anchor> for SoftAnchor {
    fn from(Anchor { name, elo }: Anchor) -> Self {
        Self { name, elo, margin: 0.0 }
    }
}

impl std::str::FromStr for SoftAnchor {
    type Err = RatingError;

    fn from_str(text: &str) -> Result<Self, RatingError> {
        // A name may have a colon of its own.
        let (plain, margin) =
            text.rsplit_once(':').filter(|(_, end)| !end.contains('=')).unwrap_or((text, "0"));
        let anchor = plain.parse::<Anchor>().map_err(|_| RatingError::BadAnchor(text.into()))?;
        let margin = margin.trim().parse().ok().filter(|it| (0.0..=MAX_MARGIN).contains(it));
        let margin = margin.ok_or_else(|| RatingError::BadMargin(text.into()))?;
        Ok(Self { margin, ..anchor.into() })
    }
}

/// `stash at 3000 ± 15`.
impl std::fmt::Display for SoftAnchor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} at {}", self.name, self.elo)?;
        if self.margin > 0.0 { write!(f, " ± {}", self.margin) } else { Ok(()) }
    }
}

/// An anchor, with its player's number.
pub(super) type Seated<'a> = (usize, &'a SoftAnchor);

/// What the anchors of one group say of its ratings. All figures are in log-odds.
pub(super) struct Placement<'a> {
    reference: Seated<'a>,
    others: Vec<Seated<'a>>,
    /// For each of `others`, its column of `C`.
    columns: Vec<Vec<f64>>,
    surprises_covariance: Cholesky,
    /// `S⁻¹ z`.
    pulls: Vec<f64>,
}

impl<'a> Placement<'a> {
    /// The first of `anchors` is the reference.
    pub(super) fn new(anchors: &[Seated<'a>], values: &[f64], of: &Covariance) -> Option<Self> {
        let (&reference, others) = anchors.split_first()?;
        let players: Vec<usize> = others.iter().map(|&(player, _)| player).collect();
        let columns = of.of_gaps(reference.0, &players);
        let surprises_covariance = Symmetric::from_fn(others.len(), |j, k| {
            let own = if j == k { others[j].1.variance() } else { 0.0 };
            columns[j][players[k]] + reference.1.variance() + own
        });
        let surprises_covariance = surprises_covariance.cholesky();
        let surprises = others.iter().map(|&(player, anchor)| {
            (anchor.elo - reference.1.elo) / PER_LOGIT - (values[player] - values[reference.0])
        });
        let pulls = solve(&surprises_covariance, &surprises.collect::<Vec<_>>());
        Some(Self { reference, others: others.to_vec(), columns, surprises_covariance, pulls })
    }

    /// The `c` of a player.
    fn links(&self, player: usize) -> Vec<f64> {
        self.columns.iter().map(|column| column[player] + self.reference.1.variance()).collect()
    }

    /// `cᵀ S⁻¹ c`.
    fn explained(&self, links: &[f64]) -> f64 {
        dot(links, &solve(&self.surprises_covariance, links))
    }

    pub(super) fn shift(&self, player: usize) -> f64 {
        dot(&self.links(player), &self.pulls)
    }

    /// Of a player's rating, given that of its gap from the reference by the games alone.
    pub(super) fn variance(&self, player: usize, of_gap: f64) -> f64 {
        // An anchor's is known exactly, where the others' may be sampled.
        let own = self.others.iter().position(|&(other, _)| other == player);
        let of_gap = own.map_or(of_gap, |place| self.columns[place][player]);
        (of_gap + self.reference.1.variance() - self.explained(&self.links(player))).max(0.0)
    }

    /// Of the gap between two players, given what it is by the games alone.
    pub(super) fn variance_between(&self, [one, other]: [usize; 2], by_games: f64) -> f64 {
        let links: Vec<f64> = self.columns.iter().map(|it| it[one] - it[other]).collect();
        (by_games - self.explained(&links)).max(f64::MIN_POSITIVE)
    }

    /// Names the anchor that is furthest from where the games and the other anchors put it, if
    /// chance does not explain that.
    pub(super) fn contradiction(&self) -> Option<String> {
        let count = self.others.len();
        let anchors = self.others.iter().chain([&self.reference]).map(|&(_, anchor)| anchor);
        let excesses = anchors.enumerate().filter(|_| count > 0).map(|(place, anchor)| {
            // What the surprises would gain from a point too many in its listed rating.
            let gain = |other| if place == count { -1.0 } else { f64::from(other == place) };
            let gains: Vec<f64> = (0..count).map(gain).collect();
            let precision = self.explained(&gains);
            (anchor, dot(&gains, &self.pulls) / precision, 1.0 / precision)
        });
        let z = |excess: f64, variance: f64| excess.abs() / variance.sqrt();
        let (anchor, excess, variance) =
            excesses.max_by(|a, b| z(a.1, a.2).total_cmp(&z(b.1, b.2)))?;
        // Bonferroni's correction. Two anchors make one test between them.
        let tests = if count == 1 { 1.0 } else { count as f64 + 1.0 };
        if 2.0 * normal_cdf(-z(excess, variance)) * tests >= FALSE_ALARM {
            return None;
        }
        let error = (variance - anchor.variance()).max(0.0).sqrt();
        let placed = Estimate::normal(anchor.elo - PER_LOGIT * excess, PER_LOGIT * error);
        let rest = match &self.others[..] {
            [(_, one)] if *one == anchor => self.reference.1.to_string(),
            [(_, one)] => one.to_string(),
            _ => "the other anchors".into(),
        };
        Some(format!(
            "the games contradict the anchor {anchor}: with {rest} they put it at {:.0} ± {:.0}, so \
             the intervals are too narrow; widen the anchors' margins, or leave one out",
            placed.value,
            placed.margin()
        ))
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn solve(matrix: &Cholesky, vector: &[f64]) -> Vec<f64> {
    let mut solution: Vec<[f64; 1]> = vector.iter().map(|&entry| [entry]).collect();
    matrix.solve(&mut solution);
    solution.into_flattened()
}
