//! `plylab completions`.

use clap_complete::Shell;
use plylab_jobs::{Failure, Finished, Job, Runner};
use serde_json::Value;

use crate::{console, program};

const EXAMPLES: &str = "\
Examples:
  plylab completions bash > ~/.local/share/bash-completion/completions/plylab
  plylab completions fish > ~/.config/fish/completions/plylab.fish";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct CompletionsJob {
    shell: Shell,
}

impl Job for CompletionsJob {
    const COMMAND: &str = "completions";
    const STOPS_CLEANLY: bool = false;
    type Summary = Value;

    fn work(self, runner: &Runner) -> Result<Finished, Failure> {
        // The generator would offer hidden commands too.
        let whole = program::parser(runner.catalogue());
        let shown = whole.get_subcommands().filter(|command| !command.is_hide_set());
        let mut command = clap::Command::new("plylab")
            .version(program::version())
            .args(whole.get_arguments().cloned())
            .subcommands(shown.cloned());
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "plylab", &mut script);
        console::print(String::from_utf8_lossy(&script).trim_end())?;
        Ok(Finished::new("", Value::Null))
    }
}
