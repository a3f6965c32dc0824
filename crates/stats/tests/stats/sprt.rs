use std::path::PathBuf;

use plylab_stats::{
    Counts, Model, Outcome, Pentanomial, Rng, SequentialTest, Sprt, Trinomial, Verdict,
};
use serde_json::Value;

fn sprt(model: Model, elo0: f64, elo1: f64) -> Sprt {
    Sprt::new(model, elo0, elo1, 0.05, 0.05).unwrap()
}

fn check_vector<const N: usize>(vector: &Value) {
    let test: Sprt = serde_json::from_value(vector.clone()).unwrap();
    let counts: Counts<N> = serde_json::from_value(vector["counts"].clone()).unwrap();
    let (llr, estimate) = (test.llr(&counts), counts.normal_estimate());
    let close = |got: f64, pointer: &str, tolerance: f64| {
        let want = vector.pointer(pointer).and_then(Value::as_f64).unwrap();
        assert!((got - want).abs() <= tolerance, "{}{pointer}: {got}, not {want}", vector["id"]);
    };
    match vector["llr_sign"].as_f64() {
        Some(sign) => assert!(llr.is_finite() && llr * sign > 0.0, "{}: {llr}", vector["id"]),
        None => close(llr, "/llr", 1e-4),
    }
    close(test.lower(), "/lower", 1e-4);
    close(test.upper(), "/upper", 1e-4);
    close(estimate.los, "/los", 1e-4);
    close(estimate.elo, "/elo", 0.01);
    close(estimate.elo_ci95[0], "/elo_ci95/0", 0.01);
    close(estimate.elo_ci95[1], "/elo_ci95/1", 0.01);
    close(estimate.nelo, "/nelo", 0.01);
}

#[test]
#[ignore = "needs the shared cases"]
fn every_reference_vector_matches() {
    let beside = || PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared");
    let shared = std::env::var_os("PLYLAB_SHARED").map_or_else(beside, PathBuf::from);
    let text = std::fs::read_to_string(shared.join("cases/sprt/vectors.json")).unwrap();
    let vectors: Vec<Value> = serde_json::from_str(&text).unwrap();
    assert!(!vectors.is_empty());
    for vector in &vectors {
        match vector["counts"].as_array().unwrap().len() {
            3 => check_vector::<3>(vector),
            _ => check_vector::<5>(vector),
        }
    }
}

#[test]
fn without_draws_the_logistic_llr_is_the_binomial_one() {
    let chance = 1.0 / (1.0 + 10f64.powf(-20.0 / 400.0));
    let binomial = 560.0 * (chance / 0.5).ln() + 440.0 * ((1.0 - chance) / 0.5).ln();
    let llr = sprt(Model::Logistic, 0.0, 20.0).llr(&Trinomial::new([440, 0, 560]));
    assert!((llr - binomial).abs() < 1e-4, "{llr} against {binomial}");
}

#[test]
fn every_figure_is_finite_for_any_counts_and_bounds() {
    let sizes = [0, 0, 0, 1, 2, 50, 10_000, 1_000_000_000_000, u64::MAX];
    let bounds = [-2000.0, -700.0, -230.0, -5.0, 0.0, 0.01, 5.0, 240.0, 900.0, 2000.0];
    let mut rng = Rng::new(1);
    for _ in 0..3_000 {
        let counts = Pentanomial::new(std::array::from_fn(|_| *rng.choose(&sizes).unwrap()));
        let low = rng.index(bounds.len() - 1);
        let high = low + 1 + rng.index(bounds.len() - 1 - low);
        let model = *rng.choose(&[Model::Normalized, Model::Logistic]).unwrap();
        let test = sprt(model, bounds[low], bounds[high]);
        let estimate = counts.estimate();
        let figures = [test.llr(&counts), test.games_left(&counts), estimate.los, estimate.nelo];
        let mut all = figures.iter().chain(&estimate.elo_ci95).chain(&estimate.nelo_ci95);
        assert!(all.all(|x| x.is_finite()), "{counts} {test:?}: {figures:?}");
    }
}

#[test]
fn unusable_bounds_are_refused_by_name() {
    let error = |elo0, elo1, alpha, beta| {
        Sprt::new(Model::Normalized, elo0, elo1, alpha, beta).unwrap_err().to_string()
    };
    assert!(error(5.0, 5.0, 0.05, 0.05).contains("elo1 (5) must be above elo0 (5)"));
    assert!(error(f64::NAN, 5.0, 0.05, 0.05).starts_with("elo0"));
    assert!(error(0.0, f64::INFINITY, 0.05, 0.05).starts_with("elo1"));
    assert!(error(0.0, 5.0, 0.0, 0.05).starts_with("alpha"));
    assert!(error(0.0, 5.0, 0.05, f64::NAN).starts_with("beta"));
    assert!(error(0.0, 5.0, 0.5, 0.5).contains("sum"));
}

#[test]
fn a_decided_test_takes_no_more_pairs() {
    let mut test = SequentialTest::new(sprt(Model::Normalized, 0.0, 20.0));
    while test.push([Outcome::Loss, Outcome::Draw]) == Verdict::Undecided {}
    let (counts, llr) = (*test.counts(), test.llr());
    assert_eq!(test.push([Outcome::Win; 2]), Verdict::Failed);
    assert_eq!((*test.counts(), test.llr(), test.games_left()), (counts, llr, 0.0));
}

#[test]
fn the_usual_bounds_take_the_known_number_of_games() {
    let test = sprt(Model::Normalized, 0.0, 5.0);
    for (elo, games, chance) in [(0.0, 25_600.0, 0.05), (2.5, 41_900.0, 0.5), (5.0, 25_600.0, 0.95)]
    {
        let forecast = test.forecast(elo, 0.5);
        assert!((forecast.games - games).abs() < 50.0, "{forecast:?}");
        assert!((forecast.pass_chance - chance).abs() < 1e-9, "{forecast:?}");
    }
    assert!((test.games_left(&Pentanomial::default()) - 41_900.0).abs() < 50.0);
}
