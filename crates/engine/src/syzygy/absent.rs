//! In place of Fathom, which needs the atomics of C11 that Microsoft's compiler does not enable.
#![allow(dead_code, reason = "with no tables, nothing makes a result")]

use plylab_rules::Position;

use super::{Wdl, root::RootMove};

pub(super) struct Tables {
    pub(super) most_pieces: u32,
}

impl Tables {
    /// # Safety
    ///
    /// It asks nothing of its caller here.
    pub(super) unsafe fn open(_path: &str) -> Result<Self, &'static str> {
        Err("a build with MSVC reads no tablebases; use the release, or the windows-gnu toolchain")
    }

    pub(super) fn wdl(&self, _position: &Position) -> Option<Wdl> {
        None
    }

    pub(super) fn moves(&self, _position: &Position) -> Option<Vec<RootMove>> {
        None
    }
}
