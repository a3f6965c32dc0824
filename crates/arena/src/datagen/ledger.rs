//! The run folder of self-play. `games.viri` only grows, in the order in which games start, and the
//! journal says how much of it is whole. So a game is stored once, and none is held in memory.

use std::{
    fs::{File, OpenOptions},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use plylab_samples::{ScoredGame, viri};
use plylab_stats::Outcome;
use plylab_store::{Journal, Manifest, Resume, Run};
use serde::{Deserialize, Serialize};

use super::DatagenSummary;
use crate::{Error, Pace};

pub(super) const GAMES_FILE: &str = "games.viri";
pub(super) const JOURNAL: &str = "blocks";

/// A block is written when it is this old or this large. A kill costs no more than one.
const BLOCK_TIME: Duration = Duration::from_secs(1);
const BLOCK_BYTES: usize = 4 << 20;

/// Some consecutive games of the file: a record of the journal.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Block {
    /// The games by White's result: lost, drawn and won.
    results: [u64; 3],
    positions: u64,
    bytes: u64,
    /// The CRC-32 of those bytes.
    checksum: u32,
    /// The numbers of the games that were played among these, and not written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) left_out: Vec<u64>,
}

impl Block {
    /// The games that it accounts for.
    pub(super) fn places(&self) -> u64 {
        self.results.iter().sum::<u64>() + self.left_out.len() as u64
    }
}

/// The sums over some blocks.
#[derive(Default)]
struct Totals {
    places: u64,
    results: [u64; 3],
    positions: u64,
    bytes: u64,
}

impl Totals {
    fn add(&mut self, block: &Block) {
        self.places += block.places();
        self.results = std::array::from_fn(|index| self.results[index] + block.results[index]);
        self.positions += block.positions;
        self.bytes += block.bytes;
    }
}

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
    pub(super) fn open(folder: &Path, manifest: Manifest) -> Result<Self, Error> {
        let run = Run::open(folder, manifest, &Resume::new().may_grow("games"))?;
        let path = run.path(GAMES_FILE);
        let file =
            OpenOptions::new().create(true).read(true).write(true).truncate(false).open(&path);
        let mut file = file.map_err(writing(&path))?;

        let (mut written, mut bytes, mut damage) = (Totals::default(), Vec::new(), None);
        let journal = run.journal(JOURNAL, |_, block: Block| {
            bytes.clear();
            let read = (&mut file).take(block.bytes).read_to_end(&mut bytes);
            if read.is_err() || crc32fast::hash(&bytes) != block.checksum {
                damage.get_or_insert(written.bytes);
            }
            written.add(&block);
        })?;
        if let Some(offset) = damage {
            return Err(Error::Settings(format!(
                "{}: from byte {offset} on, it is not what this run wrote; put the file back, or \
                 choose another --out",
                path.display()
            )));
        }
        // What follows the last block was being written when the run was killed.
        file.set_len(written.bytes).map_err(writing(&path))?;
        bytes.clear();
        let (block, block_started) = (Block::default(), Instant::now());
        Ok(Self { run, journal, path, file, written, block, bytes, block_started })
    }

    /// How many of the folder's games it has taken in.
    pub(super) fn places(&self) -> u64 {
        self.written.places + self.block.places()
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

    /// The games reach the disk before the journal names them, so a power cut cannot part the two.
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
        })
    }

    pub(super) fn close(self, summary: DatagenSummary) -> Result<DatagenSummary, Error> {
        self.run.write_summary(&summary)?;
        Ok(summary)
    }
}

fn writing(path: &Path) -> impl FnOnce(io::Error) -> Error {
    |cause| plylab_store::Error::Write { path: path.to_owned(), cause }.into()
}
