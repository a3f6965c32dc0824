//! Keeps a pipeline from writing over, moving or deleting a user's file in its folder.

use std::{
    collections::BTreeSet,
    fs,
    path::{Path, PathBuf},
};

use plylab_store::{MANIFEST_FILE, STAGE_FILE, SUMMARY_FILE};

use crate::{Error, Plan, Summary, file::Keep, reuse::SHELF};

impl Plan<'_> {
    /// Refuses to run in `out` if that could cost one of the `inputs`, or a file that no stage made.
    #[doc(hidden)]
    pub fn spare(&self, out: &Path, inputs: &[PathBuf]) -> Result<(), Error> {
        let mut kept = BTreeSet::new();
        self.walk(&out.to_string_lossy(), |visit| {
            kept.extend(
                visit.at_stake.iter().map(|(keep, source)| out.join(keep.file_for(source))),
            );
            Ok::<_, Error>(true)
        })?;
        let last: Summary = plylab_store::read_summary(out).unwrap_or_default();
        let others = last.kept.iter().map(|kept| &*kept.file).chain([MANIFEST_FILE, SUMMARY_FILE]);
        let outputs: Vec<_> =
            others.map(|file| out.join(file)).chain(kept.iter().cloned()).collect();
        plylab_store::spare_inputs(inputs, &outputs)?;

        let folders: Vec<_> = stage_folders(out).filter_map(|it| it.canonicalize().ok()).collect();
        for input in inputs {
            let real = input.canonicalize().unwrap_or_default();
            if folders.iter().any(|folder| real.starts_with(folder)) {
                return Err(Error::Request(format!(
                    "{} is an input, and lies in a stage's folder, which this run may replace; copy it elsewhere, or choose another --out",
                    input.display()
                )));
            }
        }
        match kept.into_iter().find(|path| path.exists() && !is_a_stages_file(out, path)) {
            Some(path) => Err(plylab_store::Error::NotOurs { path }.into()),
            None => Ok(()),
        }
    }
}

impl Keep {
    /// Its name in the pipeline's folder, as a copy of `source`.
    pub(crate) fn file_for(&self, source: &str) -> PathBuf {
        Path::new(&self.name).with_extension(Path::new(source).extension().unwrap_or_default())
    }
}

/// Whether a stage under `out` has a file with the contents of `copy`, so that nothing is lost with it.
pub(crate) fn is_a_stages_file(out: &Path, copy: &Path) -> bool {
    let Ok(contents) = fs::read(copy) else { return false };
    stage_folders(out).flat_map(|folder| entries(&folder)).any(|file| {
        file.metadata().is_ok_and(|found| found.is_file() && found.len() == contents.len() as u64)
            && fs::read(&file).is_ok_and(|own| own == contents)
    })
}

/// Those in place, and those that were set aside.
fn stage_folders(out: &Path) -> impl Iterator<Item = PathBuf> {
    entries(out).chain(entries(&out.join(SHELF))).filter(|folder| folder.join(STAGE_FILE).exists())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
