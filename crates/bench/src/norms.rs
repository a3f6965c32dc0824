//! Makes `data/norms.toml`.

use std::{ops::ControlFlow::Continue, path::PathBuf};

use plylab_analysis::{Census, Sighting};
use plylab_pgn::Reader;

use crate::Result;

/// Print how often the players of each site, time class and rating band slip
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Rated games of chess.com and Lichess
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Args {
    pub(crate) fn run(self) -> Result {
        let mut census = Census::default();
        let add = |sighting| {
            census.add(sighting);
            Continue(())
        };
        Reader::new(&self.files).strict(true).read(Sighting::of, add, drop)?;
        print!("{census}");
        Ok(())
    }
}
