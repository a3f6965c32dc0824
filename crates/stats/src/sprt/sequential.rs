//! A test in progress.

use super::{Sprt, Verdict};
use crate::{Counts, Outcome, Trinomial};

/// A test that is fed results in the order they started (see [`InOrder`](crate::InOrder)), and
/// takes no more once it has a verdict. `SequentialTest<3>` takes single games instead of pairs.
///
/// ```
/// use plylab_stats::{Model, Outcome, SequentialTest, Sprt, Verdict};
///
/// let mut test: SequentialTest = SequentialTest::new(Sprt::new(Model::Normalized, 0.0, 20.0, 0.05, 0.05)?);
/// while test.push([Outcome::Win, Outcome::Draw]) == Verdict::Undecided {}
/// assert_eq!(test.verdict(), Verdict::Passed);
/// # Ok::<(), plylab_stats::SprtError>(())
/// ```
#[derive(Clone, Debug)]
pub struct SequentialTest<const N: usize = 5> {
    sprt: Sprt,
    counts: Counts<N>,
    /// The same as single games, which BayesElo needs for the draw rate.
    games: Trinomial,
    llr: f64,
    verdict: Verdict,
}

impl SequentialTest<5> {
    /// Counts the tested player's results in the next pair, unless the test is already decided.
    pub fn push(&mut self, pair: [Outcome; 2]) -> Verdict {
        self.update(&pair, |counts| counts.add(pair))
    }
}

impl SequentialTest<3> {
    /// Counts the tested player's result in the next game, unless the test is already decided.
    pub fn push_game(&mut self, outcome: Outcome) -> Verdict {
        self.update(&[outcome], |counts| counts.add(outcome))
    }
}

impl<const N: usize> SequentialTest<N> {
    /// A test with no games yet.
    pub fn new(sprt: Sprt) -> Self {
        let (counts, games) = Default::default();
        Self { sprt, counts, games, llr: 0.0, verdict: Verdict::Undecided }
    }

    /// A test that has been fed these results, which are `games` as single games.
    #[doc(hidden)]
    pub fn after(sprt: Sprt, counts: Counts<N>, games: Trinomial) -> Self {
        let mut test = Self { games, ..Self::new(sprt) };
        test.update(&[], |own| *own = counts);
        test
    }

    fn update(&mut self, games: &[Outcome], count: impl FnOnce(&mut Counts<N>)) -> Verdict {
        if self.verdict == Verdict::Undecided {
            count(&mut self.counts);
            games.iter().for_each(|&outcome| self.games.add(outcome));
            self.llr = match self.sprt.bayesian {
                true => {
                    self.sprt.in_logistic_elo(&self.games).map_or(0.0, |it| it.llr(&self.games))
                }
                false => self.sprt.llr(&self.counts),
            };
            self.verdict = self.sprt.verdict(self.llr);
        }
        self.verdict
    }

    /// The hypotheses.
    pub fn sprt(&self) -> &Sprt {
        &self.sprt
    }

    /// The results up to and including the deciding one.
    pub fn counts(&self) -> &Counts<N> {
        &self.counts
    }

    /// The log-likelihood ratio of those results.
    pub fn llr(&self) -> f64 {
        self.llr
    }

    /// Where the test stands.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// See [`Sprt::games_left`].
    pub fn games_left(&self) -> f64 {
        match self.sprt.bayesian.then(|| self.sprt.in_logistic_elo(&self.games)).flatten() {
            Some(sprt) => sprt.games_left(&self.games),
            None => self.sprt.games_left(&self.counts),
        }
    }
}
