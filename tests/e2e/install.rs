//! What an installed copy offers. `.ci/test-install` tests the installing itself.

use crate::support::{Lab, Ran};

#[test]
fn init_writes_the_pipelines_and_keeps_edits() {
    let lab = Lab::new();
    lab.run("init").exits(0);
    lab.run("run pipelines/quick.toml --check").exits(0);
    lab.write("pipelines/quick.toml", "mine");
    assert!(lab.run("init").exits(0).stdout.contains("kept your"));
    assert_eq!(lab.read("pipelines/quick.toml"), "mine");
    lab.run("init pipelines/quick.toml").exits(2).says("pipelines/quick.toml: ");
}

#[test]
fn completions_offer_the_commands_and_flags_that_help_shows() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Lab::new().run_args(["completions", shell]).exits(0).stdout;
        assert!(script.contains("max-games") && !script.contains("slurm-job"), "{shell}");
    }
}

#[test]
fn the_version_names_the_commit_and_the_instruction_set_in_use() {
    let lab = Lab::new();
    let output = lab.command(["--version"]).env("PLYLAB_PORTABLE", "1").output().unwrap();
    let version = Ran::from(output).exits(0).stdout;
    assert!(version.starts_with(concat!("plylab ", env!("CARGO_PKG_VERSION"), " (commit ")));
    assert!(version.ends_with(", portable)\n"), "{version}");
}
