//! Joins the shards of self-play into the file that one run would have written.

use std::{
    collections::VecDeque,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use plylab_samples::{ScoredGame, viri::Games};
use plylab_store::{MANIFEST_FILE, Manifest, Records, Shard, ShardFolder, Shards, journal_path};
use serde::Deserialize;

use super::{
    DatagenSummary, Planned,
    block::{Audit, Block, GAMES_FILE, JOURNAL},
    ledger::Ledger,
};
use crate::{
    Error, Event, Progress,
    contest::{is_same_folder, played_again},
    error::require,
    event::Reporter,
    field::same_players,
    numbering::Numbering,
};

/// Games that are read from one shard before its files are closed again: there may be more shards
/// than a process may have open files.
const BATCH: u64 = 256;

/// The shards of a [`Datagen`](super::Datagen), ready to be joined.
pub struct DatagenMerge {
    shards: Shards,
    manifest: Manifest,
    games: u64,
}

/// A place in a shard's files.
struct Tail<'a> {
    folder: &'a Path,
    shard: Shard,
    /// The games that its journal accounts for, how many of those have been read, and where that ends.
    places: u64,
    read: u64,
    offset: u64,
    /// The numbers of the games ahead that it left out.
    left_out: VecDeque<u64>,
    waiting: VecDeque<Option<ScoredGame>>,
}

impl DatagenMerge {
    /// Checks that `folders` are all the shards of one run. Nothing is written.
    pub fn of_shards(folders: &[PathBuf]) -> Result<Self, Error> {
        let shards = Shards::open(folders, &same_players().may_change("games"))?;
        // Some may have been extended, and then the others are unfinished.
        let mut longest: Option<(u64, &ShardFolder)> = None;
        for folder in shards.folders() {
            let Planned { games } =
                Planned::deserialize(&folder.manifest.settings).map_err(|cause| {
                    plylab_store::Error::Malformed { path: folder.path.join(MANIFEST_FILE), cause }
                })?;
            longest = longest.filter(|&(most, _)| most >= games).or(Some((games, folder)));
        }
        let (games, longest) = longest.ok_or(plylab_store::Error::NoShards)?;
        Ok(Self { manifest: longest.manifest.clone(), games, shards })
    }

    /// Whether the shard in `folder` has played all its games.
    pub fn is_finished(folder: &Path) -> bool {
        let check = || {
            let manifest = Manifest::read(folder).ok()?;
            let (shard, planned) =
                (manifest.shard?, Planned::deserialize(&manifest.settings).ok()?);
            let due = Numbering::new(Some(shard), 1).games_up_to(planned.games);
            let places = blocks(folder).ok()?.map(|block| Some(block.ok()?.places()));
            Some(places.sum::<Option<u64>>()? >= due)
        };
        check().unwrap_or(false)
    }

    /// Adds the shards' games to the run in `folder`, up to the first that none of them has yet. It
    /// can be repeated as they grow.
    pub fn run(
        self,
        folder: &Path,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<DatagenSummary, Error> {
        let mut reporter = Reporter::new(listener, Vec::new());
        self.shards.repeats().for_each(|warning| reporter.warn(warning));
        let is_out = |shard: &ShardFolder| is_same_folder(&shard.path, folder);
        require(!self.shards.folders().iter().any(is_out), "--out must not be one of the shards")?;
        let mut tails = Vec::new();
        for copies in self.shards.folders().chunk_by(|one, other| one.shard == other.shard) {
            let copies = copies
                .iter()
                .map(|copy| Tail::open(&copy.path, copy.shard))
                .collect::<Result<Vec<_>, _>>()?;
            tails.extend(copies.into_iter().max_by_key(|tail| tail.places));
        }

        let mut ledger = Ledger::open(folder, self.manifest, &mut reporter)?;
        reporter.tell(Event::Started(Progress::of_games(ledger.places(), self.games)));
        let mut earlier = Tail::open(folder, Shard::WHOLE)?;
        for (number, turn) in (1..=self.games).zip((0..tails.len()).cycle()) {
            let tail = &mut tails[turn];
            let Some(game) = tail.next()? else {
                let (shard, path) = (tail.shard, tail.folder.display());
                reporter.warn(format!("shard {shard} is unfinished: {path} lacks game {number}"));
                break;
            };
            if stop.load(Relaxed) {
                break;
            }
            if number > ledger.places() {
                ledger.add(number, game.as_ref())?;
                reporter.tell(Event::Progress(Progress::of_games(number, self.games)));
            } else if earlier.next()? != Some(game) {
                return Err(played_again(folder, number));
            }
        }
        let summary = DatagenSummary { warnings: reporter.warnings, ..ledger.summary(self.games)? };
        ledger.close(summary)
    }
}

fn blocks(folder: &Path) -> Result<Records<Block>, Error> {
    Ok(Records::open(&journal_path(folder, JOURNAL))?)
}

impl<'a> Tail<'a> {
    /// Checks the whole file, which may have been copied from another machine.
    fn open(folder: &'a Path, shard: Shard) -> Result<Self, Error> {
        let (mut audit, mut left_out) = (Audit::open(folder)?, VecDeque::new());
        for block in blocks(folder)? {
            let block = block?;
            audit.add(&block);
            left_out.extend(block.left_out);
        }
        let places = audit.finish()?.places;
        Ok(Self { folder, shard, places, read: 0, offset: 0, left_out, waiting: VecDeque::new() })
    }

    /// The shard's next game, which may be one that it left out, unless it has no more.
    fn next(&mut self) -> Result<Option<Option<ScoredGame>>, Error> {
        if self.waiting.is_empty() && self.read < self.places {
            let path = self.folder.join(GAMES_FILE);
            let numbering = Numbering::new(Some(self.shard), 1);
            let mut games = Games::open_at(&path, self.offset)?;
            for place in self.read + 1..=self.places.min(self.read + BATCH) {
                let is_left_out =
                    self.left_out.pop_front_if(|number| *number == numbering.number(place));
                let game = if is_left_out.is_some() { None } else { Some(games.expect_game()?) };
                self.waiting.push_back(game);
            }
            (self.read, self.offset) = (self.read + self.waiting.len() as u64, games.offset());
        }
        Ok(self.waiting.pop_front())
    }
}
