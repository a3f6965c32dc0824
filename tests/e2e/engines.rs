//! UCI processes that misbehave, and real ones.
#![cfg(unix)]

use std::{
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::support::{Lab, Ran, shared};

/// The spec of `faulty.py`, which writes its process ids to `pids`.
pub(crate) fn faulty(name: &str, args: &str) -> String {
    let program = shared("cases/engines/faulty.py");
    format!("{},name={name},args=--pidfile pids {args}", program.display())
}

fn against_faulty(lab: &Lab, fault: &str, flags: &str) -> Command {
    let bad = faulty("bad", &format!("--fault {fault} --at 3 --once once"));
    let mut command =
        lab.command(["match", "--engine", &bad, "--engine", &faulty("good", "--seed 2")]);
    command.args("--games 2 --concurrency 1 --out run --json".split(' ')).args(flags.split(' '));
    command
}

/// Plays two short games, in the first of which `bad` has the fault on its third move.
fn play(fault: &str, flags: &str) -> (Lab, Ran) {
    let lab = Lab::new();
    let ran =
        Ran::from(against_faulty(&lab, fault, flags).args(["--max-moves", "8"]).output().unwrap());
    assert_no_process_is_left(&lab);
    (lab, ran)
}

fn eventually(what: &str, condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(20);
    while !condition() {
        assert!(Instant::now() < deadline, "never: {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

pub(crate) fn assert_no_process_is_left(lab: &Lab) {
    for pid in lab.read("pids").lines() {
        eventually(&format!("the end of process {pid}"), || {
            let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap();
            matches!(state.stdout.trim_ascii().first(), None | Some(b'Z'))
        });
    }
}

#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn a_fault_forfeits_its_game_and_the_next_is_normal() {
    for (fault, flags, ending, message) in [
        ("crash", "--tc 60", "crash", "bad exited with status 3"),
        ("crash", "--nodes 9", "crash", "deliberate crash"),
        ("hang", "--tc 0.7", "time-forfeit", "bad loses on time"),
        ("hang", "--depth 1 --move-timeout 0.7", "no-answer", "bad gave no answer within 0.7 s"),
        ("illegal-move", "--tc 60", "illegal-move", "bad played the illegal move e"),
        ("no-move", "--tc 60", "illegal-move", "bestmove (none)"),
        ("no-move --null-move 0000", "--tc 60", "illegal-move", "bestmove 0000"),
        ("late", "--movetime 500", "time-forfeit", "bad loses on time"),
        ("ignores-nodes", "--nodes 9 --move-timeout 0.7", "no-answer", "no answer within"),
    ] {
        let (lab, ran) = play(fault, flags);
        let summary = ran.exits(0).says("game 1: bad").says(message).json();
        assert_eq!(summary["endings"][ending], 1, "{fault}: {summary}");
        assert_eq!(
            [&summary["forfeits"], &summary["losses"], &summary["draws"]],
            [1; 3],
            "{fault}"
        );
        assert!(lab.read("run/incidents.log").contains("> go "), "{fault}");
    }
}

#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn noise_is_no_fault() {
    for fault in ["none", "flood", "long-line", "non-utf8", "crlf", "double-bestmove", "child"] {
        let (lab, ran) = play(fault, "--tc 60 --log log");
        assert_eq!(ran.stderr, "", "{fault}");
        assert_eq!(ran.exits(0).json()["endings"]["move-cap"], 2, "{fault}");
        assert!(!(lab.read("run/games.pgn") + &lab.read("log")).contains(['\r', '\0']), "{fault}");
    }
}

#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn a_missing_score_adjudicates_nothing() {
    let endings =
        |fault| play(fault, "--depth 1 --draw moves=2,score=5").1.json()["endings"].clone();
    assert_eq!(endings("none")["adjudicated-draw"], 2);
    assert_eq!(endings("no-score")["move-cap"], 2);
}

#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn a_slow_start_is_on_no_clock_and_an_endless_one_stops_the_run() {
    let endless = thread::spawn(|| play("never-uciok", "--tc 1"));
    assert_eq!(play("slow-start", "--tc 1").1.exits(0).json()["forfeits"], 0);
    let (lab, ran) = endless.join().unwrap();
    ran.exits(2).says("bad: did not send uciok within 15 s");
    assert!(!lab.path("run").exists());
}

#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn no_process_or_copy_outlives_a_signal() {
    for (signal, status) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let lab = Lab::new();
        std::fs::create_dir(lab.path("tmp")).unwrap();
        // One engine starts a child that ignores its input's end, and then the other hangs.
        let (parent, hung) =
            (faulty("a", "--fault child"), faulty("b", "--fault hang --at 2 --once hung"));
        let mut command = lab.command(["match", "--engine", &parent, "--engine", &hung]);
        command.args("--games 2 --tc 600 --concurrency 1 --out run".split(' '));
        let running =
            command.env("TMPDIR", lab.path("tmp")).stdout(Stdio::piped()).stderr(Stdio::piped());
        let running = running.spawn().unwrap();
        eventually("the hang", || lab.path("hung").exists());

        let kill = format!("kill -s {signal} {}", running.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(running.wait_with_output().unwrap().status.code(), status);
        assert_no_process_is_left(&lab);
        eventually("no copy", || lab.path("tmp").read_dir().unwrap().next().is_none());
        assert_eq!(lab.read("run/journal.games"), "", "an interrupted game is not scored");
    }
}

#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn few_open_files_mean_fewer_games_at_once() {
    let lab = Lab::new();
    let mut shell = Command::new("sh");
    shell.args(["-c", "ulimit -n 72 && exec \"$@\"", "sh", env!("CARGO_BIN_EXE_plylab"), "match"]);
    shell.args(["--engine", &faulty("a", ""), "--engine", &faulty("b", "--seed 2")]);
    shell.args("--games 40 --concurrency 40 --depth 1 --max-moves 2 --json".split(' '));
    let ran = Ran::from(shell.current_dir(lab.path("")).output().unwrap());
    let summary = ran.exits(0).says("the limit on open files allows").json();
    assert_eq!([&summary["games"], &summary["forfeits"]], [40, 0]);
}

fn stockfish_against(engine: &str, flags: &str) -> Ran {
    Lab::new().run(&format!("match --engine stockfish --engine {engine} --games 2 --json {flags}"))
}

fn assert_is_clean(summary: &Value) {
    assert_eq!([&summary["games"], &summary["forfeits"]], [2, 0], "{summary}");
}

#[test]
#[ignore = "needs stockfish, ethereal-chess, glaurung, toga2 and fairy-stockfish"]
fn the_debian_engines_play_standard_chess_and_those_that_can_chess960() {
    for engine in ["ethereal-chess", "glaurung", "toga2", "fairy-stockfish"] {
        assert_is_clean(&stockfish_against(engine, "--depth 2 --max-moves 30").exits(0).json());
    }
    for engine in ["ethereal-chess", "fairy-stockfish"] {
        assert_is_clean(
            &stockfish_against(engine, "--depth 4 --max-moves 30 --chess960").exits(0).json(),
        );
    }
    stockfish_against("toga2", "--depth 2 --chess960").exits(2).says("toga2 cannot play Chess960");
}

#[test]
#[ignore = "needs stockfish, ethereal-chess, glaurung and toga2"]
fn an_engine_that_mishandles_a_node_limit_is_named_and_not_rated() {
    stockfish_against("toga2", "--nodes 1000").exits(2).says("toga2 ignores `go nodes 1000`");
    stockfish_against("ethereal-chess", "--nodes 1000")
        .exits(2)
        .says("ethereal-chess mishandles `go nodes 1000`");
    assert_is_clean(&stockfish_against("glaurung", "--nodes 10000 --max-moves 10").exits(0).json());
}
