//! An engine's program file, held as it was when the run began.
//!
//! The program runs from its own place for as long as that file is unchanged, since many engines
//! look for files beside themselves. Once it is rebuilt, a copy made at the start takes over.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::{self, Path, PathBuf},
    sync::Once,
};

use tempfile::TempDir;

use crate::{
    cause::Cause,
    platform::{self, Sweeper},
};

/// Where Debian installs engines, which is missing from some users' `PATH`.
const GAMES_FOLDER: &str = "/usr/games";

pub(crate) struct Program {
    original: PathBuf,
    identity: [u64; 4],
    hash: blake3::Hash,
    copy: PathBuf,
    neighbours_linked: Once,
    _folder: TempDir,
    _sweeper: Sweeper,
}

impl Program {
    /// The file that `name` stands for: a path, tried in `dir` first, or a name on the `PATH`.
    pub(crate) fn find(name: &str, dir: Option<&Path>) -> Result<PathBuf, Cause> {
        let is_bare = !name.contains(path::is_separator);
        let mut folders: Vec<PathBuf> = dir.into_iter().map(Path::to_owned).collect();
        if is_bare {
            folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
            folders.push(GAMES_FOLDER.into());
        }
        folders.push(PathBuf::new());

        let names = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
        let mut refusal = None;
        for path in folders.iter().flat_map(|folder| names.iter().map(|name| folder.join(name))) {
            match path.metadata() {
                Ok(metadata) if platform::is_executable(&metadata) => {
                    return Ok(path::absolute(path)?);
                }
                Ok(metadata) if metadata.is_dir() => refusal = Some(Cause::Folder(name.into())),
                Ok(_) => refusal = Some(Cause::NotExecutable(name.into())),
                Err(_) => {}
            }
        }
        let missing = if is_bare { Cause::NotOnPath } else { Cause::NotFound };
        Err(refusal.unwrap_or_else(|| missing(name.into())))
    }

    /// Copies and hashes the program at an absolute path.
    pub(crate) fn snapshot(original: PathBuf) -> io::Result<Self> {
        let folder = tempfile::Builder::new().prefix("plylab-engine-").tempdir()?;
        let sweeper = Sweeper::new(folder.path())?;
        let copy = folder.path().join(original.file_name().unwrap_or_default());
        // Taken first, so that a change during the copy counts as a change after it.
        let identity = platform::file_identity(&original.metadata()?);
        fs::copy(&original, &copy)?;
        let hash = blake3::Hasher::new().update_reader(File::open(&copy)?)?.finalize();
        Ok(Self {
            original,
            identity,
            hash,
            copy,
            neighbours_linked: Once::new(),
            _folder: folder,
            _sweeper: sweeper,
        })
    }

    pub(crate) fn is_script(&self) -> bool {
        let mut start = [0; 2];
        let is_read =
            File::open(&self.copy).and_then(|mut file| file.read_exact(&mut start)).is_ok();
        let is_batch = |extension: &std::ffi::OsStr| {
            ["bat", "cmd"].iter().any(|it| extension.eq_ignore_ascii_case(it))
        };
        (is_read && start == *b"#!") || self.copy.extension().is_some_and(is_batch)
    }

    pub(crate) fn hash(&self) -> blake3::Hash {
        self.hash
    }

    /// Has `start` start the program from a path, and again from the copy if the original turns
    /// out to have changed before it was up.
    pub(crate) fn start<T>(&self, start: impl Fn(&Path) -> T) -> T {
        if self.is_unchanged() {
            let started = start(&self.original);
            if self.is_unchanged() {
                return started;
            }
        }
        self.neighbours_linked.call_once(|| self.link_neighbours());
        start(&self.copy)
    }

    fn is_unchanged(&self) -> bool {
        self.original.metadata().is_ok_and(|now| platform::file_identity(&now) == self.identity)
    }

    /// Puts the original's neighbours, such as a network file, beside the copy.
    fn link_neighbours(&self) {
        let real = self.original.canonicalize().unwrap_or_else(|_| self.original.clone());
        let entries = real.parent().and_then(|folder| folder.read_dir().ok());
        for entry in entries.into_iter().flatten().flatten() {
            // This fails for the program itself, whose place the copy has.
            let _ = platform::link(&entry.path(), &self.copy.with_file_name(entry.file_name()));
        }
    }
}
