//! What a centipawn is. The games fix only the log-odds of each weight, and the rest is a choice.

use plylab_formats::tune::{self, UnitRule};

use crate::evaluation::{Evaluation, Layout};
use crate::findings::{Findings, Lens};
use crate::fit::{Sample, USUAL_SCALE};
use crate::{Error, Settings, Unit};

impl Settings {
    pub(crate) fn unit_rule(
        &self,
        evaluation: &Evaluation,
        layout: &Layout,
    ) -> Result<UnitRule, Error> {
        // A frozen pawn is the unit already.
        let is_pawn_free = evaluation
            .material
            .is_some_and(|pawn| layout.slot(pawn).is_some() || evaluation.start[pawn] == [0.0; 2]);
        match (self.k, self.unit) {
            (Some(_), _) => Ok(UnitRule::K),
            (_, Some(Unit::Pawn)) if evaluation.material.is_none() => Err(Error::Setting(
                "--unit pawn needs a term called `material`, which the tracer does not have".into(),
            )),
            (_, Some(Unit::Pawn)) if is_pawn_free => Ok(UnitRule::Pawn),
            (_, None) if is_pawn_free && self.source.is_empty() => Ok(UnitRule::Pawn),
            _ => Ok(UnitRule::Hold),
        }
    }
}

/// Scales in log-odds per centipawn. Texel's K is a scale in units of [`USUAL_SCALE`].
pub(crate) struct Scales {
    rule: UnitRule,
    /// The one that best suits the engine's own weights.
    own: Option<f64>,
    /// The one to fit at, unless the pawn is to decide.
    pub(crate) fixed: Option<f64>,
}

impl Scales {
    pub(crate) fn new(rule: UnitRule, settings: &Settings, training: &Sample, lens: &Lens) -> Self {
        let Lens { evaluation, layout, .. } = lens;
        let best_for = |weights: &[[f64; 2]]| {
            training.best_scale(layout.by_slot(weights, [0.0; 2]).as_flattened(), &layout.curves)
        };
        let own = evaluation.own.as_deref().and_then(best_for);
        let fixed = match rule {
            UnitRule::Pawn => None,
            UnitRule::K => settings.k.map(|k| k * USUAL_SCALE),
            _ => own.or_else(|| best_for(&evaluation.start)).or(Some(USUAL_SCALE)),
        };
        Self { rule, own, fixed }
    }

    pub(crate) fn unit(&self, findings: &Findings) -> tune::Unit {
        let scale = findings.fit.scale;
        let is_pawn_lost = self.rule == UnitRule::Pawn && !findings.is_pawn_unit;
        tune::Unit {
            rule: if is_pawn_lost { UnitRule::Hold } else { self.rule },
            k: scale / USUAL_SCALE,
            change: self.own.map(|own| own / scale),
            _non_exhaustive: (),
        }
    }
}
