//! `plylab run --on slurm`, on the two-node cluster that `.ci/test-slurm` sets up.

use std::{
    env, fs,
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::{
    shards::result,
    support::{Lab, Ran},
};

const OUT: &str = r#"it's "our" $(run) 100%j"#;
const PATIENCE: Duration = Duration::from_secs(120);

const PIPELINE: &str = r#"format = 1
vars = { games = 1000, nodes = 150 }

[[stage]]
name = "play"
command = "match"
engine = ["builtin,name=it's `me`", "builtin"]
no-pairs = true
games = "{games}"
nodes = "{nodes}"

[[stage]]
name = "fit"
command = "tune"
files = "{play}/games.pgn"
terms = "material"

[[stage]]
name = "test"
command = "sprt"
base = "builtin,nodes=100,weights={fit}/weights.toml"
new = "builtin,nodes=400,weights={fit}/weights.toml"
elo1 = 10

[[stage]]
name = "review"
command = "analyse"
files = "mine.pgn"
nodes = 500

[[stage]]
name = "search"
command = "spsa"
param = ["futility_margin", "delta_margin"]
games = 800
nodes = 100
"#;

fn lab() -> Lab {
    // These tests cancel and kill jobs, so they run on no cluster but their own.
    assert!(env::var_os("PLYLAB_CLUSTER").is_some(), "run these through .ci/test-slurm");
    let lab = Lab::new();
    lab.write("p.toml", PIPELINE);
    lab.write("mine.pgn", "1. f3 e5 2. g4 Qh4# 0-1\n\n1. e4 e5 2. Qh5 Ke7 3. Qxe5# 1-0\n");
    lab
}

fn slurm(line: &str) -> String {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap()).args(words).output().unwrap();
    Ran::from(output).exits(0).stdout.trim().to_owned()
}

fn start(lab: &Lab, flags: &str) -> Child {
    let words = ["run", "p.toml", "--on", "slurm", "--json", "--out", OUT];
    let mut command = lab.command(words.into_iter().chain(flags.split_whitespace()));
    command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[track_caller]
fn until(mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < PATIENCE, "waited in vain:\n{}", slurm("squeue -t all"));
        thread::sleep(Duration::from_millis(50));
    }
}

#[track_caller]
fn finish(mut child: Child) -> Ran {
    until(|| child.try_wait().unwrap().is_some());
    child.wait_with_output().unwrap().into()
}

fn signal(name: &str, process: impl std::fmt::Display) {
    assert!(
        Command::new("sh")
            .args(["-c", &format!("kill -{name} {process}")])
            .status()
            .unwrap()
            .success()
    );
}

/// `scancel` would give it time to stop cleanly.
fn kill_task(lab: &Lab, task: u32) {
    let log = lab.read(&format!("{OUT}/_slurm/task.{task}.log"));
    signal("KILL", log.lines().rev().find_map(|line| line.split_once(", process ")).unwrap().1);
}

fn journal(lab: &Lab, stage: &str, task: u32) -> String {
    let path = lab.path(OUT).join(format!("{stage}/tasks/{task}/journal.games"));
    fs::read_to_string(path).unwrap_or_default()
}

/// Waits until the first two tasks are playing, and returns the number of their array.
fn playing(lab: &Lab) -> String {
    until(|| [1, 2].iter().all(|&task| journal(lab, "play", task).lines().count() >= 10));
    slurm("squeue --noheader --states=running --format=%F").lines().next().unwrap().to_owned()
}

fn results(summary: &Value) -> Vec<Value> {
    let stages = summary["stages"].as_array().unwrap().iter();
    let with_games = stages.filter(|stage| stage["command"] != "tune");
    let mut results: Vec<Value> =
        with_games.map(|stage| result(stage["summary"].clone())).collect();
    // A player's spec has the folder in it.
    results.iter_mut().for_each(|result| result["players"] = Value::Null);
    results
}

#[test]
#[ignore = "needs the cluster of .ci/test-slurm"]
fn with_tasks_killed_and_the_watcher_gone_the_result_is_the_local_one() {
    let lab = lab();
    let local = lab.run("run p.toml --out local --json").exits(0).json();
    let watcher = start(&lab, "--tasks 8 --partition other --account chess --time 10");
    let array = playing(&lab);
    let asked = slurm(&format!("squeue --noheader --array --jobs={array} --format=%P,%a,%l,%C"));
    assert_eq!(asked, ["other,chess,10:00,1"; 3].join("\n"));

    signal("HUP", watcher.id());
    assert_eq!(finish(watcher).status, None);
    // The first task dies without warning. The second is requeued, and the third takes its node.
    let killed_with = journal(&lab, "play", 1).lines().count();
    kill_task(&lab, 1);
    lab.run_args(["run", "p.toml", "--out", OUT]).exits(2).says("is being run on Slurm");
    let state =
        || lab.run_args(["status", OUT, "--json"]).exits(0).json()["runs"][0]["state"].clone();
    assert_eq!(state(), "running");
    slurm(&format!("scontrol requeue {array}_2"));

    let joined =
        finish(start(&lab, "")).exits(0).says("joining").says("allows 3 tasks in an array");
    let summary = joined.json();
    assert_eq!(results(&summary), results(&local));
    assert_eq!(state(), "finished");
    for stage in ["play", "test", "search"] {
        assert_eq!(lab.games(&format!("{OUT}/{stage}")), lab.games(&format!("local/{stage}")));
    }
    let games =
        |task: usize| summary["stages"][0]["summary"]["parts"][task]["games"].as_u64().unwrap();
    assert!((killed_with as u64..400).contains(&games(0)) && games(2) > 0, "{summary}");
    assert!(journal(&lab, "search", 1).len() + journal(&lab, "search", 2).len() > 0);
    // The SPRT has no limit on its games, so only its verdict can have ended the tasks.
    until(|| slurm("squeue --noheader").is_empty());
    assert_eq!(journal(&lab, "test", 3), "", "the queued task was cancelled");

    // Also once its jobs have aged out of the queue, the run is found finished.
    until(|| slurm("squeue --noheader --states=all").is_empty());
    let again = finish(start(&lab, "")).exits(0);
    assert!(!again.stderr.contains("submitted") && again.json() == summary);
}

#[test]
#[ignore = "needs the cluster of .ci/test-slurm"]
fn a_task_resumes_from_its_journal_and_ctrl_c_cancels_only_our_jobs() {
    let lab = lab();
    let stranger = slurm("sbatch --parsable --hold --output=/dev/null --wrap=true");
    let endless = "--tasks 2 --set games=1000000 --set nodes=2000";
    assert!(
        finish(start(&lab, &format!("{endless} --detach"))).exits(0).json()["job_name"].is_string()
    );
    let watcher = start(&lab, endless);
    let array = playing(&lab);
    finish(start(&lab, "--set games=8")).exits(2).says("by another command");

    // Slurm holds a requeued task back for two minutes, unless it is told otherwise.
    let before = journal(&lab, "play", 1);
    slurm(&format!("scontrol requeue {array}_1"));
    until(|| slurm(&format!("squeue --noheader --jobs={array}_1 --format=%T")) == "PENDING");
    let at_requeue = journal(&lab, "play", 1).len();
    thread::sleep(Duration::from_secs(2));
    slurm(&format!("scontrol update JobId={array}_1 StartTime=now"));
    until(|| journal(&lab, "play", 1).len() > at_requeue);
    assert!(journal(&lab, "play", 1).starts_with(&before));

    // When a whole array has died, another is submitted.
    kill_task(&lab, 1);
    kill_task(&lab, 2);
    until(|| lab.read(&format!("{OUT}/_slurm/task.2.log")).matches("task 2 of 2").count() == 2);

    signal("INT", watcher.id());
    finish(watcher).exits(130).says("to resume");
    assert_eq!(slurm("squeue --noheader --format=%i"), stranger);
    slurm(&format!("scancel {stranger}"));

    let both = journal(&lab, "play", 1) + &journal(&lab, "play", 2);
    let mut numbers: Vec<&str> =
        both.lines().filter_map(|line| line[9..].split(',').next()).collect();
    let played = numbers.len();
    numbers.sort_unstable();
    numbers.dedup();
    assert!(
        played - numbers.len() <= 8,
        "{played} games were played, {} of them distinct",
        numbers.len()
    );
}

#[test]
#[ignore = "needs the cluster of .ci/test-slurm"]
fn what_slurm_refuses_or_ends_is_reported() {
    let lab = lab();
    finish(start(&lab, "--partition nowhere")).exits(2).says("sbatch: invalid partition");
    let watcher = start(&lab, "--sbatch=--hold");
    until(|| !slurm("squeue --noheader").is_empty());
    let job = slurm("squeue --noheader --format=%i");
    slurm(&format!("scancel {job}"));
    finish(watcher).exits(4).says(&format!("job {job} ended as CANCELLED"));
}

#[test]
#[ignore = "needs the cluster of .ci/test-slurm"]
fn datagen_with_a_task_killed_writes_the_local_file() {
    let lab = lab();
    let stage = "name = 'data'\ncommand = 'datagen'\ngames = 900\nsoft-nodes = 200";
    lab.write("p.toml", format!("format = 1\n[[stage]]\n{stage}\n"));
    lab.run("run p.toml --out local").exits(0);
    let watcher = start(&lab, "--tasks 2");
    let journal = lab.path(OUT).join("data/tasks/1-of-2/journal.blocks");
    until(|| journal.metadata().is_ok_and(|file| file.len() > 0));
    kill_task(&lab, 1);
    finish(watcher).exits(0);
    assert!(lab.bytes(&format!("{OUT}/data/games.viri")) == lab.bytes("local/data/games.viri"));
    assert!(lab.read(&format!("{OUT}/_slurm/task.1.log")).contains("resuming after"));
    until(|| slurm("squeue --noheader").is_empty());
}

/// Stands in front of `sbatch` and `squeue`. It knows jobs only on the cluster `north`, and within a
/// job each command times out once: `sbatch` after it has done its work.
const FAR_AND_BUSY: &str = r#"#!/bin/sh
name=${0##*/}
for word; do
  shift
  case $word in --clusters=north) north=1 ;; --clusters=*) ;; *) set -- "$@" "$word" ;; esac
done
[ $name = sbatch ] || [ -n "$north" ] || exit 0
# This Slurm gives a job its true name for the cluster, so none may start before ours is written.
[ $name = sbatch ] && set -- --begin=now+2 "$@"
answer=$(/usr/bin/$name "$@") || exit
if grep -qa slurm-job /proc/$PPID/cmdline && mkdir "$0.failed" 2>/dev/null; then
  echo "$name: error: Socket timed out on send/recv operation" >&2
  exit 1
fi
[ $name = sbatch ] && answer="$answer;north"
echo "$answer"
"#;

#[test]
#[ignore = "needs the cluster of .ci/test-slurm"]
fn jobs_are_followed_to_their_cluster_and_a_lead_outlasts_a_timeout() {
    use std::os::unix::fs::PermissionsExt;

    let lab = lab();
    fs::create_dir(lab.path("bin")).unwrap();
    for name in ["bin/sbatch", "bin/squeue"] {
        lab.write(name, FAR_AND_BUSY);
        fs::set_permissions(lab.path(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    lab.write("p.toml", PIPELINE.split("[[stage]]\nname = \"fit\"").next().unwrap());
    let mut command = lab.command("run p.toml --on slurm --tasks 2 --set games=20 --sbatch=--clusters=north,south --json --out R".split(' '));
    command.env("PATH", format!("{}:{}", lab.path("bin").display(), env::var("PATH").unwrap()));
    let watcher = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let ran =
        finish(watcher).exits(0).says("sbatch: Socket timed out").says("squeue: Socket timed out");
    assert_eq!(ran.json()["stages"][0]["summary"]["games"], 20);
    let logs = lab.read("R/_slurm/task.1.log");
    assert_eq!(logs.matches(", process ").count(), 1, "the array was submitted twice:\n{logs}");
}
