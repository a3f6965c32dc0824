//! What users stored with any release opens in this one. `scripts/make-fixtures` makes a release's
//! folder in `tests/fixtures`, which never changes once that release is out.

use std::{collections::BTreeSet, fs, path::Path};

use serde_json::Value;

use crate::support::{Lab, repository};

const KINDS: [&str; 8] =
    ["analyse", "calibrate", "match", "pipeline", "puzzles", "sprt", "spsa", "tune"];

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
    let fixtures = repository("tests/fixtures");
    assert!(fixtures.join(env!("CARGO_PKG_VERSION")).exists(), "run scripts/make-fixtures");
    let copy = |release: fs::DirEntry| {
        let lab = Lab::new();
        copy_tree(&release.path(), &lab.path(""));
        lab
    };
    fs::read_dir(fixtures).unwrap().map(Result::unwrap).map(copy).collect()
}

fn json(lab: &Lab, file: &str) -> Value {
    serde_json::from_str(&lab.read(file)).unwrap()
}

fn numbers(text: &str) -> BTreeSet<&str> {
    let words = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty()).collect()
}

#[test]
fn a_run_of_each_kind_reports_the_figures_that_it_did_then() {
    for lab in releases() {
        let mut kinds = BTreeSet::new();
        for line in lab.read("answers.tsv").lines() {
            let (folder, then) = line.split_once('\t').unwrap();
            let now = lab.run(&format!("report {folder} --json")).exits(0).json();
            let now = now["answer"].as_str().unwrap();
            assert!(numbers(then).is_subset(&numbers(now)), "{folder}:\n{then}\n{now}");
            let manifest = json(&lab, &format!("{folder}/run.json"));
            kinds.insert(manifest["kind"].as_str().unwrap().to_owned());
        }
        assert!(KINDS.iter().all(|&kind| kinds.contains(kind)), "{kinds:?}");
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
