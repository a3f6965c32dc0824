//! `plylab merge`.

use std::path::PathBuf;

use plylab_arena::Merge;
use plylab_formats::Kind;
use plylab_store::Manifest;

use super::{analyse, datagen};
use crate::{Failure, Finished, Input, Job, Out, Runner, games};

const EXAMPLE: &str = "\
Example:
  plylab sprt --base builtin --new ./mine --nodes 5000 --max-games 40000 --shard 1/2 --out a
  plylab sprt --base builtin --new ./mine --nodes 5000 --max-games 40000 --shard 2/2 --out b
  plylab merge a b --out runs/whole

The exit status is that of the command, as if it had run in one piece.";

/// Join the shards of a match, an SPRT, datagen or an analysis into one run
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(super) struct MergeJob {
    /// The shards' run folders, in any order
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    out: Out,
}

impl Job for MergeJob {
    const COMMAND: &str = "merge";
    const WRITES: &[&str] = &[
        "games.pgn",
        "games.parquet",
        "final.epd",
        "incidents.log",
        "llr.parquet",
        "games.viri",
        "moves.parquet",
        "seats.parquet",
        "moments.parquet",
        "games.csv",
        "moves.csv",
        "seats.csv",
        "moments.csv",
        "puzzles.csv",
    ];
    /// That of the shards' command.
    type Summary = serde_json::Value;

    fn reads(&self) -> Vec<Input<'_>> {
        Input::files(&self.folders).collect()
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished, Failure> {
        match Kind::named(&Manifest::read(&self.folders[0])?.kind) {
            Some(Kind::Analyse) => analyse::merge(&self.folders, &self.out, runner),
            Some(Kind::Datagen) => datagen::merge(&self.folders, &self.out, runner),
            _ => {
                let merge = Merge::of_shards(&self.folders)
                    .map_err(games::arena_failure(runner.watch()))?;
                let folder = self.out.given_or_new(merge.contest().kind())?;
                games::merge(merge, &folder, runner.watch())?.into_json()
            }
        }
    }
}
