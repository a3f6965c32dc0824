//! The rating list.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::anchors::{Placement, Seated, SoftAnchor};
use super::covariance::{Covariance, Group};
use super::fit::Fit;
use super::groups::Groups;
use super::{MAX_PLAYERS, RatingError, Results};
use crate::elo::PER_LOGIT;
use crate::{Estimate, Outcome, Pentanomial, Trinomial, normal_cdf};

/// A warning names this many players, and counts the rest.
const NAMED: usize = 8;

/// A player whose rating is fixed, written `NAME=ELO`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    /// The player.
    pub name: String,
    /// The rating.
    pub elo: f64,
}

impl std::str::FromStr for Anchor {
    type Err = RatingError;

    fn from_str(text: &str) -> Result<Self, RatingError> {
        let parts = text.rsplit_once('=').and_then(|(name, elo)| {
            let elo = elo.trim().parse().ok().filter(|elo: &f64| elo.is_finite())?;
            (!name.trim().is_empty()).then(|| Self { name: name.trim().to_owned(), elo })
        });
        parts.ok_or_else(|| RatingError::BadAnchor(text.to_owned()))
    }
}

/// Marks a rating that the games leave unlimited. The figure given is the one that a single
/// further draw would make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Bound {
    /// The player, alone or with others, won every game against the rest.
    AtLeast,
    /// The player, alone or with others, lost every game against the rest.
    AtMost,
    /// The player is tied to the rest only through such players.
    Loose,
}

/// One line of the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rating {
    /// The player.
    pub name: String,
    /// The rating. Without the anchor, a group's plain estimates average zero.
    pub elo: f64,
    /// Its 95% interval, which takes in the anchors' doubt, or is relative to that average.
    pub elo_ci95: [f64; 2],
    /// Set when the rating is a bound and no estimate.
    pub bound: Option<Bound>,
    /// From 1. No games connect two groups, so their ratings cannot be compared.
    pub group: usize,
    /// The likelihood of superiority over the next player of the group.
    pub los_next: Option<f64>,
    /// Games played.
    pub games: u64,
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The mean score, from 0 to 1.
    pub score: f64,
}

/// A cell of the crosstable, from the view of the player who is higher in the list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Encounter {
    /// Places in [`RatingList::players`], from 0, the higher player first.
    pub players: [usize; 2],
    /// Losses, draws and wins in all their games.
    pub games: Trinomial,
    /// Those of the games that came in pairs.
    pub pentanomial: Pentanomial,
}

/// Ratings with their intervals. Every figure is finite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RatingList {
    /// By group, the anchor's and then the largest first, and within a group from the strongest down.
    pub players: Vec<Rating>,
    /// The player whose rating was fixed, if it was the only anchor.
    pub anchor: Option<Anchor>,
    /// Otherwise, the anchors that place the list.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub anchors: Vec<SoftAnchor>,
    /// What moving first is worth, in Elo.
    pub first_move_advantage: Estimate,
    /// The share of draws in games with even chances.
    pub draw_rate: f64,
    /// Games rated.
    pub games: u64,
    /// Pairs among them.
    pub pairs: u64,
    /// Every two players who met.
    pub crosstable: Vec<Encounter>,
    /// Sentences that name perfect scores, disconnected groups and doubtful anchors.
    pub warnings: Vec<String>,
}

impl RatingList {
    /// The anchors that place it, be it the plain one or several.
    pub fn all_anchors(&self) -> Vec<SoftAnchor> {
        self.anchor.iter().cloned().map(SoftAnchor::from).chain(self.anchors.clone()).collect()
    }

    /// Whether its ratings are placed by anchors, and not around zero.
    pub fn is_anchored(&self) -> bool {
        self.anchor.is_some() || !self.anchors.is_empty()
    }
}

impl Results {
    /// Fits the ratings.
    pub fn rate(&self, anchor: Option<&Anchor>) -> Result<RatingList, RatingError> {
        self.rate_among(anchor.cloned().map(SoftAnchor::from).as_slice())
    }

    /// Fits the ratings to the games and to any number of anchors, whose doubt the intervals take in.
    pub fn rate_among(&self, anchors: &[SoftAnchor]) -> Result<RatingList, RatingError> {
        let records = self.records();
        let active: Vec<_> = (0..records.len()).filter(|&p| records[p].total() > 0).collect();
        match active.len() {
            0 => return Err(RatingError::NoGames),
            players if players > MAX_PLAYERS => return Err(RatingError::TooManyPlayers(players)),
            _ => {}
        }
        let seated = self.seat(anchors, &active)?;
        let links = Groups::new(self, &seated.iter().map(|it| it.0).collect::<Vec<_>>());
        let (mut used, unused): (Vec<_>, Vec<_>) =
            seated.into_iter().partition(|&(player, _)| links.bound[player].is_none());
        let listed_anchors = used.iter().map(|&(_, anchor)| anchor.clone()).collect();
        // The best known is the reference, as sampled variances are then least off.
        used.sort_by_key(|&(player, _)| std::cmp::Reverse(records[player].total()));

        let fit = Fit::new(self, &links);
        let groups = arrange(&active, &links, &used);
        let covariance = Covariance {
            information: fit.information(),
            gradient_variance: fit.gradient_variance(active.len() - groups.len()),
            rows: fit.values.len(),
        };
        let placed = Placed::new(groups, &links, &used, &fit.values, &covariance);
        let players = self.lines(&placed, &links, &records, &covariance);
        let crosstable =
            self.crosstable(placed.groups.iter().flat_map(|group| group.members.iter().copied()));
        let anchor = SoftAnchor::as_plain(anchors);
        Ok(RatingList {
            anchors: if anchor.is_some() { Vec::new() } else { listed_anchors },
            anchor,
            first_move_advantage: Estimate::normal(
                PER_LOGIT * fit.values[records.len()],
                PER_LOGIT * covariance.of_advantage().sqrt(),
            ),
            draw_rate: fit.draw_rate,
            games: self.games(),
            pairs: crosstable.iter().map(|cell| cell.pentanomial.total()).sum(),
            crosstable,
            warnings: (warnings(&players, &placed.placements, &unused).into_iter())
                .chain(self.is_swiss.then(|| SWISS_CAVEAT.into()))
                .collect(),
            players,
        })
    }

    fn seat<'a>(
        &self,
        anchors: &'a [SoftAnchor],
        active: &[usize],
    ) -> Result<Vec<Seated<'a>>, RatingError> {
        SoftAnchor::check(anchors)?;
        let seat = |anchor: &'a SoftAnchor| {
            let player = active.iter().find(|&&player| self.names[player] == anchor.name);
            let unknown = || RatingError::UnknownAnchor(anchor.name.clone());
            player.map(|&player| (player, anchor)).ok_or_else(unknown)
        };
        anchors.iter().map(seat).collect()
    }

    fn lines(
        &self,
        Placed { groups, placements, elos, fixed }: &Placed,
        links: &Groups,
        records: &[Trinomial],
        covariance: &Covariance,
    ) -> Vec<Rating> {
        let (mut variances, mut lines) = (covariance.of_players(groups).into_iter(), Vec::new());
        for ((number, group), placement) in (1..).zip(groups).zip(placements) {
            for ((place, &player), [own, to_next]) in
                group.members.iter().enumerate().zip(&mut variances)
            {
                let (elo, record) = (elos[player], records[player]);
                let own = match placement {
                    Some(_) if fixed.contains(&player) => 0.0,
                    Some(placement) => placement.variance(player, own),
                    None => own,
                };
                let los_next = group.members.get(place + 1).map(|&next| {
                    let narrowed = |it: &Placement| it.variance_between([player, next], to_next);
                    let variance = placement.as_ref().map_or(to_next, narrowed);
                    normal_cdf((elo - elos[next]) / PER_LOGIT / variance.sqrt())
                });
                let [losses, draws, wins] = record.cells();
                lines.push(Rating {
                    name: self.names[player].clone(),
                    elo,
                    elo_ci95: Estimate::normal(elo, PER_LOGIT * own.sqrt()).ci95,
                    bound: links.bound[player],
                    group: number,
                    los_next,
                    games: record.total(),
                    wins,
                    draws,
                    losses,
                    score: (wins as f64 + Outcome::Draw.score() * draws as f64)
                        / record.total() as f64,
                });
            }
        }
        lines
    }

    fn crosstable(&self, listed: impl Iterator<Item = usize>) -> Vec<Encounter> {
        let mut places = vec![0; self.names.len()];
        listed.enumerate().for_each(|(place, player)| places[player] = place);
        let cells = self.pairings.iter().map(|(players, pairing)| {
            let [a, b] = players.map(|player| places[player]);
            let (games, pentanomial) = (pairing.games(), pairing.pentanomial());
            if a < b {
                Encounter { players: [a, b], games, pentanomial }
            } else {
                Encounter {
                    players: [b, a],
                    games: games.reversed(),
                    pentanomial: pentanomial.reversed(),
                }
            }
        });
        let mut cells: Vec<_> = cells.collect();
        cells.sort_by_key(|cell| cell.players);
        cells
    }
}

/// The groups, the anchored and then the largest first. Their members are in no order yet.
fn arrange(active: &[usize], links: &Groups, anchors: &[Seated]) -> Vec<Group> {
    let mut members = BTreeMap::<usize, Vec<usize>>::new();
    active.iter().for_each(|&player| members.entry(links.group[player]).or_default().push(player));
    let mut members: Vec<_> = members.into_values().collect();
    let anchor_in = |members: &[usize]| {
        anchors.iter().find(|&&(player, _)| links.group[player] == links.group[members[0]])
    };
    members.sort_by_cached_key(|members| {
        std::cmp::Reverse((anchor_in(members).is_some(), members.len()))
    });
    let groups = members.into_iter().map(|members| {
        let (origin, origin_elo) = match anchor_in(&members) {
            Some(&(player, anchor)) => (vec![player], anchor.elo),
            None => (members.iter().copied().filter(|&p| links.bound[p].is_none()).collect(), 0.0),
        };
        Group { members, origin, origin_elo }
    });
    groups.collect()
}

/// The groups with their ratings settled, each from the strongest down.
struct Placed<'a> {
    groups: Vec<Group>,
    /// For each group, if it has an anchor.
    placements: Vec<Option<Placement<'a>>>,
    /// By player.
    elos: Vec<f64>,
    /// The players whose anchors have no margin.
    fixed: Vec<usize>,
}

impl<'a> Placed<'a> {
    fn new(
        mut groups: Vec<Group>,
        links: &Groups,
        anchors: &[Seated<'a>],
        values: &[f64],
        covariance: &Covariance,
    ) -> Self {
        let (mut elos, mut placements, mut fixed) = (vec![0.0; values.len()], vec![], vec![]);
        for Group { members, origin, origin_elo } in &mut groups {
            let is_own = |&(player, _): &Seated| links.group[player] == links.group[members[0]];
            let own: Vec<Seated> = anchors.iter().copied().filter(is_own).collect();
            let placement = Placement::new(&own, values, covariance);
            let origin = origin.iter().map(|&p| values[p]).sum::<f64>() / origin.len() as f64;
            for &player in members.iter() {
                let shift = placement.as_ref().map_or(0.0, |placement| placement.shift(player));
                elos[player] = *origin_elo + PER_LOGIT * (values[player] - origin + shift);
            }
            // Rounding must not move them.
            for &(player, anchor) in own.iter().filter(|(_, anchor)| anchor.margin == 0.0) {
                elos[player] = anchor.elo;
                fixed.push(player);
            }
            members.sort_by(|&a, &b| elos[b].total_cmp(&elos[a]));
            placements.push(placement);
        }
        Self { groups, placements, elos, fixed }
    }
}

const SWISS_CAVEAT: &str = "the intervals of a Swiss are a little narrow: in simulations they held \
                            92% to 94% of the true ratings, and not 95%";

fn warnings(
    players: &[Rating],
    placements: &[Option<Placement>],
    unused: &[Seated],
) -> Vec<String> {
    let names = |keep: &dyn Fn(&Rating) -> bool| {
        let all: Vec<_> = players.iter().filter(|p| keep(p)).map(|p| p.name.as_str()).collect();
        match all.len() {
            0 => None,
            1..=NAMED => Some(all.join(", ")),
            count => Some(format!("{} and {} more", all[..NAMED].join(", "), count - NAMED)),
        }
    };
    let bounds = [
        (Bound::AtLeast, "won every game against the rest, so the rating is a lower bound"),
        (Bound::AtMost, "lost every game against the rest, so the rating is an upper bound"),
        (Bound::Loose, "tied to the rest only through perfect scores, so the rating is a guess"),
    ];
    let bounded = bounds.into_iter().filter_map(|(bound, meaning)| {
        names(&|player| player.bound == Some(bound)).map(|names| format!("{names}: {meaning}"))
    });
    let apart =
        names(&|player| player.group > 1 && placements[player.group - 1].is_none()).map(|names| {
            format!(
                "{names}: no games connect them to group 1, and ratings compare only within a group"
            )
        });
    let unused = unused.iter().map(|(_, anchor)| {
        format!("the anchor {anchor} is not used: only perfect scores tie it to the other anchors")
    });
    let contradictions = placements.iter().flatten().filter_map(Placement::contradiction);
    bounded.chain(apart).chain(unused).chain(contradictions).collect()
}
