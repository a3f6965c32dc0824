//! Running the binaries in a scratch folder.

use std::{
    env,
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Child, Command, Output, Stdio},
    thread,
    time::{Duration, Instant},
};

use plylab_pgn::Reader;
use serde_json::Value;
use tempfile::TempDir;

/// A file of the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// A file of the shared data, for an ignored test.
pub(crate) fn shared(path: &str) -> PathBuf {
    let path = env::var_os("PLYLAB_SHARED")
        .map_or_else(|| repository("../shared"), PathBuf::from)
        .join(path);
    assert!(path.exists(), "{} is missing; set PLYLAB_SHARED", path.display());
    path
}

/// The UCI binary, which `cargo test --workspace` builds beside `plylab`.
pub(crate) fn engine_binary() -> PathBuf {
    Path::new(env!("CARGO_BIN_EXE_plylab"))
        .with_file_name(format!("plylab-engine{}", env::consts::EXE_SUFFIX))
}

/// An empty working folder that is removed afterwards.
pub(crate) struct Lab(TempDir);

impl Lab {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Each game in a run folder's PGN, without what depends on when it was played.
    pub(crate) fn games(&self, folder: &str) -> Vec<String> {
        let (games, _) =
            Reader::new([self.path(folder).join("games.pgn")]).strict(true).collect().unwrap();
        let describe = |game: &plylab_pgn::Game| {
            let tags =
                ["Round", "White", "Black", "TerminationDetails"].map(|tag| game.tags.get(tag));
            let scores =
                (1..=game.moves.len()).flat_map(|ply| game.comments(ply).next()?.split(' ').next());
            format!(
                "{tags:?} {} {:?} {:?} {}",
                game.start,
                game.moves,
                scores.collect::<Vec<_>>(),
                game.result
            )
        };
        games.iter().map(describe).collect()
    }

    /// `plylab` with these arguments, not yet started.
    pub(crate) fn command(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_plylab"));
        command.args(args).current_dir(self.0.path()).stdin(Stdio::null());
        command.env("PLYLAB_CACHE", self.path(".cache"));
        command
    }

    pub(crate) fn run_args(&self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> Ran {
        Ran::from(self.command(args).output().unwrap())
    }

    /// Runs `plylab` with the words of `line`.
    pub(crate) fn run(&self, line: &str) -> Ran {
        self.run_args(line.split_whitespace())
    }

    /// The same, without waiting for it.
    pub(crate) fn start(&self, line: &str) -> Background {
        let mut command = self.command(line.split_whitespace());
        Background(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
    }

    /// What `plylab status` says of the run in `folder`, or null if there is none yet.
    pub(crate) fn status(&self, folder: &str) -> Value {
        let ran = self.run(&format!("status {folder} --json"));
        if ran.status == Some(0) { ran.json()["runs"][0].clone() } else { Value::Null }
    }
}

/// A process that is killed without warning when dropped.
pub(crate) struct Background(pub(crate) Child);

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Waits for something that is sure to happen, unless the program is wrong.
#[track_caller]
pub(crate) fn eventually(mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

/// What a finished process left.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) status: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    pub(crate) fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn says(self, on_stderr: &str) -> Self {
        assert!(self.stderr.contains(on_stderr), "no {on_stderr:?} in:\n{}", self.stderr);
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
