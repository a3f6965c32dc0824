//! Finds a broken download before a search does. Fathom would pass over it, or print to our output.

use std::{
    env,
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use super::SyzygyError;

/// Each kind of table's extension and first bytes: results, and then distances.
const KINDS: [(&str, [u8; 4]); 2] =
    [("rtbw", [0x71, 0xe8, 0x23, 0x5d]), ("rtbz", [0xd7, 0x66, 0x0c, 0xa5])];
/// A table is made of whole blocks, and a checksum.
const BLOCK_BYTES: u64 = 64;
const CHECKSUM_BYTES: u64 = 16;

pub(super) fn check(path: &str) -> Result<(), SyzygyError> {
    let mut has_results = false;
    for folder in env::split_paths(path).filter(|folder| !folder.as_os_str().is_empty()) {
        let unreadable = |cause| SyzygyError::new(folder.display(), cause);
        for entry in fs::read_dir(&folder).map_err(unreadable)? {
            let file = entry.map_err(unreadable)?.path();
            if let Some(kind) = KINDS.into_iter().find(|kind| is_named_as(&file, kind.0)) {
                check_table(&file, kind.1)
                    .map_err(|cause| SyzygyError::new(file.display(), cause))?;
                has_results |= kind == KINDS[0];
            }
        }
    }
    let none = || SyzygyError::new(path, "no Syzygy table such as KRvK.rtbw is there");
    has_results.then_some(()).ok_or_else(none)
}

/// The first letter sets a table apart from the `._KRvK.rtbw` that macOS leaves beside it.
fn is_named_as(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|it| it == extension)
        && file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"K"))
}

fn check_table(path: &Path, magic: [u8; 4]) -> io::Result<()> {
    let (mut file, mut start) = (File::open(path)?, [0; 4]);
    if file.metadata()?.len() % BLOCK_BYTES != CHECKSUM_BYTES {
        return Err(io::Error::other("not a whole Syzygy table: no table has this length"));
    }
    file.read_exact(&mut start)?;
    if start != magic {
        return Err(io::Error::other("not a Syzygy table: it starts with other bytes"));
    }
    Ok(())
}
