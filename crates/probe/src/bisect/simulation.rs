//! Whole bisections, with games drawn from a known truth. `--nocapture` shows what they measure.

use plylab_formats::bisect::BisectVerdict;
use plylab_stats::{Mean, Model, Pentanomial, Rng, Sprt, Verdict, elo, wilson};
use rayon::prelude::*;

use super::{
    history::Graph,
    inquiry::{Belief, Inquiry, Step},
    posterior::{MAX_LOSS, NO_LOSS_PRIOR},
};

const MIN_LOSS: f64 = 5.0;

/// The pairs of two equal engines at a short clock.
const LEVEL: [f64; 5] = [0.05, 0.24, 0.42, 0.24, 0.05];

/// `LEVEL`, tilted until it has this lead.
fn chances(lead: f64) -> [f64; 5] {
    let tilted = |tilt: f64| std::array::from_fn(|cell| LEVEL[cell] * (tilt * cell as f64).exp());
    let score = |weights: [f64; 5]| {
        (0..5).map(|cell| weights[cell] * cell as f64).sum::<f64>()
            / 4.0
            / weights.iter().sum::<f64>()
    };
    let mut tilt = 0.0;
    for halving in 0..40 {
        let step = 8.0 / 2f64.powi(halving);
        tilt += if score(tilted(tilt)) < elo::to_score(lead) { step } else { -step };
    }
    tilted(tilt)
}

fn draw(chances: &[f64; 5], pairs: u64, rng: &mut Rng) -> Pentanomial {
    let mut cells = [0; 5];
    (0..pairs).for_each(|_| cells[rng.weighted(chances)] += 1);
    Pentanomial::new(cells)
}

fn line(commits: usize) -> Graph {
    Graph::new(&(0..commits).map(|parent| vec![parent]).collect::<Vec<_>>())
}

/// A loss at a commit, in a history of which some commits do not build.
#[derive(Clone, Copy, Default)]
struct Truth<'a> {
    culprit: Option<usize>,
    loss: f64,
    broken: &'a [usize],
    /// The Elo that each commit gains besides, which the model knows nothing of.
    drift: &'a [f64],
}

impl Truth<'_> {
    /// What is believed at the verdict, or after `most` games, and the games played.
    fn bisect(&self, graph: &Graph, confidence: f64, most: u64, rng: &mut Rng) -> (Belief, u64) {
        let mut inquiry = Inquiry::new(graph, MIN_LOSS);
        loop {
            let (belief, games) = (inquiry.belief(), inquiry.evidence.games());
            if belief.verdict(confidence) != BisectVerdict::Undecided || games >= most {
                return (belief, games);
            }
            let (pairing, pairs) = inquiry.next_batch(&belief, 16);
            let changes = (1..)
                .zip(self.drift.iter().copied())
                .chain(self.culprit.map(|it| (it, -self.loss)));
            let lead = changes.filter(|it| graph.separates(pairing, it.0)).map(|it| it.1).sum();
            let pairs = draw(&chances(lead), pairs, rng);
            inquiry.add(match pairing.into_iter().find(|commit| self.broken.contains(commit)) {
                Some(commit) => Step::Skipped { commit, cause: String::new() },
                None => Step::Played { pairing, pairs, forfeits: 0 },
            });
        }
    }

    /// The probability stated for the likeliest answer, and whether that is the truth.
    fn judge(&self, belief: &Belief) -> (f64, bool) {
        if belief.posterior.no_loss > belief.probability {
            (belief.posterior.no_loss, self.culprit.is_none())
        } else {
            (belief.probability, self.culprit.is_some_and(|it| belief.likeliest.contains(&it)))
        }
    }
}

fn runs<T: Send>(count: u64, run: impl Fn(&mut Rng) -> T + Sync) -> Vec<T> {
    (0..count).into_par_iter().map(|number| run(&mut Rng::stream(1, number))).collect()
}

/// Fails unless `hits` is within three standard errors of what was `stated`.
fn assert_calibrated(what: &str, claims: impl Iterator<Item = (f64, bool)>) {
    let (stated, hits): (Vec<f64>, Vec<bool>) = claims.unzip();
    let (count, hits) = (stated.len() as u64, hits.iter().filter(|&&hit| hit).count() as u64);
    let (stated, right) = (Mean::from_iter(stated).mean(), wilson(hits, count));
    println!("{what}: stated {stated:.3}, right {:.3} {:.3?} of {count}", right.value, right.ci95);
    let error = (stated * (1.0 - stated) / count as f64).sqrt();
    assert!((right.value - stated).abs() < 3.0 * error, "{what}");
}

#[test]
fn a_stated_probability_is_right_that_often_and_the_interval_covers_the_loss() {
    let graph = line(16);
    for (what, most) in [("at the verdict", u64::MAX), ("after 256 games", 256)] {
        let results = runs(1000, |rng| {
            let culprit = (!rng.chance(NO_LOSS_PRIOR)).then(|| 1 + rng.index(16));
            let loss = MIN_LOSS * (MAX_LOSS / MIN_LOSS).powf(rng.unit());
            let truth = Truth { culprit, loss, ..Truth::default() };
            let (belief, _) = truth.bisect(&graph, 0.95, most, rng);
            (truth.judge(&belief), culprit.map(|_| belief.posterior.loss.covers(loss)))
        });
        assert_calibrated(what, results.iter().map(|result| result.0));
        let covered = results.iter().filter_map(|result| Some((0.95, result.1?)));
        assert_calibrated(&format!("the loss {what}"), covered);
    }
}

#[test]
fn without_a_loss_a_commit_is_seldom_accused() {
    let graph = line(16);
    let results = runs(200, |rng| Truth::default().bisect(&graph, 0.95, u64::MAX, rng));
    let accused = results.iter().filter(|(belief, _)| belief.probability >= 0.95).count();
    let games: Mean = results.iter().map(|&(_, games)| games as f64).collect();
    println!("no loss: {accused} of 200 accuse a commit; games {:.0?}", games.estimate());
    assert!(accused <= 30, "{accused}");
}

#[test]
fn commits_that_cannot_play_share_the_blame_with_the_next_that_can() {
    // 2 and 3 are a branch from 1, and 6 a branch from before the good revision.
    let parents = [&[0][..], &[1], &[2], &[1], &[4, 3], &[], &[5, 6], &[7], &[8]];
    let graph = Graph::new(&parents.map(Vec::from));
    for (culprit, broken, blamed) in [
        (3, &[][..], &[3][..]),
        (4, &[], &[4]),
        (5, &[], &[5]),
        (6, &[], &[6, 7]),
        (2, &[2], &[2, 3]),
        (9, &[7, 8], &[6, 7, 8, 9]),
    ] {
        let truth = Truth { culprit: Some(culprit), loss: 100.0, broken, drift: &[] };
        let (belief, _) = truth.bisect(&graph, 0.9999, u64::MAX, &mut Rng::new(1));
        assert_eq!(belief.likeliest, blamed);
    }
}

#[test]
fn a_loss_is_found_among_commits_that_gain_a_little() {
    let graph = line(16);
    let results = runs(200, |rng| {
        let drift = [(); 16].map(|()| 3.0 * rng.unit());
        let truth =
            Truth { culprit: Some(1 + rng.index(16)), loss: 50.0, broken: &[], drift: &drift };
        truth.judge(&truth.bisect(&graph, 0.95, u64::MAX, rng).0).1
    });
    let right = results.iter().filter(|&&is_right| is_right).count();
    println!("50 Elo among gains of 0 to 3: right {right} of 200");
    assert!(right >= 180, "{right}");
}

/// Halves 16 commits by four SPRTs of 0 against `−bound`, which together err 5% of the time there.
fn by_sprts(culprit: usize, loss: f64, bound: f64, rng: &mut Rng) -> (bool, u64) {
    let sprt = Sprt::new(Model::Logistic, -bound, 0.0, 0.0125, 0.0125).unwrap();
    let (mut good, mut bad, mut games, weaker) = (0usize, 16, 0, chances(-loss));
    while bad - good > 1 {
        let (middle, mut pairs) = (good.midpoint(bad), Pentanomial::default());
        let has_loss = (good + 1..=middle).contains(&culprit);
        while sprt.verdict(sprt.llr(&pairs)) == Verdict::Undecided {
            pairs += draw(if has_loss { &weaker } else { &LEVEL }, 1 + pairs.total() / 200, rng);
        }
        *(if sprt.llr(&pairs) > 0.0 { &mut good } else { &mut bad }) = middle;
        games += pairs.games();
    }
    (bad == culprit, games)
}

#[test]
fn it_takes_fewer_games_than_halving_by_sprts_that_do_not_know_the_loss_either() {
    let graph = line(16);
    for loss in [10.0, 30.0, 100.0] {
        let measure = |what: &str, method: &(dyn Fn(usize, &mut Rng) -> (bool, u64) + Sync)| {
            let results = runs(200, |rng| method(1 + rng.index(16), rng));
            let right = results.iter().filter(|result| result.0).count();
            let games: Mean = results.iter().map(|result| result.1 as f64).collect();
            let margin = games.estimate().unwrap().margin();
            println!(
                "{loss} Elo, {what}: {:.0} ± {margin:.0} games, right {right} of 200",
                games.mean()
            );
            (right, games.mean())
        };
        let (right, games) = measure("bisect", &|culprit, rng| {
            let truth = Truth { culprit: Some(culprit), loss, ..Truth::default() };
            let (belief, games) = truth.bisect(&graph, 0.95, u64::MAX, rng);
            (truth.judge(&belief).1, games)
        });
        let (_, unknown) = measure("SPRTs", &|culprit, rng| by_sprts(culprit, loss, MIN_LOSS, rng));
        measure("SPRTs that know the loss", &|culprit, rng| by_sprts(culprit, loss, loss, rng));
        assert!(right >= 180 && games < unknown, "{loss}");
    }
}
