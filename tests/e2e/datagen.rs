//! `plylab datagen`, and the soft node limit.

use std::{fs, process::Stdio, thread, time::Duration};

use crate::support::{Lab, engine_binary};

const DATAGEN: &str = "datagen --soft-nodes 60 --max-moves 40 --json";

fn games_file(lab: &Lab, flags: &str, out: &str) -> Vec<u8> {
    lab.run(&format!("{DATAGEN} {flags} --out {out}")).exits(0);
    lab.bytes(&format!("{out}/games.viri"))
}

#[test]
fn the_file_is_the_same_at_any_concurrency_extended_or_in_shards() {
    let lab = Lab::new();
    let whole = games_file(&lab, "--games 700 --chess960 --concurrency 1", "whole");
    assert!(games_file(&lab, "--games 700 --chess960 --concurrency 7", "many") == whole);
    assert!(whole.starts_with(&games_file(&lab, "--games 100 --chess960", "grown")));
    assert!(games_file(&lab, "--games 700 --chess960", "grown") == whole);
    assert!(!whole.starts_with(&games_file(&lab, "--games 1 --chess960 --seed 2", "other")));

    games_file(&lab, "--games 700 --chess960 --shard 1/2", "a");
    games_file(&lab, "--games 50 --chess960 --shard 2/2", "b");
    let early = lab.run("merge a b --out merged --json").exits(130).says("shard 2/2 is unfinished");
    assert_eq!(early.json()["games"], 51);
    games_file(&lab, "--games 700 --chess960 --shard 2/2", "b");
    let merged = lab.run("merge b a --out merged --json").exits(0).json();
    assert!(lab.bytes("merged/games.viri") == whole);

    let mut changed = lab.bytes("a/games.viri");
    changed[34] ^= 1;
    lab.write("a/games.viri", changed);
    lab.run("merge a b").exits(2).says("games.viri: from byte 0 on, it is not what its run wrote");

    let census = lab.run("data check whole/games.viri --json").exits(0).json();
    assert_eq!((&census["games"], &census["positions"]), (&700.into(), &merged["positions"]));
    assert_eq!(census["game_results"][2], merged["white_wins"]);
}

#[test]
fn a_kill_loses_no_block_and_a_changed_file_is_refused() {
    let lab = Lab::new();
    let line = format!("{DATAGEN} --games 100000000 --out cut");
    let mut child = lab.command(line.split(' ')).stderr(Stdio::null()).spawn().unwrap();
    while !fs::read(lab.path("cut/journal.blocks")).is_ok_and(|journal| journal.ends_with(b"\n")) {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    child.wait().unwrap();

    // As if the kill had come in the middle of a write, and fewer games had been asked for.
    let mut bytes = lab.bytes("cut/games.viri");
    let games =
        lab.run("data check cut/games.viri --json").exits(0).json()["games"].as_u64().unwrap() + 50;
    bytes.extend([7; 41]);
    lab.write("cut/games.viri", &bytes);
    lab.write("cut/run.json", lab.read("cut/run.json").replace("100000000", "1"));
    let resumed =
        lab.run(&format!("{DATAGEN} --games {games} --out cut")).exits(0).says("resuming after");
    let aside =
        resumed.stderr.lines().find_map(|line| line.split_once("they are now in ")).unwrap().1;
    assert!(lab.bytes(aside).ends_with(&[7; 41]));
    assert!(resumed.json()["pace"]["games"].as_u64().unwrap() < games);
    assert!(lab.bytes("cut/games.viri") == games_file(&lab, &format!("--games {games}"), "whole"));

    lab.write("cut/games.viri", &bytes[..100]);
    lab.run(&format!("{DATAGEN} --games {games} --out cut"))
        .exits(2)
        .says("not what its run wrote");
    assert_eq!(lab.bytes("cut/games.viri").len(), 100);
}

#[test]
fn under_a_soft_limit_the_uci_engine_plays_the_games_of_the_built_in_one() {
    let lab = Lab::new();
    let engine = format!("--engine {},option.Hash=1 --games 6", engine_binary().display());
    assert!(games_file(&lab, &engine, "uci") == games_file(&lab, "--games 6", "builtin"));

    let players = "--base builtin,soft-nodes=20 --new builtin --soft-nodes 500";
    let summary = lab.run(&format!("sprt {players} --elo0 0 --elo1 100 --json")).exits(0).json();
    assert_eq!(summary["players"][0]["limit"], "soft-nodes=500");
}

#[test]
#[ignore = "needs Stockfish"]
fn an_engine_with_no_soft_limit_of_its_own_is_deepened_and_repeats_its_games() {
    let lab = Lab::new();
    let flags = "--engine stockfish,soft-nodes=500 --games 4 --chess960";
    let games = games_file(&lab, &format!("{flags} --log log --concurrency 1"), "one");
    assert!(games_file(&lab, &format!("{flags} --concurrency 2"), "two") == games);
    assert!(lab.read("log").contains("go depth 3 nodes "));
    let census = lab.run("data check one/games.viri --json").exits(0).json();
    assert_eq!((&census["games"], &census["dropped"]["unscored"]), (&4.into(), &0.into()));
}

#[test]
#[cfg(unix)]
#[ignore = "needs the shared cases and python-chess"]
fn a_forfeited_game_is_left_out_and_an_engine_with_no_scores_is_refused() {
    let lab = Lab::new();
    let datagen = |fault: &str, flags: &str| {
        let program = crate::support::shared("cases/engines/faulty.py");
        let engine = format!("{},name=bad,args={fault}", program.display());
        let line = format!("--depth 1 --max-moves 5 --concurrency 1 --json {flags}");
        lab.run_args(["datagen", "--engine", &engine].into_iter().chain(line.split(' ')))
    };
    let crash = "--fault crash --at 3 --once=once";
    datagen(crash, "--games 4 --shard 1/2 --out a").exits(0).says("game 1 is left out: bad exited");
    datagen(crash, "--games 4 --shard 2/2 --out b").exits(0);
    let merged = lab.run("merge a b --json").exits(0).json();
    assert_eq!((&merged["games"], &merged["games_left_out"]), (&3.into(), &1.into()));

    datagen("--fault no-score", "--games 1000").exits(2).says("gave no data in 20 games");
    datagen("--fault no-score", "--games 2").exits(2).says("gave no data");
}
