//! A bisection's standing, as its summary.

use plylab_formats::bisect::{BisectSummary, BisectVerdict, Pairing, Suspect, short_hash};
use plylab_stats::Estimate;

use super::{
    Bisect,
    history::{GOOD, History},
    inquiry::{Belief, Inquiry},
};

/// A pairing does not fit the answer if it misses by so many of its 95% margins: 3.3 standard errors.
const MISFIT_MARGINS: f64 = 1.7;

const OLD_BRANCH: &str = "it is on a branch that left before the good revision";

/// The summary of a run that has not ended.
pub(super) fn summarise(
    bisect: &Bisect,
    History { commits, graph }: &History,
    inquiry: &Inquiry,
    belief: &Belief,
) -> BisectSummary {
    let suspect = |place: usize| Suspect {
        commit: commits[place].clone(),
        probability: belief.posterior.of(place),
        games: inquiry.games_of(place),
        skipped: (inquiry.broken.get(&place).cloned())
            .or_else(|| (!graph.contains(place, GOOD)).then(|| OLD_BRANCH.into())),
        _non_exhaustive: (),
    };
    let (verdict, games) = (belief.verdict(bisect.confidence), inquiry.evidence.games());
    let (mut pairings, mut warnings) = (Vec::new(), Vec::new());
    for (pairing, &pentanomial) in inquiry.evidence.pairings() {
        let [base, new] = pairing.map(|place| commits[place].hash.clone());
        let estimate = pentanomial.estimate();
        let elo = Estimate { value: estimate.elo, ci95: estimate.elo_ci95 };
        let has_loss =
            verdict == BisectVerdict::Found && graph.separates(pairing, belief.likeliest[0]);
        let expected = if has_loss { -belief.posterior.loss.value } else { 0.0 };
        if verdict != BisectVerdict::Undecided && !fits(elo, expected) {
            warnings.push(format!(
                "{} scored {:+.0} ± {:.0} Elo against {}, where the answer has {expected:+.0}: \
                 other commits may change strength too, and the probabilities do not allow for that",
                short_hash(&new),
                elo.value,
                elo.margin(),
                short_hash(&base)
            ));
        }
        pairings.push(Pairing { base, new, pentanomial, elo, _non_exhaustive: () });
    }
    if inquiry.forfeits > 0 {
        warnings.push(format!(
            "{} of {games} games ended in a crash, a time loss or another forfeit, and count as \
             losses; see incidents.log in each batch",
            inquiry.forfeits
        ));
    }
    BisectSummary {
        good: commits[GOOD].clone(),
        bad: commits[graph.bad()].clone(),
        verdict,
        confidence: bisect.confidence,
        min_loss: bisect.min_loss,
        games,
        likeliest: belief.likeliest.iter().map(|&place| commits[place].hash.clone()).collect(),
        probability: belief.probability,
        no_loss: belief.posterior.no_loss,
        loss: belief.posterior.loss,
        suspects: (1..=graph.bad()).map(suspect).collect(),
        pairings,
        interrupted: true,
        warnings,
        _non_exhaustive: (),
    }
}

fn fits(elo: Estimate, expected: f64) -> bool {
    let ci95 = elo.ci95.map(|end| elo.value + MISFIT_MARGINS * (end - elo.value));
    Estimate { ci95, ..elo }.covers(expected)
}
