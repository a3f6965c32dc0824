//! Pipelines whose stages fail, break or are cut off.

use serde_json::{Value, json};

use crate::{
    lab::games,
    support::{Lab, eventually},
};

const NIGHT: &str = r#"
format = 1
vars = { short = 5, pgn = "empty.pgn" }
stage = [
  { name = "stc", command = "sprt", base = "builtin,nodes=100", new = "builtin,nodes={short}", elo1 = 100 },
  { name = "ltc", if-passed = "stc", command = "sprt", base = "builtin,nodes=5", new = "builtin,nodes=500", elo1 = 100 },
  { name = "fit", command = "tune", files = "{pgn}" },
  { name = "try", command = "match", engine = ["builtin", "builtin,weights={fit}/weights.toml"], nodes = 9, games = 2 },
  { name = "count", command = "perft", depth = 1 },
]
"#;

fn night() -> Lab {
    let lab = Lab::new();
    lab.write("night.toml", NIGHT);
    lab.write("empty.pgn", "");
    lab
}

fn names<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn a_pipeline_keeps_going_past_a_broken_stage_and_leaves_out_what_depends_on_it() {
    let lab = night();
    let summary = lab.run("run night.toml --keep-going --out n --json").exits(4).json();
    assert_eq!(names(&summary["stages"], "name"), ["stc", "count"]);
    assert_eq!(names(&summary["setbacks"], "stage"), ["ltc", "fit", "try"]);
    let reasons = names(&summary["setbacks"], "reason");
    assert_eq!([reasons[0], reasons[2]], ["`stc` did not pass", "it needs the results of `fit`"]);
    assert_eq!(lab.status("n")["verdict"], "broken");

    let plan = lab.run("run night.toml --out n --dry-run --json").exits(0).json();
    assert_eq!(names(&plan["stages"], "reason")[1], "`stc` did not pass");
    let better = "run night.toml --keep-going --out n --set short=2000";
    let plan = lab.run(&format!("{better} --dry-run --json")).exits(0).json();
    assert_eq!(names(&plan["stages"], "reason")[1], "it runs only if `stc` passes");
    let answer = lab.run(better).exits(4).stdout;
    assert!(answer.starts_with("Stage “fit” broke. 2 of 2 SPRTs passed."), "{answer}");
}

#[test]
fn a_pipeline_that_ends_at_a_broken_stage_still_writes_its_report() {
    let lab = night();
    lab.run("run night.toml --out n").exits(2).says("error: stage `fit`: ");
    let report = lab.read("n/report.html");
    assert!(report.contains("the run ended at `fit`") && report.contains("failed"));
    assert!(!lab.path("n/count").exists());
}

#[test]
fn a_stage_can_depend_only_on_an_earlier_one() {
    let lab = night();
    lab.write("night.toml", NIGHT.replace("if-passed = \"stc\"", "if-passed = \"count\""));
    lab.run("run night.toml --check").exits(2).says("night.toml:6: unknown earlier stage `count`");
}

#[test]
fn a_killed_pipeline_is_reported_as_it_stands_and_resumed_from_any_stage() {
    let lab = Lab::new();
    let stage = "name = 'a'\ncommand = 'match'\nengine = ['builtin', 'builtin']\nnodes = 9";
    let file = |games| format!("format = 1\n[[stage]]\n{stage}\ngames = {games}");
    lab.write("p.toml", file(10_000_000));
    let pipeline = lab.start("run p.toml --out p");
    eventually(|| games(&lab.status("p/a")) > 0);
    assert_eq!(names(&lab.run("status p --json").json()["runs"], "state"), ["running"; 2]);
    drop(pipeline);
    assert!(lab.run("report p").exits(0).stdout.starts_with("Unfinished (stopped)."));
    assert!(lab.read("p/report.html").contains("of 10,000,000 games"));

    lab.write("p.toml", file(2));
    lab.run("resume p/a").exits(0).says("plylab run p.toml --out p");
    assert_eq!(lab.status("p")["state"], json!("finished"));
}
