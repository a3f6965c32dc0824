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
    lab.run("tune short.pgn --k 0").exits(2).says("--k is 0");
    lab.run("tune short.pgn --k 1 --unit hold").exits(2).says("give one");
    lab.run("tune short.pgn --source eval.c").exits(2).says("need --tracer");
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
    tune(&answering("0 0 0:1,5")).exits(2).says("\"0:1,5\" is not INDEX");
    tune(&answering("0 0 0:nan")).exits(2).says("\"0:nan\" is not INDEX");
    tune(&answering("0 0 scale=-1")).exits(2).says("factors from 0 to 16");
    tune(&answering("skip")).exits(2).says("removed 40 by the tracer");
    tune("echo term a 1 in b").exits(2).says("no `curve b FORMULA` comes before it");
    tune("echo curve b 1/x").exits(2).says("no value or no slope at x = 0");
    tune("echo term a 9 of king top-down").exits(2).says("table of squares");
    tune(&answering("0 0; echo 0 0")).exits(2).says("more answers");
}

#[cfg(unix)]
#[test]
fn names_keep_their_case_and_small_tables_are_drawn_on_their_squares() {
    let lab = Lab::new();
    lab.write("lines.epd", "4k3/8/8/8/8/8/8/4K3 w - - [0.75]\n".repeat(400));
    lab.write(
        "tracer.sh",
        "echo phase 0; echo term material 5; echo term KingSQT 32 of king
         echo term Pawns 48 of pawn top-down; while read fen; do echo 0 0 10 38; done",
    );
    lab.run_args(["tune", "lines.epd", "--tracer", "sh tracer.sh", "--k=1", "--out=fit"]).exits(0);
    assert!(lab.read("fit/weights.h").contains("int KingSQT[32] = {"));
    assert!(lab.read("fit/weights.h").contains("#define KINGSQT KingSQT"));
    lab.write(
        "uses.rs",
        lab.read("fit/weights.rs") + "pub const BOTH: i32 = KingSQT[5] + KINGSQT[5];",
    );
    let mut rustc = Command::new("rustc");
    rustc.args(["--crate-type=lib", "--emit=metadata", "-Dwarnings", "uses.rs"]);
    Ran::from(rustc.current_dir(lab.path("")).output().unwrap()).exits(0);

    let report = lab.read("fit/report.html");
    let place = |text: &str| report.find(text).unwrap_or_else(|| panic!("no {text}"));
    assert!(
        place("training loss") < place("moved most") && place("moved most") < place("Piece values")
    );
    assert!(place("KingSQT[5] <small>b2, g2</small>") < place("KingSQT (mirrored)"));
    assert!(place("Pawns[1] <small>b7</small>") < place("Pawns</figcaption>"));
    assert!(report.contains("knight, bishop, rook, queen, it is the material weight alone"));
}

#[test]
#[ignore = "needs git, make and a C compiler"]
fn the_example_engine_is_tuned_written_back_and_rebuilt_stronger() {
    let lab = Lab::new();
    let run = |command: &mut Command| Ran::from(command.output().unwrap()).exits(0);
    let sh = |line| run(Command::new("sh").args(["-c", line]).current_dir(lab.path("engine")));
    run(Command::new("cp").arg("-R").arg(repository("examples/engine")).arg(lab.path("engine")));
    sh(
        "git init -q && git add . && git -c user.name=A -c user.email=a@b commit -qm A && make tracer",
    );
    lab.run(
        "run tune-engine --set repo=engine --set tracer=engine/tracer --set source=engine/eval.c \
         --set games=1500 --set nodes=400 --set test-nodes=400 --set elo1=40 --out runs/tuned",
    )
    .exits(0);

    let fit: serde_json::Value =
        serde_json::from_str(&lab.read("runs/tuned/fit.1/summary.json")).unwrap();
    assert_eq!(fit["traced"]["check"]["mismatches"], 0);
    assert!(fit["warnings"].to_string().contains("cannot show a wrong trace of `PawnSquare`"));
    assert_eq!(fit["traced"]["curved_weights"], 8);
    assert_eq!(fit["unit"]["change"], 1.0);
    assert!(fit["input"]["removed"]["by_tracer"].as_u64() > Some(0));

    // The patch changes numbers alone, and a tracer built with them still gives the engine's score.
    let before = lab.read("engine/eval.c");
    sh("git diff --exit-code && git apply ../runs/tuned/best.patch && make tracer");
    let after = lab.read("engine/eval.c");
    let words = |text: &str| text.replace(|c: char| c.is_ascii_digit() || "- ".contains(c), "");
    assert!(before != after && words(&before) == words(&after));
    assert_eq!(after, lab.read("runs/tuned/fit.1/source/eval.c"));
    let again =
        "tune runs/tuned/selfplay.1/games.viri --tracer engine/tracer --lambda 0.5 --json --source";
    let refit = lab.run(&format!("{again} engine/eval.c")).exits(0).json();
    let [fitted, rebuilt] =
        [&fit["train_loss"], &refit["start_train_loss"]].map(|loss| loss.as_f64().unwrap());
    assert!((rebuilt / fitted - 1.0).abs() < 0.01, "{fitted} {rebuilt}");

    lab.write("old.c", before);
    lab.run(&format!("{again} old.c")).exits(2).says("must be built with the same");
    let twice = "git=worktree,repo=engine,patch=runs/tuned/best.patch";
    let line = format!("match --engine {twice} --engine builtin --games 2 --nodes 100");
    lab.run(&line).exits(2).says("does not apply");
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
