//! A run or a job means the commits that it was given, whatever becomes of the repository.

use std::{fs, process::Command};

use crate::{
    queue::states,
    support::{Lab, Ran, engine_binary},
};

const TEST: &str = "sprt --nodes 30 --max-games 4 --json";

fn git(lab: &Lab, line: &str) -> String {
    let mut git = Command::new("git");
    git.args(["-c", "user.name=a", "-c", "user.email=a@example.org"]).args(line.split(' '));
    Ran::from(git.current_dir(lab.path("")).output().unwrap()).exits(0).stdout.trim().into()
}

fn edit(lab: &Lab, version: &str) {
    lab.write(
        "engine.sh",
        format!("#!/bin/sh\n# {version}\nexec '{}'\n", engine_binary().display()),
    );
}

fn commit(lab: &Lab, subject: &str) -> String {
    edit(lab, subject);
    git(lab, "add .");
    git(lab, &format!("commit -qm {subject}"));
    git(lab, "rev-parse HEAD")
}

/// Its build joins the script and any `*.part`, and fails on a script that says `broken`.
fn repository() -> Lab {
    let lab = Lab::new();
    git(&lab, "init -q -b main");
    lab.write(".gitignore", ".cache\n");
    let build =
        "! grep -q broken engine.sh; cat engine.sh $(wildcard *.part) > $(EXE); chmod +x $(EXE)";
    lab.write("Makefile", format!("all:\n\t{}\n", build.replace("; ", "\n\t")));
    lab
}

#[test]
#[ignore = "needs git and make"]
fn a_run_names_its_commits_and_resumes_by_what_was_built() {
    let lab = repository();
    let (first, second) = (commit(&lab, "First"), commit(&lab, "Second"));
    let summary = lab.run(&format!("{TEST} --base git=HEAD~1 --new git=HEAD")).exits(3).json();
    assert_eq!(summary["players"][0]["source"]["commit"], second);
    assert_eq!(summary["players"][1]["source"]["subject"], "First");
    for file in ["summary.json", "report.html", "games.pgn", "run.json"] {
        let text = lab.read(&format!("runs/sprt-001/{file}"));
        assert!(!text.contains("HEAD") && text.contains(&second[..10]), "{file}");
    }
    assert_eq!(git(&lab, "status --porcelain"), "", "runs/ ignores itself");

    let rated = "match --engine git=HEAD --engine builtin --nodes 9 --games 2 --anchor HEAD=2000";
    let ratings = lab.run(&format!("{rated} --json")).exits(0).json()["ratings"].to_string();
    assert!(ratings.contains("2000"), "{ratings}");

    let again = format!("{TEST} --base git={first} --new git=main --out runs/sprt-001");
    lab.run(&again).exits(3).says("resuming after 4 games");
    commit(&lab, "Third");
    lab.run(&again).exits(2).says("holds a different run");
    let text = lab.run("resume runs/sprt-001").exits(3).says("resuming after 4 games").stdout;
    assert!(text.contains(&format!("New      {} Second", &second[..10])), "{text}");
    let summary = text.split_once("\n\n").unwrap().0;
    assert!(lab.run("status runs/sprt-001").stdout.contains(summary));
    assert!(lab.run(&format!("status --grep {}", &first[..7])).stdout.contains("sprt-001"));
}

#[test]
#[ignore = "needs git and make"]
fn a_working_tree_is_kept_as_a_diff_and_built_again_from_it() {
    let lab = repository();
    commit(&lab, "First");
    edit(&lab, "an idea");
    lab.write("new.part", b"# caf\xe9, and no newline");
    lab.run(&format!("{TEST} --base git=HEAD --new git=worktree")).exits(3);
    let diff = String::from_utf8_lossy(&lab.bytes("runs/sprt-001/worktree.diff")).into_owned();
    assert!(diff.contains("+# an idea") && diff.contains("b/new.part"), "{diff}");

    fs::remove_file(lab.path("new.part")).unwrap();
    commit(&lab, "Other");
    fs::remove_dir_all(lab.path(".cache")).unwrap();
    lab.run("resume runs/sprt-001").exits(3).says("as it was").says("resuming after 4 games");
}

#[test]
#[ignore = "needs git and make"]
fn a_queue_pins_revisions_when_they_are_added_and_outlives_a_failed_build() {
    let lab = repository();
    let base = commit(&lab, "Base");
    let add = |new: &str| {
        lab.run(&format!("queue add -- {TEST} --base git={base} --new git={new}")).exits(0);
    };
    commit(&lab, "broken");
    add("HEAD");
    let good = commit(&lab, "Good");
    add("HEAD");
    edit(&lab, "an idea");
    add("worktree");
    let stage =
        "name = 't'\ncommand = 'match'\nengine = ['git=HEAD', 'builtin']\nnodes = 9\ngames = 2";
    lab.write("p.toml", format!("format = 1\n[[stage]]\n{stage}"));
    lab.run("queue add run p.toml --out runs/p").exits(0);
    commit(&lab, "broken-again");

    lab.run("queue run").exits(4).says("the build");
    assert_eq!(states(&lab), "1 broken, 2 undecided, 3 undecided, 4 done");
    for folder in ["runs/sprt-002", "runs/sprt-003", "runs/p/t"] {
        assert_eq!(lab.status(folder)["players"][0]["source"]["commit"], good);
    }
    assert!(lab.read("runs/sprt-003/worktree.diff").contains("+# an idea"));
}

#[test]
#[ignore = "needs git and make"]
fn the_manuals_workflow_fails_on_a_regression_and_not_on_a_gain() {
    let manual = fs::read_to_string(crate::support::repository("docs/a-day.md")).unwrap();
    let step = manual.split_once("run: |\n").unwrap().1.split_once("      - ").unwrap().0;
    let lab = repository();
    let strong = commit(&lab, "Strong");
    let weak = format!("sed -u 's/^go .*/go nodes 1/' | '{}'", engine_binary().display());
    lab.write("engine.sh", format!("#!/bin/sh\n{weak}\n"));
    git(&lab, "commit -qam Weak");
    let weak = git(&lab, "rev-parse HEAD");
    for (base, new, status) in [(&strong, &weak, 1), (&weak, &strong, 0)] {
        git(&lab, &format!("checkout -q {new}"));
        let script = format!(
            "rm -rf runs; plylab() {{ \"$PLYLAB\" \"$@\"; }}\n{}",
            step.replace("--tc 2+0.02", "--nodes 300")
        );
        let mut shell = Command::new("bash");
        shell.args(["-ec", &script]).current_dir(lab.path("")).env("BASE", base);
        shell.env("PLYLAB", env!("CARGO_BIN_EXE_plylab")).env("PLYLAB_CACHE", lab.path(".cache"));
        Ran::from(shell.env("GITHUB_STEP_SUMMARY", "step.md").output().unwrap()).exits(status);
    }
    assert!(lab.read("step.md").contains("    SPRT     passed"));
}

#[test]
#[ignore = "needs git and make"]
fn a_bisecting_stage_goes_by_its_commits_and_not_by_their_spelling() {
    let lab = repository();
    let (good, bad) = (commit(&lab, "Good"), commit(&lab, "Bad"));
    let stage =
        format!("name = 'b'\ncommand = 'bisect'\ngood = '{good}'\nbad = '{{bad}}'\nnodes = 9");
    lab.write(
        "p.toml",
        format!("format = 1\nvars.bad = 'HEAD'\n[[stage]]\n{stage}\nmax-games = 2"),
    );
    lab.run("run p.toml --out runs/p").exits(3);
    commit(&lab, "Later");
    for (flags, action) in [(String::new(), "redo"), (format!("--set bad={bad}"), "skip")] {
        let plan = lab.run(&format!("run p.toml --out runs/p --dry-run --json {flags}")).json();
        assert_eq!(plan["stages"][0]["action"], action);
    }
}
