//! `git=REVISION`: an engine built from its repository, away from the working tree, and cached.

mod bench;
mod diff;
mod error;
mod ingredients;
pub mod pins;
mod recipe;
mod repository;
mod tree;

use std::{
    env,
    fs::{self, File, TryLockError},
    io,
    path::{self, Path, PathBuf},
    process::Command,
    thread,
    time::Duration,
};

use plylab_formats::lab::Pin;

pub(crate) use self::error::{BuildError, GitError};
use self::{recipe::Recipe, repository::Repository};
use crate::{Context, Spec, platform};

/// The revision that stands for the files as they are now, committed or not.
pub(crate) const WORKTREE: &str = "worktree";

/// Names a folder for the builds, in place of the user's cache folder.
const CACHE_VARIABLE: &str = "PLYLAB_CACHE";

const BENCH_PATIENCE: Duration = Duration::from_secs(300);
const LOCK_GLANCE: Duration = Duration::from_millis(100);
const SHORT_HASH: usize = 12;

/// A revision that exists, and how to build it.
pub(crate) struct Build<'a> {
    spec: &'a Spec,
    repository: Repository,
    /// `None` for the working tree.
    commit: Option<String>,
    /// `None` for a working tree that has no commit yet.
    pub(crate) pin: Option<Pin>,
}

impl<'a> Build<'a> {
    pub(crate) fn find(spec: &'a Spec, revision: &str) -> Result<Self, GitError> {
        let repo = Path::new(spec.setting("repo").unwrap_or("."));
        let repository = Repository::around(repo)?;
        let pin = match pins::resolve(&repository, repo, revision) {
            Err(GitError::NoRevision { .. }) if revision == WORKTREE => None,
            pin => Some(pin?),
        };
        let commit = pin.as_ref().filter(|_| revision != WORKTREE);
        Ok(Self { spec, repository, commit: commit.map(|pin| pin.revision.commit.clone()), pin })
    }

    /// The program, from the cache or else built now.
    pub(crate) fn program(&self, context: &Context) -> Result<PathBuf, BuildError> {
        let folder = self.cache_folder(context)?;
        let in_cache = |cause: io::Error| BuildError::Cache { folder: folder.clone(), cause };
        let patch = self.spec.setting("patch").map(Patch::read).transpose()?;
        let cached = |sources: &str| self.cached(&folder, sources, patch.as_ref());
        if let Some(program) =
            self.commit.as_deref().map(cached).filter(|program| program.is_file())
        {
            return Ok(program);
        }

        let _lock = lock(&folder, context).map_err(in_cache)?;
        let (tree, log) = (folder.join("tree"), folder.join("build.log"));
        let sources = self.lay_out(&folder, &tree, context)?;
        let program = cached(&sources);
        if program.is_file() {
            return Ok(program);
        }

        match self.pin.as_ref().filter(|_| self.commit.is_some()) {
            Some(pin) => context.note(format_args!("building {}", pin.revision)),
            None => context.note("building the working tree"),
        }
        if let Some(patch) = &patch {
            patch.apply(&tree, context)?;
        }
        let (build, bin) = (self.spec.setting("build"), self.spec.setting("bin"));
        let recipe = Recipe { build, bin, tree: &tree, log: &log, context };
        let built = recipe.follow()?;
        // A commit's bench count is not that of its patched sources.
        if patch.is_none() {
            self.check_bench(&recipe, &built)?;
        }
        store(&built, &program).map_err(in_cache)?;
        Ok(program)
    }

    /// Puts the sources in `tree`, and returns the name that they are cached under.
    fn lay_out(&self, folder: &Path, tree: &Path, context: &Context) -> Result<String, BuildError> {
        let in_cache = |cause: io::Error| BuildError::Cache { folder: folder.into(), cause };
        let pin = match &self.pin {
            Some(pin) if self.commit.is_some() => pin,
            Some(pin) if !pins::is_present(&self.repository, pin)? => {
                context.note("the working tree has changed; building it as it was");
                pin
            }
            _ => {
                let (root, files) = (&self.repository.root, self.repository.working_files()?);
                return Ok(tree::mirror(root, &files, tree).map_err(in_cache)?.to_string());
            }
        };
        let export = folder.join("export");
        // What a killed run left would be taken for this commit's files.
        let _ = fs::remove_dir_all(&export);
        let mut files = self.repository.export(&pin.revision.commit, &export)?;
        if self.commit.is_none() {
            self.repository.apply(&pin.diff, &export)?;
            files = tree::files(&export).map_err(in_cache)?;
        }
        let contents = tree::mirror(&export, &files, tree).map_err(in_cache)?;
        fs::remove_dir_all(&export).map_err(in_cache)?;
        Ok(self.commit.clone().unwrap_or_else(|| contents.to_string()))
    }

    fn check_bench(&self, recipe: &Recipe<'_>, program: &Path) -> Result<(), BuildError> {
        let Some(commit) = &self.commit else { return Ok(()) };
        let Some(stated) = bench::stated(&self.repository.message(commit)?) else { return Ok(()) };
        let output = recipe.run(Command::new(program).arg("bench"), Some(BENCH_PATIENCE));
        let commit = &commit[..SHORT_HASH];
        match bench::printed(&output.map_err(BuildError::Bench)?) {
            Some(count) if count == stated => {
                recipe.context.note(format_args!("bench {count}, as commit {commit} says"));
                Ok(())
            }
            Some(count) => Err(BuildError::WrongCount { count, commit: commit.into(), stated }),
            None => Err(BuildError::NoCount { commit: commit.into(), stated }),
        }
    }

    /// The folder that holds this repository's builds.
    fn cache_folder(&self, context: &Context) -> Result<PathBuf, BuildError> {
        let chosen = context.build_cache.clone().or(env::var_os(CACHE_VARIABLE).map(PathBuf::from));
        let chosen = chosen.and_then(|path| path::absolute(path).ok());
        let cache = chosen.or_else(|| Some(platform::cache_folder()?.join("plylab")));
        let cache = cache.ok_or(BuildError::NoCache)?;
        let root = &self.repository.root;
        let place = blake3::hash(root.as_os_str().as_encoded_bytes()).to_hex();
        Ok(cache.join("builds").join(&place[..SHORT_HASH]))
    }

    /// Where the program is kept for these sources, built in this way.
    fn cached(&self, folder: &Path, sources: &str, patch: Option<&Patch>) -> PathBuf {
        let way = ingredients::of(self.spec.setting("build"), self.spec.setting("bin"));
        let diff = patch.map_or(&[][..], |patch| &patch.diff);
        let way = blake3::hash(&[way.to_string().as_bytes(), diff].concat()).to_hex();
        let name = format!("engine{}", env::consts::EXE_SUFFIX);
        folder.join("programs").join(format!("{sources}-{}", &way[..SHORT_HASH])).join(name)
    }
}

/// A spec's `patch=`.
struct Patch<'a> {
    file: &'a str,
    diff: Vec<u8>,
}

impl<'a> Patch<'a> {
    fn read(file: &'a str) -> Result<Self, BuildError> {
        let diff =
            fs::read(file).map_err(|cause| BuildError::NoPatch { file: file.into(), cause })?;
        Ok(Self { file, diff })
    }

    fn apply(&self, tree: &Path, context: &Context) -> Result<(), BuildError> {
        context.note(format_args!("applying {}", self.file));
        diff::apply(&self.diff, tree)
            .map_err(|cause| BuildError::BadPatch { file: self.file.into(), cause })
    }
}

/// Waits until no other process is building in `folder`.
fn lock(folder: &Path, context: &Context) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("lock"))?;
    let mut has_said = false;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(file),
            Err(TryLockError::Error(cause)) => return Err(cause),
            Err(_) if context.is_stopped() => return Err(io::ErrorKind::Interrupted.into()),
            Err(_) if has_said => thread::sleep(LOCK_GLANCE),
            Err(_) => {
                context.note("waiting for another build of this repository");
                has_said = true;
            }
        }
    }
}

/// Puts the program in the cache, whole or not at all.
fn store(built: &Path, program: &Path) -> io::Result<()> {
    let partial = program.with_extension("partial");
    fs::create_dir_all(program.with_file_name(""))?;
    fs::copy(built, &partial)?;
    fs::rename(partial, program)
}
