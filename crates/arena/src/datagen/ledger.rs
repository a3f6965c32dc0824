//! The run folder of self-play. `games.viri` only grows, in the order in which games start, and the
//! journal says how much of it is whole. So a game is stored once, and none is held in memory.

use std::{
    fs::{File, OpenOptions},
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use plylab_formats::{Unit, lab::Snapshot};
use plylab_samples::{ScoredGame, viri};
use plylab_stats::Outcome;
use plylab_store::{Journal, Manifest, Run};

use super::{
    DatagenSummary,
    block::{Audit, Block, GAMES_FILE, JOURNAL, Totals},
};
use crate::{Error, Pace, event::Reporter, field::same_players};

/// A block is written when it is this old or this large. A kill costs no more than one.
const BLOCK_TIME: Duration = Duration::from_secs(1);
const BLOCK_BYTES: usize = 4 << 20;

pub(super) struct Ledger {
    run: Run,
    journal: Journal<Block>,
    path: PathBuf,
    file: File,
    written: Totals,
    /// The games that wait to be written, and their bytes.
    block: Block,
    bytes: Vec<u8>,
    block_started: Instant,
}

impl Ledger {
    /// Starts the run in `folder`, or takes it up after its last whole block.
    pub(super) fn open(
        folder: &Path,
        manifest: Manifest,
        reporter: &mut Reporter,
    ) -> Result<Self, Error> {
        let run = Run::open(folder, manifest, &same_players().may_grow("games"))?;
        let path = run.path(GAMES_FILE);
        let file =
            OpenOptions::new().create(true).read(true).write(true).truncate(false).open(&path);
        let mut file = file.map_err(writing(&path))?;
        let mut audit = Audit::open(folder)?;
        let journal = run.journal(JOURNAL, |_, block: Block| audit.add(&block))?;
        let written = audit.finish()?;

        // What follows the last block was being written at a kill, or else someone has added it.
        let aside = run.path(&format!("{GAMES_FILE}.from-{}", written.bytes));
        let moved = move_tail(&mut file, written.bytes, &aside).map_err(writing(&aside))?;
        if moved > 0 {
            let (path, aside) = (path.display(), aside.display());
            reporter.warn(format!(
                "{path} had {moved} bytes that its journal does not name; they are now in {aside}"
            ));
        }
        let (block, bytes, block_started) = (Block::default(), Vec::new(), Instant::now());
        Ok(Self { run, journal, path, file, written, block, bytes, block_started })
    }

    /// How many of the folder's games it has taken in.
    pub(super) fn places(&self) -> u64 {
        self.written.places + self.block.places()
    }

    pub(super) fn publish(&self, planned: u64) {
        self.run.publish(|| Snapshot::new(Unit::Games, self.places(), Some(planned)));
    }

    /// Takes in the next game, or that it is left out.
    pub(super) fn add(&mut self, number: u64, game: Option<&ScoredGame>) -> Result<(), Error> {
        match game {
            Some(game) => {
                viri::encode(game, &mut self.bytes);
                self.block.results[game.result.half_points()] += 1;
                self.block.positions += game.moves.len() as u64;
            }
            None => self.block.left_out.push(number),
        }
        let is_due = self.bytes.len() >= BLOCK_BYTES || self.block_started.elapsed() >= BLOCK_TIME;
        if is_due { self.write_block() } else { Ok(()) }
    }

    /// The games reach the disk before the journal names them, so after a power cut it names no missing game.
    fn write_block(&mut self) -> Result<(), Error> {
        if self.block.places() == 0 {
            return Ok(());
        }
        (self.file.seek(SeekFrom::Start(self.written.bytes)))
            .and_then(|_| self.file.write_all(&self.bytes))
            .and_then(|()| self.file.sync_data())
            .map_err(writing(&self.path))?;
        self.block.bytes = self.bytes.len() as u64;
        self.block.checksum = crc32fast::hash(&self.bytes);
        self.journal.append(&self.block)?;
        self.written.add(&std::mem::take(&mut self.block));
        self.bytes.clear();
        self.block_started = Instant::now();
        Ok(())
    }

    /// Writes the games that wait, and sums up the file.
    pub(super) fn summary(&mut self, planned: u64) -> Result<DatagenSummary, Error> {
        self.write_block()?;
        self.journal.sync()?;
        let Totals { places, results, positions, bytes } = self.written;
        let (games, count) =
            (results.iter().sum(), |result: Outcome| results[result.half_points()]);
        Ok(DatagenSummary {
            games,
            games_left_out: places - games,
            positions,
            bytes,
            white_wins: count(Outcome::Win),
            draws: count(Outcome::Draw),
            black_wins: count(Outcome::Loss),
            interrupted: places < planned,
            warnings: Vec::new(),
            pace: Pace::default(),
            search_share: None,
            _non_exhaustive: (),
        })
    }

    pub(super) fn close(self, summary: DatagenSummary) -> Result<DatagenSummary, Error> {
        self.run.write_summary(&summary)?;
        Ok(summary)
    }
}

/// Cuts `file` to `length`, once the rest is safe at the end of `aside`. Returns the bytes moved.
fn move_tail(file: &mut File, length: u64, aside: &Path) -> io::Result<u64> {
    if file.metadata()?.len() == length {
        return Ok(0);
    }
    let mut aside = OpenOptions::new().create(true).append(true).open(aside)?;
    file.seek(SeekFrom::Start(length))?;
    let moved = io::copy(file, &mut aside)?;
    aside.sync_data().and_then(|()| file.set_len(length)).map(|()| moved)
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| plylab_store::Error::Write { path: path.to_owned(), cause }.into()
}
