//! What a job says of itself: what it reads, what it writes, how it extends and how it shards.

mod catalogue;
mod erased;

use std::path::{Path, PathBuf};

use plylab_arena::{Contest, Spsa};
use plylab_formats::Watch;
use plylab_players::{Context, Spec};
use plylab_store::Shard;
use serde::Serialize;

pub use self::{
    catalogue::{Catalogue, Group},
    erased::AnyJob,
};
use crate::{Failure, Finished, Out};

/// A command. Its fields are its flags and a pipeline stage's keys, and its doc comment is its help.
pub trait Job: clap::Args + 'static {
    /// Its name on the command line, such as `sprt` or `stats rate`.
    const COMMAND: &'static str;

    /// The files of its run folder that a later stage may take, besides `summary.json`.
    const WRITES: &'static [&'static str] = &[];

    /// The flags that can change without setting a stage's work aside. `--threads`, `--concurrency`
    /// and `--log` need no mention.
    const EFFECTS: &'static [(&'static str, Effect)] = &[];

    /// Whether its work is a journal of what engines did, which a later release takes up too.
    const IS_JOURNALLED: bool = false;

    /// Whether it can be a pipeline's stage.
    const IS_STAGE: bool = true;

    /// Whether it soon ends when its [`Watch`] is stopped. If not, Ctrl-C should end the process.
    const STOPS_CLEANLY: bool = true;

    /// The command that it is a part of, if its name has two words.
    #[doc(hidden)]
    const GROUP: Option<Group> = None;

    /// What `--json` prints.
    type Summary: Serialize;

    /// All that decides its results besides its settings.
    fn reads(&self) -> Vec<Input<'_>> {
        Vec::new()
    }

    /// The files that it may write, replace or remove.
    fn writes(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Finds the mistakes in its settings that show without opening a file.
    fn check(&self) -> Result<(), Failure> {
        Ok(())
    }

    /// Its entry of [`EFFECTS`](Self::EFFECTS) for a flag, unless that depends on its settings.
    #[doc(hidden)]
    fn effect(&self, flag: &str) -> Option<Effect> {
        Effect::among(Self::EFFECTS, flag)
    }

    /// Finds the mistakes in what it reads, without building anything, and pins its revisions.
    #[doc(hidden)]
    fn rehearse(&self, _runner: &Runner) -> Result<(), Failure> {
        // Each is looked at, so that a file which is yet to be made leaves no revision unpinned.
        let checked: Vec<_> = self.reads().into_iter().map(Input::check).collect();
        checked.into_iter().collect()
    }

    /// The commits that decide its results, besides those of its engines.
    #[doc(hidden)]
    fn commits(&self) -> Result<Option<String>, Failure> {
        Ok(None)
    }

    /// How the tasks of a cluster share its work.
    #[doc(hidden)]
    fn sharing(&self) -> Result<Sharing, Failure> {
        Ok(Sharing::Whole)
    }

    /// Makes it one of its [`Sharing::Shards`], done on so many cores in `folder`.
    #[doc(hidden)]
    fn take_shard(&mut self, _shard: Shard, _cores: usize, _folder: PathBuf) {}

    /// Does the work, or what is left of it. Callers use [`run`](Self::run).
    fn work(self, runner: &Runner) -> Result<Finished<Self::Summary>, Failure>;

    /// Does the work, unless it would write over something that it reads.
    fn run(self, runner: &Runner) -> Result<Finished<Self::Summary>, Failure> {
        let inputs: Vec<_> = self.reads().into_iter().flat_map(Input::paths).collect();
        plylab_store::spare_inputs(&inputs, &self.writes())?;
        self.work(runner)
    }
}

/// Something that a job reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input<'a> {
    /// A file, which has to exist. `-` is standard input.
    File(&'a Path),
    /// An engine, with the files that its spec names.
    Engine(&'a Spec),
    /// A command line, with the files that it names.
    Command(&'a str),
    /// The built-in engine, or the data that ships in it.
    BuiltIn,
}

impl<'a> Input<'a> {
    /// The files that it is or names.
    #[doc(hidden)]
    pub fn paths(self) -> Vec<PathBuf> {
        match self {
            Self::File(path) => vec![path.into()],
            Self::Engine(spec) => spec.files(),
            Self::Command(line) => {
                let words = plylab_formats::words::split(line).unwrap_or_default().into_iter();
                words.map(PathBuf::from).filter(|path| path.is_file()).collect()
            }
            Self::BuiltIn => Vec::new(),
        }
    }

    pub(crate) fn check(self) -> Result<(), Failure> {
        match self {
            Self::File(path) if path == "-" => {
                Err(Failure::bad_input("standard input cannot be kept for later"))
            }
            Self::File(path) => path
                .metadata()
                .map(drop)
                .map_err(|cause| Failure::bad_input(format_args!("{}: {cause}", path.display()))),
            Self::Engine(spec) => spec.check(&|_| false).map_err(Failure::bad_input),
            Self::Command(_) | Self::BuiltIn => Ok(()),
        }
    }

    pub(crate) fn files(
        paths: impl IntoIterator<Item = &'a PathBuf>,
    ) -> impl Iterator<Item = Self> {
        paths.into_iter().map(|path| Self::File(path))
    }
}

/// What a change of one flag does to the work that a stage has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Effect {
    /// Nothing: the flag decides how the job runs, and not what it comes to.
    None,
    /// A larger number, or none, or a longer list, adds to the work.
    Extends,
    /// The results are made again from the same work.
    KeepsWork,
}

impl Effect {
    pub(crate) fn among(effects: &[(&str, Self)], flag: &str) -> Option<Self> {
        effects.iter().find(|(name, _)| *name == flag).map(|&(_, effect)| effect)
    }
}

/// How the tasks of a cluster share a job's work.
pub enum Sharing {
    /// They do not: one job of the cluster does it all.
    Whole,
    /// They claim the games of a contest as they go, so that an SPRT stops on time.
    Team {
        /// The games.
        contest: Box<Contest>,
        /// Where they log the engines' exchange.
        log: Option<PathBuf>,
    },
    /// They claim the games of a tuning run in the same way, and each learns from all of them.
    Tuning {
        /// The run.
        spsa: Box<Spsa>,
        /// Where they log the engines' exchange.
        log: Option<PathBuf>,
    },
    /// Each does a fixed part, in a folder of its own.
    Shards {
        /// Whether the part in a folder is done.
        is_finished: fn(&Path) -> bool,
        /// Joins the parts.
        merge: fn(&[PathBuf], &Out, &Runner) -> Result<Finished, Failure>,
    },
}

/// What a job runs with: the commands that a pipeline's stages may name, and the caller's [`Watch`].
#[derive(Debug)]
pub struct Runner {
    catalogue: Catalogue,
    watch: Watch<'static>,
}

impl Runner {
    /// A runner of the commands in `catalogue`.
    pub fn new(catalogue: Catalogue, watch: Watch<'static>) -> Self {
        Self { catalogue, watch }
    }

    /// Its commands.
    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// Where a job tells its events, and learns that it is to stop.
    pub fn watch(&self) -> &Watch<'static> {
        &self.watch
    }

    /// What a job prepares its engines with.
    pub fn context(&self) -> Context {
        Context::default().with_watch(&self.watch)
    }

    /// For an engine that could not be prepared, which is not to blame if a stop cut that short.
    pub(crate) fn refusal(&self) -> impl Fn(plylab_players::Error) -> Failure {
        |error| Failure::unless_stopped(&self.watch, true, error)
    }
}
