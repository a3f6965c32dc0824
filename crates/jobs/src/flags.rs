//! Flags that several commands share.

use std::path::{Path, PathBuf};

use plylab_rules::cpu::cores;
use plylab_samples::Unfit;
use plylab_store::{MANIFEST_FILE, RUNS_FOLDER, SUMMARY_FILE};

use crate::{Failure, Job};

const MAX_THREADS: i64 = 1024;

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Threads to work on [default: the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_THREADS))]
    pub(crate) threads: Option<u16>,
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

/// Where a job keeps its work.
#[derive(Clone, Debug, Default, clap::Args)]
#[non_exhaustive]
pub struct Out {
    /// The run folder; the same command on the same folder resumes [default: a new one under runs/].
    #[arg(long = "out", id = "out", value_name = "DIR")]
    pub folder: Option<PathBuf>,
}

impl Out {
    pub(crate) fn at(folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()) }
    }

    /// The files that a job of type `J` may write there. A new folder has none yet.
    pub fn files<J: Job>(&self) -> impl Iterator<Item = PathBuf> + use<'_, J> {
        let names =
            || J::WRITES.iter().chain(&[MANIFEST_FILE, SUMMARY_FILE, plylab_report::REPORT_FILE]);
        self.folder.iter().flat_map(move |folder| names().map(|name| folder.join(name)))
    }

    /// The folder given, or else a new one whose name starts with `stem`.
    pub fn given_or_new(&self, stem: &str) -> Result<PathBuf, Failure> {
        let runs = Path::new(RUNS_FOLDER);
        let Some(folder) = &self.folder else { return Ok(plylab_store::fresh_folder(runs, stem)?) };
        if folder.starts_with(runs) && folder != runs && !runs.exists() {
            plylab_store::make_runs_folder(runs)?;
        }
        Ok(folder.clone())
    }
}

#[derive(clap::Args)]
pub(crate) struct KeepFlags {
    /// Keep positions that are dropped as unfit to train on
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    keep: Vec<Kind>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    All,
    Unscored,
    Mates,
    Checks,
    Captures,
}

impl KeepFlags {
    pub(crate) fn rules(&self) -> Vec<Unfit> {
        let rules = self.keep.iter().flat_map(|kind| match kind {
            Kind::All => Unfit::ALL,
            Kind::Unscored => &[Unfit::Unscored],
            Kind::Mates => &[Unfit::Mate],
            Kind::Checks => &[Unfit::Check],
            Kind::Captures => &[Unfit::Capture],
        });
        rules.copied().collect()
    }
}
