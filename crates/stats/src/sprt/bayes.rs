//! Bounds in BayesElo, whose worth in points depends on the draw rate.
//!
//! A player of strength `e` wins with the chance `L(e − d)` and loses with `L(−e − d)`, where `L` is the
//! logistic Elo curve and `d` is the draw Elo (Rémi Coulom's model).

use super::{MAX_ELO, Model, Sprt};
use crate::{Outcome, Trinomial, elo::to_score};

impl Sprt {
    /// The same numbers as BayesElo. Only a [`SequentialTest`](super::SequentialTest) reads them so,
    /// and it then counts single games.
    #[doc(hidden)]
    #[must_use]
    pub fn in_bayes_elo(self) -> Self {
        Self { model: Model::Logistic, bayesian: true, ..self }
    }

    /// What BayesElo bounds come to at the draw Elo of `games`, which takes a win and a loss to tell.
    pub(super) fn in_logistic_elo(&self, games: &Trinomial) -> Option<Self> {
        let odds_against = |outcome| {
            let count = games.count(outcome);
            (count > 0).then(|| (games.total() - count) as f64 / count as f64)
        };
        let draw_elo =
            200.0 * libm::log10(odds_against(Outcome::Win)? * odds_against(Outcome::Loss)?);
        let [elo0, elo1] = [self.elo0, self.elo1].map(|elo| {
            let lead = to_score(elo - draw_elo) - to_score(-elo - draw_elo);
            (400.0 * libm::log10((1.0 + lead) / (1.0 - lead))).clamp(-MAX_ELO, MAX_ELO)
        });
        Some(Self { elo0, elo1, bayesian: false, ..*self })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::SequentialTest;

    fn llr([losses, draws, wins]: [usize; 3]) -> f64 {
        let sprt = Sprt::new(Model::Logistic, 0.0, 5.0, 1e-9, 1e-9).unwrap().in_bayes_elo();
        let stored = serde_json::from_value(serde_json::to_value(sprt).unwrap()).unwrap();
        let mut test = SequentialTest::<5>::new(stored);
        for turn in 0..draws.max(wins).max(losses) / 2 {
            for (outcome, games) in Outcome::ALL.into_iter().zip([losses, draws, wins]) {
                if turn < games / 2 {
                    test.push([outcome; 2]);
                }
            }
        }
        test.llr()
    }

    #[test]
    fn the_llr_agrees_with_the_models_own_likelihood_ratio() {
        let [losses, draws, wins] = [2000.0, 6000.0, 2100.0_f64];
        let draw_elo = 200.0 * ((draws + wins) / losses * (draws + losses) / wins).log10();
        let likelihood = |elo: f64| {
            let [win, loss] =
                [-elo, elo].map(|elo| 1.0 / (1.0 + 10f64.powf((elo + draw_elo) / 400.0)));
            wins * win.ln() + losses * loss.ln() + draws * (1.0 - win - loss).ln()
        };
        let (found, expected) = (llr([2000, 6000, 2100]), likelihood(5.0) - likelihood(0.0));
        assert!((found - expected).abs() < 0.01, "{found} against {expected}");
        assert_eq!(llr([0, 50, 50]), 0.0);
    }
}
