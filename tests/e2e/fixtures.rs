//! What users stored with any release opens in this one. `scripts/make-fixtures` makes a release's
//! folder in `tests/fixtures`, which never changes once that release is out.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;

use crate::support::{Lab, repository};

const KINDS: [&str; 8] =
    ["analyse", "calibrate", "match", "pipeline", "puzzles", "sprt", "spsa", "tune"];
/// The kinds of run that the first release lacks.
const LATER_KINDS: [&str; 5] = ["bisect", "datagen", "suite", "table", "train"];

fn copy_tree(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy_tree(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

/// A copy of each release's files.
pub(crate) fn releases() -> Vec<Lab> {
    releases_but(None)
}

/// The first release has no queue, no training and no person's levels.
fn later_releases() -> Vec<Lab> {
    releases_but(Some("0.1.0"))
}

fn releases_but(left_out: Option<&str>) -> Vec<Lab> {
    let fixtures = repository("tests/fixtures");
    assert!(fixtures.join(env!("CARGO_PKG_VERSION")).exists(), "run scripts/make-fixtures");
    let copy = |release: fs::DirEntry| {
        let lab = Lab::new();
        copy_tree(&release.path(), &lab.path(""));
        lab
    };
    let all = fs::read_dir(fixtures).unwrap().map(Result::unwrap);
    all.filter(|release| release.file_name().to_str() != left_out).map(copy).collect()
}

fn json(lab: &Lab, file: &str) -> Value {
    serde_json::from_str(&lab.read(file)).unwrap()
}

/// A figure of a report's answer: its folder, its name in that folder's `summary.json`, the words
/// around it today, and the factor that it is shown with.
const FIGURES: [(&str, &str, &str, f64); 21] = [
    ("analyse", "/games", "played {} games", 1.0),
    ("analyse", "/accuracy", "with {}% accuracy", 1.0),
    ("match", "/elo", ": {} Elo", 1.0),
    ("match", "/games", "over {} games", 1.0),
    ("puzzles", "/mined", "Of {} puzzles", 1.0),
    ("puzzles", "/games", "from {} games", 1.0),
    ("puzzles", "/kept", ", {} are kept", 1.0),
    ("puzzles", "/under_1000", "and {} of those", 1.0),
    ("shard-1", "/games", "over {} games", 1.0),
    ("sprt", "/games", "after {} games", 1.0),
    ("sprt", "/elo", "at {} Elo", 1.0),
    ("spsa", "/games", "After {} games", 1.0),
    ("tournament", "/games", "After {} games", 1.0),
    ("tournament", "/ratings/players/0/elo", "leads at {} Elo", 1.0),
    ("tournament", "/ratings/players/0/elo_ci95/0", "Elo ({} to", 1.0),
    ("tournament", "/ratings/players/0/elo_ci95/1", " to {})", 1.0),
    ("tournament", "/ratings/players/0/los_next", "is {}% likely", 100.0),
    ("tune", "/piece_values/knight/value", "knight is worth {} pawns", 1.0),
    ("tune", "/piece_values/bishop/value", "a bishop {},", 1.0),
    ("tune", "/piece_values/rook/value", "a rook {} and", 1.0),
    ("tune", "/piece_values/queen/value", "a queen {}", 1.0),
];

/// The number that `text` starts with, its last digit's worth, and the rest of the text.
fn number(text: &str) -> Option<(f64, f64, &str)> {
    let end = text.find(|c: char| !c.is_ascii_digit() && !"+−.".contains(c)).unwrap_or(text.len());
    let digits = text[..end].trim_end_matches('.');
    let decimals = digits.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let value = digits.replace('−', "-").parse().ok()?;
    Some((value, 0.1_f64.powi(decimals as i32), &text[digits.len()..]))
}

/// The signed numbers of a sentence, in order.
fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', '(']).filter_map(|word| Some(number(word)?.0)).collect()
}

fn answer(lab: &Lab, folder: &str) -> String {
    lab.run(&format!("report {folder} --json")).exits(0).json()["answer"].as_str().unwrap().into()
}

#[test]
fn each_figure_of_an_answer_is_the_one_of_that_name_in_the_stored_summary() {
    for lab in releases() {
        for figures in FIGURES.chunk_by(|a, b| a.0 == b.0) {
            let folder = figures[0].0;
            let (stored, now) =
                (json(&lab, &format!("{folder}/summary.json")), answer(&lab, folder));
            for &(_, name, words, factor) in figures {
                let (before, after) = words.split_once("{}").unwrap();
                let (shown, unit, _) = now
                    .match_indices(before)
                    .filter_map(|(at, _)| number(&now[at + before.len()..]))
                    .find(|(.., rest)| rest.starts_with(after))
                    .unwrap_or_else(|| panic!("{folder}: no {words:?} in {now:?}"));
                let then = factor * stored.pointer(name).and_then(Value::as_f64).unwrap();
                assert!((shown - then).abs() <= unit / 2.0, "{folder}{name} was {then}: {now}");
            }
        }
    }
}

#[test]
fn each_run_reports_the_numbers_that_it_did_then_with_their_signs_and_in_order() {
    for lab in releases() {
        for line in lab.read("answers.tsv").lines() {
            let (folder, then) = line.split_once('\t').unwrap();
            let now = answer(&lab, folder);
            // An answer may have gained figures since.
            let mut left = numbers(&now).into_iter();
            let is_kept = numbers(then).into_iter().all(|then| left.any(|now| now == then));
            assert!(is_kept, "{folder}:\n{then}\n{now}");
        }
    }
}

#[test]
fn each_release_has_a_run_of_every_kind_that_it_knew() {
    for (labs, expected) in [(releases(), &KINDS[..]), (later_releases(), &LATER_KINDS)] {
        for lab in labs {
            let kind = |line: &str| {
                let folder = line.split_once('\t').unwrap().0;
                json(&lab, &format!("{folder}/run.json"))["kind"].as_str().unwrap().to_owned()
            };
            let kinds: BTreeSet<_> = lab.read("answers.tsv").lines().map(kind).collect();
            assert!(expected.iter().all(|&kind| kinds.contains(kind)), "{kinds:?}");
        }
    }
}

#[test]
fn journals_give_the_games_and_the_result_that_they_did_then() {
    for lab in releases() {
        let merged = lab.run("merge shard-1 shard-2 --out merged --json").exits(3).json();
        let then = json(&lab, "sprt/summary.json");
        for key in ["games", "wins", "draws", "losses", "pentanomial", "verdict"] {
            assert_eq!(merged[key], then[key], "{key}");
        }
        assert_eq!(lab.games("merged"), lab.games("sprt"));
    }
}

#[test]
fn weights_levels_and_pipelines_still_run() {
    for lab in releases() {
        let players = "--engine builtin,weights=tune/weights.toml \
                       --engine builtin,level=500,levels=levels.toml";
        let summary = lab.run(&format!("match {players} --nodes 2000 --games 4 --json")).exits(0);
        assert_eq!(summary.json()["losses"], 0);

        // Another build of the engine plays its stage again, and a finished stage is kept.
        let plan = lab.run("run pipeline.toml --out pipeline --dry-run --json").exits(0).json();
        let action = &plan["stages"][0]["action"];
        assert!(action == "skip" || action == "redo", "{plan}");
        lab.run("run pipeline.toml --out pipeline").exits(0);
    }
}

#[test]
fn training_data_and_networks_are_read_whole_and_still_play() {
    for lab in later_releases() {
        let (then, now) =
            (json(&lab, "datagen/summary.json"), lab.run("data check datagen/games.viri --json"));
        let now = now.exits(0).json();
        for key in ["games", "positions"] {
            assert!(then[key].is_u64() && now[key] == then[key], "{key}: {now}");
        }

        // The two files hold one network, so each pair is the same game twice.
        let players = "--engine builtin,network=train/network.nnue \
                       --engine builtin,network=train/quantised.bin";
        let summary = lab.run(&format!("match {players} --nodes 200 --games 8 --json")).exits(0);
        assert_eq!(summary.json()["pentanomial"], serde_json::json!([0, 0, 4, 0, 0]));
    }
}

#[test]
fn a_network_with_threats_keeps_its_scores() {
    for lab in later_releases() {
        let network = plylab_engine::nnue::Network::load(lab.path("threats.nnue")).unwrap();
        let scores = lab.read("threats.csv");
        assert!(network.architecture().sees_threats() && scores.lines().count() > 10);
        for (fen, score) in scores.lines().map(|line| line.split_once(',').unwrap()) {
            assert_eq!(network.evaluate(&fen.parse().unwrap()).to_string(), score, "{fen}");
        }
    }
}

#[test]
fn a_persons_bot_keeps_their_name() {
    for lab in later_releases() {
        let players = "--engine builtin,levels=levels.toml --engine builtin,level=500";
        let summary = lab.run(&format!("match {players} --games 2 --json")).exits(0).json();
        assert_eq!(summary["players"][0]["name"], "like Learner");
    }
}

#[test]
fn jobs_that_were_waiting_in_a_queue_run_in_their_order() {
    for lab in later_releases() {
        lab.run("queue run --queue queue").exits(0);
        assert_eq!(lab.games("queued").len(), 2);
        assert!(lab.read("queue/job-2/output.log").contains("2 games read"));
    }
}
