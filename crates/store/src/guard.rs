//! A job never writes over, or deletes, a file that it is reading.

use std::{
    fs,
    io::ErrorKind,
    path::{Path, PathBuf},
};

use same_file::Handle;

use crate::{Error, Result};

/// Refuses if one of the `inputs` is one of the `outputs`, by any path or link. `-` is standard input.
pub fn spare_inputs(inputs: &[PathBuf], outputs: &[PathBuf]) -> Result<()> {
    // Opening a pipe to compare it would use it up.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let outputs: Vec<_> = outputs.iter().filter_map(|path| Some((path, open(path)?))).collect();
    for input in inputs.iter().filter(|_| !outputs.is_empty()) {
        let file = if input == "-" { Handle::stdin().ok() } else { open(input) };
        if let Some(&(output, _)) = outputs.iter().find(|(_, output)| Some(output) == file.as_ref())
        {
            return Err(Error::InputIsOutput { input: input.clone(), output: output.clone() });
        }
    }
    Ok(())
}

/// Removes an output that has gone stale, unless it is gone already.
pub fn remove_file(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::writing(path)(cause)),
        _ => Ok(()),
    }
}
