//! The workspace's programs, which are built beside this one.

use std::{env, path::PathBuf};

use crate::Result;

pub(crate) fn beside(name: &str) -> Result<PathBuf> {
    let path = env::current_exe()?.with_file_name(format!("{name}{}", env::consts::EXE_SUFFIX));
    if !path.exists() {
        let advice = "run `cargo build --release --workspace` first";
        return Err(format!("{} is missing; {advice}", path.display()).into());
    }
    Ok(path)
}

/// The SPEC of `plylab-engine`.
pub(crate) fn engine_spec() -> Result<String> {
    Ok(beside("plylab-engine")?.to_string_lossy().replace(',', ",,"))
}
