//! Which features are fitted.

use super::{Evaluation, Term};
use crate::Error;
use crate::fit::{Curves, Prior, STRAIGHT};

/// Gives each fitted feature a slot of the fit. One more slot, the last, is for the rating gap.
pub(crate) struct Layout {
    slot_of: Vec<Option<u16>>,
    /// Each slot's feature.
    pub(crate) features: Vec<usize>,
    pub(crate) prior: Prior,
    pub(crate) curves: Curves,
}

impl Layout {
    pub(crate) fn new(evaluation: &Evaluation, wanted: &[String]) -> Result<Self, Error> {
        let terms = &evaluation.terms;
        if let Some(word) =
            wanted.iter().find(|word| !terms.iter().any(|term| term.is_named_by(word)))
        {
            let mut groups: Vec<_> = terms.iter().map(Term::group).collect();
            groups.dedup();
            let groups = groups.join(", ");
            return Err(Error::Setting(format!(
                "--terms: unknown term `{word}`; there are {groups}"
            )));
        }
        let (mut features, mut prior) = (Vec::new(), Prior::default());
        let mut curves = Curves { all: evaluation.curves.clone(), slots: Vec::new() };
        let is_wanted =
            |term: &&Term| wanted.is_empty() || wanted.iter().any(|word| term.is_named_by(word));
        for term in terms.iter().filter(is_wanted) {
            let slots = features.len()..features.len() + term.features.len();
            features.extend(term.features.clone());
            if term.is_material() {
                prior.push_free(slots.len());
            } else if term.curve == STRAIGHT {
                prior.push_term(slots.len(), term.shape);
            } else {
                let curve = &curves.all[usize::from(term.curve)];
                let slopes = [0, 1].map(|phase| curve.typical(phase).slope);
                prior.push_curved_term(slots.len(), term.shape, slopes);
                curves.slots.extend(slots.map(|slot| (slot, term.curve)));
            }
        }
        prior.push_free(1);
        let mut slot_of = vec![None; evaluation.start.len()];
        (0..).zip(&features).for_each(|(slot, &feature)| slot_of[feature] = Some(slot));
        Ok(Self { slot_of, features, prior, curves })
    }

    #[inline(always)]
    pub(crate) fn slot(&self, feature: usize) -> Option<usize> {
        self.slot_of[feature].map(usize::from)
    }

    #[inline(always)]
    pub(crate) fn gap_slot(&self) -> usize {
        self.features.len()
    }

    pub(crate) fn slots(&self) -> usize {
        self.gap_slot() + 1
    }

    /// Some figure of each feature, by slot.
    pub(crate) fn by_slot<T: Copy>(&self, by_feature: &[T], gap: T) -> Vec<T> {
        self.features.iter().map(|&feature| by_feature[feature]).chain([gap]).collect()
    }
}
