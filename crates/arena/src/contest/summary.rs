//! `summary.json` of a match or an SPRT.

use std::collections::BTreeMap;

use plylab_stats::{
    EloEstimate, Outcome, Pentanomial, Sprt, Trinomial, Verdict, ratings::RatingList,
};
use serde::Serialize;

use super::Part;
use crate::{End, Pace, Participant};

/// The results of two players, from the view of the first.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Duel {
    /// Games won.
    pub wins: u64,
    /// Games drawn.
    pub draws: u64,
    /// Games lost.
    pub losses: u64,
    /// The whole pairs, by their score.
    pub pentanomial: Pentanomial,
    /// From the pairs if every game is in one, and otherwise from the single games.
    #[serde(flatten)]
    pub estimate: EloEstimate,
}

impl Duel {
    pub(super) fn new(games: Trinomial, pairs: Pentanomial) -> Self {
        Self {
            wins: games.count(Outcome::Win),
            draws: games.count(Outcome::Draw),
            losses: games.count(Outcome::Loss),
            pentanomial: pairs,
            estimate: if pairs.games() == games.games() {
                pairs.estimate()
            } else {
                games.estimate()
            },
        }
    }
}

/// Where an SPRT ended.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SprtState {
    /// The hypotheses.
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// Where it fails, and where it passes.
    pub llr_bounds: [f64; 2],
    /// `None`, written `invalid`, if the games are unsound. [`Summary::flaw`] says why.
    #[serde(serialize_with = "verdict_or_invalid")]
    pub verdict: Option<Verdict>,
}

fn verdict_or_invalid<S: serde::Serializer>(
    verdict: &Option<Verdict>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match verdict {
        Some(verdict) => verdict.serialize(serializer),
        None => serializer.serialize_str("invalid"),
    }
}

/// The result of a match, a tournament or an SPRT.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// In the order given; in an SPRT, the new one first.
    pub players: Vec<Participant>,
    /// The games counted.
    pub games: u64,
    /// Present if there are two players.
    #[serde(flatten)]
    pub duel: Option<Duel>,
    /// Present in an SPRT, but not in a shard of one.
    #[serde(flatten)]
    pub test: Option<SprtState>,
    /// Absent before the first game.
    pub ratings: Option<RatingList>,
    /// How many games ended in each way.
    pub endings: BTreeMap<End, u64>,
    /// The games that are no repeat of the last one with the same opening and seating.
    pub distinct_games: u64,
    /// The games lost to a crash, the clock, no answer or an illegal move.
    pub forfeits: u64,
    /// The pairs whose two games had the same moves.
    pub identical_pairs: u64,
    /// Why the result cannot be trusted, if it cannot.
    pub flaw: Option<String>,
    /// Whether the run was stopped before its end.
    pub interrupted: bool,
    /// What the user was warned of.
    pub warnings: Vec<String>,
    /// The shards or tasks that it was merged from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// The only part that differs between two runs under a node limit.
    pub pace: Pace,
}
