//! `plylab train`, and the pipeline around it.

use plylab_engine::nnue::Network;

use crate::data::lab_with_games;

const TRAIN: &str = "train d/games.viri --hidden 32 --batch-size 1000 --validation 0.2 --json";

#[test]
fn a_seed_gives_one_file_on_any_threads_and_processor_and_its_report_has_its_findings() {
    let lab = lab_with_games(400);
    let summary = lab.run(&format!("{TRAIN} --plain --threads 1 --out a")).exits(0).json();
    let line = format!("{TRAIN} --plain --threads 3 --out b");
    assert!(
        lab.command(line.split(' ')).env("PLYLAB_PORTABLE", "1").output().unwrap().status.success()
    );
    lab.run(&format!("{TRAIN} --plain --seed 2 --out c")).exits(0);
    assert!(lab.bytes("a/network.nnue") == lab.bytes("b/network.nnue"));
    assert!(lab.bytes("a/network.nnue") != lab.bytes("c/network.nnue"));

    // The interval is worked out by the engine's own evaluation, and the loss by the trainer's.
    let number = |value: &serde_json::Value| value.as_f64().unwrap();
    let [low, high] = [0, 1].map(|end| number(&summary["validation_loss_ci95"][end]));
    assert!(
        (low.midpoint(high) / number(&summary["validation_loss"]) - 1.0).abs() < 0.005,
        "{summary}"
    );
    let worth = |piece: &str| number(&summary["piece_values"][piece]["value"]);
    assert!(1.5 < worth("knight") && worth("knight") < worth("queen"), "{summary}");
    let report = lab.read("a/report.html");
    assert!(report.contains("Held out") && report.contains("A beginner’s value"));
    assert!(report.contains(summary["worst"][0]["fen"].as_str().unwrap()));

    for (file, out) in [("network.nnue", "ours"), ("quantised.bin", "bullets")] {
        lab.run(&format!(
            "datagen --engine builtin,network=a/{file} --games 2 --nodes 300 --out {out}"
        ))
        .exits(0);
    }
    assert!(lab.bytes("ours/games.viri") == lab.bytes("bullets/games.viri"));
}

#[test]
#[cfg(unix)]
fn a_run_that_is_interrupted_again_and_again_ends_with_the_file_of_an_unbroken_one() {
    use std::process::Stdio;

    let lab = lab_with_games(60);
    let line = |out: &str| format!("{TRAIN} --epochs 1500 --threads 1 --out {out}");
    let whole = lab.run(&line("whole")).exits(0).json();
    let mut resumptions = 0;
    for milliseconds in (100..).step_by(50) {
        let child = lab
            .command(line("cut").split(' '))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let child = child.unwrap();
        std::thread::sleep(std::time::Duration::from_millis(milliseconds));
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -INT {}", child.id())])
            .status()
            .unwrap();
        let ran = crate::support::Ran::from(child.wait_with_output().unwrap());
        resumptions += u32::from(ran.stderr.contains("resuming after"));
        if ran.status == Some(0) {
            assert_eq!(ran.json()["train_loss"], whole["train_loss"]);
            break;
        }
        assert!(matches!(ran.status, Some(130) | None), "{ran:?}");
    }
    assert!(resumptions > 0 && lab.bytes("cut/network.nnue") == lab.bytes("whole/network.nnue"));

    lab.write("cut/checkpoint.bin", &lab.bytes("cut/checkpoint.bin")[..9000]);
    lab.run(&line("cut")).exits(4).says("the checkpoint is damaged");
}

#[test]
fn wrong_settings_are_refused_by_name_and_a_start_is_kept_by_a_tiny_rate() {
    let lab = lab_with_games(20);
    for (flags, message) in [
        ("--hidden 100", "a multiple of 16"),
        ("--lambda 2", "--lambda is from 0 to 1"),
        ("--rate nan", "--rate is above 0"),
        ("--validation 0.9999999", "held out"),
        ("--hidden 16 --start default", "cannot be the start of (888 → 16)×2 → 1"),
        ("--plain --threats", "cannot be used with"),
        ("missing.viri", "missing.viri: cannot read"),
    ] {
        lab.run(&format!("train d/games.viri {flags}")).exits(2).says(message);
    }
    lab.run("train d/games.viri --hidden 16 --output-buckets 2 --out first").exits(0);
    let flags = "--start first/network.nnue --rate 1e-9 --final-rate 0";
    lab.run(&format!("train d/games.viri {flags} --out second")).exits(0);
    assert!(lab.bytes("first/network.nnue") == lab.bytes("second/network.nnue"));

    for (out, more, sees_threats) in [("wide", "", false), ("threats", "--threats", true)] {
        lab.run(&format!("train d/games.viri {flags} --out {out} --hidden 48 {more}")).exits(0);
        let [narrow, wide] = ["first", out]
            .map(|run| Network::from_bytes(&lab.bytes(&format!("{run}/network.nnue"))).unwrap());
        assert_eq!(
            (wide.architecture().hidden(), wide.architecture().sees_threats()),
            (48, sees_threats)
        );
        for fen in [
            "r1bq1rk1/pp3ppp/2n5/3p4/8/2N2N2/PP3PPP/R2QKB1R b KQ -",
            "8/5k2/8/8/2R5/1K6/7p/8 w - -",
        ] {
            let position = fen.parse().unwrap();
            assert_eq!(wide.evaluate(&position), narrow.evaluate(&position));
        }
    }
}

#[test]
fn the_pipeline_keeps_a_network_that_passes_and_trains_on_every_generation() {
    // So few games can beat only weights that know nothing, and only if some are better than theirs.
    let lab = lab_with_games(3000);
    lab.write("none.toml", "format = 1");
    let settings = "--set weights=none.toml --set data=d/games.viri --set games=200 --set nodes=50 \
                    --set hidden=16 --set epochs=40 --set test-nodes=100 --set elo1=50";
    let summary = lab.run(&format!("run network {settings} --out n --json")).exits(0).json();
    let stage = |index: usize| &summary["stages"][index]["summary"];
    assert_eq!(stage(2)["verdict"], "passed");
    assert_eq!((&stage(1)["games"], &stage(4)["games"]), (&3200.into(), &3400.into()));
    assert!(lab.read("n/selfplay.2/run.json").contains("train.1"));
    let kept = format!("n/train.{}/network.nnue", summary["kept"][0]["generation"]);
    assert!(lab.bytes("n/best.nnue") == lab.bytes(&kept));
}
