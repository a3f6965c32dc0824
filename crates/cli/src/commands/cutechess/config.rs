//! `-config`: a file that holds a run's flags, from which it can be resumed.

use std::{
    io::Read,
    iter,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    imported,
    words::{self, Flag, Refusal},
};

pub(super) const DEFAULT_NAME: &str = "config.json";
const MAX_BYTES: u64 = 16 << 20;

/// The file as plylab writes it. The games are in the run folder.
#[derive(Serialize, Deserialize)]
struct Saved {
    /// The release that wrote it, by which it is told from fastchess's.
    plylab: String,
    args: Vec<String>,
    run: PathBuf,
}

fn spell(flag: &Flag<'_>) -> impl Iterator<Item = String> {
    iter::once(format!("-{}", flag.name)).chain(flag.words.iter().cloned())
}

/// The command line with the flags of `-config file=` in its place. As in fastchess, they replace
/// the flags before it, apart from `-each`. Of `-config` itself, only `outname=` is left.
pub(super) fn expand(flags: &[Flag<'_>]) -> Result<Vec<String>, Refusal> {
    let mut args = Vec::new();
    for (place, flag) in flags.iter().enumerate() {
        if flag.name != "config" {
            args.extend(spell(flag));
            continue;
        }
        let (mut file, mut discards, mut resumes, mut outname) = (None, false, true, None);
        for setting in flag.settings() {
            match (setting.key, setting.value) {
                ("file", path) => file = Some(Path::new(path)),
                ("outname", path) if !path.is_empty() => outname = Some(format!("outname={path}")),
                ("discard", it @ ("true" | "false")) => discards = it == "true",
                ("stats", it @ ("true" | "false")) => resumes = it == "true",
                _ => return Err(setting.unsupported()),
            }
        }
        if let Some(path) = file.filter(|_| !discards) {
            args = load(path, resumes).map_err(|cause| flag.refuse(cause))?;
            let kept = flags[..place].iter().filter(|flag| matches!(flag.name, "each" | "out"));
            args.extend(kept.flat_map(spell));
        }
        args.extend(iter::once("-config".to_owned()).chain(outname));
    }
    Ok(args)
}

fn read(path: &Path) -> Result<Value, String> {
    let mut text = String::new();
    let file = plylab_pgn::Text::open(path).map_err(|cause| cause.to_string())?;
    file.take(MAX_BYTES + 1).read_to_string(&mut text).map_err(|cause| cause.to_string())?;
    if text.len() as u64 > MAX_BYTES {
        return Err(format!("the file is longer than {MAX_BYTES} bytes"));
    }
    serde_json::from_str(&text).map_err(|cause| format!("not JSON: {cause}"))
}

fn load(path: &Path, resumes: bool) -> Result<Vec<String>, String> {
    let json = read(path)?;
    if json["plylab"].is_null() {
        return imported::args(&json, resumes);
    }
    let Saved { mut args, run, .. } =
        Saved::deserialize(json).map_err(|cause| cause.to_string())?;
    if resumes {
        let is_gone = |cause| format!("{cause}; add stats=false to start again");
        plylab_store::Manifest::read(&run).map_err(is_gone)?;
        args.extend(["-out".to_owned(), run.display().to_string()]);
    }
    Ok(args)
}

/// Refuses a file that is not an earlier configuration of plylab's.
pub(super) fn check_place(path: &Path) -> Result<(), String> {
    let is_ours =
        || path.is_file() && read(path).is_ok_and(|json| Saved::deserialize(json).is_ok());
    if !path.exists() || is_ours() {
        return Ok(());
    }
    Err(format!(
        "{} is not plylab's to replace; name another with -config outname=",
        path.display()
    ))
}

/// `args` have been expanded.
pub(super) fn save(path: &Path, args: &[String], seed: u64, run: &Path) -> Result<(), String> {
    check_place(path)?;
    let flags = words::flags(args)?;
    let kept = flags.iter().filter(|flag| !matches!(flag.name, "out" | "srand")).flat_map(spell);
    let args = kept.chain(["-srand".to_owned(), seed.to_string()]).collect();
    let saved = Saved { plylab: env!("CARGO_PKG_VERSION").into(), args, run: run.into() };
    plylab_store::write_json(path, &saved).map_err(|cause| cause.to_string())
}
