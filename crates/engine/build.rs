//! Hashes all that decides how the engine plays, for `fingerprint`.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

/// From the top of the repository: the engine, the crates that it plays by, and the data in it.
const SOURCES: [&str; 10] = [
    "crates/engine/src",
    "crates/rules/build",
    "crates/rules/src",
    "crates/stats/src/rng.rs",
    "crates/tactics/src",
    "data/foresight.nnue",
    "data/levels-lichess.toml",
    "data/levels.toml",
    "data/network.nnue",
    "data/weights.toml",
];

/// FNV-1a, which unlike the standard library's hasher is the same under every compiler.
const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0000_0100_0000_01b3;

fn main() -> io::Result<()> {
    let mut hash = FNV_OFFSET;
    for source in SOURCES {
        let path = Path::new("../..").join(source);
        println!("cargo::rerun-if-changed={}", path.display());
        for file in files(path)? {
            // A checkout with Windows's line ends is the same build.
            let is_text = file.extension().is_some_and(|it| it != "nnue");
            let bytes = fs::read(&file)?.into_iter().filter(|&byte| !(is_text && byte == b'\r'));
            hash = bytes.fold(hash, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME));
        }
    }
    let folder = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    fs::write(folder.join("fingerprint.rs"), format!("{hash:#x}"))
}

/// The file at `path`, or the Rust files under it, in order.
fn files(path: PathBuf) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    let mut found = Vec::new();
    for entry in fs::read_dir(path)? {
        let path = entry?.path();
        if path.is_dir() || path.extension().is_some_and(|it| it == "rs") {
            found.extend(files(path)?);
        }
    }
    found.sort();
    Ok(found)
}
