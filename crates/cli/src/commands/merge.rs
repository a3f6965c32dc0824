//! `plylab merge`.

use std::path::PathBuf;

use plylab_arena::{Datagen, Merge};
use plylab_store::Manifest;

use crate::{
    console::Console,
    finish::{Failure, Finished},
    flags::Out,
    games,
};

const EXAMPLE: &str = "\
Example:
  plylab sprt --base builtin --new ./mine --nodes 5000 --max-games 40000 --shard 1/2 --out a
  plylab sprt --base builtin --new ./mine --nodes 5000 --max-games 40000 --shard 2/2 --out b
  plylab merge a b --out runs/whole

The exit status is that of the command, as if it had run in one piece.";

/// Join the shards of a match, an SPRT, datagen or an analysis into one run
#[derive(clap::Args)]
#[command(after_help = EXAMPLE)]
pub(crate) struct Args {
    /// The shards' run folders, in any order
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,

    #[command(flatten)]
    out: Out,
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let kind = Manifest::read(&self.folders[0])?.kind;
        match kind.as_str() {
            "analyse" => {
                return super::analyse::merge(&self.folders, || self.out.folder(&kind), console);
            }
            Datagen::KIND => {
                return super::datagen::merge(&self.folders, || self.out.folder(&kind), console);
            }
            _ => {}
        }
        let merge = Merge::of_shards(&self.folders)
            .map_err(|error| Failure::of(error.is_bad_input(), error))?;
        let folder = self.out.folder(merge.contest().kind())?;
        games::merge(merge, &folder, console)
    }
}
