//! `plylab completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{
    Cli,
    console::Console,
    finish::{Failure, Finished},
};

const EXAMPLES: &str = "\
Examples:
  plylab completions bash > ~/.local/share/bash-completion/completions/plylab
  plylab completions fish > ~/.config/fish/completions/plylab.fish";

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    shell: Shell,
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        // The generator would offer hidden commands too.
        let whole = Cli::command();
        let shown = whole.get_subcommands().filter(|command| !command.is_hide_set());
        let mut command = clap::Command::new("plylab")
            .version(crate::version())
            .args(whole.get_arguments().cloned())
            .subcommands(shown.cloned());
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "plylab", &mut script);
        console.print(String::from_utf8_lossy(&script).trim_end())?;
        Finished::new("", &())
    }
}
