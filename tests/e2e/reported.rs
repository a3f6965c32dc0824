//! Files as other programs write them, and figures that must not claim too much.

use std::process::Command;

use crate::support::{Lab, Ran, shared};

const EMBEDDED: &str = "analyse --evals embedded --nodes 50 --puzzles 0 --json";
const MOVES: [&str; 14] =
    ["e4", "e5", "Nf3", "Nc6", "Bc4", "Bc5", "d3", "Nf6", "O-O", "d6", "c3", "O-O", "Nxe5", "Nxe5"];

/// A game with this comment after each half-move, counted from 0.
fn commented(comment: impl Fn(usize) -> String) -> String {
    let moves = MOVES.iter().enumerate().map(|(ply, mv)| format!("{mv} {{{}}} ", comment(ply)));
    format!("1. {}0-1\n\n", moves.collect::<String>())
}

fn game(white: &str, black: &str, plies: usize, result: &str) -> String {
    let moves = if plies == 0 { String::new() } else { format!("1. {}", MOVES[..plies].join(" ")) };
    format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} {result}\n\n")
}

#[test]
#[ignore = "needs the shared cases and Python"]
fn every_reported_case_is_right() {
    let mut check = Command::new("python3");
    check.args([shared("cases/reported/check.py"), shared("cases/reported")]);
    Ran::from(check.arg(env!("CARGO_BIN_EXE_plylab")).output().unwrap()).exits(0);
}

#[test]
#[ignore = "needs the shared data"]
fn no_game_of_a_lichess_month_is_a_duplicate() {
    let mut command = Lab::new().command(["pgn", "check", "--drop-duplicates", "--json"]);
    command.current_dir(shared("data/human")).arg("lichess-2013-01.pgn.zst");
    assert_eq!(Ran::from(command.output().unwrap()).exits(0).json()["duplicates"], 0);
}

#[test]
fn an_engine_is_compared_only_with_itself() {
    let lab = Lab::new();
    lab.write(
        "a.pgn",
        commented(|ply| match ply {
            12 => "-3.00/9 1s".into(),
            13 => "+1.00/9 1s".into(),
            _ => format!("{}/9 1s", ["+0.30", "-2.20"][ply % 2]),
        }),
    );
    for input in ["a.pgn --out A", "A/games.pgn --out B"] {
        let summary = lab.run(&format!("{EMBEDDED} {input}")).exits(0).json();
        assert_eq!(["blunders", "mistakes", "inaccuracies"].map(|key| &summary[key]), [1, 0, 0]);
    }
}

#[test]
fn scores_from_the_other_side_are_refused_until_the_side_is_named() {
    let lab = Lab::new();
    lab.write("a.pgn", commented(|_| "-3.00/9 1s".into()).repeat(2));
    for command in
        [EMBEDDED, "tune --lambda 0.5 --terms material", "data convert --to text -o c.txt"]
    {
        lab.run(&format!("{command} a.pgn"))
            .exits(2)
            .says("a.pgn: its scores seem to be from White's side");
    }
    let summary = lab.run(&format!("{EMBEDDED} a.pgn --score-side white")).exits(0).json();
    assert_eq!((&summary["moves"], &summary["acpl"]), (&24.into(), &0.0.into()));

    lab.write("a.txt", "4k3/8/8/8/8/8/4P3/Q3K3 b - - 0 1 | -900 | 1.0\n".repeat(20));
    let convert = "data convert a.txt --to text -o b.txt";
    lab.run(convert).exits(2).says("--score-side mover");
    lab.run(&format!("{convert} --score-side mover")).exits(0);
    assert!(lab.read("b.txt").ends_with("| 900 | 1.0\n"));
}

#[test]
fn a_guess_at_the_unit_is_told_and_a_file_with_no_scores_is_refused_before_any_work() {
    let lab = Lab::new();
    lab.write("a.pgn", commented(|_| "[%eval 30]".into()));
    lab.run(&format!("{EMBEDDED} a.pgn")).exits(0).says("taken as centipawns; --score-unit");
    lab.write("b.pgn", commented(|_| "book".into()));
    lab.run(&format!("{EMBEDDED} b.pgn --out B")).exits(2).says("no game has [%eval]");
    assert!(!lab.path("B").exists());
}

#[test]
fn a_rating_counts_a_repeated_game_once_one_name_once_and_no_bye() {
    let lab = Lab::new();
    let games = [
        game("Fir, Robin", "Ash", 14, "1-0").repeat(50),
        game("Ash", "fir,robin", 12, "1-0"),
        game("FIR, ROBIN", "Ash", 11, "1/2-1/2"),
        game("Ash", "bye", 0, "1-0"),
        game("sf", "SF", 10, "1/2-1/2"),
    ];
    lab.write("a.pgn", games.concat());
    let ran = lab.run("stats rate a.pgn --anchor fir,robin=1000 --json").exits(0);
    let list = ran.says("49 games repeat").says("`fir,robin` as `Fir, Robin`").says("byes").json();
    assert_eq!((&list["games"], list["players"].as_array().unwrap().len()), (&4.into(), 4));
    assert_eq!(list["anchor"]["name"], "Fir, Robin");
}

#[cfg(unix)]
mod engines {
    use std::{fs, os::unix::fs::PermissionsExt, process::Command};

    use crate::support::{Lab, Ran, engine_binary};

    fn script(lab: &Lab, name: &str, body: &str) {
        lab.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(lab.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// The engine, with what it says edited by `sed`.
    fn behind_a_wrapper(lab: &Lab, edit: &str) {
        script(lab, "wrapper", "exec ./inner");
        let engine = engine_binary();
        let each_line = format!(
            "while read -r line; do case $line in id*|option*) echo \"$line\" | sed '{edit}';; *) echo \"$line\";; esac; done"
        );
        script(lab, "inner", &format!("'{}' | {each_line}", engine.display()));
    }

    #[test]
    fn another_engine_behind_the_same_wrapper_resumes_nothing() {
        let lab = Lab::new();
        lab.write("a.pgn", "1. e4 e5 1-0\n");
        let test =
            "sprt --base builtin --new ./wrapper --nodes 20 --max-moves 3 --max-games 2 --out T";
        let analyse = "analyse a.pgn --engine ./wrapper --nodes 20 --out A";
        for _ in 0..2 {
            behind_a_wrapper(&lab, "");
            lab.run(test).exits(3);
            lab.run(analyse).exits(0);
        }
        for edit in ["s/name plylab/name other/", "/MultiPV/s/default 1/default 2/"] {
            behind_a_wrapper(&lab, edit);
            for line in [test, analyse] {
                lab.run(line).exits(2).says("holds a different run");
            }
        }
    }

    #[test]
    #[ignore = "needs git and make"]
    fn a_build_is_cached_by_the_contents_of_its_evalfile() {
        let lab = Lab::new();
        lab.write("Makefile", "all:\n\tcp $(EVALFILE) $(EXE)\n");
        let commit = "git init -q && git add Makefile && git -c user.name=t -c user.email=t@example.org -c commit.gpgSign=false commit -qm One";
        assert!(
            Command::new("sh")
                .args(["-c", commit])
                .current_dir(lab.path(""))
                .status()
                .unwrap()
                .success()
        );
        for (net, is_built) in [("one", true), ("one", false), ("two", true)] {
            script(&lab, "net", &format!("exec '{}' # {net}", engine_binary().display()));
            let mut command = lab
                .command("match --engine git=HEAD --engine builtin --games 2 --nodes 9".split(' '));
            let ran = Ran::from(
                command.env("EVALFILE", "net").env("PLYLAB_CACHE", "cache").output().unwrap(),
            );
            assert_eq!(ran.exits(0).stderr.contains("building"), is_built, "{net}");
        }
    }

    #[test]
    fn an_spsa_run_of_crashes_is_invalid_and_recommends_nothing() {
        let lab = Lab::new();
        let answers = "uci) echo 'option name X type spin default 5 min 0 max 10'; echo uciok;; isready) echo readyok;; go*) exit 1;;";
        script(
            &lab,
            "crash",
            &format!("while read -r line; do case $line in {answers} esac; done"),
        );
        let ran =
            lab.run("spsa --engine ./crash --param X --games 1000 --depth 1 --out S").exits(4);
        assert!(ran.stdout.contains("invalid") && !ran.stdout.contains("option.X"), "{ran:?}");
        assert!(lab.run("report S").exits(0).stdout.starts_with("The run is invalid"));
        assert!(lab.games("S").len() < 100);
    }

    #[test]
    fn a_merge_into_a_folder_with_an_earlier_playing_of_a_shard_is_refused() {
        let lab = Lab::new();
        let answers = "uci) echo uciok;; isready) echo readyok;; go*) echo 'info depth 1 score cp 0'; echo bestmove $(cat move);;";
        script(
            &lab,
            "fickle",
            &format!("while read -r line; do case $line in {answers} esac; done"),
        );
        lab.write("book.epd", "4k3/8/8/8/8/8/P7/4K3 w - -\n");
        let play = |mv: &str| {
            lab.write("move", mv);
            let _ = fs::remove_dir_all(lab.path("a"));
            lab.run("match --engine ./fickle --engine builtin --depth 1 --book book.epd --games 1 --no-pairs --max-moves 1 --shard 1/1 --out a").exits(0);
            lab.run("merge a --out M")
        };
        play("a2a3").exits(0);
        play("a2a3").exits(0);
        play("a2a4").exits(2).says("played again");
    }

    #[test]
    fn each_programs_command_line_gets_that_programs_rules() {
        let lab = Lab::new();
        let engine = engine_binary();
        let run = |program: &str, flags: &str, out: &str| {
            let engines = format!("-engine cmd={0} -engine cmd={0} name=b", engine.display());
            lab.run(&format!(
                "{program} {engines} -each tc=inf/10+0.1 nodes=20 -rounds 1 {flags} --out {out}"
            ))
            .exits(0)
        };
        let test = run("fastchess", "-repeat -maxmoves 2 -sprt elo0=0 elo1=5", "F").stdout;
        assert!(test.contains("2 games a pairing") && test.contains("normalized Elo"), "{test}");

        // Whatever the engine plays, no capture or pawn move starts the count of a draw again.
        let locked = "4k3/8/8/p1p1p1p1/P1P1P1P1/8/8/4K3 w - - 0 1";
        lab.write("book.pgn", format!("[FEN \"{locked}\"]\n\n1. Kd1 Kd8 2. Kc1 Kc8 *\n"));
        let flags = "-games 1 -openings file=book.pgn -maxmoves 5 -draw movenumber=0 movecount=1 score=9999";
        for (program, plies) in [("cutechess", 10), ("fastchess", 6)] {
            run(program, flags, program);
            let dump = lab.run(&format!("pgn dump {program}/games.pgn")).exits(0).json();
            assert_eq!(dump["uci"].as_array().unwrap().len(), plies, "{program}");
            assert_eq!(lab.read(&format!("{program}/run.json")).contains("resets"), plies == 6);
        }
    }
}
