//! A run that is split and merged equals the run in one piece.

use serde_json::Value;

use crate::support::Lab;

const SPRT: &str =
    "sprt --base builtin,nodes=100 --new builtin,nodes=400 --elo1 60 --max-games 300";
const LEAGUE: &str =
    "match --engine builtin --engine builtin,nodes=20 --engine builtin,nodes=80 --nodes 40";

/// Runs every shard of `command`, in the folders `s1`, `s2` and so on.
fn run_shards(lab: &Lab, command: &str, count: u32) {
    for index in 1..=count {
        let shard = lab.run(&format!("{command} --shard {index}/{count} --out s{index} --json"));
        assert_eq!(shard.exits(0).json().get("verdict"), None);
    }
}

/// Without what tells how it was run.
pub(crate) fn result(mut summary: Value) -> Value {
    for key in ["pace", "parts", "warnings", "searched"] {
        summary.as_object_mut().unwrap().remove(key);
    }
    summary
}

fn cut(lab: &Lab, journal: &str, keep: impl Fn(u64) -> bool) {
    let number = |line: &str| serde_json::from_str::<Value>(&line[9..]).unwrap()["number"].as_u64();
    let text = lab.read(journal);
    lab.write(
        journal,
        text.split_inclusive('\n').filter(|line| keep(number(line).unwrap())).collect::<String>(),
    );
}

#[test]
fn a_merged_sprt_has_the_same_games_and_stops_at_the_same_pair() {
    let lab = Lab::new();
    let whole = result(lab.run(&format!("{SPRT} --out whole --json")).exits(0).json());
    let decided = whole["games"].as_u64().unwrap();
    assert!((10..280).contains(&decided), "{decided}");
    run_shards(&lab, SPRT, 3);
    assert_eq!(result(lab.run("merge s3 s1 s2 --out all --json").exits(0).json()), whole);
    assert_eq!(lab.games("all"), lab.games("whole"));
    assert!(lab.read("all/report.html").contains("shard 2/3"));
    assert!(lab.read("s2/report.html").contains("This is shard 2/3 alone"));

    cut(&lab, "s2/journal.games", |game| game <= decided);
    assert_eq!(result(lab.run("merge s1 s2 s3 --out early --json").exits(0).json()), whole);

    // Shard 2 has the pairs 2, 5, 8 and so on. Without half of the fifth, four pairs count.
    cut(&lab, "s2/journal.games", |game| game <= 9);
    let open = lab.run("merge s1 s2 s3 --out open --json").exits(3);
    assert_eq!(open.says("shard 2/3 is unfinished: s2 has 3 of its 100 games").json()["games"], 8);
    lab.run(&format!("{SPRT} --shard 2/3 --out s2")).exits(0);
    assert_eq!(result(lab.run("merge s1 s2 s3 --out open --json").exits(0).json()), whole);
}

#[test]
fn a_merged_tournament_is_a_run_that_can_be_extended() {
    let lab = Lab::new();
    let whole = lab.run(&format!("{LEAGUE} --games 12 --out whole --json")).exits(0).json();
    // There are only four rounds, so the fifth shard is empty.
    run_shards(&lab, &format!("{LEAGUE} --games 8"), 5);
    assert_eq!(lab.run("merge s1 s2 s3 s4 s5 --out all --json").exits(0).json()["games"], 24);
    let extended = lab.run(&format!("{LEAGUE} --games 12 --out all --json")).exits(0).json();
    assert_eq!(extended["pace"]["games"], 12);
    assert_eq!(result(extended), result(whole));
    assert_eq!(lab.games("all"), lab.games("whole"));
}

#[test]
fn a_missing_repeated_or_foreign_shard_is_named() {
    let lab = Lab::new();
    let command = format!("{LEAGUE} --games 6");
    run_shards(&lab, &command, 3);
    lab.run(&format!("{command} --shard 2/3 --out copy")).exits(0);
    lab.run(&format!("{command} --shard 2/3 --seed 7 --out seven")).exits(0);
    lab.run(&format!("{command} --shard 2/4 --out quarter")).exits(0);

    lab.run("merge s1 s1").exits(2).says("missing: shard 2/3, 3/3");
    lab.run("merge seven s1 s3")
        .exits(2)
        .says("seven is a shard of another run than s1: seed was 1, now 7");
    lab.run("merge s1 quarter s3").exits(2).says("quarter is a shard of another run");
    assert!(!lab.path("runs").exists());
    let twice = lab.run("merge s1 s2 copy s3 --out all --json").exits(0);
    assert_eq!(twice.says("s2 and copy are both shard 2/3").json()["games"], 18);
    lab.run("merge all s1").exits(2).says("all is a whole run, not a shard");
    lab.run("merge s1 s2 s3 --out s1").exits(2).says("must not be one of the shards");

    lab.run(&format!("{command} --shard 1/3 --out s2"))
        .exits(2)
        .says(r#"shard was "2/3", now "1/3""#);
    lab.run(&format!("{command} --shard 0/3")).exits(2).says("I from 1 to N");
    lab.run("sprt --base builtin --new builtin --nodes 9 --shard 1/2")
        .exits(2)
        .says("needs --max-games");
}

#[test]
fn a_timed_shard_scales_its_clock_to_the_machine() {
    let lab = Lab::new();
    // No machine is within twenty times of this speed, so the factor is at its limit.
    let command = "match --engine builtin --engine builtin --games 2 --max-moves 1 --movetime 5";
    let flags =
        "--reference-speed 100000000000 --time-margin 5000 --concurrency 1 --shard 1/1 --out s1";
    lab.run(&format!("{command} {flags}")).exits(0).says("time limits are multiplied by 20");
    assert_eq!(
        lab.run("merge s1 --out all --json").exits(0).json()["parts"][0]["clock_scale"],
        20.0
    );
    let game: Value =
        serde_json::from_str(&lab.read("all/journal.games").lines().next().unwrap()[9..]).unwrap();
    let microseconds = game["thoughts"][0][2].as_u64().unwrap();
    assert!(microseconds > 50_000, "a move of 100 ms took {microseconds} µs");
}

#[test]
fn a_merged_analysis_equals_the_whole_and_searches_nothing() {
    let lab = Lab::new();
    lab.run("match --engine builtin --engine builtin,nodes=9 --nodes 60 --games 4 --out play")
        .exits(0);
    let command =
        "analyse play/games.pgn --nodes 300 --csv --player plylab --since 2001 --puzzles 6";
    let whole = lab.run(&format!("{command} --out whole --json")).exits(0).json();
    run_shards(&lab, command, 5);
    let merged = lab.run("merge s1 s2 s3 s4 s5 --out all --json").exits(0).json();
    assert_eq!(merged["searched"], 0);
    assert_eq!(result(merged), result(whole));
    for file in ["games.pgn", "moves.csv", "moments.csv", "puzzles.csv"] {
        assert_eq!(lab.read(&format!("all/{file}")), lab.read(&format!("whole/{file}")), "{file}");
    }

    lab.write("play/games.pgn", "1. e4 *\n");
    lab.run("merge s1 s2 s3 s4 s5").exits(2).says("play/games.pgn has changed");
    std::fs::remove_file(lab.path("s2/summary.json")).unwrap();
    lab.run("merge s1 s2 s3 s4 s5").exits(2).says("unfinished: shard 2/5 in s2");
}
