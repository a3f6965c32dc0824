//! Flags that several commands share.

use std::{
    path::{Path, PathBuf},
    thread,
};

use crate::finish::Failure;

const MAX_THREADS: i64 = 1024;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to work on [default: the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn count(&self) -> usize {
        self.threads.map_or_else(cores, usize::from)
    }

    /// Runs `work` with rayon held to this many threads.
    pub(crate) fn install<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Result<R, Failure> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.count()).build();
        Ok(pool.map_err(Failure::broken)?.install(work))
    }
}

#[derive(clap::Args)]
pub(crate) struct Out {
    /// The run folder; the same command on the same folder resumes [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Out {
    pub(crate) fn given(&self) -> Option<&Path> {
        self.out.as_deref()
    }

    /// The folder given, or a new one for a run of this kind.
    pub(crate) fn folder(&self, kind: &str) -> Result<PathBuf, Failure> {
        match &self.out {
            Some(folder) => Ok(folder.clone()),
            None => Ok(plylab_store::fresh_folder(Path::new("runs"), kind)?),
        }
    }
}
