//! What each job says of itself is held against what it does.

use std::{
    collections::BTreeSet,
    fs,
    path::Path,
    sync::{Arc, Mutex},
};

use clap::Command;
use plylab_formats::{Event, Kind, Limit, Watch};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::*;
use crate::{Input, Job};

fn from_flags<J: Job>(flags: &str) -> J {
    let parser = J::augment_args(Command::new("job").no_binary_name(true));
    J::from_arg_matches(&parser.get_matches_from(flags.split(' '))).unwrap()
}

#[test]
fn the_flags_of_all_commands_fit_together() {
    Catalogue::standard().subcommands(Command::new("plylab")).debug_assert();
}

#[test]
fn a_job_made_in_rust_has_the_defaults_of_its_flags() {
    let (spec, limit) = (|| "builtin".parse().unwrap(), Limit::Nodes(9));
    let sprt: SprtJob = from_flags("--base builtin --new builtin --nodes 9");
    assert_eq!(format!("{:?}", SprtJob::new(spec(), spec(), limit)), format!("{sprt:?}"));
    let games: MatchJob = from_flags("--engine builtin --games 2 --nodes 9");
    assert_eq!(format!("{:?}", MatchJob::new(vec![spec()], 2, limit)), format!("{games:?}"));
}

#[test]
fn each_effect_is_of_a_flag_that_its_job_has() {
    fn check<J: Job>() {
        let command = J::augment_args(Command::new("job"));
        for (flag, _) in J::EFFECTS {
            let has = |arg: &clap::Arg| arg.get_long().unwrap_or(arg.get_id().as_str()) == *flag;
            assert!(command.get_arguments().any(has), "{} has no {flag}", J::COMMAND);
        }
    }
    check::<MatchJob>();
    check::<SprtJob>();
    check::<spsa::SpsaJob>();
    check::<bisect::BisectJob>();
    check::<datagen::DatagenJob>();
    check::<analyse::AnalyseJob>();
    check::<calibrate::CalibrateJob>();
}

#[test]
fn a_job_reads_the_files_that_it_is_given_and_not_those_that_it_writes() {
    for (line, files) in [
        ("match --engine builtin --games 2 --book a --log b --out c", "a"),
        ("tune a b --weights c --out d", "a b c"),
        ("tune a --weights beginner", "a"),
        ("train a --start b", "a b"),
        ("train a --start default", "a"),
        ("data convert a --to text -o b", "a"),
        ("bisect --good x --bad y --book a --log b", "a"),
        ("suite a --out b", "a"),
        ("speed --engine x --engine y --positions a", "a"),
        ("puzzles a --reference b", "a b"),
        (
            "calibrate --human a --shape b --results c --bot x --levels d --figures e --cache f",
            "a b c d e",
        ),
    ] {
        let job = Catalogue::standard().parse(line.split(' ')).unwrap();
        let read = job.0.reads().into_iter().filter_map(|input| match input {
            Input::File(path) => path.to_str(),
            _ => None,
        });
        assert_eq!(read.collect::<Vec<_>>().join(" "), files, "{line}");
    }
}

/// Runs a small job of each kind in a folder named after its command.
fn run_each_kind(root: &Path, runner: &Runner) -> [Kind; 10] {
    let runs = [
        (Kind::Match, "--engine builtin --engine builtin --no-pairs --games 30 --nodes 30"),
        (Kind::Sprt, "--base builtin --new builtin,nodes=60 --max-games 4 --nodes 30"),
        (Kind::Spsa, "--param futility_margin --games 4 --nodes 30"),
        (Kind::Datagen, "--games 30 --soft-nodes 30"),
        (Kind::Train, "@/datagen/games.viri --plain --hidden 16 --epochs 1"),
        (Kind::Tune, "@/match/games.pgn --terms material --export-positions"),
        (Kind::Analyse, "@/sprt/games.pgn --nodes 30 --csv --puzzles 1"),
        (Kind::Puzzles, "@/sprt/games.pgn --count 1 --judge builtin,nodes=30"),
        (Kind::Calibrate, "--results @/bot.pgn --bot bot"),
        (Kind::Suite, "@/suite.epd --nodes 30"),
    ];
    fs::write(root.join("suite.epd"), "7k/8/8/8/8/8/8/KR6 w - - c0 \"Rb7=10, Rg1=5\";").unwrap();
    fs::write(
        root.join("bot.pgn"),
        "[White \"bot\"]\n[Black \"a\"]\n[BlackElo \"640\"]\n\n1. e4 e5 1-0\n",
    )
    .unwrap();
    runs.map(|(kind, flags)| {
        let line = format!("{0} {flags} --out @/{0}", kind.name());
        let words = line.split(' ').map(|word| word.replace('@', root.to_str().unwrap()));
        runner.catalogue().parse(words).unwrap().run(runner).unwrap();
        kind
    })
}

fn reread<T: Serialize + DeserializeOwned>(json: &Value) -> Value {
    serde_json::to_value(T::deserialize(json).unwrap()).unwrap()
}

#[test]
fn each_job_names_the_files_that_it_writes_and_its_summary_and_events_read_back_whole() {
    use plylab_formats::{analyse, calibrate, datagen, games, puzzles, spsa, suite, train, tune};

    let (root, events) = (tempfile::tempdir().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let heard = events.clone();
    let watch = Watch::new(move |event| heard.lock().unwrap().push(serde_json::json!(event)));
    let runner = Runner::new(Catalogue::standard(), watch);
    for kind in run_each_kind(root.path(), &runner) {
        let folder = root.path().join(kind.name());
        let of_every_run = [
            "run.json",
            "run.lock",
            "summary.json",
            "report.html",
            "checkpoint.bin",
            "invocations.json",
            "progress.json",
        ];
        let files = fs::read_dir(&folder)
            .unwrap()
            .map(|file| file.unwrap().file_name().into_string().unwrap());
        let named = runner.catalogue().writes(kind.name());
        let unnamed: BTreeSet<_> = files
            .filter(|file| {
                !file.starts_with("journal.")
                    && !of_every_run.iter().chain(named).any(|it| it == file)
            })
            .collect();
        assert_eq!(unnamed, BTreeSet::new(), "{kind:?}");

        let written: Value = plylab_store::read_summary(&folder).unwrap();
        let read = match kind {
            Kind::Spsa => reread::<spsa::SpsaSummary>(&written),
            Kind::Datagen => reread::<datagen::DatagenSummary>(&written),
            Kind::Suite => reread::<suite::SuiteSummary>(&written),
            Kind::Train => reread::<train::Summary>(&written),
            Kind::Tune => reread::<tune::Summary>(&written),
            Kind::Analyse => reread::<analyse::Summary>(&written),
            Kind::Puzzles => reread::<puzzles::Summary>(&written),
            Kind::Calibrate => reread::<calibrate::Summary>(&written),
            _ => reread::<games::Summary>(&written),
        };
        assert_eq!(read, written, "{kind:?}");
        if matches!(kind, Kind::Match | Kind::Sprt | Kind::Spsa | Kind::Datagen) {
            assert_eq!(
                plylab_arena::standing(&folder).unwrap().games,
                written["games"],
                "{kind:?}"
            );
        }
    }
    let events = events.lock().unwrap();
    events.iter().for_each(|event| assert_eq!(reread::<Event>(event), *event));
    let kinds: BTreeSet<_> = events.iter().map(|event| event["event"].as_str().unwrap()).collect();
    assert!(
        kinds.is_superset(&["started", "games", "count", "loss", "intervals"].into()),
        "{kinds:?}"
    );
}

#[test]
fn the_journal_gives_the_standing_of_a_test_that_is_going_on() {
    let root = tempfile::tempdir().unwrap();
    let (folder, standings) = (root.path().to_owned(), Arc::new(Mutex::new(Vec::new())));
    let seen = standings.clone();
    let watch = Watch::new(move |event| {
        if let Event::Games(told) = event {
            seen.lock().unwrap().push((told, plylab_arena::standing(&folder).unwrap()));
        }
    });
    let mut sprt: SprtJob = from_flags(
        "--base builtin --new builtin,nodes=90 --nodes 30 --max-games 12 --concurrency 1",
    );
    sprt.out.folder = Some(root.path().into());
    sprt.run(&Runner::new(Catalogue::standard(), watch)).unwrap();
    let standings = standings.lock().unwrap();
    assert_eq!(standings.len(), 6);
    for (told, derived) in standings.iter() {
        assert_eq!(serde_json::json!(told), serde_json::json!(derived));
    }
}
