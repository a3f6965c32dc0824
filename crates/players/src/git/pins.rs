//! Holds each revision to one commit, so that a run tests what was meant when it was asked for.
//!
//! A library's caller may live for weeks and mean each new `HEAD`, so nothing is held until [`hold`].

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use plylab_formats::{
    games::Revision,
    lab::{Launch, Pin},
};

use super::{GitError, WORKTREE, ingredients::VARIABLES, repository::Repository};

static HELD: Mutex<Option<Launch>> = Mutex::new(None);

fn lock() -> MutexGuard<'static, Option<Launch>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on this process builds with the pins and variables of `launch`, and pins any other
/// revision the first time that it meets it.
pub fn hold(launch: Launch) {
    *lock() = Some(launch);
}

/// That launch, with the pins that have been added since.
pub fn held() -> Option<Launch> {
    lock().clone()
}

/// The variables of the environment that go into a build.
pub fn build_variables() -> BTreeMap<String, String> {
    VARIABLES.iter().filter_map(|&name| Some((name.into(), env::var(name).ok()?))).collect()
}

/// One of them, as it was at the launch.
pub(super) fn variable(name: &str) -> Option<OsString> {
    match &*lock() {
        Some(launch) => launch.variables.get(name).map(OsString::from),
        None => env::var_os(name),
    }
}

pub(super) fn resolve(repository: &Repository, repo: &Path, text: &str) -> Result<Pin, GitError> {
    let mut held = lock();
    let mut pins = held.iter().flat_map(|launch| &launch.pins);
    if let Some(pin) = pins.find(|pin| pin.repo == repo && pin.spelling == text) {
        return Ok(pin.clone());
    }
    let commit = repository.commit(if text == WORKTREE { "HEAD" } else { text })?;
    let diff = if text == WORKTREE { repository.changes(&commit)? } else { Vec::new() };
    let (subject, modified) = (repository.subject(&commit)?, !diff.is_empty());
    let revision = Revision { commit, subject, modified, _non_exhaustive: () };
    let pin = Pin { repo: repo.into(), spelling: text.into(), revision, diff };
    // A whole hash cannot move.
    if let Some(launch) = held.as_mut().filter(|_| text != pin.revision.commit) {
        launch.pins.push(pin.clone());
    }
    Ok(pin)
}

/// Whether the working tree is still as it was pinned.
pub(super) fn is_present(repository: &Repository, pin: &Pin) -> Result<bool, GitError> {
    Ok(repository.changes(&pin.revision.commit)? == pin.diff)
}
