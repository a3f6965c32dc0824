//! `summary.json` of a match or an SPRT, and where any run of games stands.

use std::{collections::BTreeMap, fmt};

use plylab_rules::Ending;
use plylab_stats::{
    EloEstimate, Outcome, Pentanomial, Sprt, Trinomial, Verdict, ratings::RatingList,
};
use serde::{Deserialize, Serialize};

use crate::Limit;

/// The result of a match, a tournament or an SPRT.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Part>,
    /// The only part that differs between two runs under a node limit.
    pub pace: Pace,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The results of two players, from the view of the first.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Duel {
    /// From the first player's single games, and the whole pairs among them.
    #[doc(hidden)]
    pub fn new(games: Trinomial, pairs: Pentanomial) -> Self {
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
            _non_exhaustive: (),
        }
    }

    /// All of its games.
    #[doc(hidden)]
    pub fn games(&self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The first player's share of the points. That of `estimate` is kept off 0 and 1.
    #[doc(hidden)]
    pub fn score(&self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64
    }

    /// Whether the games are too few for an interval.
    #[doc(hidden)]
    pub fn is_few(&self) -> bool {
        self.games() < EloEstimate::FEW_GAMES
    }

    /// A clean sweep of few games has none: it sets only a limit, which is an interval's end.
    #[doc(hidden)]
    pub fn has_elo(&self) -> bool {
        !self.is_few() || plylab_stats::elo::one_sided(self.estimate.elo_ci95).is_none()
    }
}

/// Where an SPRT ended.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SprtState {
    /// The hypotheses.
    pub sprt: Sprt,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// Where it fails, and where it passes.
    pub llr_bounds: [f64; 2],
    /// `None`, written `invalid`, if the games are unsound. [`Summary::flaw`] says why.
    #[serde(with = "verdict_or_invalid")]
    pub verdict: Option<Verdict>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

mod verdict_or_invalid {
    use plylab_stats::Verdict;
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::IntoDeserializer};

    const INVALID: &str = "invalid";

    pub(super) fn serialize<S: Serializer>(
        verdict: &Option<Verdict>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        match verdict {
            Some(verdict) => verdict.serialize(to),
            None => to.serialize_str(INVALID),
        }
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<Option<Verdict>, D::Error> {
        let word = String::deserialize(from)?;
        (word != INVALID).then(|| Verdict::deserialize(word.into_deserializer())).transpose()
    }
}

/// A player, as the summary lists it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Participant {
    /// Its name in the PGN, which no other player of the run has.
    pub name: String,
    /// Its spec, with a commit in place of a revision.
    #[serde(default)]
    pub spec: String,
    /// What it was built from, if it is a `git=` player.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<Revision>,
    /// Its own limit, or else the run's.
    pub limit: Limit,
    /// What it searches in place of that, if it is a level.
    #[doc(hidden)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Participant {
    /// What it searches for a move, as it is shown.
    #[doc(hidden)]
    pub fn search(&self) -> String {
        self.effort.clone().unwrap_or_else(|| self.limit.to_string())
    }
}

/// The sources of a build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Revision {
    /// The commit's full hash.
    pub commit: String,
    /// The first line of its message.
    pub subject: String,
    /// Whether it is a working tree with changes that are not in the commit.
    pub modified: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Revision {
    /// The start of the commit's hash.
    pub fn short(&self) -> &str {
        crate::bisect::short_hash(&self.commit)
    }
}

/// `3f9c2ab41d Prune late quiet moves`, or `3f9c2ab41d with uncommitted changes`.
impl fmt::Display for Revision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = if self.modified { "with uncommitted changes" } else { &self.subject };
        write!(f, "{} {subject}", self.short())
    }
}

/// How a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum End {
    Checkmate,
    Stalemate,
    InsufficientMaterial,
    FiftyMoves,
    Repetition,
    AdjudicatedWin,
    AdjudicatedDraw,
    MoveCap,
    TimeForfeit,
    /// With no clock, the wait for a move ran out.
    NoAnswer,
    Crash,
    IllegalMove,
    TablebaseWin,
    TablebaseDraw,
}

impl End {
    /// Whether a player's failure ended the game.
    pub fn is_forfeit(self) -> bool {
        matches!(self, Self::TimeForfeit | Self::NoAnswer | Self::Crash | Self::IllegalMove)
    }

    /// The value of PGN's `Termination` tag.
    #[doc(hidden)]
    pub fn termination(self) -> &'static str {
        match self {
            Self::AdjudicatedWin | Self::AdjudicatedDraw | Self::MoveCap => "adjudication",
            Self::TablebaseWin | Self::TablebaseDraw => "adjudication",
            Self::TimeForfeit | Self::NoAnswer => "time forfeit",
            Self::Crash => "abandoned",
            Self::IllegalMove => "rules infraction",
            _ => "normal",
        }
    }
}

impl From<Ending> for End {
    fn from(ending: Ending) -> Self {
        match ending {
            Ending::Checkmate => Self::Checkmate,
            Ending::Stalemate => Self::Stalemate,
            Ending::InsufficientMaterial => Self::InsufficientMaterial,
            Ending::FiftyMoves => Self::FiftyMoves,
            Ending::Repetition => Self::Repetition,
            _ => Self::TimeForfeit,
        }
    }
}

/// The name that the journal, the summary and the tables use.
impl fmt::Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// One shard of a merged run, or one task of a cluster's.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    /// Such as `shard 2/8` or `task 5`.
    pub name: String,
    /// The games that it brought, also those past an SPRT's verdict.
    pub games: u64,
    /// The first player's score in them, from 0 to 1.
    pub score: Option<f64>,
    /// Its 95% interval.
    pub score_ci95: Option<[f64; 2]>,
    /// The games that ended in a forfeit.
    pub forfeits: u64,
    /// The mean factor on its time limits, if there are any.
    pub clock_scale: Option<f64>,
    /// How its timed games differ from the other parts' by more than chance explains.
    pub stands_out: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// How fast the games were played, since the last resume.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Pace {
    /// The games played.
    pub games: u64,
    /// The moves made in them.
    pub plies: u64,
    /// The wall time taken.
    pub seconds: f64,
    /// The most games that were in progress at once.
    pub most_in_progress: usize,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// Where a run stands.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Progress {
    /// The games counted.
    pub games: u64,
    /// The games that the run is expected to take in all. For an SPRT it is an estimate.
    pub expected_games: u64,
    /// The same if nothing capped it: more, if an SPRT is likely to end undecided.
    pub needed_games: u64,
    /// The first player's results, if there are two players.
    pub duel: Option<Duel>,
    /// The SPRT's log-likelihood ratio.
    pub llr: Option<f64>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

impl Progress {
    /// Of a run that only counts its games.
    #[doc(hidden)]
    pub fn of_games(games: u64, planned: u64) -> Self {
        Self {
            games,
            expected_games: planned,
            needed_games: planned,
            duel: None,
            llr: None,
            _non_exhaustive: (),
        }
    }
}
