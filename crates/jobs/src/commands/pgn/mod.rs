//! `plylab pgn check`, and the group that it is in.

pub(super) mod table;
pub(super) mod tree;

use std::ops::ControlFlow;

use plylab_pgn::Counts;

use crate::{Failure, Finished, Group, Input, Job, Reading, Runner, Status};

/// The command that holds these.
pub const GROUP: Group = Group {
    about: "Check, filter and query games, with no engine",
    example: "Example:\n  plylab pgn check club.pgn",
};

/// Replay every game, and count those read, repaired and skipped
#[derive(clap::Args)]
#[command(after_help = "Example:\n  plylab pgn check club.pgn lichess.pgn.zst --strict")]
pub(super) struct CheckJob {
    #[command(flatten)]
    games: Reading,
}

impl Job for CheckJob {
    const COMMAND: &str = "pgn check";
    const GROUP: Option<Group> = Some(GROUP);
    type Summary = Counts;

    fn reads(&self) -> Vec<Input<'_>> {
        self.games.inputs()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Counts>, Failure> {
        let counts = self.games.read(runner.watch(), |_| (), ControlFlow::Continue)?;
        if runner.watch().is_stopped() {
            runner.watch().note(counts);
            return Err(Failure::interrupted());
        }
        let repairs =
            counts.repairs.iter().map(|(repair, games)| format!("repaired {repair}: {games}\n"));
        let text = format!("{}{counts}", repairs.collect::<String>());
        let status = if counts.read == 0 { Status::BadInput } else { Status::Done };
        Ok(Finished::new(text, counts).with_status(status))
    }
}
