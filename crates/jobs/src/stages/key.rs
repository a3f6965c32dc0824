//! What decides the results of a stage, and which changes its work survives.

use clap::{Args, Command};
use plylab_pipeline::{Change, Key, Setting, Step};
use plylab_players::Spec;
use plylab_store::{hash_bytes, hash_file};

use crate::{AnyJob, Effect, Failure, Input, Machine, Runner, flags::Threads};

const RELEASE: &str = "plylab's release";

/// The one of a job's `inputs` that a setting names.
pub(super) fn input_of<'a>(setting: &Setting, inputs: &[Input<'a>]) -> Option<Input<'a>> {
    inputs.iter().copied().find(|input| match *input {
        Input::File(path) => setting.is_path && path == setting.value.as_str(),
        Input::Engine(spec) => setting.is_spec && spec.to_string() == setting.value,
        Input::Command(line) => !setting.is_path && line == setting.value,
        Input::BuiltIn => false,
    })
}

pub(super) fn of(step: &Step, job: &AnyJob, runner: &Runner) -> Result<Key, Failure> {
    let (mut key, inputs) = (Key::default(), job.0.reads());
    key.add("command", &step.command);
    key.add(RELEASE, env!("CARGO_PKG_VERSION"));
    // An engine that no setting names is the default one.
    let is_named = |input| step.settings.iter().any(|it| input_of(it, &[input]).is_some());
    if inputs
        .iter()
        .any(|&input| matches!(input, Input::BuiltIn | Input::Engine(_)) && !is_named(input))
    {
        let build = hash_bytes(&plylab_engine::fingerprint().to_le_bytes());
        key.add_hashed("build", "the built-in engine", build);
    }
    if let Some(commits) = job.0.commits()? {
        key.add("commits", &commits);
    }
    for setting in step.settings.iter().filter(|setting| !is_neutral(job, &setting.key)) {
        let Setting { key: name, value, .. } = setting;
        match input_of(setting, &inputs) {
            Some(Input::Engine(spec)) => key.add_hashed(name, value, player_hash(spec, runner)?),
            Some(Input::Command(line)) => key.add_hashed(name, value, command_hash(line)?),
            Some(Input::File(path)) if path != "-" && path.is_file() => {
                key.add_hashed(name, value, hash_file(path)?)
            }
            Some(Input::File(path)) if path == "-" || path.exists() => key.add_unknowable(value),
            _ => key.add(name, value),
        }
    }
    Ok(key)
}

/// Whether a flag changes how a job runs, and not what it comes to.
fn is_neutral(job: &AnyJob, flag: &str) -> bool {
    let of_the_machine = Threads::augment_args(Machine::augment_args(Command::new("")));
    job.0.effect(flag) == Some(Effect::None)
        || of_the_machine.get_arguments().any(|arg| arg.get_long() == Some(flag))
}

/// The same that a run folder compares when it resumes.
fn player_hash(spec: &Spec, runner: &Runner) -> Result<String, Failure> {
    let entrant = spec.prepare(&runner.context()).map_err(Failure::bad_input)?;
    let identity = serde_json::json!([entrant.fingerprint(), spec.name(), spec.limit()]);
    Ok(hash_bytes(identity.to_string().as_bytes()))
}

/// The line, and the contents of each file that it names.
fn command_hash(line: &str) -> Result<String, Failure> {
    let hashes: Result<String, _> =
        Input::Command(line).paths().iter().map(|path| hash_file(path)).collect();
    Ok(hash_bytes((hashes? + line).as_bytes()))
}

/// Whether the job takes up its journal again after this change.
pub(super) fn keeps_work(job: &AnyJob, change: &Change) -> bool {
    match job.0.effect(change.name) {
        Some(Effect::Extends) => change.is_growth(),
        Some(Effect::KeepsWork | Effect::None) => true,
        None => change.name == RELEASE && job.0.is_journalled(),
    }
}
