//! Reasons to doubt a fit.

use crate::findings::{Findings, Lens};
use crate::{Settings, Summary};

/// A weight that counts in fewer independent games than this has too little data.
pub(crate) const FEW_GAMES: u32 = 30;

/// The fit is overfitted if less than this share of its gain carries over to the held-out games.
const CARRIED_OVER: f64 = 0.5;

/// A change in the unit of up to this share is none that a search would notice.
const SAME_UNIT: f64 = 0.02;

const NAMED_TERMS: usize = 6;

pub(crate) fn about(
    summary: &Summary,
    findings: &Findings,
    lens: &Lens,
    settings: &Settings,
) -> Vec<String> {
    let input = &summary.input;
    let mut warnings = Vec::from_iter(overfitting(summary));
    let mut warn_if = |is_so: bool, warning: String| warnings.extend(is_so.then_some(warning));
    warn_if(
        !summary.converged,
        "the fit stopped before it reached the minimum; a firmer --prior would help".into(),
    );
    warn_if(
        !findings.fit.uncertainty.settled,
        "the intervals were not solved in full, and some are too narrow".into(),
    );
    warn_if(
        summary.piece_values.is_some() && !findings.is_pawn_known(),
        format!(
            "these positions do not show what a pawn is worth, so the values have no sure unit{}",
            if input.games_read == 0 {
                "; are the results White's, and not the mover's?"
            } else {
                ""
            }
        ),
    );
    warn_if(
        summary.validation_loss.is_none() && settings.validation > 0.0,
        "there are too few games to hold any out, so overfitting would go unseen".into(),
    );
    warn_if(
        input.lines_without_game > 0,
        format!(
            "{} labelled lines name no game, so each is its own cluster. If lines share games, the \
             intervals are too narrow and the validation loss too low",
            input.lines_without_game
        ),
    );
    warn_if(
        input.bad_lines + input.games_unreadable > 0,
        format!(
            "{} games and {} lines could not be read, and were skipped",
            input.games_unreadable, input.bad_lines
        ),
    );
    warn_if(
        settings.lambda > 0.0 && 2 * input.with_score < input.positions,
        format!(
            "only {} of {} positions have a search score; the rest use the result alone",
            input.with_score, input.positions
        ),
    );
    warn_if(
        settings.band_width.is_some()
            && summary.bands.iter().all(|band| band.piece_values.is_none()),
        "no rating band has enough rated games for piece values of its own".into(),
    );
    warnings.extend(thin_weights(findings, lens));
    warnings.extend(moved_unit(summary, lens));
    warnings
}

fn overfitting(summary: &Summary) -> Option<String> {
    let gain = summary.start_train_loss - summary.train_loss;
    let held_out_gain = summary.start_validation_loss? - summary.validation_loss?;
    (gain > 0.0 && held_out_gain < CARRIED_OVER * gain).then(|| {
        format!(
            "likely overfitting: the loss changed by {:+.5} on the fitted positions, but by {:+.5} on \
             those held out; use more games or fewer terms",
            -gain, -held_out_gain
        )
    })
}

fn moved_unit(summary: &Summary, lens: &Lens) -> Option<String> {
    let change = summary.unit?.change.filter(|change| (change - 1.0).abs() > SAME_UNIT)?;
    let start = lens.evaluation.start.iter().enumerate();
    let mut frozen = start.filter(|&(feature, _)| lens.layout.slot(feature).is_none());
    if frozen.any(|(_, weight)| *weight != [0.0; 2]) {
        return Some(format!(
            "the unit moved by {:+.0}%, but the weights that --terms leaves out are still in the old \
             one, and the fitted ones make up for that; --unit hold keeps the unit",
            100.0 * (change - 1.0)
        ));
    }
    Some(format!(
        "the unit moved by {:+.0}%: an advantage that the engine scored 100 now scores about {:.0}, \
         while its search's margins are still in the old unit; --unit hold keeps the unit",
        100.0 * (change - 1.0),
        100.0 * change
    ))
}

fn thin_weights(findings: &Findings, lens: &Lens) -> Option<String> {
    let is_thin = |slot: usize| findings.fit.uncertainty.clusters[slot] < FEW_GAMES;
    let counts = lens.evaluation.terms.iter().map(|term| {
        let possible =
            term.features.clone().filter(|&feature| !lens.worth.is_impossible(term, feature));
        (
            possible
                .filter_map(|feature| lens.layout.slot(feature))
                .filter(|&slot| is_thin(slot))
                .count(),
            term,
        )
    });
    let mut counts: Vec<_> = counts.filter(|&(count, _)| count > 0).collect();
    // Material has no prior to fall back on, so it is named first.
    counts.sort_by_key(|&(count, term)| std::cmp::Reverse((term.is_material(), count)));
    let total: usize = counts.iter().map(|(count, _)| count).sum();
    let named: Vec<_> = counts
        .iter()
        .take(NAMED_TERMS)
        .map(|(count, term)| format!("{count} of {}", term.name))
        .collect();
    let more = if counts.len() > NAMED_TERMS { ", and more" } else { "" };
    let weights = if total == 1 { "weight counts" } else { "weights count" };
    (total > 0).then(|| {
        format!(
            "too little data: {total} {weights} in fewer than {FEW_GAMES} games ({}{more})",
            named.join(", ")
        )
    })
}
