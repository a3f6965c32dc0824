use plylab_stats::{Rng, elo};

use super::{model::Finding, *};

/// A sharp parameter far from its best, a float, one that starts at its best, and an idle one.
const BEST: [f64; 3] = [150.0, 0.62, 200.0];

fn axes() -> Vec<Axis> {
    let whole = |start| Axis { start, max: 400.0, step: 20.0, ..Axis::default() };
    let float = Axis { start: 1.0, max: 2.0, step: 0.1, is_float: true, ..Axis::default() };
    vec![whole(260.0), float, whole(200.0), whole(100.0)]
}

/// The first has a cliff below its best, and the others are parabolas.
fn loss(values: &[f64]) -> f64 {
    let away = [(0, 80.0), (1, 0.1), (2, 20.0)].map(|(at, unit)| (values[at] - BEST[at]) / unit);
    40.0 * ((-away[0]).exp() + away[0] - 1.0) + 2.0 * (away[1].powi(2) + away[2].powi(2))
}

fn tune(axes: &[Axis], method: Method, seed: u64) -> Vec<Finding> {
    const PAIRS: u64 = 5_000;
    let (mut tuner, mut rng) = (Tuner::new(axes, method, Spsa::RATE, PAIRS, seed), Rng::new(seed));
    for pair in 0..PAIRS {
        assert!(tuner.horizon() >= pair + walk::LAG && tuner.players(tuner.horizon()).is_none());
        let players = tuner.players(pair).unwrap();
        let chance = elo::to_score(loss(&players[1]) - loss(&players[0]));
        let lead = (0..2).map(|_| if rng.chance(chance) { 1.0 } else { -1.0 }).sum();
        tuner.learn(Some(&players), lead);
    }
    tuner.findings()
}

#[test]
fn the_model_finds_planted_optima_within_its_intervals_and_sees_no_effect_of_an_idle_parameter() {
    let runs: Vec<_> = (0..20).map(|seed| tune(&axes(), Method::Model, seed)).collect();
    let values = |run: &Vec<Finding>| run.iter().map(|it| it.value).collect::<Vec<_>>();
    let left = runs.iter().map(|run| loss(&values(run))).sum::<f64>() / 20.0;
    assert!(left < 2.0, "{left} Elo are left of 54");

    let holds = |(finding, best): (&Finding, f64)| Some((finding.ci95?, best));
    let intervals: Vec<_> =
        runs.iter().flat_map(|run| run.iter().zip(BEST)).flat_map(holds).collect();
    let covered =
        intervals.iter().filter(|([low, high], best)| (low..=high).contains(&best)).count();
    assert!(intervals.len() >= 50 && 10 * covered >= 9 * intervals.len(), "{intervals:?}");
    assert!(runs.iter().filter(|run| run[3].ci95.is_some()).count() <= 1);
}

#[test]
fn the_pairs_of_a_plain_run_are_fitted_too() {
    let mut axes = axes();
    axes[1].start = 1.8;
    let [low, high] = tune(&axes, Method::Plain, 1)[1].ci95.unwrap();
    assert!(low <= BEST[1] && (BEST[1]..1.0).contains(&high), "{low} to {high}");
}

#[test]
fn without_games_a_value_stays_at_its_start_however_near_a_bound() {
    let axes = [0.0, 6.0, 200.0, 390.0].map(|start| Axis { start, ..axes().remove(0) });
    let findings = Tuner::new(&axes, Method::Model, Spsa::RATE, 1, 1).findings();
    for (axis, finding) in axes.iter().zip(findings) {
        assert_eq!((finding.value, finding.ci95), (axis.start, None));
    }
}
