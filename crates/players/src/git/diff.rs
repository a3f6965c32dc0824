//! A working tree as a commit and a patch.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use super::{GitError, repository::Repository};

/// A larger file that git does not track is taken for data, such as a book, and stays out of a diff.
const MAX_UNTRACKED_BYTES: u64 = 1 << 20;

/// A patch that `git apply` takes, whatever the user's settings.
const DIFF: [&str; 10] = [
    "diff",
    "--binary",
    "--unified=3",
    "--no-color",
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--submodule=diff",
    "--src-prefix=a/",
    "--dst-prefix=b/",
];

impl Repository {
    /// How the working tree differs from `commit`, new files included.
    pub(super) fn changes(&self, commit: &str) -> Result<Vec<u8>, GitError> {
        let mut diff = patch(self.command().args(DIFF).args([commit, "--"]))?;
        for file in self.untracked(false)? {
            diff.extend(patch(
                self.command().args(DIFF).args(["--no-index", "--", "/dev/null"]).arg(file),
            )?);
        }
        Ok(diff)
    }

    /// Makes a working tree again from its commit's files in `folder`. What was too large for the
    /// diff is taken as it is now.
    pub(super) fn apply(&self, diff: &[u8], folder: &Path) -> Result<(), GitError> {
        let failed = |cause| GitError::Export { folder: folder.into(), cause };
        for file in self.untracked(true)? {
            let copy = folder.join(&file);
            fs::create_dir_all(copy.parent().unwrap_or(folder)).map_err(failed)?;
            fs::copy(self.root.join(file), copy).map_err(failed)?;
        }
        apply(diff, folder)
    }

    /// The large files that git would add, or the others.
    fn untracked(&self, large: bool) -> Result<Vec<PathBuf>, GitError> {
        let listing = self.git(["ls-files", "-z", "--others", "--exclude-standard"])?;
        let is_wanted = |path: &&str| {
            let found = self.root.join(path).symlink_metadata();
            found.is_ok_and(|file| !file.is_dir() && (file.len() > MAX_UNTRACKED_BYTES) == large)
                && !self.is_result(path)
        };
        Ok(listing.split_terminator('\0').filter(is_wanted).map(PathBuf::from).collect())
    }
}

/// `git diff --no-index` exits with 1 when there is a difference.
fn patch(command: &mut Command) -> Result<Vec<u8>, GitError> {
    let output = command.output().map_err(GitError::Start)?;
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(1) if !output.stdout.is_empty() => Ok(output.stdout),
        _ => Err(GitError::Refused(String::from_utf8_lossy(&output.stderr).trim().to_owned())),
    }
}

/// Applies a unified diff to the files in `folder`.
pub(super) fn apply(diff: &[u8], folder: &Path) -> Result<(), GitError> {
    if diff.is_empty() {
        return Ok(());
    }
    let file = folder.with_extension("diff");
    fs::write(&file, diff).map_err(|cause| GitError::Export { folder: folder.into(), cause })?;
    let outside = Repository { root: folder.into() };
    let mut apply = outside.command();
    // Inside another repository, git would pass over every path.
    apply.env("GIT_CEILING_DIRECTORIES", folder.parent().unwrap_or(folder));
    super::repository::output(apply.args(["apply", "--whitespace=nowarn"]).arg(file)).map(drop)
}
