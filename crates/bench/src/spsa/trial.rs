//! One simulated engine tuned by each method, and the sums over many.

use plylab_arena::{Method, Spsa, Tuner};
use plylab_stats::{Estimate, Mean, Rng, Z95};

use super::{engine::Engine, openbench};

/// The factor on the rates of OpenBench's second run.
pub(super) const BOOST: f64 = 5.0;

/// So many cases out of so many.
type Share = [f64; 2];

#[derive(Default)]
pub(super) struct Trial {
    /// The Elo below the optimum: at the start, after each run of OpenBench, and after plylab's.
    pub(super) left: [f64; 4],
    /// Of the parameters with an effect, those that got an interval.
    pub(super) seen: Share,
    /// Of their intervals, those that hold the best value while the others are as tuned.
    pub(super) covered: Share,
    /// Of the parameters with no effect, those that got an interval.
    pub(super) false_effects: Share,
}

impl Trial {
    pub(super) fn run(engine: &Engine, pairs: u64, rng: &mut Rng) -> Self {
        let start: Vec<f64> = engine.axes.iter().map(|axis| axis.start).collect();
        let [usual, boosted] = [1.0, BOOST].map(|boost| openbench::tune(engine, pairs, boost, rng));

        let mut tuner = Tuner::new(&engine.axes, Method::Model, Spsa::RATE, pairs, rng.next_u64());
        for pair in 0..pairs {
            let players = tuner.players(pair).expect("all earlier pairs have been learnt from");
            tuner.learn(Some(&players), engine.play_pair(&players, rng));
        }
        let findings = tuner.findings();
        let tuned: Vec<f64> = findings.iter().map(|finding| finding.value).collect();

        let left = [&start, &usual, &boosted, &tuned].map(|values| engine.loss(values));
        let mut trial = Self { left, ..Self::default() };
        let count =
            |share: &mut Share, is_so: bool| *share = [share[0] + f64::from(is_so), share[1] + 1.0];
        for (place, finding) in findings.iter().enumerate() {
            if !engine.has_effect(place) {
                count(&mut trial.false_effects, finding.ci95.is_some());
                continue;
            }
            count(&mut trial.seen, finding.ci95.is_some());
            if let Some([low, high]) = finding.ci95 {
                count(&mut trial.covered, (low..=high).contains(&engine.best_given(place, &tuned)));
            }
        }
        trial
    }
}

/// The ratio of two sums over the trials, with its interval by the delta method.
pub(super) fn ratio(trials: &[Trial], of: impl Fn(&Trial) -> Share) -> Estimate {
    let [above, below] = [0, 1].map(|at| trials.iter().map(|it| of(it)[at]).sum::<f64>());
    let (value, mut residuals) = (above / below, Mean::default());
    trials.iter().map(of).for_each(|[above, below]| residuals.push(above - value * below));
    let margin = residuals.estimate().map_or(f64::INFINITY, |mean| mean.margin());
    Estimate::normal(value, margin / Z95 * trials.len() as f64 / below)
}
