//! No job writes over or deletes a user's file, and none leaves a stale one of its own.

use std::fs::{self, File};

use crate::support::{Lab, Ran};

const GAMES: &str = "[White \"X\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n[White \"Y\"]\n\n1. e4 e5 1-0\n";
const ANALYSE: &str = "analyse --nodes 50 --puzzles 0 --out A";
const IS_AN_INPUT: &str = "is an input, and would be written over";

fn analysed(flags: &str) -> Lab {
    let lab = Lab::new();
    lab.write("mine.pgn", GAMES);
    lab.run(&format!("{ANALYSE} mine.pgn {flags}")).exits(0);
    lab
}

#[test]
fn an_input_that_is_an_output_is_refused_by_any_path_or_link() {
    let lab = analysed("");
    let before = lab.read("A/games.pgn");
    fs::hard_link(lab.path("A/games.pgn"), lab.path("link.pgn")).unwrap();
    for input in ["A/games.pgn --player X", "mine.pgn A/../A/games.pgn", "link.pgn"] {
        lab.run(&format!("{ANALYSE} {input}")).exits(2).says(IS_AN_INPUT);
    }
    let mut piped = lab.command(format!("{ANALYSE} -").split(' '));
    piped.stdin(File::open(lab.path("link.pgn")).unwrap());
    Ran::from(piped.output().unwrap()).exits(2).says(IS_AN_INPUT);
    assert_eq!(lab.read("A/games.pgn"), before);

    // A file of the user's may lie in the folder, under a name that the run does not use.
    lab.write("A/more.pgn", GAMES);
    lab.run(&format!("{ANALYSE} A/more.pgn")).exits(0);
}

#[test]
fn every_kind_of_job_spares_its_inputs() {
    let lab = Lab::new();
    lab.write("mine.pgn", GAMES);
    let play = "--engine builtin --engine builtin --games 2 --nodes 9";
    let script = "-engine cmd=a -engine cmd=b -each nodes=9";
    fs::create_dir(lab.path("R")).unwrap();
    for (file, line) in [
        ("weights.toml", "tune mine.pgn --weights @ --out R".into()),
        ("positions.epd", "tune @ --export-positions --out R".into()),
        ("network.nnue", "train mine.pgn --start @ --out R".into()),
        ("puzzles.csv", "puzzles mine.pgn --reference @ --out R".into()),
        ("levels.toml", "calibrate --levels @ --out R".into()),
        ("games.pgn", format!("match {play} --book @ --out R")),
        ("games.pgn", "datagen --games 1 --soft-nodes 9 --book @ --log @".into()),
        ("w.toml", format!("match {play} --engine builtin,weights=@ --log @")),
        ("book.pgn", format!("fastchess {script} -openings file=@ -pgnout file=@ append=false")),
        ("games.pgn", format!("cutechess {script} -pgnout @ --out R")),
    ] {
        let path = format!("R/{file}");
        lab.write(&path, "mine");
        lab.run(&line.replace('@', &path)).exits(2).says(IS_AN_INPUT);
        assert_eq!(lab.read(&path), "mine", "{line}");
    }
}

#[test]
fn a_runs_own_csv_files_go_when_they_are_stale_and_a_users_stay() {
    let lab = analysed("--csv");
    lab.run(&format!("{ANALYSE} mine.pgn")).exits(0);
    assert!(!lab.path("A/moves.csv").exists());
    lab.write("A/games.csv", "mine");
    lab.run(&format!("{ANALYSE} mine.pgn")).exits(0);
    lab.run(&format!("{ANALYSE} mine.pgn --csv")).exits(2).says("this run did not make it");
    assert_eq!(lab.read("A/games.csv"), "mine");
}

#[test]
fn a_damaged_table_is_named() {
    for damage in
        [|bytes: &mut Vec<u8>| bytes.truncate(100), |bytes: &mut Vec<u8>| bytes[4..900].fill(7)]
    {
        let lab = analysed("");
        let mut bytes = lab.bytes("A/seats.parquet");
        damage(&mut bytes);
        lab.write("A/seats.parquet", bytes);
        lab.run("report A").exits(2).says("seats.parquet: cannot be read");
    }
}

const PIPELINE: &str = r#"format = 1
vars = { book = [], nodes = 3000 }
repeat = { stages = ["play", "test"], times = 1 }
keep.best = { file = "{play}/games.pgn", if-passed = "test" }

[[stage]]
name = "play"
command = "match"
engine = ["builtin", "builtin"]
book = "{book}"
games = 2
nodes = 9
max-moves = 2

[[stage]]
name = "test"
command = "sprt"
base = "builtin,nodes=300"
new = "builtin,nodes={nodes}"
elo1 = 200
"#;

#[test]
fn a_pipeline_spares_a_kept_file_that_it_reads_or_that_the_user_has_changed() {
    let lab = Lab::new();
    lab.write("p.toml", PIPELINE);
    lab.run("run p.toml --out I").exits(0);
    let best = lab.read("I/best.pgn");
    lab.run("run p.toml --out I --set nodes=2 --set book=I/best.pgn").exits(2).says(IS_AN_INPUT);
    lab.run("run p.toml --out I --set book=I/play.1/games.pgn")
        .exits(2)
        .says("in a stage's folder");
    lab.write("I/best.pgn", "edited");
    lab.run("run p.toml --out I --set nodes=2").exits(2).says("this run did not make it");
    assert_eq!(lab.read("I/best.pgn"), "edited");

    // Its own copy goes once it is stale, and the stage's file is still there.
    lab.write("I/best.pgn", &best);
    lab.run("run p.toml --out I --set nodes=2").exits(1);
    assert_eq!((lab.path("I/best.pgn").exists(), lab.read("I/play.1/games.pgn")), (false, best));
}

#[cfg(unix)]
#[test]
fn under_nohup_a_hangup_does_not_stop_a_run() {
    let script = r#"trap '' HUP
        "$0" match --engine builtin --engine builtin --no-pairs --games 100 --nodes 300 --out R &
        until [ -s R/journal.games ]; do sleep 0.01; done
        kill -HUP $! && wait $!"#;
    let (lab, mut shell) = (Lab::new(), std::process::Command::new("sh"));
    shell.args(["-c", script, env!("CARGO_BIN_EXE_plylab")]).current_dir(lab.path(""));
    Ran::from(shell.output().unwrap()).exits(0);
}
