//! Pipelines, run on a small stand-in for the program's commands.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::{CommandFactory, Parser};
use plylab_pipeline::{
    Change, Commands, Ending, Error, Key, Pipeline, Plan, Refusal, Source, Step, Summary,
};
use serde_json::Value;

#[derive(Parser)]
enum Program {
    Tune {
        #[arg(required = true)]
        files: Vec<PathBuf>,
        #[arg(long)]
        seed: Option<u64>,
        #[arg(long)]
        no_pairs: bool,
        #[arg(long)]
        out: PathBuf,
    },
    Sprt {
        #[arg(long, value_name = "SPEC")]
        new: Vec<String>,
        #[arg(long)]
        out: PathBuf,
    },
}

struct StandIn;

impl Commands for StandIn {
    fn catalogue(&self) -> clap::Command {
        Program::command()
    }

    fn files(&self, _: &str) -> Vec<String> {
        vec!["weights.toml".to_owned()]
    }

    fn check(&self, step: &Step, is_to_come: &dyn Fn(&Path) -> bool) -> Result<(), Refusal> {
        let mut paths = step.settings.iter().filter(|setting| setting.is_path);
        match paths.find(|s| !is_to_come(Path::new(&s.value)) && s.value.contains("lost")) {
            Some(setting) => Err(Refusal::of_setting(setting, "no such file")),
            None => Ok(()),
        }
    }

    fn key(&self, step: &Step) -> Result<Key, String> {
        let mut key = Key::default();
        step.settings.iter().for_each(|setting| key.add(&setting.key, &setting.value));
        Ok(key)
    }

    fn keeps_work(&self, _: &Step, _: &Change) -> bool {
        false
    }
}

fn plan(text: &str, set: &[(&str, &str)]) -> Result<Plan<'static>, Error> {
    let set: Vec<_> = set.iter().map(|&(key, value)| (key.into(), value.into())).collect();
    Plan::new(Pipeline::parse(Source::new("p.toml", text))?, &set, &StandIn)
}

/// Runs a pipeline in a folder called `a,b c`, giving each SPRT the next of `verdicts`. Returns
/// the command lines, without their `--out`, and the text of the kept file.
fn run(plan: &Plan<'_>, verdicts: &[Ending]) -> (Summary, Vec<String>, Option<String>) {
    let scratch = tempfile::tempdir().unwrap();
    let out = scratch.path().join("a,b c");
    let (mut lines, mut verdicts) = (Vec::new(), verdicts.iter().copied());
    let summary = plan.run(
        &out,
        |_| {},
        |step| {
            fs::write(out.join(&step.name).join("weights.toml"), &step.name).unwrap();
            let arguments = step.arguments.iter().filter(|word| !word.starts_with("--out"));
            let line = arguments.cloned().collect::<Vec<_>>().join("|");
            lines.push(line.replace(scratch.path().to_str().unwrap(), "").replace('\\', "/"));
            let ending =
                if step.command == "sprt" { verdicts.next().unwrap() } else { Ending::Done };
            Ok::<_, Error>((ending, Value::Null))
        },
    );
    (summary.unwrap(), lines, fs::read_to_string(out.join("best.toml")).ok())
}

const TUNE_AND_TEST: &str = r#"format = 1
[vars]
pgn = { help = "the games" }
seed = 1
engine = "builtin,nodes=5"
name = []

[[stage]]
name = "fit"
command = "tune"
files = "{pgn}"
seed = "{seed * 10 + 2}"
no-pairs = true

[[stage]]
name = "test"
command = "sprt"
new = "{engine},name={name},weights={fit}/weights.toml"
"#;

#[test]
fn keys_become_flags_and_references_stay_inside_their_setting() {
    let set = [("pgn", "-x y.pgn"), ("pgn", "{z}.pgn"), ("seed", "3")];
    let (summary, lines, _) = run(&plan(TUNE_AND_TEST, &set).unwrap(), &[Ending::Failed]);
    assert_eq!(
        lines,
        [
            "tune|--seed=32|--no-pairs|--|-x y.pgn|{z}.pgn",
            "sprt|--new=builtin,nodes=5,weights=/a,,b c/fit/weights.toml"
        ]
    );
    assert_eq!(summary.ending, Ending::Failed);
}

#[test]
fn each_mistake_is_named_with_its_line() {
    let cases = [
        ("format = 1", "format = 2", "1: this is format 2"),
        ("format = 1", "", "1: a pipeline starts with `format = 1`"),
        ("[vars]", "[var]", "2: unknown key `var`; did you mean `vars`?"),
        ("seed = 1", "seed = ", "4: not valid TOML"),
        ("seed = 1", "seed = 'x'", "12: `seed` is `x`, not a whole number"),
        ("name = \"fit\"", "name = \"../x\"", "9: the name `../x` must be"),
        ("name = \"test\"", "name = \"Fit\"", "16: the name `Fit` is taken"),
        ("\"tune\"", "\"tuen\"", "10: unknown command `tuen`; did you mean `tune`?"),
        ("no-pairs", "nopair", "13: unknown key `nopair`; did you mean `no-pairs`?"),
        ("no-pairs = true", "no-pairs = 1", "13: `no-pairs` must be true or false"),
        ("no-pairs = true", "out = 'x'", "13: a stage has no `out`"),
        ("\"{seed * 10 + 2}\"", "-1", "12: stage `fit`: invalid value '-1' for `seed`"),
        ("files = \"{pgn}\"", "", "8: stage `fit`: it needs `files`"),
        ("{pgn}", "{pgn", "11: a brace has no partner"),
        ("{pgn}", "{png}", "11: unknown variable or stage `png`; did you mean `pgn`?"),
        ("{pgn}", "{test}/weights.toml", "11: stage `test` has not run yet"),
        ("{pgn}", "{generation}", "11: only a stage in [repeat]"),
        ("{pgn}", "lost.pgn", "11: stage `fit`: no such file"),
        ("/weights", "/weight", "18: in the folder of `fit`: unknown file `weight.toml`; did you"),
    ];
    for (right, wrong, expected) in cases {
        let text = TUNE_AND_TEST.replace(right, wrong);
        let message = plan(&text, &[("pgn", "a.pgn")]).err().expect(wrong).to_string();
        assert!(message.starts_with(&format!("p.toml:{expected}")), "{wrong}: {message}");
    }
}

#[test]
fn variables_must_be_known_and_required_ones_set() {
    let message = |set| plan(TUNE_AND_TEST, set).err().unwrap().to_string();
    assert_eq!(message(&[]), "p.toml:3: `pgn` is required (the games); add --set pgn=VALUE");
    assert_eq!(message(&[("sed", "1")]), "--set: unknown variable `sed`; did you mean `seed`?");
}

const IMPROVE: &str = r#"format = 1
repeat = { stages = ["fit", "test"], times = 3 }
keep.best = { file = "{fit}/weights.toml", if-passed = "test" }

[[stage]]
name = "fit"
command = "tune"
files = "{generation}.pgn"

[[stage]]
name = "test"
command = "sprt"
new = "builtin,weights={best}"
"#;

#[test]
fn a_file_is_kept_only_when_its_test_passes() {
    let plan = plan(IMPROVE, &[]).unwrap();
    let (summary, lines, kept) = run(&plan, &[Ending::Undecided, Ending::Done, Ending::Failed]);
    assert_eq!(lines[3], "sprt|--new=builtin");
    assert_eq!(lines[4], "tune|--|3.pgn");
    assert_eq!(lines[5], "sprt|--new=builtin,weights=/a,,b c/fit.2/weights.toml");
    assert_eq!((summary.ending, kept.as_deref()), (Ending::Done, Some("fit.2")));

    let (summary, _, kept) = run(&plan, &[Ending::Failed, Ending::Undecided, Ending::Undecided]);
    assert_eq!((summary.ending, kept), (Ending::Failed, None));

    let (summary, ..) = run(&plan, &[Ending::Done, Ending::Invalid, Ending::Done]);
    assert_eq!(summary.ending, Ending::Invalid);
}
