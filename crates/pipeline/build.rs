//! Embeds every `pipelines/*.toml`, so that an installed `plylab` has them too.

use std::{env, fs, io, path::PathBuf};

fn main() -> io::Result<()> {
    let variable = |name| PathBuf::from(env::var_os(name).expect("cargo sets it"));
    let folder = variable("CARGO_MANIFEST_DIR").join("../../pipelines");
    println!("cargo::rerun-if-changed={}", folder.display());

    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml")) {
            entries.push((name.to_owned(), fs::read_to_string(&path)?));
        }
    }
    entries.sort();
    fs::write(variable("OUT_DIR").join("built_in.rs"), format!("&{entries:?}"))
}
