//! The one folder in which all revisions of a repository are built.

use std::{
    collections::HashSet,
    fs, io,
    path::{Path, PathBuf},
};

use crate::platform;

/// cargo's output, which is kept between builds.
pub(super) const TARGET: &str = "target";

/// Makes `tree` hold just these files of `source`, and returns a hash of them.
///
/// A file that is already right is not touched, so cargo rebuilds only what differs. All else is
/// removed, since make cannot be trusted to see that an object file is from another revision.
pub(super) fn mirror(source: &Path, files: &[PathBuf], tree: &Path) -> io::Result<blake3::Hash> {
    fs::create_dir_all(tree)?;
    let folders = files.iter().flat_map(|file| file.ancestors().skip(1)).collect();
    prune(tree, Path::new(""), &files.iter().map(PathBuf::as_path).collect(), &folders)?;

    let mut hasher = blake3::Hasher::new();
    for file in files {
        let (from, to) = (source.join(file), tree.join(file));
        fs::create_dir_all(to.parent().unwrap_or(tree))?;
        let contents = if from.is_symlink() {
            let target = from.read_link()?;
            remove_if_there(&to)?;
            platform::link(&target, &to)?;
            target.into_os_string().into_encoded_bytes()
        } else {
            let contents = fs::read(&from)?;
            if !fs::read(&to).is_ok_and(|present| present == contents) {
                remove_if_there(&to)?;
                // Not `fs::copy`, which on some systems keeps the old modification time.
                fs::write(&to, &contents)?;
            }
            fs::set_permissions(&to, from.metadata()?.permissions())?;
            contents
        };
        hasher.update(blake3::hash(file.as_os_str().as_encoded_bytes()).as_bytes());
        hasher.update(blake3::hash(&contents).as_bytes());
    }
    Ok(hasher.finalize())
}

/// The files and links under `root`, in order.
pub(super) fn files(root: &Path) -> io::Result<Vec<PathBuf>> {
    let (mut files, mut folders) = (Vec::new(), vec![PathBuf::new()]);
    while let Some(folder) = folders.pop() {
        for entry in root.join(&folder).read_dir()? {
            let entry = entry?;
            let list = if entry.file_type()?.is_dir() { &mut folders } else { &mut files };
            list.push(folder.join(entry.file_name()));
        }
    }
    files.sort();
    Ok(files)
}

fn remove_if_there(file: &Path) -> io::Result<()> {
    match fs::remove_file(file) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        result => result,
    }
}

fn prune(
    tree: &Path,
    folder: &Path,
    files: &HashSet<&Path>,
    folders: &HashSet<&Path>,
) -> io::Result<()> {
    for entry in tree.join(folder).read_dir()? {
        let entry = entry?;
        let (path, kind) = (folder.join(entry.file_name()), entry.file_type()?);
        if !kind.is_dir() {
            // Links go too, so that nothing is ever written through one.
            if kind.is_symlink() || !files.contains(path.as_path()) {
                fs::remove_file(entry.path())?;
            }
        } else if folders.contains(path.as_path()) {
            prune(tree, &path, files, folders)?;
        } else if path != Path::new(TARGET) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}
