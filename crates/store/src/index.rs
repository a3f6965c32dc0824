//! Finds the records of a journal by a key, in memory that does not grow with the journal.
//!
//! It is a series of hash tables with linear probing, in a temporary file. When one is half full the
//! next is begun, four times as large, so no entry ever moves.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::{Error, Offset, Result};

/// A key, and one more than its offset, so that a slot of zeros is empty.
type Slot = [[u8; 8]; 2];
const SLOT_BYTES: u64 = size_of::<Slot>() as u64;
const FIRST_SLOTS: u64 = 1 << 16;
const GROWTH: u64 = 4;

/// Where the record of each key starts. Keys must be well mixed, as hashes are.
#[derive(Debug)]
pub struct Index {
    file: File,
    tables: Vec<Table>,
    /// The entries that the last table can still take.
    room: u64,
}

#[derive(Clone, Copy, Debug)]
struct Table {
    first_slot: u64,
    slots: u64,
}

fn failed(cause: io::Error) -> Error {
    Error::Write { path: std::env::temp_dir(), cause }
}

impl Index {
    /// An empty index.
    pub fn new() -> Result<Self> {
        Ok(Self { file: tempfile::tempfile().map_err(failed)?, tables: Vec::new(), room: 0 })
    }

    /// The offset that was last given for `key`.
    pub fn get(&self, key: u64) -> Result<Option<Offset>> {
        let found = self.tables.iter().rev().map(|&table| Ok(self.probe(table, key)?.1));
        found.filter_map(io::Result::transpose).next().transpose().map_err(failed)
    }

    /// Notes where the record of `key` starts.
    pub fn insert(&mut self, key: u64, offset: Offset) -> Result<()> {
        self.write(key, offset).map_err(failed)
    }

    fn write(&mut self, key: u64, offset: Offset) -> io::Result<()> {
        let table = match self.tables.last() {
            Some(&last) if self.room > 0 => last,
            Some(last) => self.begin(last.first_slot + last.slots, GROWTH * last.slots)?,
            None => self.begin(0, FIRST_SLOTS)?,
        };
        let (place, _) = self.probe(table, key)?;
        let slot: Slot = [key, offset.bytes() + 1].map(u64::to_le_bytes);
        self.file.seek(SeekFrom::Start(place))?;
        self.room -= 1;
        self.file.write_all(slot.as_flattened())
    }

    fn begin(&mut self, first_slot: u64, slots: u64) -> io::Result<Table> {
        self.file.set_len((first_slot + slots) * SLOT_BYTES)?;
        let table = Table { first_slot, slots };
        self.tables.push(table);
        self.room = slots / 2;
        Ok(table)
    }

    /// Where the slot of `key` is or would be in the file, and what it holds.
    fn probe(&self, table: Table, key: u64) -> io::Result<(u64, Option<Offset>)> {
        let (mut file, mut at) = (&self.file, key % table.slots);
        loop {
            let (place, mut slot) = ((table.first_slot + at) * SLOT_BYTES, Slot::default());
            file.seek(SeekFrom::Start(place))?;
            file.read_exact(slot.as_flattened_mut())?;
            match slot.map(u64::from_le_bytes) {
                [_, 0] => return Ok((place, None)),
                [found, offset] if found == key => {
                    return Ok((place, Some(Offset::at(offset - 1))));
                }
                _ => at = (at + 1) % table.slots,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_is_found_after_the_first_table_has_filled() {
        let key = |number: u64| number.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let (mut index, count) = (Index::new().unwrap(), FIRST_SLOTS / 2 + 1000);
        (0..count).for_each(|number| index.insert(key(number), Offset::at(number)).unwrap());
        index.insert(key(1), Offset::at(7)).unwrap();
        assert_eq!(index.tables.len(), 2);
        for number in 0..count + 1000 {
            let offset = if number == 1 { 7 } else { number };
            assert_eq!(
                index.get(key(number)).unwrap(),
                (number < count).then(|| Offset::at(offset))
            );
        }
    }
}
