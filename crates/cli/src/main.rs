//! The `plylab` binary: arguments, progress and exit codes.

mod bounds;
mod cluster;
mod commands;
mod console;
mod filters;
mod finish;
mod flags;
mod games;
mod rating_list;
mod samples;
mod stage_key;

use std::process::ExitCode;

use clap::Parser;

use crate::{commands::Command, console::Console};

/// Chess engine tuning and analysis: self-play, Texel tuning, SPRT and reports.
#[derive(Parser)]
#[command(name = "plylab", version = version(), after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print the summary as JSON
    #[arg(long, global = true)]
    json: bool,
}

const EXIT_STATUS: &str = "\
Example:
  plylab run quick

Exit status:
  0 done, or the SPRT passed   1 the SPRT failed      2 bad arguments or input
  3 the SPRT is undecided      4 broken or invalid    130 interrupted, and resumable";

/// The release, the commit that it was built from, and the instruction set in use.
fn version() -> String {
    let (release, commit) = (env!("CARGO_PKG_VERSION"), env!("PLYLAB_COMMIT"));
    format!("{release} (commit {commit}, {})", plylab_rules::cpu::name())
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    let console = Console::new(cli.json);
    let status = cli.command.run(&console).and_then(|finished| console.summarise(&finished));
    ExitCode::from(status.unwrap_or_else(|failure| console.fail(&failure)) as u8)
}
