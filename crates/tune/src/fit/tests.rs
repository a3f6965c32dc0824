//! Models too large for the exact curvature, on features that have nothing to do with chess.

use plylab_stats::Rng;

use super::*;
use crate::evaluation::Shape;

const ROWS_PER_CLUSTER: u32 = 3;
const FEATURES_PER_ROW: usize = 6;

struct Planted {
    truth: Vec<f64>,
    block: Block,
    spans: Vec<Span>,
}

impl Planted {
    fn new(slots: usize, clusters: u32) -> Self {
        let mut rng = Rng::new(1);
        let truth: Vec<_> = (0..2 * slots).map(|_| 0.3 * rng.normal()).collect();
        let (mut block, mut packer, mut spans) = (Block::default(), Packer::new(slots), Vec::new());
        for cluster in 0..clusters {
            spans.push(Span {
                block: 0,
                start: block.end(),
                rows: ROWS_PER_CLUSTER,
                cluster: Some(cluster),
            });
            let features =
                [0; FEATURES_PER_ROW].map(|_| (rng.index(slots), [1, -1, 2][rng.index(3)]));
            let luck = rng.unit();
            for _ in 0..ROWS_PER_CLUSTER {
                let (phase, mut log_odds) = (rng.unit(), 0.0);
                for (slot, count) in features {
                    packer.add(slot, count);
                    log_odds += f64::from(count)
                        * (phase * truth[2 * slot] + (1.0 - phase) * truth[2 * slot + 1]);
                }
                packer.finish(&mut block, f32::from(luck < sigmoid(log_odds)), 0.0, phase as f32);
            }
        }
        Self { truth, block, spans }
    }

    /// Each weight and its margin.
    fn fit(&self, max_exact: usize) -> Vec<(f64, f64)> {
        let slots = self.truth.len() / 2;
        let mut prior = Prior::default();
        prior.push_term(slots, Shape::Plain);
        let problem = Problem {
            training: &Sample::new(std::slice::from_ref(&self.block), self.spans.iter().copied()),
            validation: &Sample::empty(),
            start: &vec![0.0; 2 * slots],
            prior: &prior,
            strength: Some(10.0),
            scale: None,
            curves: &Curves::default(),
            core: &Core::new(&vec![1.0; slots], max_exact),
            seed: 1,
            watch: &Watch::default(),
        };
        let Fit { point, uncertainty, converged, .. } = problem.solve(|_| None).unwrap();
        assert!(converged && uncertainty.settled);
        let variance = |weight: usize| {
            uncertainty.deviations.iter().map(|all| all[weight].powi(2)).sum::<f64>()
        };
        (0..point.len())
            .map(|weight| (point[weight], uncertainty.reach * variance(weight).sqrt()))
            .collect()
    }
}

#[test]
fn the_large_model_path_agrees_with_the_exact_one() {
    let planted = Planted::new(100, 10_000);
    let (exact, large) = (planted.fit(MAX_EXACT), planted.fit(10));
    let mut ratios = 0.0;
    for ((value, margin), (other, other_margin)) in exact.iter().zip(&large) {
        assert!((value - other).abs() < 0.1 * margin, "{value} ± {margin}, {other}");
        ratios += other_margin / margin / exact.len() as f64;
    }
    // Random deviations pay for their noise with intervals 3% wider.
    assert!((1.0..1.07).contains(&ratios), "{ratios}");
}

#[test]
fn ten_thousand_weights_are_recovered_and_covered() {
    let planted = Planted::new(5_000, 300_000);
    let fitted = planted.fit(MAX_EXACT);
    let errors = || {
        fitted
            .iter()
            .zip(&planted.truth)
            .map(|((value, margin), truth)| ((value - truth).abs(), *margin))
    };
    let covered = errors().filter(|(error, margin)| error < margin).count() as f64 / 1e4;
    let mean_error = errors().map(|(error, _)| error).sum::<f64>() / 1e4;
    println!("10,000 weights: {covered:.3} covered, mean error {mean_error:.3}");
    assert!((0.93..0.97).contains(&covered) && mean_error < 0.12, "{covered} {mean_error}");
}
