//! A uniform shuffle of more records than fit in memory.
//!
//! Past its memory it deals each record to a random one of some piles on disk. Then each pile is
//! shuffled in the same way, and they follow each other. Every order is equally likely (Rao, 1961;
//! Sandelius, 1962).

use std::{
    fs::File,
    io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write},
    path::{Path, PathBuf},
};

use plylab_stats::Rng;

use crate::Error;

const PILES: usize = 64;
const BUFFER_BYTES: usize = 1 << 16;

/// Takes records of any length, and gives them back in an order that its seed decides.
pub struct Shuffler {
    rng: Rng,
    memory: usize,
    folder: PathBuf,
    /// The records in memory, and the start and length of each.
    bytes: Vec<u8>,
    spans: Vec<[u32; 2]>,
    /// Files with no name, in which each record follows its length. There are none until they are needed.
    piles: Vec<BufWriter<File>>,
}

impl Shuffler {
    /// The megabytes that it holds by default.
    pub const MEMORY_MB: usize = 256;
    /// The most that it can use.
    pub const MAX_MEMORY_MB: usize = 4000;

    /// It holds about `memory` bytes, and keeps the rest in `folder`.
    pub fn new(seed: u64, memory: usize, folder: &Path) -> Self {
        let (rng, folder) = (Rng::new(seed), folder.to_owned());
        Self { rng, memory, folder, bytes: Vec::new(), spans: Vec::new(), piles: Vec::new() }
    }

    /// Adds a record.
    #[inline]
    pub fn push(&mut self, record: &[u8]) -> Result<(), Error> {
        if !self.piles.is_empty() {
            return self.deal(record);
        }
        self.spans.push([self.bytes.len() as u32, record.len() as u32]);
        self.bytes.extend_from_slice(record);
        let is_full = self.bytes.len() + size_of_val(&self.spans[..]) > self.memory;
        if is_full && self.spans.len() > 1 { self.spill() } else { Ok(()) }
    }

    fn spill(&mut self) -> Result<(), Error> {
        for _ in 0..PILES {
            let file = tempfile::tempfile_in(&self.folder).map_err(|cause| self.failure(cause))?;
            self.piles.push(BufWriter::with_capacity(BUFFER_BYTES, file));
        }
        let (bytes, spans) = (std::mem::take(&mut self.bytes), std::mem::take(&mut self.spans));
        spans.into_iter().try_for_each(|span| self.deal(record(&bytes, span)))
    }

    #[inline]
    fn deal(&mut self, record: &[u8]) -> Result<(), Error> {
        let pile = &mut self.piles[self.rng.index(PILES)];
        let length = (record.len() as u32).to_le_bytes();
        pile.write_all(&length)
            .and_then(|()| pile.write_all(record))
            .map_err(|cause| self.failure(cause))
    }

    /// Calls `take` with each record.
    pub fn finish<E: From<Error>>(
        mut self,
        take: &mut impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        self.rng.shuffle(&mut self.spans);
        self.spans.iter().try_for_each(|&span| take(record(&self.bytes, span)))?;
        for pile in std::mem::take(&mut self.piles) {
            let (mut inner, mut bytes) =
                (Self::new(self.rng.next_u64(), self.memory, &self.folder), Vec::new());
            let mut pile = reopen(pile).map_err(|cause| self.failure(cause))?;
            while read_record(&mut pile, &mut bytes).map_err(|cause| self.failure(cause))? {
                inner.push(&bytes)?;
            }
            drop(pile);
            inner.finish(take)?;
        }
        Ok(())
    }

    fn failure(&self, cause: io::Error) -> Error {
        Error::Scratch { folder: self.folder.clone(), cause }
    }
}

#[inline]
fn record(bytes: &[u8], [start, length]: [u32; 2]) -> &[u8] {
    &bytes[start as usize..][..length as usize]
}

fn reopen(pile: BufWriter<File>) -> io::Result<BufReader<File>> {
    let mut file = pile.into_inner()?;
    file.rewind()?;
    Ok(BufReader::with_capacity(BUFFER_BYTES, file))
}

#[inline]
fn read_record(pile: &mut BufReader<File>, record: &mut Vec<u8>) -> io::Result<bool> {
    if pile.fill_buf()?.is_empty() {
        return Ok(false);
    }
    let mut length = [0; 4];
    pile.read_exact(&mut length)?;
    record.resize(u32::from_le_bytes(length) as usize, 0);
    pile.read_exact(record).map(|()| true)
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORDS: usize = 40_000;

    /// The numbers below [`RECORDS`], as records of different lengths.
    fn shuffled(seed: u64, memory: usize) -> Vec<usize> {
        let folder = tempfile::tempdir().unwrap();
        let mut shuffler = Shuffler::new(seed, memory, folder.path());
        (0..RECORDS).for_each(|number| shuffler.push(number.to_string().as_bytes()).unwrap());
        assert!(shuffler.bytes.len() <= memory);
        let mut order = Vec::new();
        let mut take = |record: &[u8]| {
            order.push(str::from_utf8(record).unwrap().parse().unwrap());
            Ok::<_, Error>(())
        };
        shuffler.finish(&mut take).unwrap();
        assert_eq!(folder.path().read_dir().unwrap().count(), 0);
        order
    }

    #[test]
    fn in_memory_or_through_one_or_two_rounds_of_piles_any_record_may_land_anywhere() {
        for memory in [1 << 20, 50_000, 7_900] {
            let order = shuffled(1, memory);
            let mut sorted = order.clone();
            sorted.sort_unstable();
            assert!(sorted.into_iter().eq(0..RECORDS));

            // From which tenth to which tenth: chi-squared with 81 degrees is under 126 with p = 0.999.
            let mut cells = [0.0; 100];
            for (place, number) in order.iter().enumerate() {
                cells[10 * (10 * place / RECORDS) + 10 * number / RECORDS] += 1.0;
            }
            let expected = RECORDS as f64 / 100.0;
            let chi_squared: f64 =
                cells.iter().map(|cell| (cell - expected).powi(2) / expected).sum();
            assert!(chi_squared < 126.0, "{chi_squared} in {memory} bytes");
            // A pile that kept its order would have each record below the next.
            let rises = order.windows(2).filter(|two| two[0] < two[1]).count();
            assert!(rises.abs_diff(RECORDS / 2) < 250, "{rises} in {memory} bytes");
        }
        assert_eq!(shuffled(1, 50_000), shuffled(1, 50_000));
        assert_ne!(shuffled(1, 50_000), shuffled(2, 50_000));
    }
}
