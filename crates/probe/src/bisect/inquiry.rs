//! Where a bisection stands, and what it does next. It follows from the journal alone.

use std::collections::BTreeMap;

use plylab_formats::bisect::BisectVerdict;
use plylab_stats::Pentanomial;
use serde::{Deserialize, Serialize};

use super::{
    design,
    history::{GOOD, Graph},
    posterior::{Evidence, Posterior},
};

/// A batch is at least this part of the games before it, so that a long run has few batches.
const GROWTH: u64 = 16;

/// A record of the journal. Commits go by their places in the graph.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Step {
    /// A commit gave no engine that starts.
    Skipped { commit: usize, cause: String },
    /// An ancestor and a later commit played a batch, in which the later one had these pairs.
    Played { pairing: [usize; 2], pairs: Pentanomial, forfeits: u64 },
}

pub(super) struct Inquiry<'a> {
    pub(super) graph: &'a Graph,
    pub(super) evidence: Evidence,
    /// The commits that gave no engine, and why.
    pub(super) broken: BTreeMap<usize, String>,
    pub(super) batches: u64,
    pub(super) forfeits: u64,
}

/// What the games so far come to.
pub(super) struct Belief {
    pub(super) posterior: Posterior,
    /// The likeliest suspect, with those that no pairing separates from it.
    pub(super) likeliest: Vec<usize>,
    /// That of all those together.
    pub(super) probability: f64,
}

impl Belief {
    pub(super) fn verdict(&self, confidence: f64) -> BisectVerdict {
        if self.probability >= confidence {
            BisectVerdict::Found
        } else if self.posterior.no_loss >= confidence {
            BisectVerdict::NoLoss
        } else {
            BisectVerdict::Undecided
        }
    }
}

impl<'a> Inquiry<'a> {
    pub(super) fn new(graph: &'a Graph, min_loss: f64) -> Self {
        let evidence = Evidence::new(min_loss);
        Self { graph, evidence, broken: BTreeMap::new(), batches: 0, forfeits: 0 }
    }

    /// A step that names a commit outside the graph is not this run's.
    pub(super) fn add(&mut self, step: Step) {
        match step {
            Step::Skipped { commit, cause } if commit < self.graph.bad() => {
                self.broken.insert(commit, cause);
            }
            Step::Played { pairing, pairs, forfeits }
                if pairing.iter().all(|&commit| commit <= self.graph.bad()) =>
            {
                self.evidence.add(pairing, pairs);
                self.batches += 1;
                self.forfeits += forfeits;
            }
            _ => {}
        }
    }

    /// A branch that left before the good revision lacks what was gained since, so its games would
    /// show a loss that is none.
    fn playable(&self) -> Vec<usize> {
        let can_play = |&commit: &usize| {
            self.graph.contains(commit, GOOD) && !self.broken.contains_key(&commit)
        };
        (GOOD..=self.graph.bad()).filter(can_play).collect()
    }

    pub(super) fn games_of(&self, commit: usize) -> u64 {
        let own = self.evidence.pairings().filter(|(pairing, _)| pairing.contains(&commit));
        own.map(|(_, pairs)| pairs.games()).sum()
    }

    pub(super) fn belief(&self) -> Belief {
        let (posterior, playable) = (self.evidence.posterior(self.graph), self.playable());
        let mut alike = BTreeMap::<Vec<bool>, Vec<usize>>::new();
        for suspect in 1..=self.graph.bad() {
            let builds = playable.iter().map(|&commit| self.graph.contains(commit, suspect));
            alike.entry(builds.collect()).or_default().push(suspect);
        }
        let weighed = alike
            .into_values()
            .map(|group| (group.iter().map(|&suspect| posterior.of(suspect)).sum::<f64>(), group));
        let (probability, likeliest) =
            weighed.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        Belief { posterior, likeliest, probability }
    }

    /// The ancestor and the later commit of the next batch, and its pairs: `least` or more.
    pub(super) fn next_batch(&self, belief: &Belief, least: u64) -> ([usize; 2], u64) {
        let (pairs, ends) =
            (least.max(self.evidence.games() / 2 / GROWTH), [GOOD, self.graph.bad()]);
        let is_built = |commit| ends.contains(&commit) || self.games_of(commit) > 0;
        let known = (self.graph, &belief.posterior, &self.evidence.sizes());
        (design::best_pairing(known, pairs, &self.playable(), is_built).unwrap_or(ends), pairs)
    }
}
