//! The rules against published counts, the shared cases and shakmaty.

mod oracle;
mod perft;
mod referee;
mod text;

use std::{env, fs, path::PathBuf};

fn shared_file(name: &str) -> String {
    let beside_repository = || concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared").into();
    let path =
        env::var_os("PLYLAB_SHARED").map_or_else(beside_repository, PathBuf::from).join(name);
    fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
