//! Finds the commit that `plylab --version` names. Where there is no git, set `PLYLAB_COMMIT`.

use std::{env, path::Path, process::Command};

const ROOT: &str = "../..";

fn git(arguments: &[&str]) -> Option<String> {
    let output = Command::new("git").args(["-C", ROOT]).args(arguments).output().ok()?;
    let text = String::from_utf8(output.stdout).ok().filter(|_| output.status.success())?;
    Some(text.trim().to_owned())
}

fn checked_out() -> Option<String> {
    // Sources that were unpacked within another repository are not of its commit.
    git(&["rev-parse", "--show-prefix"]).filter(String::is_empty)?;
    let branch = git(&["symbolic-ref", "HEAD"]);
    for name in ["HEAD", "logs/HEAD"].into_iter().chain(branch.as_deref()) {
        let path = Path::new(ROOT).join(git(&["rev-parse", "--git-path", name])?);
        if path.exists() {
            println!("cargo::rerun-if-changed={}", path.display());
        }
    }
    git(&["rev-parse", "--short=10", "HEAD"])
}

fn main() {
    println!("cargo::rerun-if-env-changed=PLYLAB_COMMIT");
    let commit = env::var("PLYLAB_COMMIT").ok().or_else(checked_out);
    println!("cargo::rustc-env=PLYLAB_COMMIT={}", commit.as_deref().unwrap_or("unknown"));
}
