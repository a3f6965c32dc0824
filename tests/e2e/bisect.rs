//! `plylab bisect`, on a throwaway repository whose build wraps `plylab-engine`.
#![cfg(unix)]

use std::{
    fs,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use serde_json::Value;

use crate::support::{Lab, Ran, engine_binary};

const MAKEFILE: &str = "$(EXE):\n\tsh -n engine.sh\n\tcp engine.sh $(EXE)\n\tchmod +x $(EXE)\n";
const BISECT: &str = "bisect --repo repo --good good --bad HEAD --nodes 300 --json";

/// A repository whose first commit is tagged `good`.
struct Repository(Lab);

impl Repository {
    fn new() -> Self {
        let repository = Self(Lab::new());
        fs::create_dir(repository.0.path("repo")).unwrap();
        repository.0.write("repo/Makefile", MAKEFILE);
        repository.git("init -q -b main");
        repository.set_nodes(300);
        repository.commit("Start");
        repository.git("tag good");
        repository
    }

    fn git(&self, line: &str) {
        let mut git = Command::new("git");
        git.args("-c user.name=A -c user.email=a@example.org -c commit.gpgsign=false".split(' '));
        git.args(line.split(' ')).current_dir(self.0.path("repo"));
        Ran::from(git.output().unwrap()).exits(0);
    }

    /// Has the engine search so many nodes, whatever it is told.
    fn set_nodes(&self, nodes: u32) {
        let filter = format!("sed -u 's/^go nodes.*/go nodes {nodes}/; /^quit/q'");
        let script = format!("#!/bin/sh\n{filter} | '{}'\n", engine_binary().display());
        self.0.write("repo/engine.sh", script);
    }

    fn commit(&self, subject: &str) {
        self.git("add -A");
        self.git(&format!("commit -q --allow-empty -m {subject}"));
    }

    fn command(&self, flags: &str) -> Command {
        let mut command = self.0.command(format!("{BISECT} {flags}").split_whitespace());
        command.env("PLYLAB_CACHE", self.0.path("cache"));
        command
    }

    fn bisect(&self, flags: &str) -> Ran {
        Ran::from(self.command(flags).output().unwrap())
    }
}

/// Every commit plays other games than its parent, and the eleventh halves the nodes.
fn sixteen_commits() -> Repository {
    let repository = Repository::new();
    for number in 1..=16 {
        repository.set_nodes(if number < 11 { 300 } else { 150 } + number % 2);
        repository.commit(&format!("<b>{number}"));
    }
    repository
}

fn blamed(summary: &Value) -> Vec<&str> {
    let suspects = summary["suspects"].as_array().unwrap().iter();
    let blamed =
        suspects.filter(|it| summary["likeliest"].as_array().unwrap().contains(&it["hash"]));
    blamed.map(|suspect| suspect["subject"].as_str().unwrap()).collect()
}

#[test]
#[ignore = "needs git, make and GNU sed"]
fn a_planted_loss_among_16_commits_is_found_and_a_killed_run_comes_to_the_same() {
    let repository = sixteen_commits();
    let (lab, whole) = (&repository.0, repository.bisect("--out whole").exits(0).json());
    println!(
        "{} games, probability {}, loss {}",
        whole["games"], whole["probability"], whole["loss"]
    );
    assert_eq!((&whole["verdict"], blamed(&whole)), (&"found".into(), vec!["<b>11"]));
    let suspects = whole["suspects"].as_array().unwrap();
    let total: f64 = suspects.iter().map(|it| it["probability"].as_f64().unwrap()).sum();
    assert_eq!(suspects.len(), 16);
    assert!((total + whole["no_loss"].as_f64().unwrap() - 1.0).abs() < 1e-9);
    let report = lab.read("whole/report.html");
    assert!(report.contains("&lt;b&gt;11") && !report.contains("<b>11"));

    // The same commits under other names are the same run.
    let same = "bisect --repo repo --good HEAD~16 --bad main --nodes 300 --json --out whole";
    let again = lab.command(same.split(' ')).env("PLYLAB_CACHE", lab.path("cache")).output();
    assert_eq!(Ran::from(again.unwrap()).exits(0).json(), whole);

    let undecided = repository.bisect("--out cut --max-games 32").exits(3).json();
    assert_eq!((&undecided["verdict"], &undecided["games"]), (&"undecided".into(), &32.into()));
    let mut child = repository
        .command("--out cut")
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while lab.path("cut/batches").read_dir().unwrap().count() < 3 {
        assert_eq!(child.try_wait().unwrap(), None, "the run ended before it could be cut off");
        thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(repository.bisect("--out cut --concurrency 3").exits(0).json(), whole);

    repository.commit("Later");
    repository.bisect("--out cut").exits(2).says("bad was");
}

#[test]
#[ignore = "needs git, make and GNU sed"]
fn a_loss_on_a_merged_branch_is_shared_by_a_commit_that_does_not_build_and_its_fix() {
    let repository = Repository::new();
    repository.git("checkout -q -b side");
    repository.commit("Branch");
    repository.0.write("repo/engine.sh", "if");
    repository.commit("Broken");
    repository.set_nodes(100);
    repository.commit("Fix");
    repository.git("checkout -q main");
    repository.commit("Meanwhile");
    repository.git("merge -q --no-ff -m Merge side");
    let summary = repository.bisect("").exits(0).says("skipping").json();
    assert_eq!(blamed(&summary), ["Broken", "Fix"]);
    let mut skipped = summary["suspects"].as_array().unwrap().iter();
    assert!(skipped.any(|it| it["skipped"].as_str().is_some_and(|it| it.contains("the build"))));
}

#[test]
#[ignore = "needs git, make and GNU sed"]
fn no_commit_is_blamed_where_there_is_no_loss_nor_on_a_book_that_is_used_up() {
    let repository = Repository::new();
    (0..4).for_each(|_| repository.commit("Nothing"));
    let summary = repository.bisect("--min-loss 50").exits(0).json();
    assert_eq!(summary["verdict"], "no-loss");

    repository.0.write("book.epd", "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq -\n");
    let summary = repository.bisect("--book book.epd").exits(3).says("used up").json();
    assert_eq!(summary["games"], 2);
}

#[test]
#[ignore = "needs git, make and GNU sed"]
fn the_queue_and_resume_keep_the_commits_that_were_meant_when_head_moves() {
    let repository = Repository::new();
    repository.commit("Meant");
    let lab = &repository.0;
    let plylab = |line: &str| {
        let ran = lab.command(line.split(' ')).env("PLYLAB_CACHE", lab.path("cache")).output();
        Ran::from(ran.unwrap())
    };
    plylab(&format!("queue add -- {BISECT} --max-games 2 --out run")).exits(0);
    repository.commit("Later");
    plylab("queue run");
    let summary: Value = serde_json::from_str(&lab.read("run/summary.json")).unwrap();
    assert_eq!(summary["bad"]["subject"], "Meant");
    assert_eq!(plylab("resume run --json").exits(3).json(), summary);
}

#[test]
#[ignore = "needs git, make and GNU sed"]
fn a_range_that_cannot_be_bisected_is_refused_before_any_run_folder_is_made() {
    let repository = Repository::new();
    repository.bisect("").exits(2).says("the same commit");
    repository.commit("Next");
    let lab = &repository.0;
    lab.run("bisect --repo repo --good HEAD --bad good --nodes 9").exits(2).says("not an ancestor");
    lab.run("bisect --repo repo --good v9 --bad HEAD --nodes 9").exits(2).says("no revision v9");
    lab.run("bisect --repo repo --good good --bad HEAD").exits(2).says("give a limit");
    repository.bisect("--build false").exits(2).says("the build exited with status 1");
    repository.bisect("--set hash=1").exits(2).says("unknown setting");
    assert!(!lab.path("runs").exists());
}
