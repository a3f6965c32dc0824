//! The parser of the whole command line.

use clap::{Arg, ArgAction, Command};
use plylab_jobs::Catalogue;

const EXIT_STATUS: &str = "\
Example:
  plylab run quick

Exit status:
  0 done, or the test passed   1 the test failed      2 bad arguments or input
  3 the test is undecided      4 broken or invalid    130 interrupted, and resumable";

/// The release, the commit that it was built from, and the instruction set in use.
pub(crate) fn version() -> String {
    let (release, commit) = (env!("CARGO_PKG_VERSION"), env!("PLYLAB_COMMIT"));
    format!("{release} (commit {commit}, {})", plylab_rules::cpu::name())
}

pub(crate) fn parser(catalogue: &Catalogue) -> Command {
    let json =
        Arg::new("json").long("json").display_order(998).action(ArgAction::SetTrue).global(true);
    let program = Command::new("plylab")
        .about("Chess engine tuning and analysis: self-play, Texel tuning, SPRT and reports")
        .version(version())
        .after_help(EXIT_STATUS)
        .arg(json.help("Print the summary as JSON"));
    catalogue.subcommands(program)
}
