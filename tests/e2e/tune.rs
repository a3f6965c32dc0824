use std::{fs::File, process::Command};

use crate::support::{Lab, Ran, repository, shared};

/// A folder with a few hundred quick games in `games/games.pgn`.
fn with_games() -> Lab {
    let lab = Lab::new();
    lab.run(
        "match --engine builtin --engine builtin --games 400 --no-pairs --nodes 300 --out games",
    )
    .exits(0);
    lab
}

#[test]
fn games_become_weights_that_play_and_a_report_with_the_answer() {
    let lab = with_games();
    let summary =
        lab.run("tune games/games.pgn --weights beginner --out fit --json").exits(0).json();
    assert_eq!(summary["piece_values"]["pawn"]["value"], 1.0);
    let knight = summary["piece_values"]["knight"]["value"].as_f64().unwrap();
    assert!(summary["train_loss"].as_f64() < summary["start_train_loss"].as_f64());
    let report = lab.read("fit/report.html");
    assert!(report.contains(&format!("a knight is worth <strong>{knight:.2}</strong>")));
    assert!(report.contains("pst.king, endgame") && !report.contains("NaN"));
    lab.run("match --engine builtin,weights=fit/weights.toml --engine builtin,weights=fit/piece-values.toml --games 2 --nodes 100").exits(0);

    let mut piped = lab.command("tune - --weights beginner --threads 1 --json".split(' '));
    let piped = piped.stdin(File::open(lab.path("games/games.pgn")).unwrap()).output().unwrap();
    assert_eq!(Ran::from(piped).exits(0).json(), summary);
    lab.run("tune games/games.pgn --terms pst --out fit").exits(2).says("terms was");
}

#[test]
fn bad_settings_and_inputs_are_refused_by_name() {
    let lab = Lab::new();
    lab.write("short.pgn", "1. e4 e5 1-0");
    lab.run("tune short.pgn --terms materiel").exits(2).says("there are material, pst");
    lab.run("tune short.pgn --lambda 2").exits(2).says("--lambda is 2");
    lab.run("tune short.pgn --validation 1").exits(2).says("--validation is 1");
    lab.run("tune missing.pgn").exits(2).says("missing.pgn");
    lab.run("tune short.pgn --tracer ./missing").exits(2).says("cannot start");
    lab.run("tune short.pgn").exits(2).says("removed 2 book");
}

#[test]
#[ignore = "needs a C compiler"]
fn the_manuals_example_goes_from_pgn_to_a_header() {
    let lab = with_games();
    let run = |command: &mut Command| {
        Ran::from(command.current_dir(lab.path("")).output().unwrap()).exits(0)
    };
    let compile = |name: &str| {
        let flags =
            ["-O2", "-std=c99", "-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Ifit", "-o", name];
        run(Command::new("cc").args(flags).arg(repository(&format!("examples/tracer/{name}.c"))));
    };
    compile("tracer");
    let traced = lab.run("tune games/games.pgn --tracer ./tracer --out fit --json").exits(0).json();
    compile("values");
    let weights = &serde_json::from_str::<serde_json::Value>(&lab.read("fit/weights.json"))
        .unwrap()["weights"];
    let on_d4 = weights["material"][1][0].as_i64().unwrap()
        + weights["knight_square"][27][0].as_i64().unwrap();
    assert_eq!(run(&mut Command::new(lab.path("values"))).stdout.trim(), on_d4.to_string());
    run(Command::new("rustc").args(["--crate-type=lib", "--emit=metadata", "fit/weights.rs"]));

    // The built-in evaluation has the same three terms, traced by other code.
    let own = lab
        .run("tune games/games.pgn --terms material,pst.knight,pieces.tempo --json")
        .exits(0)
        .json();
    for figure in ["/train_loss", "/piece_values/knight/value", "/piece_values/queen/ci95/0"] {
        let [traced, own] =
            [&traced, &own].map(|summary| summary.pointer(figure).unwrap().as_f64().unwrap());
        assert!((traced / own - 1.0).abs() < 1e-6, "{figure}: {traced} against {own}");
    }
    lab.run("tune games/games.pgn --tracer ./tracer --weights fit/weights.toml --terms tempo --out again").exits(0);
    let table = |file| lab.read(file).split("tempo").next().unwrap().to_owned();
    assert_eq!(table("again/weights.toml"), table("fit/weights.toml"));
}

#[cfg(unix)]
#[test]
fn a_tracers_faults_are_named_and_its_offset_is_used() {
    let lab = Lab::new();
    lab.write("lines.epd", "4k3/8/8/8/8/8/8/4K3 w - - [0.75]\n".repeat(40));
    let tune = |script: &str| {
        lab.write("tracer.sh", script);
        lab.run_args([
            "tune",
            "lines.epd",
            "--validation=0",
            "--prior=0",
            "--json",
            "--tracer",
            "sh tracer.sh",
        ])
    };
    let answering = |answer: &str| {
        format!("echo phase 0; echo term bias 1; while read fen; do echo {answer}; done")
    };
    // The offset alone can explain the results, so the scale suits it and the weight stays at zero.
    let scale = tune(&answering("0 200 0")).exits(0).json()["scale"].as_f64().unwrap();
    assert!((200.0 * scale - 3f64.ln()).abs() < 0.01, "{scale}");
    assert!(lab.read("runs/tune-001/weights.h").contains("static const int BIAS = 0;"));

    tune("true").exits(2).says("printed none");
    tune("echo term a 1; echo term a 1").exits(2).says("name is taken");
    tune("echo term a 99999").exits(2).says("at most 32767");
    tune("echo term a 1").exits(2).says("no answer for 4k3/");
    tune("echo term a 1; exit 3").exits(2).says("failed");
    tune(&answering("0 0 1")).exits(2).says("index 1 is past");
    tune(&answering("5 0")).exits(2).says("phase from 0 to 0");
    tune(&answering("0 0 0:1.5")).exits(2).says("\"0:1.5\" is not INDEX");
    tune(&answering("0 0; echo 0 0")).exits(2).says("more answers");
}

#[test]
#[ignore = "needs the shared data"]
fn engine_games_give_the_pieces_their_known_order() {
    let games = shared("data/engine/tcec-frc.pgn.zst");
    let summary = Lab::new()
        .run_args(["tune", "--terms=material,pst", "--json", games.to_str().unwrap()])
        .exits(0)
        .json();
    let end =
        |piece: &str, end: usize| summary["piece_values"][piece]["ci95"][end].as_f64().unwrap();
    assert!(
        2.5 < end("knight", 0)
            && end("bishop", 1) < end("rook", 0)
            && end("rook", 1) < end("queen", 0)
    );
}
