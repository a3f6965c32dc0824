//! The positions that are unfit to train on: those whose score no static evaluation could give.

use serde::Serialize;

use crate::{Dropped, Sample};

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

/// Whether a rule that is not in `keep` drops the sample, which is then counted in `dropped`.
#[inline]
pub fn drops(sample: &Sample, keep: &[Unfit], dropped: &mut Dropped) -> bool {
    let rule = Unfit::ALL.iter().find(|rule| rule.applies_to(sample) && !keep.contains(rule));
    match rule {
        Some(Unfit::Unscored) => dropped.unscored += 1,
        Some(Unfit::Mate) => dropped.mate += 1,
        Some(Unfit::Check) => dropped.check += 1,
        Some(Unfit::Capture) => dropped.capture += 1,
        None => return false,
    }
    true
}
