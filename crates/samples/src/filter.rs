//! The positions that are unfit to train on: those whose score no static evaluation could give.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Sample;

/// A reason to drop a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Unfit {
    /// It has no score.
    Unscored,
    /// Its score is a mate.
    Mate,
    /// The side to move is in check.
    Check,
    /// The move played from it is a capture or a promotion.
    Capture,
}

impl Unfit {
    /// In the order in which they are tried.
    pub const ALL: &[Self] = &[Self::Unscored, Self::Mate, Self::Check, Self::Capture];

    #[inline]
    fn applies_to(self, sample: &Sample) -> bool {
        match self {
            Self::Unscored => sample.score == crate::WhiteScore::NONE,
            Self::Mate => sample.score.mating_side().is_some(),
            Self::Check => sample.position.is_check(),
            Self::Capture => sample.played.is_some_and(|mv| sample.position.is_noisy(mv)),
        }
    }
}

/// How many positions each rule dropped. One that breaks several counts under the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its rule")]
pub struct Dropped {
    pub unscored: u64,
    pub mate: u64,
    pub check: u64,
    pub capture: u64,
}

impl Dropped {
    /// Whether a rule that is not in `keep` drops the sample, which is then counted.
    #[doc(hidden)]
    #[inline]
    pub fn drops(&mut self, sample: &Sample, keep: &[Unfit]) -> bool {
        let rule = Unfit::ALL.iter().find(|rule| rule.applies_to(sample) && !keep.contains(rule));
        match rule {
            Some(Unfit::Unscored) => self.unscored += 1,
            Some(Unfit::Mate) => self.mate += 1,
            Some(Unfit::Check) => self.check += 1,
            Some(Unfit::Capture) => self.capture += 1,
            None => return false,
        }
        true
    }

    /// Each rule in words, with its count.
    pub fn by_rule(&self) -> Vec<(&'static str, u64)> {
        vec![
            ("with no score", self.unscored),
            ("with a mate score", self.mate),
            ("in check", self.check),
            ("before a capture or promotion", self.capture),
        ]
    }

    /// Those of all rules.
    pub fn total(&self) -> u64 {
        self.by_rule().iter().map(|(_, count)| count).sum()
    }
}

/// `12 in check, 40 before a capture or promotion`, or `none`.
impl fmt::Display for Dropped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counted = self.by_rule().into_iter().filter(|&(_, count)| count > 0);
        let list: Vec<String> = counted.map(|(rule, count)| format!("{count} {rule}")).collect();
        if list.is_empty() { f.write_str("none") } else { f.write_str(&list.join(", ")) }
    }
}
