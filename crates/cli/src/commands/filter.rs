//! `plylab pgn filter`.

use std::{
    io::Write,
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
};

use plylab_jobs::{Failure, Finished, Group, Input, Job, PGN_GROUP, Reading, Runner};
use plylab_pgn::{Counts, Game};
use plylab_store::AtomicFile;

use super::dump::print_games;

const EXAMPLES: &str = "\
Examples:
  plylab pgn filter club.pgn --player me --outcome loss -o losses.pgn
  plylab pgn filter lichess.pgn.zst --opening Najdorf --min-rating 2200 | zstd > najdorf.pgn.zst";

/// Write the games that pass the filters as PGN, each as it stands in the input
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct FilterJob {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace that file if it exists
    #[arg(long, requires = "output")]
    overwrite: bool,

    #[command(flatten)]
    games: Reading,
}

impl Job for FilterJob {
    const COMMAND: &str = "pgn filter";
    const GROUP: Option<Group> = Some(PGN_GROUP);
    type Summary = Option<Counts>;

    fn reads(&self) -> Vec<Input<'_>> {
        self.games.inputs()
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.output.iter().cloned().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Option<Counts>>, Failure> {
        let Some(path) = self.output.as_ref().filter(|&path| path != "-") else {
            let status = print_games(&self.games, runner, |game, text| Ok(game.verbatim(text)))?;
            return Ok(Finished::new("", None).with_status(status));
        };
        let counts = self.save(path, runner)?;
        let text = format!("{counts}\n{} written to {}", counts.kept(), path.display());
        Ok(Finished::new(text, Some(counts)))
    }
}

impl FilterJob {
    fn save(&self, path: &Path, runner: &Runner) -> Result<Counts, Failure> {
        let refuse = |why| Err(Failure::bad_input(format_args!("{}: {why}", path.display())));
        if path.extension().is_some_and(|it| it == "gz" || it == "zst") {
            return refuse(
                "the games are written unpacked; leave out -o, and pipe them to gzip or zstd",
            );
        } else if path.exists() && !path.is_file() {
            return refuse("this is not a plain file");
        } else if path.exists() && !self.overwrite {
            return refuse("this file exists; add --overwrite to replace it");
        }
        let (mut file, mut written) =
            (AtomicFile::create(path).map_err(Failure::bad_input)?, Ok(()));
        let counts = self.games.read_with_text(runner.watch(), Game::verbatim, |text| {
            written = file.write_all(text.as_bytes());
            if written.is_ok() { Continue(()) } else { Break(()) }
        })?;
        written.map_err(|cause| file.error(cause))?;
        if runner.watch().is_stopped() {
            return Err(Failure::interrupted());
        } else if counts.read == 0 {
            return Err(Failure::bad_input(counts));
        }
        file.commit()?;
        Ok(counts)
    }
}
