//! `plylab check-engine`, `suite` and `speed`.

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Lab, Ran, engine_binary, shared};

/// Late answers are looked for by the clock, which a busy machine must not set off.
const WIDE_MARGIN: &str = "2000";

fn check(lab: &Lab, spec: &str) -> Ran {
    lab.run_args(["check-engine", spec, "--json", "--time-margin", WIDE_MARGIN])
}

/// The kinds of its findings. Only an engine that is meant to start slowly is held to a time for it.
fn kinds(conduct: &Value, may_start_slowly: bool) -> Vec<&str> {
    let kinds =
        conduct["findings"].as_array().unwrap().iter().map(|it| it["kind"].as_str().unwrap());
    kinds.filter(|&kind| !may_start_slowly || kind != "slow-start").collect()
}

#[test]
fn plylabs_own_engine_passes_every_check() {
    let spec = format!("{},option.hash=1", engine_binary().display());
    let conduct = check(&Lab::new(), &spec).exits(0).json();
    assert!(kinds(&conduct, true).is_empty(), "{conduct}");
    assert!(conduct["checks"].as_array().unwrap().iter().all(|check| check["ran"] == true));
}

#[test]
fn a_spec_that_cannot_be_checked_is_the_users_mistake_and_no_fault_of_an_engine() {
    let lab = Lab::new();
    check(&lab, "builtin").exits(2).says("plylab-engine");
    check(&lab, "./missing").exits(2).says("./missing is not found");
    check(&lab, &format!("{},option.Hush=1", engine_binary().display())).exits(2).says("\"Hush\"");
}

#[test]
#[ignore = "needs Debian's engines"]
fn real_engines_are_accused_only_of_what_they_do() {
    let lab = Lab::new();
    assert!(kinds(&check(&lab, "stockfish").exits(0).json(), true).is_empty());
    check(&lab, "ethereal-chess").exits(0);
    assert!(kinds(&check(&lab, "toga2").exits(1).json(), true).contains(&"ignores-nodes"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs the shared cases, and python3 with python-chess"]
fn each_fault_is_named_alone_whenever_it_strikes_and_no_process_is_left() {
    use crate::engines::{assert_no_process_is_left, faulty};

    let faults =
        "crash hang illegal-move no-move late never-uciok ignores-nodes double-bestmove child";
    let warnings = "none slow-start flood long-line non-utf8 crlf no-score";
    let try_kind = |kind: &str, status| {
        for at in [1, 3] {
            let (lab, args) = (Lab::new(), format!("--fault {kind} --at {at} --late-ms 2500"));
            let conduct = check(&lab, &faulty("bad", &args)).exits(status).json();
            let expected = if kind == "none" { vec![] } else { vec![kind] };
            assert_eq!(kinds(&conduct, kind != "slow-start"), expected, "{args}: {conduct}");
            if kind == "crash" {
                let crash = conduct["findings"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .find(|it| it["kind"] == kind)
                    .unwrap();
                assert_eq!(crash["again_in"][0], "go with a clock", "{conduct}");
            }
            assert_no_process_is_left(&lab);
        }
    };
    // Most of the time goes in waiting.
    std::thread::scope(|scope| {
        for (list, status) in [(faults, 1), (warnings, 0)] {
            list.split(' ').for_each(|kind| _ = scope.spawn(move || try_kind(kind, status)));
        }
    });
    Lab::new().run_args(["check-engine", &faulty("bad", "--fault crlf"), "--strict"]).exits(1);
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU sed"]
fn an_engine_that_misreads_a_command_is_told_which() {
    use std::{fs, os::unix::fs::PermissionsExt};

    let cases = [
        ("s/go infinite/go depth 1/", "early-bestmove", 1),
        ("s/go depth 3/go infinite/", "ignores-depth", 1),
        ("s/ searchmoves.*//", "ignores-searchmoves", 0),
        ("s/go nodes.*/go depth 1/", "stops-short", 0),
        ("s/ moves g7g5//", "illegal-move", 1),
        ("s/^quit/isready/", "ignores-quit", 1),
    ];
    let lab = Lab::new();
    lab.write(
        "wrap",
        format!("#!/bin/sh\nsed -u \"$1; /^quit/q\" | '{}'\n", engine_binary().display()),
    );
    fs::set_permissions(lab.path("wrap"), PermissionsExt::from_mode(0o755)).unwrap();
    for (edit, kind, status) in cases {
        let conduct = check(&lab, &format!("./wrap,args='{edit}'")).exits(status).json();
        assert!(kinds(&conduct, true).contains(&kind), "{edit}: {conduct}");
    }
}

/// Mates in one, of which the second asks for another move and the fourth forbids the mate.
const MATES: &str = r#"6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra8#; id "Rook.1";
6k1/5ppp/8/8/8/8/8/R3K3 w - - bm Ra7; id "Rook.2"; c0 "Ra7=10, Ra8#=4";

# A comment
6k1/5ppp/8/8/8/8/8/Q3K3 w - - am Qa7; id "<Queen> 1";
6k1/5ppp/8/8/8/8/8/Q3K3 w - - am Qa8; id "<Queen> 2";
"#;

#[test]
fn a_suite_is_scored_by_theme_however_it_is_saved_and_resumes() {
    let lab = Lab::new();
    lab.write("mates.epd", MATES);
    let suite = |flags: &str| lab.run(&format!("suite {flags} --depth 3 --json"));
    let summary = suite("mates.epd --out run").exits(0).json();
    assert_eq!([&summary["positions"], &summary["solved"]], [4, 2]);
    assert_eq!([&summary["points"]["won"], &summary["points"]["most"]], [4, 10]);
    let each = |list: &str, key: &str| -> Value {
        summary[list].as_array().unwrap().iter().map(|it| it[key].clone()).collect()
    };
    assert_eq!(each("themes", "name"), json!(["Rook", "<Queen>"]));
    assert_eq!(each("missed", "id"), json!(["Rook.2", "<Queen> 2"]));
    assert_eq!(each("missed", "played"), json!(["Ra8#", "Qa8#"]));
    assert!(!lab.read("run/report.html").contains("<Queen>"));

    let windows = format!("\u{feff}{}", MATES.replace('\n', "\r\n"));
    lab.write("windows.epd", windows.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(suite("windows.epd").exits(0).json(), summary);

    let journal = lab.bytes("run/journal.answers");
    let kept = &journal[..journal.len() / 2];
    lab.write("run/journal.answers", kept);
    assert_eq!(suite("mates.epd --out run").exits(0).json(), summary);
    assert_eq!(
        lab.read("run/journal.answers").lines().count(),
        journal.split(|&it| it == b'\n').count() - 1
    );

    lab.write("bad.epd", MATES.replace("am Qa7", "am Ra7"));
    suite("bad.epd").exits(2).says("bad.epd:5: am: ");
}

/// Asks the engine itself, and scores its moves by python-chess's reading of the file.
const PYTHON_SCORING: &str = r#"
import json, sys, chess, chess.engine
missed, points = [], 0
with chess.engine.SimpleEngine.popen_uci(sys.argv[2]) as engine:
    for line in open(sys.argv[1]):
        board, ops = chess.Board.from_epd(line)
        move = engine.play(board, chess.engine.Limit(nodes=500), game=object()).move
        if move not in ops.get("bm", [move]) or move in ops.get("am", []):
            missed.append([ops["id"], board.san(move)])
        worth = zip(ops.get("c9", "").split(), ops.get("c8", "").split())
        points += max((int(number) for uci, number in worth if uci == move.uci()), default=0)
print(json.dumps([missed, points]))
"#;

#[test]
#[ignore = "needs the shared suites, and python3 with python-chess"]
fn wac_and_sts_are_scored_as_python_chess_scores_them() {
    let (lab, engine) = (Lab::new(), format!("{}", engine_binary().display()));
    for (suite, positions, themes) in [("wac", 300, 0), ("sts", 1500, 15)] {
        let file = shared(&format!("data/suites/{suite}.epd")).display().to_string();
        let ran = lab.run_args(["suite", &file, "--engine", &engine, "--nodes", "500", "--json"]);
        let summary = ran.exits(0).json();
        let missed = summary["missed"].as_array().unwrap().iter();
        let missed: Vec<_> = missed.map(|miss| [&miss["id"], &miss["played"]]).collect();
        assert_eq!(summary["solved"], positions - missed.len());
        assert_eq!(summary["themes"].as_array().unwrap().len(), themes);
        let python = Command::new("python3").args(["-c", PYTHON_SCORING, &file, &engine]).output();
        let points = summary["points"]["won"].as_u64().unwrap_or(0);
        assert_eq!(json!([missed, points]), Ran::from(python.unwrap()).exits(0).json());
    }
}

#[test]
fn speed_tells_a_functional_change_from_none() {
    let (lab, engine) = (Lab::new(), format!("{}", engine_binary().display()));
    let speed = |other: &str| {
        let flags = "--depth 5 --rounds 2 --json".split(' ');
        let args = ["speed", "--engine", &engine, "--engine", other].into_iter().chain(flags);
        lab.run_args(args).exits(0).json()
    };
    let same = speed("builtin,option.Hash=16");
    assert_eq!(same["searches"], "same");
    assert_eq!(same["engines"][0]["nodes"], same["engines"][1]["nodes"]);
    assert_eq!(speed("builtin,option.futility_margin=300")["searches"], "different");

    lab.run("speed --engine builtin").exits(2).says("--engine twice");
    lab.run("speed --engine builtin --engine builtin --movetime 5").exits(2).says("--depth");
}
