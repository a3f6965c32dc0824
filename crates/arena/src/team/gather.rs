//! Reads the journals of several folders together, also while they grow.

use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    path::{Path, PathBuf},
};

use plylab_store::{Offset, Records};

use crate::{Error, GameRecord, contest::JOURNAL};

/// Games that are read from one journal before turning to another.
const BATCH: usize = 64;

/// A place in a journal. The file is opened anew for each batch: there may be more journals than
/// a process may have open files, and a network file system shows new contents only on opening.
struct Tail {
    folder: PathBuf,
    offset: Offset,
    last_game: u64,
}

#[derive(Default)]
pub(crate) struct Gatherer(Vec<Tail>);

impl Gatherer {
    /// Adds a folder, which need not exist yet.
    pub(crate) fn follow(&mut self, folder: &Path) {
        self.0.push(Tail { folder: folder.to_owned(), offset: Offset::default(), last_game: 0 });
    }

    /// Passes each game that is new since the last call to `take`, with its folder's index. The
    /// journal that is furthest behind is read first, so few games wait for an earlier one.
    ///
    /// A journal that cannot be read does not keep the others from it, and is tried again next time.
    pub(crate) fn read(
        &mut self,
        mut take: impl FnMut(usize, GameRecord) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let behind =
            self.0.iter().enumerate().map(|(index, tail)| Reverse((tail.last_game, index)));
        let (mut behind, mut outcome): (BinaryHeap<_>, _) = (behind.collect(), Ok(()));
        let mut batch = Vec::with_capacity(BATCH);
        while let Some(Reverse((_, index))) = behind.pop() {
            let tail = &mut self.0[index];
            outcome = outcome.and(tail.read(&mut batch));
            if batch.len() == BATCH {
                behind.push(Reverse((tail.last_game, index)));
            }
            batch.drain(..).try_for_each(|record| take(index, record))?;
        }
        outcome
    }
}

impl Tail {
    fn read(&mut self, batch: &mut Vec<GameRecord>) -> Result<(), Error> {
        let path = plylab_store::journal_path(&self.folder, JOURNAL);
        if !path.exists() {
            return Ok(());
        }
        let mut records = Records::<GameRecord>::open_at(&path, self.offset)?;
        while batch.len() < BATCH
            && let Some(record) = records.next().transpose()?
        {
            (self.offset, self.last_game) = (records.offset(), record.number);
            batch.push(record);
        }
        Ok(())
    }
}
