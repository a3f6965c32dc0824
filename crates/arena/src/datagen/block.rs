//! The records of self-play's journal, which say how much of `games.viri` is whole.

use std::{
    fs::File,
    io::{self, BufReader, Read},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use crate::Error;

pub(super) const GAMES_FILE: &str = "games.viri";
pub(crate) const JOURNAL: &str = "blocks";

/// Some consecutive games of the file.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Block {
    /// The games by White's result: lost, drawn and won.
    pub(super) results: [u64; 3],
    pub(super) positions: u64,
    pub(super) bytes: u64,
    /// The CRC-32 of those bytes.
    pub(super) checksum: u32,
    /// The numbers of the games that were played among these, and not written.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) left_out: Vec<u64>,
}

impl Block {
    /// The games that it accounts for.
    pub(crate) fn places(&self) -> u64 {
        self.results.iter().sum::<u64>() + self.left_out.len() as u64
    }
}

/// The sums over some blocks.
#[derive(Default)]
pub(super) struct Totals {
    pub(super) places: u64,
    pub(super) results: [u64; 3],
    pub(super) positions: u64,
    pub(super) bytes: u64,
}

impl Totals {
    pub(super) fn add(&mut self, block: &Block) {
        self.places += block.places();
        self.results = std::array::from_fn(|index| self.results[index] + block.results[index]);
        self.positions += block.positions;
        self.bytes += block.bytes;
    }
}

/// Checks a file of games against its journal, a block at a time.
pub(super) struct Audit {
    path: PathBuf,
    file: BufReader<File>,
    totals: Totals,
    /// Where the first block that differs starts.
    damage: Option<u64>,
}

impl Audit {
    pub(super) fn open(folder: &Path) -> Result<Self, Error> {
        let path = folder.join(GAMES_FILE);
        let file = File::open(&path)
            .map_err(|cause| plylab_store::Error::Read { path: path.clone(), cause })?;
        Ok(Self { path, file: BufReader::new(file), totals: Totals::default(), damage: None })
    }

    pub(super) fn add(&mut self, block: &Block) {
        let mut checksum = || {
            let mut bytes = Vec::new();
            self.file.by_ref().take(block.bytes).read_to_end(&mut bytes)?;
            io::Result::Ok(crc32fast::hash(&bytes))
        };
        if self.damage.is_none() && checksum().ok() != Some(block.checksum) {
            self.damage = Some(self.totals.bytes);
        }
        self.totals.add(block);
    }

    pub(super) fn finish(self) -> Result<Totals, Error> {
        match self.damage {
            None => Ok(self.totals),
            Some(offset) => Err(Error::ChangedGames { path: self.path, offset }),
        }
    }
}
