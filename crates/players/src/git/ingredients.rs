//! What goes into a build besides its sources, and so into the name that it is cached under.

use std::{
    env,
    fs::File,
    path::{self, Path, PathBuf},
};

use serde_json::{Value, json};

use super::pins;

/// By OpenBench's custom, this names the network to embed.
pub(super) const NETWORK_VARIABLE: &str = "EVALFILE";
pub(super) const VARIABLES: [&str; 6] =
    ["RUSTFLAGS", "CC", "CXX", "CFLAGS", "CXXFLAGS", NETWORK_VARIABLE];

/// The network that the environment names, if it is a file from here. The build runs elsewhere.
pub(super) fn network() -> Option<PathBuf> {
    path::absolute(pins::variable(NETWORK_VARIABLE)?).ok().filter(|path| path.is_file())
}

/// The settings, the variables, and the contents of the files outside the sources that they name.
pub(super) fn of(build: Option<&str>, bin: Option<&str>) -> Value {
    let line = build.map(|line| {
        expand(
            line,
            env::vars_os()
                .filter_map(|(name, value)| {
                    Some((name.into_string().ok()?, value.into_string().ok()?))
                })
                .collect(),
        )
    });
    let files = line.iter().flat_map(|line| named_files(line)).chain(network());
    let hash = |path: PathBuf| {
        Some(
            blake3::Hasher::new()
                .update_reader(File::open(path).ok()?)
                .ok()?
                .finalize()
                .to_string(),
        )
    };
    json!([
        line,
        bin,
        VARIABLES.map(|name| pins::variable(name)?.into_string().ok()),
        files.map(hash).collect::<Vec<_>>()
    ])
}

/// Puts in the values of `$NAME` and `${NAME}`, the longest names first.
fn expand(line: &str, mut variables: Vec<(String, String)>) -> String {
    // The shell sets these anew in the sources' folder.
    variables.retain(|(name, _)| !["PWD", "OLDPWD", "_"].contains(&name.as_str()));
    variables.sort_by_key(|(name, _)| std::cmp::Reverse(name.len()));
    variables.iter().fold(line.to_owned(), |line, (name, value)| {
        line.replace(&format!("${{{name}}}"), value).replace(&format!("${name}"), value)
    })
}

/// The files that a line for the shell names by an absolute path, but those that it sends output to.
fn named_files(line: &str) -> Vec<PathBuf> {
    let words = plylab_formats::words::split(line).unwrap_or_default();
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    let read = before
        .zip(&words)
        .filter(|(before, word)| !before.ends_with('>') && *before != "tee" && !word.contains('>'));
    let paths = read.flat_map(|(_, word)| word.split(['=', ';', '&', '"'])).map(|part| {
        let in_home = part.strip_prefix("~/").and_then(|rest| Some(env::home_dir()?.join(rest)));
        in_home.unwrap_or_else(|| Path::new(part).into())
    });
    paths.filter(|path| path.is_absolute() && path.is_file()).collect()
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_build_names_the_files_that_it_reads_and_not_its_log() {
        let folder = tempfile::tempdir().unwrap();
        let [net, log] = ["my net", "log"].map(|name| folder.path().join(name));
        [&net, &log].into_iter().for_each(|path| std::fs::write(path, "").unwrap());
        let variables =
            vec![("D".into(), "wrong".into()), ("DIR".into(), folder.path().display().to_string())];
        let line = expand(r#"make EVALFILE="$DIR/my net" > ${DIR}/log 2>$DIR/log"#, variables);
        assert_eq!(named_files(&line), [net]);
    }
}
