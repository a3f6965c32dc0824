//! A pipeline that is run again does only what a change calls for.

use std::fs;

use crate::support::{Lab, engine_binary};

const PIPELINE: &str = r#"format = 1
vars = { games = 60, seed = 1, nodes = 30, cores = 1, judge = "builtin" }

[[stage]]
name = "play"
command = "match"
engine = ["builtin", "builtin"]
no-pairs = true
games = "{games}"
seed = "{seed}"
nodes = 30
concurrency = "{cores}"

[[stage]]
name = "fit"
command = "tune"
files = "{play}/games.pgn"
terms = "material"

[[stage]]
name = "test"
command = "match"
engine = ["{judge},weights={fit}/weights.toml", "builtin"]
games = 2
nodes = "{nodes}"

[[stage]]
name = "count"
command = "pgn check"
files = "mine.pgn"
"#;

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("p.toml", PIPELINE);
    lab.write("mine.pgn", "1. e4 e5 *\n");
    lab
}

/// The action of each stage, and all the reasons.
fn plan(lab: &Lab, flags: &str) -> (String, String) {
    let plan = lab.run(&format!("run p.toml --out a,b --dry-run --json {flags}")).exits(0).json();
    let all = |key: &str| {
        let stages = plan["stages"].as_array().unwrap().iter();
        stages.map(|stage| stage[key].as_str().unwrap()).collect::<Vec<_>>().join(" ")
    };
    (all("action"), all("reason"))
}

fn run(lab: &Lab, flags: &str) -> String {
    lab.run(&format!("run p.toml --out a,b {flags}")).exits(0).stderr
}

#[test]
fn a_rerun_skips_what_is_current_and_redoes_what_depends_on_a_change() {
    let lab = lab();
    assert_eq!(plan(&lab, "").0, "run run run run");
    assert!(!lab.path("a,b").exists());
    run(&lab, "");
    let written = |file| fs::metadata(lab.path(file)).unwrap().modified().unwrap();
    let (played, report) = (written("a,b/play/summary.json"), lab.read("a,b/report.html"));
    assert_eq!(run(&lab, "").matches("skip, as it is current").count(), 4);
    assert_eq!(lab.read("a,b/report.html"), report);
    assert_eq!(plan(&lab, "--set cores=2").0, "skip skip skip skip");

    let (actions, reasons) = plan(&lab, "--set nodes=40");
    assert_eq!(actions, "skip skip redo skip");
    assert!(reasons.contains("nodes was 30, now 40"), "{reasons}");
    run(&lab, "--set nodes=40");
    assert!(lab.read("a,b/test/run.json").contains("nodes=40"));

    lab.write("mine.pgn", "1. e4 e5 *\n\n1. d4 *\n");
    let (actions, reasons) = plan(&lab, "--set nodes=40");
    assert_eq!(actions, "skip skip skip redo");
    assert!(reasons.ends_with("mine.pgn has changed"), "{reasons}");
    assert_eq!(written("a,b/play/summary.json"), played);
}

#[test]
fn work_is_extended_or_set_aside_and_never_lost() {
    let lab = lab();
    run(&lab, "");
    let journal = lab.read("a,b/play/journal.games");
    assert_eq!(plan(&lab, "--set games=80").0, "resume depends depends skip");
    assert!(run(&lab, "--set games=80").contains("fit: redo, as a,b/play/games.pgn has changed"));
    let longer = lab.read("a,b/play/journal.games");
    assert!(longer.starts_with(&journal) && longer.lines().count() == 80);

    assert_eq!(plan(&lab, "--set games=80 --set seed=2").0, "redo depends depends skip");
    run(&lab, "--set games=80 --set seed=2");
    assert_ne!(lab.read("a,b/play/journal.games"), longer);
    assert_eq!(run(&lab, "--set games=80").matches(": skip, ").count(), 4);
    assert_eq!(lab.read("a,b/play/journal.games"), longer);

    // The file comes back as it was, so what was made from it is still current.
    fs::remove_file(lab.path("a,b/play/games.pgn")).unwrap();
    let log = run(&lab, "--set games=80");
    assert!(log.contains("play: resume, as its games.pgn is missing") && log.contains("fit: skip"));
}

#[test]
fn the_folder_may_move_and_an_engine_s_files_count_by_their_contents() {
    let lab = lab();
    fs::copy(engine_binary(), lab.path("judge.exe")).unwrap();
    lab.run("run p.toml --out first --set judge=./judge.exe").exits(0);
    fs::rename(lab.path("first"), lab.path("a,b")).unwrap();
    assert_eq!(plan(&lab, "--set judge=./judge.exe").0, "skip skip skip skip");

    lab.write("a,b/fit/weights.toml", lab.read("a,b/fit/piece-values.toml") + "# edited\n");
    assert_eq!(plan(&lab, "--set judge=./judge.exe").0, "skip skip redo skip");
}
