//! Recording this process's command, and carrying out one that was recorded.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
};

use plylab_formats::lab::Launch;
use plylab_players::pins;
use plylab_store::invocations;

use crate::{AnyJob, Failure, Input, Job, Runner, cluster::SlurmJob};

const OUT: &str = "--out";

/// Has each run that this process opens record `command`, and holds each revision to one commit.
pub fn begin(command: Vec<String>) {
    let directory = env::current_dir().unwrap_or_default();
    let variables = pins::build_variables();
    pins::hold(Launch { command, directory, variables, pins: Vec::new() });
    // A cluster's job is no command that a person would repeat.
    invocations::record_launch(|| {
        pins::held()
            .filter(|launch| launch.command.first().is_none_or(|it| it != SlurmJob::COMMAND))
    });
}

/// Makes this process the one that `launch` describes, and gives its job.
pub fn adopt(launch: Launch, runner: &Runner) -> Result<AnyJob, Failure> {
    env::set_current_dir(&launch.directory).map_err(|cause| {
        let directory = launch.directory.display();
        Failure::bad_input(format_args!("its working folder, {directory}, cannot be used: {cause}"))
    })?;
    let job = parse(&launch.command, runner)?;
    pins::hold(launch);
    Ok(job)
}

/// The job of a command line, which may have the program's own `--json` in it.
pub fn parse(command: &[String], runner: &Runner) -> Result<AnyJob, Failure> {
    runner.catalogue().parse(command.iter().filter(|word| *word != "--json")).map_err(|failure| {
        Failure::bad_input(failure.message.trim_start_matches("error: ").trim_end())
    })
}

/// Takes `--out DIR` off a command line.
pub fn take_out(command: &mut Vec<String>) -> Option<PathBuf> {
    let flags = command.iter().take_while(|word| *word != "--");
    let is_out = |word: &String| word.split('=').next() == Some(OUT);
    let place = flags.into_iter().position(is_out)?;
    match command.remove(place).split_once('=') {
        Some((_, folder)) => Some(folder.into()),
        None => (place < command.len()).then(|| command.remove(place).into()),
    }
}

/// Gives a command line this `--out`, in place of any other.
pub fn set_out(command: &mut Vec<String>, folder: &Path) {
    take_out(command);
    let end_of_flags = command.iter().position(|word| word == "--").unwrap_or(command.len());
    command.splice(end_of_flags..end_of_flags, [OUT.into(), folder.to_string_lossy().into()]);
}

/// Finds the mistakes in a job's settings.
pub fn check(job: &AnyJob) -> Result<(), Failure> {
    job.0.check()
}

/// Finds the mistakes in what a job reads, without building anything, and pins its revisions.
pub fn rehearse(job: &AnyJob, runner: &Runner) -> Result<(), Failure> {
    job.0.rehearse(runner)
}

/// The hashes of the programs and other files that a job's engines name.
pub fn engine_files(job: &AnyJob) -> Result<BTreeMap<PathBuf, String>, Failure> {
    let engines = job.0.reads().into_iter().filter(|input| matches!(input, Input::Engine(_)));
    let hashed = |file: PathBuf| Ok((file.clone(), plylab_store::hash_file(&file)?));
    engines.flat_map(Input::paths).map(hashed).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_gets_one_run_folder_before_its_files() {
        for (line, wanted) in [
            ("sprt --nodes 9", "sprt --nodes 9 --out b"),
            ("tune --out a x.pgn", "tune x.pgn --out b"),
            ("tune --out=a -- --out", "tune --out b -- --out"),
            ("tune --output a", "tune --output a --out b"),
        ] {
            let mut command = line.split(' ').map(String::from).collect();
            set_out(&mut command, Path::new("b"));
            assert_eq!(command.join(" "), wanted);
        }
    }
}
