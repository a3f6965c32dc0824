//! Finished work, appended as it ends.
//!
//! A record is one line: the CRC-32 of its JSON as eight hexadecimal digits, a space, the JSON.

use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Error, Result};

const CHECKSUM_DIGITS: usize = 8;
const PREFIX_BYTES: usize = CHECKSUM_DIGITS + 1;
const READ_BUFFER_BYTES: usize = 1 << 16;

/// A record survives the end of the process as soon as it is appended. Waiting for the disk is
/// slow, so that is done this often, which bounds the work that a power cut can cost.
const SYNC_INTERVAL: Duration = Duration::from_secs(5);

pub(crate) const JOURNAL_PREFIX: &str = "journal.";

/// The path of `journal.NAME` in a run folder.
pub fn journal_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(format!("{JOURNAL_PREFIX}{name}"))
}

/// Where a record starts in its journal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Offset(u64);

#[doc(hidden)]
impl Offset {
    pub fn at(bytes: u64) -> Self {
        Self(bytes)
    }

    pub fn bytes(self) -> u64 {
        self.0
    }
}

/// An append-only file of records of type `T`. Open one with [`Run::journal`](crate::Run::journal).
#[derive(Debug)]
pub struct Journal<T> {
    path: PathBuf,
    file: File,
    /// The length of the whole records. After a failed write the file may be longer.
    length: u64,
    has_torn_tail: bool,
    recovered: bool,
    last_sync: Instant,
    line: Vec<u8>,
    record: PhantomData<fn(T)>,
}

impl<T: Serialize + DeserializeOwned> Journal<T> {
    pub(crate) fn open(path: PathBuf, mut replay: impl FnMut(Offset, T)) -> Result<Self> {
        let file = OpenOptions::new()
            .create(true)
            .write(true)
            .truncate(false)
            .open(&path)
            .map_err(Error::writing(&path))?;
        let mut records = Records::open(&path)?;
        while let Some((offset, record)) = records.next_with_offset()? {
            replay(offset, record);
        }
        let mut journal = Self {
            path,
            file,
            length: records.position,
            has_torn_tail: false,
            recovered: records.torn,
            last_sync: Instant::now(),
            line: Vec::new(),
            record: PhantomData,
        };
        journal.cut_tail().map_err(Error::writing(&journal.path))?;
        Ok(journal)
    }

    /// Whether a half-written last record was dropped on opening. Its work has to be done again.
    pub fn dropped_torn_record(&self) -> bool {
        self.recovered
    }

    /// Adds a record. After a failure, such as a full disk, the journal is as it was before.
    pub fn append(&mut self, record: &T) -> Result<Offset> {
        self.line.clear();
        self.line.resize(PREFIX_BYTES, b' ');
        serde_json::to_writer(&mut self.line, record).map_err(Error::Encode)?;
        let checksum = format!("{:08x}", crc32fast::hash(&self.line[PREFIX_BYTES..]));
        self.line[..CHECKSUM_DIGITS].copy_from_slice(checksum.as_bytes());
        self.line.push(b'\n');

        let offset = Offset(self.length);
        self.write_line().map_err(Error::writing(&self.path))?;
        if self.last_sync.elapsed() >= SYNC_INTERVAL {
            self.sync()?;
        }
        Ok(offset)
    }

    /// Where the next record will start.
    #[doc(hidden)]
    pub fn end(&self) -> Offset {
        Offset(self.length)
    }

    /// Waits until every record is on the disk.
    pub fn sync(&mut self) -> Result<()> {
        self.last_sync = Instant::now();
        self.file.sync_data().map_err(Error::writing(&self.path))
    }

    /// Reads the records again, from the first.
    pub fn records(&self) -> Result<Records<T>> {
        Records::open(&self.path)
    }

    fn write_line(&mut self) -> io::Result<()> {
        if self.has_torn_tail {
            self.cut_tail()?;
        }
        self.has_torn_tail = true;
        self.file.write_all(&self.line)?;
        self.has_torn_tail = false;
        self.length += self.line.len() as u64;
        Ok(())
    }

    fn cut_tail(&mut self) -> io::Result<()> {
        self.file.set_len(self.length)?;
        self.file.seek(SeekFrom::Start(self.length)).map(drop)
    }
}

/// The records of a journal, read one at a time. A half-written last record ends them quietly.
#[derive(Debug)]
pub struct Records<T> {
    path: PathBuf,
    reader: BufReader<File>,
    /// Where the next record starts.
    position: u64,
    torn: bool,
    line: Vec<u8>,
    record: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Records<T> {
    /// Opens a journal file to read. It takes no lock, so the run may be going on.
    pub fn open(path: &Path) -> Result<Self> {
        Self::open_at(path, Offset::default())
    }

    /// The same, from an [`offset`](Self::offset) that an earlier reading reached.
    pub fn open_at(path: &Path, offset: Offset) -> Result<Self> {
        let mut file = File::open(path).map_err(Error::reading(path))?;
        file.seek(SeekFrom::Start(offset.0)).map_err(Error::reading(path))?;
        Ok(Self {
            path: path.to_owned(),
            reader: BufReader::with_capacity(READ_BUFFER_BYTES, file),
            position: offset.0,
            torn: false,
            line: Vec::new(),
            record: PhantomData,
        })
    }

    /// Where the next record starts.
    pub fn offset(&self) -> Offset {
        Offset(self.position)
    }

    /// The next record and where it starts, or `None` at the end.
    pub fn next_with_offset(&mut self) -> Result<Option<(Offset, T)>> {
        self.line.clear();
        let length =
            self.reader.read_until(b'\n', &mut self.line).map_err(Error::reading(&self.path))?;
        let Some(json) = verified(&self.line) else {
            let is_last = !self.line.ends_with(b"\n")
                || (self.reader.fill_buf()).map_err(Error::reading(&self.path))?.is_empty();
            if !is_last {
                return Err(self.damaged("its checksum does not match"));
            }
            self.torn |= length > 0;
            return Ok(None);
        };
        let record = serde_json::from_slice(json).map_err(|cause| self.damaged(cause))?;
        let offset = Offset(self.position);
        self.position += length as u64;
        Ok(Some((offset, record)))
    }

    /// The record at an offset that replay or [`Journal::append`] gave. Reading goes on after it.
    pub fn read_at(&mut self, offset: Offset) -> Result<T> {
        // A relative seek keeps the buffer when the record is near.
        self.reader
            .stream_position()
            .and_then(|now| self.reader.seek_relative(offset.0 as i64 - now as i64))
            .map_err(Error::reading(&self.path))?;
        self.position = offset.0;
        match self.next_with_offset()? {
            Some((_, record)) => Ok(record),
            None => Err(self.damaged("it is cut short")),
        }
    }

    /// Lines are counted only here, since reading at an offset passes over them.
    fn damaged(&self, cause: impl ToString) -> Error {
        let lines_before = File::open(&self.path).map_or(0, |file| {
            let start = BufReader::new(io::Read::take(file, self.position));
            start.split(b'\n').map_while(io::Result::ok).count()
        });
        Error::Damaged {
            path: self.path.clone(),
            line: lines_before as u64 + 1,
            cause: cause.to_string(),
        }
    }
}

impl<T: DeserializeOwned> Iterator for Records<T> {
    type Item = Result<T>;

    fn next(&mut self) -> Option<Result<T>> {
        let next = self.next_with_offset().transpose()?;
        Some(next.map(|(_, record)| record))
    }
}

/// The JSON of a whole line whose checksum is right.
fn verified(line: &[u8]) -> Option<&[u8]> {
    let line = line.strip_suffix(b"\n")?;
    // An editor or a file transfer may have changed the line endings.
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let (checksum, rest) = line.split_at_checked(CHECKSUM_DIGITS)?;
    let json = rest.strip_prefix(b" ")?;
    let checksum = u32::from_str_radix(str::from_utf8(checksum).ok()?, 16).ok()?;
    (crc32fast::hash(json) == checksum).then_some(json)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appending_after_a_failed_write_leaves_no_trace_of_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal.test");
        let mut journal = Journal::open(path.clone(), |_, _: u32| {}).unwrap();
        journal.append(&1).unwrap();

        // As on a full disk: part of a line gets through, and then the write fails.
        journal.file.write_all(b"0123abcd [1,2,3,4,5,6,").unwrap();
        let writable = std::mem::replace(&mut journal.file, File::open(&path).unwrap());
        assert!(matches!(journal.append(&2), Err(Error::Write { .. })));

        journal.file = writable;
        journal.append(&3).unwrap();
        let records: Result<Vec<u32>> = journal.records().unwrap().collect();
        assert_eq!(records.unwrap(), [1, 3]);
    }
}
