//! What can go wrong between a revision and its program.

use std::{io, path::PathBuf};

/// A repository that cannot be read.
#[derive(Debug, thiserror::Error)]
pub(crate) enum GitError {
    #[error("cannot run git: {0}")]
    Start(io::Error),
    /// What git wrote to its standard error.
    #[error("{0}")]
    Refused(String),
    #[error("{} is not in a git working tree; name one with repo= ({cause})", path.display())]
    NoRepository { path: PathBuf, cause: Box<GitError> },
    #[error("{} has no revision {revision}", root.display())]
    NoRevision { root: PathBuf, revision: String },
    #[error("{}: {cause}", folder.display())]
    Export { folder: PathBuf, cause: io::Error },
}

/// Sources that gave no program, or a wrong one.
#[derive(Debug, thiserror::Error)]
pub(crate) enum BuildError {
    #[error(transparent)]
    Git(#[from] GitError),
    #[error("there is no folder for builds; set {}", super::CACHE_VARIABLE)]
    NoCache,
    #[error("{}: {cause}", folder.display())]
    Cache { folder: PathBuf, cause: io::Error },
    #[error("cannot read the patch {file}: {cause}")]
    NoPatch { file: String, cause: io::Error },
    #[error("the patch {file} does not apply to its sources: {cause}")]
    BadPatch { file: String, cause: GitError },
    #[error("has no Cargo.toml or Makefile; say how to build it with build= and bin=")]
    NoRecipe,
    #[error("the build {0}")]
    Failed(CommandError),
    #[error("the build left no {}; give the program's path with bin=", bin.as_deref().unwrap_or("program named $EXE"))]
    NoProgram { bin: Option<String> },
    #[error("cargo built {0} programs; choose one with bin=")]
    Programs(usize),
    #[error("its bench {0}")]
    Bench(CommandError),
    #[error("its bench prints no node count, but the message of commit {commit} says {stated}")]
    NoCount { commit: String, stated: u64 },
    #[error("its bench counts {count} nodes, but the message of commit {commit} says {stated}")]
    WrongCount { count: u64, commit: String, stated: u64 },
}

/// A command of a build that did not succeed.
#[derive(Debug, thiserror::Error)]
pub(crate) enum CommandError {
    #[error("cannot run {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("was interrupted")]
    Interrupted,
    #[error("did not end within {seconds} s")]
    TimedOut { seconds: u64 },
    #[error("{}; all of its output is in {}, and it ends:\n{last_lines}", crate::platform::describe_exit(*status), log.display())]
    Exit { status: std::process::ExitStatus, log: PathBuf, last_lines: String },
}
