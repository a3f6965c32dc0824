//! Whole tests, simulated through the code that stops a real one: `InOrder` and `SequentialTest`.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use plylab_stats::Outcome::{self, Draw, Loss, Win};
use plylab_stats::{InOrder, Model, Rng, SequentialTest, Sprt, Verdict};
use rayon::prelude::*;

const PAIRS: [[Outcome; 2]; 5] = [[Loss, Loss], [Loss, Draw], [Win, Loss], [Win, Draw], [Win, Win]];
const LEVEL: [f64; 5] = [0.05, 0.24, 0.42, 0.24, 0.05];
const RUNS: u64 = 1_500;

/// Three standard errors of a 5% rate over `RUNS` runs.
const TOLERANCE: f64 = 0.017;

/// `LEVEL`, tilted until it has exactly this strength.
fn pair_chances(model: Model, elo: f64) -> [f64; 5] {
    let tilted = |tilt: f64| {
        let raw: [f64; 5] = std::array::from_fn(|i| LEVEL[i] * (tilt * i as f64).exp());
        raw.map(|weight| weight / raw.iter().sum::<f64>())
    };
    let strength = |chances: [f64; 5]| {
        let moment = |power| (0..5).map(|i| chances[i] * (i as f64 / 4.0).powi(power)).sum::<f64>();
        let (mean, variance) = (moment(1), moment(2) - moment(1).powi(2));
        match model {
            Model::Logistic => 400.0 * (mean / (1.0 - mean)).log10(),
            Model::Normalized => 800.0 / 10f64.ln() * (mean - 0.5) / (2.0 * variance).sqrt(),
        }
    };
    let (mut low, mut high) = (-2.0, 2.0);
    for _ in 0..60 {
        let middle = f64::midpoint(low, high);
        *(if strength(tilted(middle)) < elo { &mut low } else { &mut high }) = middle;
    }
    tilted(low)
}

#[derive(Clone, Copy)]
struct Arena {
    in_flight: u64,
    /// How long a pair of each score takes, on average.
    durations: [f64; 5],
    in_start_order: bool,
}

const ONE_AT_A_TIME: Arena = Arena { in_flight: 1, durations: [1.0; 5], in_start_order: true };
const WINS_SOONER: Arena =
    Arena { in_flight: 2_048, durations: [1.0, 1.0, 1.0, 0.9, 0.9], in_start_order: true };
const DECISIVE_SOONER: Arena = Arena { durations: [0.5, 0.7, 1.0, 0.7, 0.5], ..WINS_SOONER };

impl Arena {
    fn run(&self, sprt: Sprt, chances: &[f64; 5], mut rng: Rng) -> SequentialTest {
        let mut test = SequentialTest::new(sprt);
        let (mut playing, mut finished) = (BinaryHeap::new(), InOrder::new());
        let (mut now, mut started) = (0, 0);
        while test.verdict() == Verdict::Undecided {
            while (playing.len() as u64) < self.in_flight {
                let cell = rng.weighted(chances);
                let duration = 1e6 * self.durations[cell] * (0.5 + rng.unit());
                playing.push(Reverse((now + duration as u64, started, cell)));
                started += 1;
            }
            let Reverse((end, index, cell)) = playing.pop().unwrap();
            now = end;
            let place = if self.in_start_order { index } else { finished.next_index() };
            finished.push(place, PAIRS[cell]);
            for pair in finished.ready() {
                test.push(pair);
            }
        }
        test
    }

    /// The share of tests that pass, and their mean length in games.
    fn simulate(&self, sprt: Sprt, elo: f64, seed: u64) -> (f64, f64) {
        let chances = pair_chances(sprt.model(), elo);
        let (passes, games) = (0..RUNS)
            .into_par_iter()
            .map(|run| self.run(sprt, &chances, Rng::stream(seed, run)))
            .map(|test| (u64::from(test.verdict() == Verdict::Passed), test.counts().games()))
            .reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
        (passes as f64 / RUNS as f64, games as f64 / RUNS as f64)
    }

    fn assert_error_rates(&self, name: &str, model: Model, seed: u64) {
        let sprt = Sprt::new(model, 0.0, 20.0, 0.05, 0.05).unwrap();
        // Pairs spread as two independent games would with this draw rate.
        let draw_rate = 1.0 - 8.0 * (2.0 * LEVEL[0] / 4.0 + 2.0 * LEVEL[1] / 16.0);
        for (elo, stream) in [(0.0, seed), (20.0, seed + 1)] {
            let (passed, games) = self.simulate(sprt, elo, stream);
            let forecast = sprt.forecast(elo, draw_rate);
            println!("{name}, {model} {elo}: {passed:.3} pass, {games:.0} games; {forecast:.2?}");
            assert!((passed - forecast.pass_chance).abs() < TOLERANCE, "{passed} pass at {elo}");
            assert!((games / forecast.games - 1.0).abs() < 0.1, "{games} games at {elo}");
        }
    }
}

#[test]
fn error_rates_are_alpha_and_beta() {
    ONE_AT_A_TIME.assert_error_rates("one at a time", Model::Normalized, 10);
    ONE_AT_A_TIME.assert_error_rates("one at a time", Model::Logistic, 20);
}

#[test]
fn error_rates_hold_with_thousands_in_flight_and_some_results_sooner() {
    WINS_SOONER.assert_error_rates("won pairs sooner", Model::Normalized, 30);
    DECISIVE_SOONER.assert_error_rates("decisive pairs sooner", Model::Normalized, 40);
}

#[test]
fn counting_in_finish_order_would_pass_worthless_changes() {
    let sprt = Sprt::new(Model::Normalized, 0.0, 20.0, 0.05, 0.05).unwrap();
    let (passed, _) = Arena { in_start_order: false, ..WINS_SOONER }.simulate(sprt, 0.0, 50);
    println!("won pairs sooner, in finish order: {passed:.3} pass");
    assert!(passed > 0.25, "{passed}");
}
