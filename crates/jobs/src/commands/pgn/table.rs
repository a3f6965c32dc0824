//! `plylab pgn table`.

use std::{
    ops::ControlFlow::{Break, Continue},
    path::{Path, PathBuf},
};

use indicatif::HumanCount;
use plylab_database::table::{Entry, GAMES_FILE, MOVES_FILE, Tables};
use plylab_formats::{Kind, Unit, Watch, lab::Snapshot};
use plylab_pgn::{Counts, Game, Opening, ScoreAudit, ScoreReading, ScoreRules};
use plylab_rules::Position;
use plylab_store::{Manifest, Resume, Run};
use serde::Serialize;
use serde_json::json;

use super::GROUP;
use crate::{Failure, Finished, Group, Input, Job, Out, Reading, Runner, reading};

const EXAMPLES: &str = "\
Examples:
  plylab pgn table lichess.pgn.zst --out runs/month
  plylab pgn table 2024-*.json --player me --moves --out runs/mine";

/// Write the games as a Parquet table, with their tags and named openings
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct TableJob {
    /// Write moves.parquet too: each move with its position's key, its clock and its score
    #[arg(long)]
    moves: bool,

    #[command(flatten)]
    scores: ScoreRules,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    games: Reading,
}

#[derive(Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    counts: Counts,
    /// The rows of each table.
    games: u64,
    moves: Option<u64>,
}

impl Job for TableJob {
    const COMMAND: &str = "pgn table";
    const GROUP: Option<Group> = Some(GROUP);
    const WRITES: &[&str] = &[GAMES_FILE, MOVES_FILE];
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        self.games.inputs()
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn check(&self) -> Result<(), Failure> {
        reading::check(&self.games.filter)
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        self.check()?;
        self.games
            .files
            .iter()
            .filter(|&file| file != "-")
            .try_for_each(|file| Input::File(file).check())?;
        // A hash of the input would take a second pass over it, and nothing is resumed by one.
        let Reading { files, filter, .. } = &self.games;
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        let settings =
            json!({ "files": files, "moves": self.moves, "scores": self.scores, "filter": filter });
        let manifest = Manifest::new(Kind::Table.name(), 0, &settings)?;
        let folder = self.out.given_or_new(Kind::Table.name())?;
        let summary =
            self.write(&folder, manifest, runner.watch()).map_err(|it| it.resumable_in(&folder))?;

        let line = |rows: u64, file| {
            format!("\n{}: {} rows", folder.join(file).display(), HumanCount(rows))
        };
        let moves = summary.moves.map(|rows| line(rows, MOVES_FILE)).unwrap_or_default();
        Ok(Finished::new(
            format!("{}{}{moves}", summary.counts, line(summary.games, GAMES_FILE)),
            summary,
        ))
    }
}

impl TableJob {
    fn write(&self, folder: &Path, manifest: Manifest, watch: &Watch) -> Result<Summary, Failure> {
        // The list of openings takes a moment to read, and opening the folder waits for the disk.
        std::thread::spawn(|| Opening::of_position(&Position::default()).is_some());
        // The tables are made anew each time, so anything may change.
        let anything = ["files", "moves", "scores", "filter"].into_iter();
        let run = Run::open(folder, manifest, &anything.fold(Resume::new(), Resume::may_change))?;
        let had_moves = plylab_store::read_summary::<serde_json::Value>(folder)
            .is_ok_and(|earlier| earlier["moves"].is_u64());
        let mut tables = Tables::create(folder, self.moves)?;

        let make = |game: &Game| match self.moves.then(|| game.scores(self.scores)) {
            Some(scores) => {
                (Entry::with_moves(game, &scores), Some(ScoreReading::new(game, &scores)))
            }
            None => (Entry::new(game), None),
        };
        let (mut audit, mut games, mut written) = (ScoreAudit::default(), 0, Ok(()));
        let mut add = |entry: &Entry, scores: Option<ScoreReading>| -> Result<(), Failure> {
            let doubt = scores.map(|scores| audit.add(scores)).transpose()?;
            doubt.flatten().into_iter().for_each(|doubt| watch.warn(doubt));
            Ok(tables.add(entry)?)
        };
        let counts = self.games.read(watch, make, |(entry, scores)| {
            games += 1;
            if games % reading::GAMES_PER_TICK == 0 {
                run.publish(|| Snapshot::new(Unit::Games, games, None));
            }
            written = add(&entry, scores);
            if written.is_ok() { Continue(()) } else { Break(()) }
        })?;
        written?;
        if watch.is_stopped() {
            return Err(Failure::interrupted());
        } else if games == 0 {
            return Err(Failure::bad_input(format_args!("no games to write: {counts}")));
        }
        audit.finish()?;

        let summary = Summary { counts, games, moves: tables.finish()? };
        if had_moves && !self.moves {
            // It would not match the new games.
            plylab_store::remove_file(&run.path(MOVES_FILE))?;
        }
        run.write_summary(&summary)?;
        Ok(summary)
    }
}
