//! `plylab queue`.

use serde_json::Value;

use crate::{
    lab::{LONG_TEST, games},
    support::{Lab, eventually},
};

const PASSES: &str = "sprt --base builtin,nodes=5 --new builtin,nodes=500 --elo1 100";
const FAILS: &str = "sprt --base builtin,nodes=500 --new builtin,nodes=5 --elo1 100";
const SHORT: &str = "match --engine builtin --engine builtin,nodes=9 --nodes 30 --games 2";

/// `1 passed, 2 waiting`, in the queue's order.
pub(crate) fn states(lab: &Lab) -> String {
    let listed = lab.run("queue list --json").exits(0).json();
    let state = |job: &Value| format!("{} {}", job["id"], job["state"].as_str().unwrap());
    listed["jobs"].as_array().unwrap().iter().map(state).collect::<Vec<_>>().join(", ")
}

fn add(lab: &Lab, flags: &str, command: &str) {
    lab.run(&format!("queue add {flags} -- {command}")).exits(0);
}

#[test]
fn a_job_runs_only_after_the_one_that_it_depends_on_has_passed() {
    let lab = Lab::new();
    add(&lab, "", PASSES);
    add(&lab, "--after last", FAILS);
    add(&lab, "--after 2", SHORT);
    add(&lab, "--after 3", SHORT);
    add(&lab, "--after 1", "plylab pgn check runs/sprt-001/games.pgn --json");
    lab.run("queue run").exits(0);
    assert_eq!(states(&lab), "1 passed, 2 failed, 3 skipped, 4 skipped, 5 done");
    assert!(lab.read("runs/queue/job-1/output.log").contains("SPRT     passed"));
    assert!(lab.status("runs/sprt-002")["command"].as_str().unwrap().contains(FAILS));

    lab.run("queue remove --ended").exits(0);
    add(&lab, "", SHORT);
    assert_eq!(states(&lab), "6 waiting");
}

#[test]
fn a_broken_job_costs_only_itself_and_can_be_tried_again() {
    let lab = Lab::new();
    lab.write("book.epd", "no position\n");
    add(&lab, "", &format!("{SHORT} --book book.epd"));
    add(&lab, "--after 1", SHORT);
    add(&lab, "", SHORT);
    assert!(lab.run("queue run").exits(4).stdout.contains("Job 1: book.epd"));
    assert_eq!(states(&lab), "1 broken, 2 skipped, 3 done");

    lab.write("book.epd", "4k3/pppp4/8/8/8/8/PPPP4/4K3 w - -\n");
    lab.run("queue retry 3").exits(2).says("job 3 is done, not broken");
    lab.run("queue retry 1").exits(0);
    lab.run("queue run").exits(0);
    assert_eq!(states(&lab), "1 done, 2 done, 3 done");
}

#[test]
fn a_mistake_is_refused_when_it_is_added() {
    let lab = Lab::new();
    for (line, complaint) in [
        ("sprt --base builtin --nwe builtin", "--nwe"),
        ("sprt --base builtin --new builtin", "has no limit"),
        ("sprt --base builtin --new ./absent --nodes 9", "absent"),
        ("tune absent.pgn", "absent.pgn"),
        ("run absent.toml", "absent.toml"),
        ("serve", "cannot be queued"),
        ("--after 7 perft --depth 1", "has no job 7"),
    ] {
        lab.run(&format!("queue add {line}")).exits(2).says(complaint);
    }
    assert_eq!(states(&lab), "");
}

#[test]
fn an_engine_that_was_rebuilt_while_it_waited_is_not_tested_in_its_place() {
    let lab = Lab::new();
    std::fs::copy(crate::support::repository("data/weights.toml"), lab.path("w.toml")).unwrap();
    add(&lab, "", "match --engine builtin,weights=w.toml --engine builtin --nodes 9 --games 2");
    lab.write("w.toml", lab.read("w.toml") + "\n");
    lab.run("queue run").exits(4).says("w.toml has changed since the job was added");
}

#[test]
fn jobs_are_added_moved_up_and_removed_while_it_runs() {
    let lab = Lab::new();
    add(&lab, "", LONG_TEST);
    let mut runner = lab.start("queue run");
    eventually(|| games(&lab.status("runs/sprt-001")) > 0);
    lab.run("queue run").exits(2).says("is being run already");
    for flags in ["", "", "", "--after 4"] {
        add(&lab, flags, SHORT);
    }
    lab.run("queue up 5").exits(0);
    lab.run("queue remove 3").exits(0);
    assert_eq!(states(&lab), "1 running, 4 waiting, 5 waiting, 2 waiting");

    lab.run("queue remove 1").exits(0);
    assert!(runner.0.wait().unwrap().success());
    assert_eq!(states(&lab), "4 done, 5 done, 2 done");
    assert_eq!(lab.status("runs/sprt-001")["state"], "stopped");
}

#[test]
fn a_killed_queue_leaves_nothing_running_and_goes_on_without_losing_a_game() {
    let lab = Lab::new();
    add(&lab, "", LONG_TEST);
    add(&lab, "", SHORT);
    for _ in 0..3 {
        let before = games(&lab.status("runs/sprt-001"));
        let _runner = lab.start("queue run");
        eventually(|| games(&lab.status("runs/sprt-001")) > before + 20);
    }
    eventually(|| lab.status("runs/sprt-001")["state"] == "stopped");
    assert_eq!(states(&lab), "1 waiting, 2 waiting");

    let played = games(&lab.status("runs/sprt-001"));
    lab.run(&format!("{LONG_TEST} --max-games {played} --out whole")).exits(3);
    assert_eq!(lab.games("runs/sprt-001"), lab.games("whole"));
}
