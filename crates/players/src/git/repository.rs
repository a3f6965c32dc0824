//! Reading a git repository, without changing anything in it.

use std::{
    ffi::OsStr,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::GitError;

/// git's mode for a submodule.
const SUBMODULE_MODE: &str = "160000";

/// Marks a run folder, whose files are results and not sources.
const RUN_MARKER: &str = "run.lock";

pub(super) struct Repository {
    pub(super) root: PathBuf,
}

impl Repository {
    /// The repository that holds `path`.
    pub(super) fn around(path: &Path) -> Result<Self, GitError> {
        let root = Self { root: path.to_owned() }.git(["rev-parse", "--show-toplevel"]);
        let root = root
            .map_err(|cause| GitError::NoRepository { path: path.into(), cause: cause.into() })?;
        Ok(Self { root: root.trim_end_matches('\n').into() })
    }

    pub(super) fn commit(&self, revision: &str) -> Result<String, GitError> {
        let commit = format!("{revision}^{{commit}}");
        let found = self.git(["rev-parse", "--verify", "--quiet", "--end-of-options", &commit]);
        let missing =
            |_| GitError::NoRevision { root: self.root.clone(), revision: revision.into() };
        Ok(found.map_err(missing)?.trim().to_owned())
    }

    pub(super) fn message(&self, commit: &str) -> Result<String, GitError> {
        self.git(["log", "-1", "--no-show-signature", "--format=%B", commit])
    }

    /// The first line of a commit's message, which cannot move a terminal's cursor.
    pub(super) fn subject(&self, commit: &str) -> Result<String, GitError> {
        let message = self.message(commit)?;
        Ok(message.lines().next().unwrap_or_default().replace(char::is_control, " "))
    }

    /// Writes the files of `commit`, and of its submodules, into `folder`. Returns their paths.
    pub(super) fn export(&self, commit: &str, folder: &Path) -> Result<Vec<PathBuf>, GitError> {
        fs::create_dir_all(folder)
            .map_err(|cause| GitError::Export { folder: folder.into(), cause })?;
        let index = folder.join(".plylab-index");
        let mut checkout = self.command();
        checkout.env("GIT_INDEX_FILE", &index).arg("--work-tree").arg(folder);
        checkout.args(["-c", "core.sparseCheckout=false", "read-tree", "--reset", "-u"]);
        output(checkout.args(["--no-recurse-submodules", commit]))?;
        let _ = fs::remove_file(index);

        let mut files = Vec::new();
        for entry in self.git(["ls-tree", "-r", "-z", commit])?.split_terminator('\0') {
            let (details, path) = entry.split_once('\t').unwrap_or_default();
            if let [SUBMODULE_MODE, _, commit] = details.split(' ').collect::<Vec<_>>()[..] {
                // One that was never initialised is empty in the user's own builds too.
                if let Some(submodule) = self.submodule(path) {
                    let inner = submodule.export(commit, &folder.join(path))?;
                    files.extend(inner.iter().map(|file| Path::new(path).join(file)));
                }
            } else {
                files.push(path.into());
            }
        }
        Ok(files)
    }

    /// The files of the working tree that git tracks or would add, apart from run folders.
    pub(super) fn working_files(&self) -> Result<Vec<PathBuf>, GitError> {
        let mut files = Vec::new();
        let listing = self.git(["ls-files", "-z", "--cached", "--others", "--exclude-standard"])?;
        for path in listing.split_terminator('\0') {
            if let Some(submodule) = self.submodule(path) {
                files.extend(submodule.working_files()?.iter().map(|f| Path::new(path).join(f)));
            } else if !self.is_result(path)
                && self.root.join(path).symlink_metadata().is_ok_and(|m| !m.is_dir())
            {
                files.push(path.into());
            }
        }
        files.sort();
        files.dedup();
        Ok(files)
    }

    pub(super) fn is_result(&self, path: &str) -> bool {
        Path::new(path).ancestors().any(|folder| self.root.join(folder).join(RUN_MARKER).exists())
    }

    fn submodule(&self, path: &str) -> Option<Self> {
        let root = self.root.join(path);
        (!root.is_symlink() && root.join(".git").exists()).then_some(Self { root })
    }

    pub(super) fn command(&self) -> Command {
        let mut command = Command::new("git");
        command.arg("-C").arg(&self.root).stdin(Stdio::null());
        forget_repository(&mut command);
        command
    }

    pub(super) fn git(
        &self,
        args: impl IntoIterator<Item: AsRef<OsStr>>,
    ) -> Result<String, GitError> {
        output(self.command().args(args))
    }
}

/// Clears what a git hook would have set, which points at the user's own repository.
pub(super) fn forget_repository(command: &mut Command) {
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
}

pub(super) fn output(command: &mut Command) -> Result<String, GitError> {
    let output = command.output().map_err(GitError::Start)?;
    if !output.status.success() {
        return Err(GitError::Refused(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
