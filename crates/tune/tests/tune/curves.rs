//! A planted evaluation with a quadratic term, fractional counts and a scale for the endgame. Its
//! tracer is a script that prints answers made here.

use plylab_stats::{Estimate, Rng};
use plylab_tune::{Settings, Unit};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::support::*;

const HEADER: &str = "\
curve danger max(x, 0)^2 / 256; max(x, 0) / 2
term material 5
term Space 1
term Attack 3 in danger
term Shelter 1 in danger
";

/// The pawn is worth 100 in both phases, so that it can be the unit.
const TRUTH: [[f64; 2]; 10] = [
    [100.0, 100.0],
    [320.0, 280.0],
    [330.0, 300.0],
    [480.0, 540.0],
    [950.0, 900.0],
    [40.0, -20.0],
    [60.0, 90.0],
    [35.0, 50.0],
    [80.0, 20.0],
    [-30.0, -40.0],
];
const SPACE: usize = 5;
const FIRST_CURVED: usize = 6;

/// One position's answer, and White's score in it.
fn position(rng: &mut Rng) -> (String, f64) {
    let (phase, scale) = (rng.index(25) as f64, [1.0, 0.5, 0.75][rng.index(3)]);
    let (mut counts, mut sums) = (String::new(), [0.0; 2]);
    for sign in [1.0, -1.0] {
        let mut danger = [0.0; 2];
        for (index, weight) in TRUTH.iter().enumerate() {
            let count = match index {
                1..SPACE => f64::from(rng.chance(0.1)),
                SPACE => rng.index(12) as f64 / 4.0,
                _ => rng.index(3) as f64,
            };
            counts += &format!(" {index}:{}", sign * count);
            let (sum, side) =
                if index < FIRST_CURVED { (&mut sums, sign) } else { (&mut danger, 1.0) };
            *sum = [0, 1].map(|phase| sum[phase] + side * count * weight[phase]);
        }
        sums[0] += sign * danger[0].max(0.0).powi(2) / 256.0;
        sums[1] += sign * danger[1].max(0.0) / 2.0;
    }
    let score = (sums[0] * phase + sums[1] * scale * (24.0 - phase)) / 24.0;
    (format!("{phase} 0 scale=1,{scale} score={score:.2}{counts}"), score)
}

struct Planted {
    lines: String,
    answers: String,
    folder: TempDir,
}

impl Planted {
    /// Games of one position. Every tenth has another before it, which the tracer skips.
    fn new(games: u64, seed: u64) -> Self {
        let (mut rng, mut lines, mut answers) = (Rng::new(seed), String::new(), String::new());
        for game in 0..games {
            let line = |result| format!("k7/8/8/8/8/8/8/K7 w - - c9 \"{result}\"; game {game};\n");
            if game % 10 == 0 {
                lines += &line("1-0");
                answers += "skip\n";
            }
            let (answer, score) = position(&mut rng);
            lines += &line(result(score, rng.unit()));
            answers += &(answer + "\n");
        }
        Self { lines, answers, folder: TempDir::new().unwrap() }
    }

    fn write(&self, name: &str, text: &str) -> std::path::PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        path
    }

    /// A file of the true weights.
    fn weights(&self) -> Option<std::path::PathBuf> {
        let (material, space) = (&TRUTH[..SPACE], TRUTH[SPACE]);
        let (attack, shelter) = (&TRUTH[FIRST_CURVED..9], TRUTH[9]);
        let text = format!(
            "material={material:?}\nSpace={space:?}\nAttack={attack:?}\nShelter={shelter:?}"
        );
        Some(self.write("weights.toml", &text))
    }

    fn settings(&self, change: impl FnOnce(&mut Settings)) -> Settings {
        let [header, answers] =
            [self.write("header", HEADER), self.write("answers", &self.answers)];
        let script = format!("cat {header:?}; if read fen; then cat {answers:?}; fi");
        settings(&[], |settings| {
            settings.tracer = Some(format!("sh {:?}", self.write("tracer.sh", &script)));
            (settings.validation, settings.prior) = (0.0, Some(0.0));
            change(settings);
        })
    }
}

/// Each fitted weight's estimate and its truth.
fn estimates(tuned: &Tuned) -> Vec<(Estimate, f64)> {
    let mut estimates = Vec::new();
    for (row, truth) in tuned.read("weights.csv").lines().skip(1).zip(TRUTH) {
        let cells: Vec<_> = row.split(',').skip(3).map(|cell| cell.parse().ok()).collect();
        for (cells, truth) in cells.chunks(3).zip(truth) {
            if let [Some(value), Some(low), Some(high)] = *cells {
                estimates.push((Estimate { value, ci95: [low, high] }, truth));
            }
        }
    }
    estimates
}

const TRUE_K: f64 = SCALE * 400.0 / std::f64::consts::LN_10;

#[test]
fn quadratic_weights_are_found_from_zero_and_covered() {
    const RUNS: u64 = 60;
    for (name, k) in [("K given", Some(TRUE_K)), ("the pawn as unit", None)] {
        let runs = (0..RUNS).into_par_iter().flat_map_iter(|seed| {
            let planted = Planted::new(10_000, seed);
            let tuned = tune(&planted.lines, &planted.settings(|settings| settings.k = k));
            assert!(tuned.summary.converged && tuned.summary.input.removed.by_tracer == 1_000);
            estimates(&tuned).split_off(2 * FIRST_CURVED)
        });
        let curved: Vec<_> = runs.collect();
        let covered = curved.iter().filter(|(estimate, truth)| estimate.covers(*truth)).count();
        let share = covered as f64 / curved.len() as f64;
        println!("curved weights, {name}: {share:.3} of {} covered", curved.len());
        assert!((0.92..0.98).contains(&share), "{name}: {share}");
        // The first is the middlegame's weight of 60, which goes through the parabola.
        let first = || curved.iter().step_by(8).map(|(estimate, _)| estimate);
        let mean = first().map(|estimate| estimate.value).sum::<f64>() / RUNS as f64;
        assert!((mean - 60.0).abs() < 3.0 && first().all(|one| one.margin() < 20.0), "{mean}");
    }
}

#[test]
fn a_frozen_weight_still_counts_in_its_curve() {
    let planted = Planted::new(30_000, 100);
    let settings = planted.settings(|settings| {
        (settings.terms, settings.weights) = (vec!["Attack".into()], planted.weights());
    });
    let tuned = tune(&planted.lines, &settings);
    let estimates = estimates(&tuned);
    assert_eq!(estimates.len(), 6);
    for (estimate, truth) in estimates {
        assert!((estimate.value - truth).abs() < 1.6 * estimate.margin(), "{estimate:?} {truth}");
    }
    let check = tuned.summary.traced.unwrap().check.unwrap();
    assert!((check.positions, check.mismatches) == (30_000, 0) && check.mean_error < 0.01);
}

#[test]
fn a_unit_that_moves_is_told_and_can_be_held() {
    let mut planted = Planted::new(30_000, 101);
    planted.answers = planted.answers.lines().map(without_score).collect();
    // The pawn starts a quarter too large for the other weights, so keeping it scales them all up.
    let weights = planted.weights().unwrap();
    let text = std::fs::read_to_string(&weights).unwrap().replace("[100.0, 100.0]", "[125, 125]");
    let fit = |unit| {
        let weights = Some(planted.write("weights.toml", &text));
        let tuned =
            tune(&planted.lines, &planted.settings(|it| (it.weights, it.unit) = (weights, unit)));
        let is_told =
            tuned.summary.warnings.iter().any(|text| text.starts_with("the unit moved by +"));
        (tuned.summary.unit.unwrap().change.unwrap(), is_told, estimates(&tuned)[6].0.value)
    };
    let ((moved, is_told, rook), held) = (fit(None), fit(Some(Unit::Hold)));
    assert!(is_told && (1.1..1.35).contains(&moved), "{moved}");
    assert!(held.0 == 1.0 && !held.1 && (held.2 - 480.0).abs() < 50.0, "{held:?}");
    assert!((rook / held.2 / moved - 1.0).abs() < 0.01, "{rook} {held:?}");
}

fn without_score(answer: &str) -> String {
    let words = answer.split(' ').filter(|word| !word.starts_with("score="));
    words.collect::<Vec<_>>().join(" ") + "\n"
}

#[test]
fn a_wrong_trace_stops_the_run_and_names_its_likely_term() {
    let mut planted = Planted::new(2_000, 102);
    let right = planted.answers.clone();
    let run = |planted: &Planted, tolerance| {
        let weights = planted.weights();
        let settings =
            planted.settings(|it| (it.weights, it.trace_tolerance) = (weights, tolerance));
        try_tune(&planted.lines, &settings, false)
    };
    planted.answers = right.replace(" 5:-", " 5:");
    let error = run(&planted, None).err().unwrap().to_string();
    assert!(error.contains("perhaps through `Space`") && error.contains("k7/8/8"), "{error}");
    assert!(run(&planted, Some(1e3)).is_ok());

    planted.answers = right.replacen(" 0 scale", " 50 scale", 3);
    let summary = run(&planted, None).unwrap().summary;
    assert!(summary.warnings.iter().any(|text| text.contains("in 3 of 2000 positions")));
    let worst = summary.traced.unwrap().check.unwrap().worst;
    let errors: Vec<_> = worst.iter().map(|worst| worst.error().round()).collect();
    assert_eq!(errors, [50.0, 50.0, 50.0, 0.0, 0.0]);

    let unchecked = tune(&planted.lines, &planted.settings(|_| {})).summary;
    assert!(unchecked.warnings.iter().any(|text| text.contains("were not checked")));
}
