//! `summary.json` of a bisection.

use plylab_stats::{Estimate, Pentanomial};
use serde::{Deserialize, Serialize};

/// Which commit lost Elo, as far as the games tell.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BisectSummary {
    /// The revision from before the loss.
    pub good: Commit,
    /// The revision from after it.
    pub bad: Commit,
    /// What the games come to.
    pub verdict: BisectVerdict,
    /// The probability at which the run ends.
    pub confidence: f64,
    /// The smallest loss that is looked for, in Elo.
    pub min_loss: f64,
    /// The games counted.
    pub games: u64,
    /// The hash of the likeliest commit, with those that no game can tell from it.
    pub likeliest: Vec<String>,
    /// The probability that one of those lost the Elo.
    pub probability: f64,
    /// The probability that no commit did.
    pub no_loss: f64,
    /// The Elo lost, if any was: its median and its 95% credible interval.
    pub loss: Estimate,
    /// The commits after `good` and up to `bad`, parents first.
    pub suspects: Vec<Suspect>,
    /// The games, by the two commits that played them.
    pub pairings: Vec<Pairing>,
    /// Whether the run has not come to its end.
    pub interrupted: bool,
    /// What the user was warned of.
    pub warnings: Vec<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// What a bisection comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BisectVerdict {
    /// The likeliest commit has reached the confidence asked for.
    Found,
    /// So has the answer that no commit lost Elo.
    NoLoss,
    /// Neither has.
    Undecided,
}

/// A commit of a git repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// Its full hash.
    pub hash: String,
    /// The first line of its message.
    pub subject: String,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// A commit that may have lost the Elo.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspect {
    /// Which it is.
    #[serde(flatten)]
    pub commit: Commit,
    /// The probability that it did.
    pub probability: f64,
    /// The games that it played.
    pub games: u64,
    /// Why it cannot play any, if that is known.
    pub skipped: Option<String>,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The games of a commit against one of its ancestors.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pairing {
    /// The ancestor's hash.
    pub base: String,
    /// The later commit's.
    pub new: String,
    /// The later commit's pairs, by their score.
    pub pentanomial: Pentanomial,
    /// Its lead, from these games alone.
    pub elo: Estimate,
    #[doc(hidden)]
    #[serde(skip)]
    pub _non_exhaustive: (),
}

/// The start of a commit's hash, as a person is shown it.
#[doc(hidden)]
pub fn short_hash(hash: &str) -> &str {
    hash.get(..10).unwrap_or(hash)
}

/// A probability as a percentage that is never rounded to certainty.
#[doc(hidden)]
pub fn percent(probability: f64) -> String {
    match probability {
        ..0.001 => "<0.1%".into(),
        0.999.. => ">99.9%".into(),
        _ => format!("{:.1}%", 100.0 * probability),
    }
}

impl BisectSummary {
    /// The result, in a sentence or two.
    #[doc(hidden)]
    pub fn answer(&self) -> String {
        let Self { games, min_loss, loss: Estimate { value, ci95: [low, high] }, .. } = *self;
        let (probability, no_loss) = (percent(self.probability), percent(self.no_loss));
        let commits = self.suspects.iter().map(|suspect| &suspect.commit);
        let likeliest: Vec<_> = commits.filter(|it| self.likeliest.contains(&it.hash)).collect();
        let culprit = match likeliest[..] {
            [Commit { hash, subject, .. }] => format!("{} \"{subject}\"", short_hash(hash)),
            _ => format!("one of {} commits that no game can tell apart", likeliest.len()),
        };
        match self.verdict {
            BisectVerdict::Found => format!(
                "After {games} games, {culprit} lost {value:.0} Elo (95% interval {low:.0} to \
                 {high:.0}), with probability {probability}."
            ),
            BisectVerdict::NoLoss => format!(
                "After {games} games, no commit lost {min_loss} Elo or more, with probability {no_loss}."
            ),
            BisectVerdict::Undecided => format!(
                "Undecided after {games} games. The likeliest suspect is {culprit}, with \
                 probability {probability}; that of no loss is {no_loss}."
            ),
        }
    }
}
