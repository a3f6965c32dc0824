//! Seeing, finding and resuming runs.

use std::{fs, thread, time::Duration};

use plylab_stats::Rng;
use serde_json::{Value, json};

use crate::{
    fixtures::releases,
    support::{Lab, eventually},
};

/// Its bounds are too close for any verdict to come.
pub(crate) const LONG_TEST: &str =
    "sprt --base builtin,nodes=30 --new builtin,nodes=31 --elo1 0.001 --max-moves 30";

pub(crate) fn games(run: &Value) -> u64 {
    run["games"].as_u64().unwrap_or(0)
}

#[test]
fn a_test_is_seen_running_and_then_stopped_with_the_games_of_its_journal() {
    let (lab, mut rng) = (Lab::new(), Rng::new(1));
    for _ in 0..4 {
        let before = games(&lab.status("runs/a"));
        let test = lab.start(&format!("{LONG_TEST} --concurrency 7 --out runs/a"));
        eventually(|| {
            let run = lab.status("runs/a");
            games(&run) > before && run["seconds_left"].is_f64()
        });
        assert_eq!(lab.status("runs")["state"], "running");
        thread::sleep(Duration::from_millis(rng.below(300)));
        drop(test);

        // Without the checkpoint, the whole journal is counted.
        let from_checkpoint = lab.status("runs/a");
        fs::remove_file(lab.path("runs/a/progress.json")).unwrap();
        assert_eq!(from_checkpoint, lab.status("runs/a"));
        assert_eq!(from_checkpoint["state"], "stopped");
        assert!(from_checkpoint["llr"].is_f64() && from_checkpoint["ended"].is_null());
    }
}

#[test]
fn status_reads_only_the_end_of_a_journal() {
    let lab = Lab::new();
    let summary = lab.run(&format!("{LONG_TEST} --max-games 200 --out a --json")).exits(3).json();
    let length = lab.bytes("a/journal.games").len();
    lab.write("a/journal.games", "x\n".repeat(length / 2) + &"x".repeat(length % 2 + 9));
    let run = lab.status("a");
    for key in ["games", "llr", "elo", "elo_ci95", "verdict"] {
        assert_eq!(run[key], summary[key], "{key}");
    }
}

#[test]
fn the_report_of_an_extended_run_gives_its_standing_and_not_its_old_result() {
    let lab = Lab::new();
    lab.run(&format!("{LONG_TEST} --max-games 4 --out a")).exits(3);
    assert!(!lab.run("report a").exits(0).stdout.contains("Unfinished"));

    let test = lab.start(&format!("{LONG_TEST} --out a"));
    eventually(|| games(&lab.status("a")) > 4);
    assert!(lab.run("report a").exits(0).stdout.starts_with("Unfinished (still running)."));
    drop(test);

    let (run, answer) = (lab.status("a"), lab.run("report a").exits(0).stdout.replace(',', ""));
    assert_eq!((&run["state"], &run["verdict"]), (&json!("stopped"), &Value::Null));
    assert!(answer.starts_with("Unfinished (stopped)."), "{answer}");
    assert!(answer.contains(&format!(" {} games", games(&run))), "{answer}");
    assert!(lab.read("a/report.html").contains("Unfinished"));
}

#[test]
fn a_killed_spsa_run_is_reported_with_its_curves() {
    let lab = Lab::new();
    let spsa = lab.start("spsa --param futility_margin --games 1000000 --nodes 20 --out a");
    eventually(|| games(&lab.status("a")) > 0);
    eventually(|| lab.status("a")["seconds_left"].is_f64());
    drop(spsa);
    assert!(lab.run("report a").exits(0).stdout.contains("of 1,000,000 games"));
    assert!(lab.read("a/report.html").contains("<figcaption>futility_margin"));
    let from_checkpoint = lab.status("a");
    fs::remove_file(lab.path("a/progress.json")).unwrap();
    assert_eq!(from_checkpoint, lab.status("a"));
}

#[test]
fn resume_needs_only_the_folder_from_wherever_it_is_asked() {
    let lab = Lab::new();
    lab.write("my book.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n");
    let line = "match --engine builtin --engine builtin,nodes=9 --games 6 --nodes 40 --json --book";
    lab.run_args(line.split(' ').chain(["my book.epd"])).exits(0);
    let (whole, run) = (lab.games("runs/match-001"), lab.status("runs"));
    assert_eq!(run["command"], format!("plylab {line} 'my book.epd'"));
    assert_eq!((&run["state"], &run["kind"]), (&json!("finished"), &json!("match")));
    assert!(run["started"].as_str() <= run["ended"].as_str() && run["started"].is_string());
    assert!(run["machine"]["cores"].as_u64() > Some(0));
    assert_eq!(lab.read("runs/.gitignore"), "*\n");

    fs::rename(lab.path("runs/match-001"), lab.path("runs/moved")).unwrap();
    let journal = lab.read("runs/moved/journal.games");
    lab.write("runs/moved/journal.games", &journal[..journal.len() / 2]);
    let resumed = lab.command(["resume", "moved"]).current_dir(lab.path("runs")).output().unwrap();
    crate::support::Ran::from(resumed).exits(0);
    assert_eq!(lab.games("runs/moved"), whole);
    assert_eq!(lab.run("status --json").json()["runs"].as_array().unwrap().len(), 1);
    lab.run("resume runs").exits(2).says("is not a run folder");
}

#[test]
fn a_damaged_run_hides_no_other_and_text_finds_one() {
    let lab = Lab::new();
    assert_eq!(lab.run("status --json").exits(0).json(), json!({ "runs": [] }));
    lab.run("status nowhere").exits(2).says("nowhere: ");
    for name in ["a", "Needle"] {
        lab.run(&format!(
            "match --engine builtin,name={name} --engine builtin --games 2 --nodes 9"
        ));
    }
    lab.write("runs/match-001/run.json", "{");
    let all = lab.run("status").exits(0).says("match-001/run.json: EOF").stdout;
    assert!(all.contains("unreadable") && all.contains("Needle vs plylab"), "{all}");
    let found = lab.run("status --grep needle --json").json();
    assert_eq!(found["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn the_runs_of_earlier_releases_are_listed_as_finished() {
    for release in releases() {
        let listed = release.run("status . --json").exits(0).json();
        assert!(listed["runs"].as_array().unwrap().len() > 8);
        for run in listed["runs"].as_array().unwrap() {
            assert!(run["state"] == "finished" && run["problem"].is_null(), "{run}");
        }
    }
}
