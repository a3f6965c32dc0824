//! Why a player cannot be prepared. Each message reads on from the player's name.

use std::{io, path::PathBuf};

use crate::{
    Fault,
    git::{BuildError, GitError},
    uci::OptionError,
};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error("dir={} is not a folder", .0.display())]
    Dir(PathBuf),
    #[error("args={0} has an unclosed quote")]
    UnclosedQuote(String),
    #[error("{0} is not found")]
    NotFound(String),
    #[error("{0} is not found here or on the PATH")]
    NotOnPath(String),
    #[error("{0} is a folder, not a program")]
    Folder(String),
    #[error("{0} is not executable (try chmod +x)")]
    NotExecutable(String),
    #[error("cannot copy {} to the temporary folder: {cause}", path.display())]
    Copy { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Start(#[from] Fault),
    #[error(transparent)]
    Option(#[from] OptionError),
    #[error(transparent)]
    Builtin(#[from] plylab_engine::OptionError),
    #[error(transparent)]
    Git(#[from] GitError),
    #[error(transparent)]
    Build(#[from] BuildError),
}
