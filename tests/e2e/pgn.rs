use std::{fs::File, process::Command};

use serde_json::Value;

use crate::support::{Lab, Ran, shared};

const GAMES: &str = "[White \"Ash\"]\n[WhiteElo \"900\"]\n[Result \"0-1\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n\
                     [White \"Beech\"]\n\n1. e4 e5\n2. Ke3 *\n\n\
                     [White \"Cedar\"]\n[Result \"*\"]\n\n1. e2-e4 *\n";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.write("club.pgn", GAMES);
    lab
}

#[test]
fn check_counts_the_games_and_names_the_broken_one() {
    let ran = lab()
        .run("pgn check club.pgn")
        .exits(0)
        .says("club.pgn:10: game 2 skipped: 2.Ke3 is illegal");
    assert_eq!(ran.stdout.lines().last(), Some("2 games read, 1 repaired, 1 skipped"));
    lab().run("pgn check club.pgn --strict").exits(2).says("club.pgn:10:");
}

#[test]
fn dump_reads_standard_input_and_filters() {
    let lab = lab();
    let mut command = lab.command(["pgn", "dump", "-", "--result", "0-1,1-0"]);
    let output = command.stdin(File::open(lab.path("club.pgn")).unwrap()).output().unwrap();
    let game: Value = Ran::from(output).exits(0).says("1 left out by filters").json();
    assert_eq!((&game["white_elo"], &game["uci"][3]), (&900.into(), &"d8h4".into()));
}

#[test]
fn bad_input_is_named() {
    let lab = lab();
    lab.write("empty.pgn", "");
    lab.write("games.zip", "PK\x03\x04");
    lab.run("pgn check empty.pgn").exits(2).says("no games found");
    lab.run("pgn check club.pgn missing.pgn").exits(2).says("missing.pgn: cannot be read");
    lab.run("pgn check games.zip").exits(2).says("zip archive");
    lab.run("pgn check club.pgn --player Ceder").exits(2).says("nearest names are `Cedar`");
    lab.run("pgn check club.pgn --since 01/02/2024").exits(2).says("2024-03-07");
    lab.run("pgn check club.pgn --since 2025 --until 2024").exits(2).says("no game can");
}

#[test]
#[ignore = "needs the shared cases and Python"]
fn every_shared_case_is_read_right() {
    let mut check = Command::new("python3");
    check.args([shared("cases/pgn/check.py"), shared("cases/pgn")]);
    check.args([env!("CARGO_BIN_EXE_plylab"), "pgn", "dump"]);
    Ran::from(check.output().unwrap()).exits(0);
}

#[test]
#[ignore = "needs the shared data"]
fn real_databases_are_read_whole() {
    for (file, games) in
        [("human/lichess-2013-01", 121_101), ("human/chesscom", 26_231), ("engine/tcec-frc", 5230)]
    {
        let path = shared(&format!("data/{file}.pgn.zst"));
        let counts =
            Lab::new().run_args(["pgn", "check", "--strict", "--json", path.to_str().unwrap()]);
        assert_eq!(counts.exits(0).json()["read"], games, "{file}");
    }
}
