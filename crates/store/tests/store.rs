//! The run folder, used as the commands use it.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::Command;

use arrow_array::cast::AsArray;
use arrow_array::types::{Float64Type, Int64Type};
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use plylab_store::{
    AtomicFile, Error, Manifest, Resume, Run, Table, fresh_folder, hash_file, read_summary,
};
use serde_json::{Value, json};
use tempfile::tempdir;

fn open(folder: &Path, settings: Value) -> Result<Run, Error> {
    let resume = Resume::new().may_grow("games").may_change("threads");
    Run::open(folder, Manifest::new("match", 1, &settings)?, &resume)
}

/// Leaves a run that has done some work in `folder`.
fn finished(folder: &Path, settings: Value) {
    let run = open(folder, settings).unwrap();
    run.write_summary(&json!({ "games": 2 })).unwrap();
}

fn refusal(result: Result<Run, Error>) -> String {
    let error = result.unwrap_err();
    assert!(error.is_bad_input());
    error.to_string()
}

fn replayed(run: &Run) -> Result<Vec<String>, Error> {
    let mut records = Vec::new();
    run.journal("test", |_, record| records.push(record))?;
    Ok(records)
}

#[test]
fn a_run_resumes_with_the_changes_that_it_accepts() {
    let folder = tempdir().unwrap();
    finished(folder.path(), json!({ "games": 10, "threads": 2 }));
    let settings = json!({ "games": 20, "threads": 1, "later_flag": false });
    assert!(open(folder.path(), settings).unwrap().is_resumed());
    assert_eq!(Manifest::read(folder.path()).unwrap().settings["games"], 20);
    assert_eq!(read_summary::<Value>(folder.path()).unwrap()["games"], 2);
}

#[test]
fn every_other_change_is_named_and_alters_nothing() {
    let folder = tempdir().unwrap();
    let before = json!({ "games": 10, "players": [{ "nodes": 5 }, { "nodes": 6 }] });
    let after = json!({ "games": 8, "players": [{ "nodes": 5 }, { "nodes": 7 }], "book": "b" });
    finished(folder.path(), before.clone());
    let message = refusal(open(folder.path(), after));
    let expected = "games was 10, now 8 (it may only grow); players.2.nodes was 6, now 7; \
                    book was not set, now \"b\".";
    assert!(message.contains(expected), "{message}");
    assert_eq!(Manifest::read(folder.path()).unwrap().settings, before);
}

#[test]
fn inputs_are_compared_by_their_contents() {
    let folder = tempdir().unwrap();
    let open_with = |name: &str, contents: &str| {
        let input = folder.path().join(name);
        fs::write(&input, contents).unwrap();
        let manifest = Manifest::new("tune", 1, &json!({}))?.with_input(&input)?;
        Run::open(&folder.path().join("run"), manifest, &Resume::new())
    };
    open_with("a.pgn", "1. e4").unwrap().write_summary(&0).unwrap();
    assert!(open_with("moved.pgn", "1. e4").unwrap().is_resumed());
    assert!(refusal(open_with("moved.pgn", "1. d4")).contains("moved.pgn has changed"));
}

#[test]
fn a_run_that_did_no_work_is_replaced() {
    let folder = tempdir().unwrap();
    replayed(&open(folder.path(), json!({ "nodes": 1 })).unwrap()).unwrap();
    assert!(!open(folder.path(), json!({ "nodes": 2 })).unwrap().is_resumed());
}

#[test]
fn a_folder_takes_one_run_at_a_time() {
    let folder = tempdir().unwrap();
    let first = open(folder.path(), json!({})).unwrap();
    assert!(refusal(open(folder.path(), json!({}))).contains("in use by another run"));
    drop(first);
    open(folder.path(), json!({})).unwrap();
}

#[test]
fn a_foreign_folder_is_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("games.pgn"), "mine").unwrap();
    assert!(refusal(open(folder.path(), json!({}))).contains("it holds games.pgn"));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_newer_format_is_refused() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("run.json"), r#"{"format": 99}"#).unwrap();
    assert!(refusal(open(folder.path(), json!({}))).contains("has format 99"));
}

#[test]
fn fresh_folders_count_up_from_the_highest() {
    let runs = tempdir().unwrap();
    assert!(fresh_folder(runs.path(), "sprt").unwrap().ends_with("sprt-001"));
    fs::create_dir(runs.path().join("sprt-041")).unwrap();
    assert!(fresh_folder(runs.path(), "sprt").unwrap().ends_with("sprt-042"));
}

#[test]
fn a_journal_cut_at_any_byte_keeps_its_whole_records() {
    let folder = tempdir().unwrap();
    let run = open(folder.path(), json!({})).unwrap();
    let records = ["one", "two\nlines", "três"].map(String::from);
    let mut journal = run.journal("test", |_, _| {}).unwrap();
    for record in &records {
        journal.append(record).unwrap();
    }
    let whole = fs::read(run.path("journal.test")).unwrap();
    for length in 0..=whole.len() {
        let cut = &whole[..length];
        fs::write(run.path("journal.test"), cut).unwrap();
        let mut journal = run.journal("test", |_, _| {}).unwrap();
        let is_torn = length > 0 && !cut.ends_with(b"\n");
        assert_eq!(journal.dropped_torn_record(), is_torn);
        journal.append(&"next".to_owned()).unwrap();

        let mut expected = records[..cut.iter().filter(|&&b| b == b'\n').count()].to_vec();
        expected.push("next".to_owned());
        assert_eq!(replayed(&run).unwrap(), expected);
    }
}

#[test]
fn damage_before_the_last_record_is_reported_with_its_line() {
    let folder = tempdir().unwrap();
    let run = open(folder.path(), json!({})).unwrap();
    let mut journal = run.journal("test", |_, _| {}).unwrap();
    for record in ["1-0", "0-1", "*"] {
        journal.append(&record.to_owned()).unwrap();
    }
    let path = run.path("journal.test");
    let damaged = fs::read_to_string(&path).unwrap().replace("0-1", "1-1");
    fs::write(&path, &damaged).unwrap();
    let message = replayed(&run).unwrap_err().to_string();
    assert!(message.contains("journal.test:2: damaged"), "{message}");
    assert_eq!(fs::read_to_string(&path).unwrap(), damaged);
}

#[test]
fn records_are_read_back_by_offset_in_any_order() {
    let folder = tempdir().unwrap();
    let run = open(folder.path(), json!({})).unwrap();
    let mut journal = run.journal("test", |_, _| {}).unwrap();
    let offsets: Vec<_> = (0..9000).map(|n| journal.append(&n).unwrap()).collect();
    let mut records = journal.records().unwrap();
    for number in [8999, 0, 1, 4000, 3999] {
        assert_eq!(records.read_at(offsets[number]).unwrap(), number);
    }
}

#[test]
fn a_file_that_is_not_committed_leaves_the_old_one() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.pgn");
    fs::write(&path, "old").unwrap();
    AtomicFile::create(&path).unwrap().write_all(b"new").unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn an_empty_file_has_the_published_blake3_hash() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(hash_file(file.path()).unwrap().starts_with("af1349b9f5f9a1a6a0404dea36dcc949"));
}

plylab_store::row! {
    struct Game<'a> { game: u32, white: &'a str, loss: Option<f64>, rated: bool }
}

fn write_games(path: &Path, count: u32) {
    let mut table = Table::<Game>::create(path).unwrap();
    for game in 0..count {
        let row = Game {
            game,
            white: &format!("Ünal {game}"),
            loss: (game % 2 == 1).then_some(0.5),
            rated: true,
        };
        table.push(&row).unwrap();
    }
    table.finish().unwrap();
}

#[test]
fn a_table_of_several_row_groups_reads_back() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.parquet");
    write_games(&path, 140_000);
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(path).unwrap()).unwrap();
    assert_eq!(reader.metadata().num_row_groups(), 2);
    let mut rows = 0;
    for batch in reader.build().unwrap() {
        let batch = batch.unwrap();
        assert_eq!(batch.column(0).as_primitive::<Int64Type>().value(0), rows);
        assert_eq!(batch.column(1).as_string::<i32>().value(0), format!("Ünal {rows}"));
        let losses = batch.column(2).as_primitive::<Float64Type>();
        assert_eq!(losses.iter().take(2).collect::<Vec<_>>(), [None, Some(0.5)]);
        rows += batch.num_rows() as i64;
    }
    assert_eq!(rows, 140_000);
}

#[test]
fn csv_text_never_starts_a_formula() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.parquet");
    let mut table = Table::<Game>::create_with_csv(&path, true).unwrap();
    for (white, loss) in [("=1+1", Some(-1.5)), (" @x", None), ("Tal, \"M\"", None)] {
        let row = Game { game: 1, white, loss, rated: false };
        table.push(&row).unwrap();
    }
    table.finish().unwrap();
    assert_eq!(
        fs::read_to_string(path.with_extension("csv")).unwrap(),
        "game,white,loss,rated\n1,'=1+1,-1.5,false\n1,' @x,,false\n1,\"Tal, \"\"M\"\"\",,false\n"
    );
}

#[test]
#[ignore = "needs python3 with polars and pyarrow"]
fn tables_open_in_python() {
    const SCRIPT: &str = "
import sys, polars, pyarrow.parquet
frame, table = polars.read_parquet(sys.argv[1]), pyarrow.parquet.read_table(sys.argv[1])
assert frame.to_dicts() == table.to_pylist()
print(frame.height, frame['loss'].sum(), frame.dtypes, table.schema.metadata[b'plylab.format'])";
    let folder = tempdir().unwrap();
    let path = folder.path().join("games.parquet");
    for (rows, expected) in [(0, "0 0.0"), (10_000, "10000 2500.0")] {
        write_games(&path, rows);
        let mut python = Command::new("python3");
        let output = python.args(["-c", SCRIPT]).arg(&path).output().unwrap();
        assert_eq!(
            String::from_utf8_lossy(&output.stdout).trim(),
            format!("{expected} [Int64, String, Float64, Boolean] b'1'"),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    }
}
