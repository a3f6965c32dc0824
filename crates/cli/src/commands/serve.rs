//! `plylab serve`.

use std::{env, path::PathBuf, thread};

use plylab_coach::{Coach, Error};
use plylab_jobs::{Failure, Finished, Job, Runner};
use serde_json::{Value, json};

use crate::console;

/// Open the beginner's page: Learn, Play, Puzzles, Endgames and Games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab serve --puzzles runs/my-games")]
pub(crate) struct ServeJob {
    /// The port on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 8064)]
    port: u16,

    /// Where games and progress are kept [default: .plylab in the home folder]
    #[arg(long, value_name = "DIR")]
    data_dir: Option<PathBuf>,

    /// Add puzzles for good: a CSV in Lichess's format, or a run folder of `plylab analyse`
    #[arg(long, value_name = "FILE")]
    puzzles: Vec<PathBuf>,

    /// Deal the same puzzles, positions and games each time
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Job for ServeJob {
    const COMMAND: &str = "serve";
    const STOPS_CLEANLY: bool = false;
    type Summary = Value;

    fn work(self, _: &Runner) -> Result<Finished, Failure> {
        let folder = self.data_dir.or_else(|| Some(env::home_dir()?.join(".plylab")));
        let folder =
            folder.ok_or_else(|| Failure::bad_input("there is no home folder; give --data-dir"))?;
        let coach = Coach::open(&folder, self.seed).map_err(failure)?;
        for path in self.puzzles {
            let file = if path.is_dir() { path.join("puzzles.csv") } else { path };
            let loaded = coach.load_puzzles(&file).map_err(failure)?;
            loaded.skipped.iter().for_each(console::warn);
            console::note(format_args!("{}: {loaded}", file.display()));
        }
        let url = coach.serve(self.port).map_err(failure)?;
        console::summarise(&Finished::new(&url, json!({ "url": url })))?;
        console::note(format_args!(
            "Open it in a browser. Progress is kept in {}. Ctrl-C stops.",
            folder.display()
        ));
        // Every change is on the disk before it is answered, so the process may end at any moment.
        loop {
            thread::park();
        }
    }
}

fn failure(error: Error) -> Failure {
    if matches!(error, Error::Store(_)) {
        Failure::broken(error)
    } else {
        Failure::bad_input(error)
    }
}
