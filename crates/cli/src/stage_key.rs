//! What decides the results of a pipeline's stage, and which changes its work survives.

use std::path::Path;

use plylab_engine::Evaluation;
use plylab_pipeline::{Change, Key, Setting, Step};
use plylab_players::{Context, Spec};
use plylab_store::{hash_bytes, hash_file};

use crate::console::Console;

/// Keys that change how a stage runs, and not what it comes to.
const NEUTRAL_KEYS: [&str; 5] = ["concurrency", "threads", "affinity", "log", "cache"];
/// Keys whose value is a command line.
const COMMAND_KEYS: [&str; 1] = ["tracer"];
/// Commands whose work is a journal of what engines did.
const JOURNALLED: [&str; 5] = ["match", "sprt", "spsa", "datagen", "analyse"];
const RELEASE: &str = "plylab's release";

pub(crate) fn key(step: &Step, console: &Console) -> Result<Key, String> {
    let mut key = Key::default();
    key.add("command", &step.command);
    key.add(RELEASE, env!("CARGO_PKG_VERSION"));
    if uses_built_in_engine(step) {
        let mut build = plylab_engine::fingerprint().to_le_bytes().to_vec();
        build.extend(
            [Evaluation::default(), Evaluation::linear()].iter().flat_map(Evaluation::to_bytes),
        );
        key.add_hashed("build", "the built-in engine", hash_bytes(&build));
    }
    for setting in step.settings.iter().filter(|setting| !NEUTRAL_KEYS.contains(&&*setting.key)) {
        let Setting { key: name, value, .. } = setting;
        let path = Path::new(value);
        if setting.is_spec {
            key.add_hashed(name, value, player_hash(value, console)?);
        } else if COMMAND_KEYS.contains(&name.as_str()) {
            key.add_hashed(name, value, command_hash(value)?);
        } else if !setting.is_path || name == "output" || !(path == "-" || path.exists()) {
            key.add(name, value);
        } else if path != "-" && path.is_file() {
            key.add_hashed(name, value, hash_file(path).map_err(|error| error.to_string())?);
        } else {
            key.add_unknowable(value);
        }
    }
    Ok(key)
}

/// A stage that only plays or asks the engines that it names depends on those alone, and training
/// depends on none unless it starts from the shipped network.
fn uses_built_in_engine(step: &Step) -> bool {
    let mut settings = step.settings.iter();
    match step.command.as_str() {
        "train" => settings.any(|setting| setting.key == "start" && setting.value == "default"),
        command => !(JOURNALLED.contains(&command) && settings.any(|setting| setting.is_spec)),
    }
}

/// The same that a run folder compares when it resumes.
fn player_hash(text: &str, console: &Console) -> Result<String, String> {
    let spec = text.parse::<Spec>().map_err(|error| error.to_string())?;
    let notes = console.clone();
    let context =
        Context::default().with_stop(console.stop_flag()).with_notes(move |note| notes.note(note));
    let entrant = spec.prepare(&context).map_err(|error| error.to_string())?;
    let identity = serde_json::json!([entrant.fingerprint(), spec.name(), spec.limit()]);
    Ok(hash_bytes(identity.to_string().as_bytes()))
}

/// The line, and the contents of each file that it names.
fn command_hash(line: &str) -> Result<String, String> {
    let words = shlex::split(line).unwrap_or_default();
    let files = words.iter().map(Path::new).filter(|path| path.is_file());
    let hashes: Result<String, _> = files.map(hash_file).collect();
    Ok(hash_bytes((hashes.map_err(|error| error.to_string())? + line).as_bytes()))
}

/// Whether the command takes up its journal again after this change.
pub(crate) fn keeps_work(step: &Step, change: &Change) -> bool {
    match (step.command.as_str(), change.name) {
        ("match" | "spsa" | "datagen", "games") | ("sprt", "max-games") => change.is_growth(),
        ("match", "anchor") | ("analyse", "files" | "csv" | "puzzles" | "strict") => true,
        (command, RELEASE) => JOURNALLED.contains(&command),
        _ => false,
    }
}
