//! From the inputs to batches. The positions to train on are filtered and shuffled once, into a file
//! with no name, and each step reads one stretch of it.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufWriter, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use plylab_samples::{
    Dropped, Entry, Inputs, Sample, Shuffler, Skipped,
    bullet::{self, Record},
};
use plylab_stats::Rng;

use crate::{Error, Settings, Watch, lookahead};

/// Enough for a loss to three digits, and quick to measure.
const MAX_HELD_OUT: usize = 200_000;
const WRITE_BUFFER_BYTES: usize = 1 << 20;

pub(crate) struct Data {
    pub(crate) batches: Batches,
    /// By game, or one by one if their file has no games.
    pub(crate) held_out: Vec<Vec<Sample>>,
    pub(crate) games: u64,
    pub(crate) has_lone_positions: bool,
    pub(crate) dropped: Dropped,
    pub(crate) skipped: Skipped,
}

/// The games whose hash is below a bar, which sinks when they have too many positions. So the copies
/// of a game are all on one side, and every part of the input has its share.
struct HeldOut {
    games: BTreeMap<u64, Vec<Sample>>,
    positions: usize,
    bar: u64,
    /// The least hash so far. Its game is held out even above the bar, so that a small input has one.
    least: u64,
}

impl HeldOut {
    fn wants(&self, hash: u64) -> bool {
        hash < self.bar || (self.bar > 0 && hash <= self.least)
    }

    /// Takes in a game, and gives back those that it has no more room for.
    fn add(&mut self, hash: u64, samples: &[Sample]) -> Vec<Sample> {
        self.least = self.least.min(hash);
        self.positions += samples.len();
        self.games.entry(hash).or_default().extend(samples);
        let mut released = Vec::new();
        while self.games.len() > 1
            && let Some(last) = self.games.last_entry()
            && (*last.key() >= self.bar || self.positions > MAX_HELD_OUT)
        {
            self.bar = self.bar.min(*last.key());
            self.positions -= last.get().len();
            released.extend(last.remove());
        }
        released
    }
}

impl Data {
    /// Reads the inputs, and keeps what does not fit in memory in `folder`.
    pub(crate) fn read(
        inputs: &Inputs,
        settings: &Settings,
        folder: &Path,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let bar = (settings.validation * u64::MAX as f64) as u64;
        let mut held_out = HeldOut { games: BTreeMap::new(), positions: 0, bar, least: u64::MAX };
        let mut shuffler = Shuffler::new(settings.seed, Shuffler::MEMORY_MB << 20, folder);
        let (mut dropped, mut games, mut has_lone_positions) = (Dropped::default(), 0, false);
        let (keep, salt, mut fit) = (settings.kept(), Rng::mix(settings.seed), Vec::new());
        let skipped = inputs.read(watch, |mut entry| {
            if let Entry::Game(game) = &mut entry
                && settings.lookahead > 0.0
            {
                lookahead::blend(game, settings.lookahead as f32);
            }
            fit.clear();
            entry.each(|sample| {
                if !plylab_samples::drops(sample, &keep, &mut dropped) {
                    fit.push(*sample);
                }
                Ok::<_, Error>(())
            })?;
            let hash = match &entry {
                Entry::Game(game) => {
                    games += 1;
                    game.hash()
                }
                Entry::Position(sample) => {
                    has_lone_positions = true;
                    sample.position.key()
                }
            };
            let hash = Rng::mix(hash ^ salt);
            if !fit.is_empty() && held_out.wants(hash) {
                fit = held_out.add(hash, &fit);
            }
            Ok::<_, Error>(
                fit.iter().try_for_each(|sample| shuffler.push(&bullet::encode(sample)))?,
            )
        })?;
        let batches = Batches::write(shuffler, settings, folder, watch)?;
        match (batches.positions, held_out.positions) {
            (0, 0) => {
                Err(plylab_samples::Error::nothing_left(dropped.total(), &dropped, &skipped).into())
            }
            (0, held) => Err(Error::Setting(format!(
                "all {held} positions are held out; give more games, or --validation 0"
            ))),
            _ => {
                let held_out = held_out.games.into_values().collect();
                Ok(Self { batches, held_out, games, has_lone_positions, dropped, skipped })
            }
        }
    }
}

/// The shuffled positions. Each epoch cuts them into batches at new places, and takes those in a new order.
pub(crate) struct Batches {
    file: File,
    folder: PathBuf,
    pub(crate) positions: u64,
    batch_size: u64,
    seed: u64,
    /// The epoch that the two fields below are for.
    epoch: Option<u64>,
    first_position: u64,
    order: Vec<u64>,
}

impl Batches {
    fn write(
        shuffler: Shuffler,
        settings: &Settings,
        folder: &Path,
        watch: &Watch,
    ) -> Result<Self, Error> {
        let failure = |cause| scratch_failure(folder, cause);
        let file = tempfile::tempfile_in(folder).map_err(failure)?;
        let (mut writer, mut positions) = (BufWriter::with_capacity(WRITE_BUFFER_BYTES, file), 0);
        shuffler.finish(&mut |record| {
            positions += 1;
            if watch.is_stopped() {
                Err(Error::Interrupted)
            } else {
                writer.write_all(record).map_err(failure)
            }
        })?;
        Ok(Self {
            file: writer.into_inner().map_err(|error| failure(error.into()))?,
            folder: folder.to_owned(),
            positions,
            batch_size: settings.batch_size as u64,
            seed: settings.seed,
            epoch: None,
            first_position: 0,
            order: Vec::new(),
        })
    }

    pub(crate) fn steps_an_epoch(&self) -> u64 {
        self.positions.div_ceil(self.batch_size)
    }

    /// Fills `batch` for a step, counted from 0. The batches of an epoch hold each position once, and
    /// differ in size by one at most.
    pub(crate) fn read(&mut self, step: u64, batch: &mut Vec<Record>) -> Result<(), Error> {
        let steps = self.steps_an_epoch();
        if self.epoch.replace(step / steps) != Some(step / steps) {
            let mut rng = Rng::stream(self.seed, step / steps);
            (self.first_position, self.order) = (rng.below(self.positions), (0..steps).collect());
            rng.shuffle(&mut self.order);
        }
        let index = self.order[(step % steps) as usize];
        let [start, end] = [index, index + 1].map(|index| {
            (u128::from(index) * u128::from(self.positions) / u128::from(steps)) as u64
        });
        batch.resize((end - start) as usize, Record::default());

        // The file is a ring.
        let start = (self.first_position + start) % self.positions;
        let before_end = (self.positions - start).min(batch.len() as u64);
        let (first, wrapped) = batch.split_at_mut(before_end as usize);
        for (start, part) in [(start, first), (0, wrapped)] {
            (self.file.seek(SeekFrom::Start(start * size_of::<Record>() as u64)))
                .and_then(|_| self.file.read_exact(part.as_flattened_mut()))
                .map_err(|cause| scratch_failure(&self.folder, cause))?;
        }
        Ok(())
    }
}

fn scratch_failure(folder: &Path, cause: io::Error) -> Error {
    plylab_samples::Error::Scratch { folder: folder.to_owned(), cause }.into()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use plylab_engine::nnue::Architecture;
    use plylab_samples::viri;

    use super::*;
    use crate::kernel::tests::random_games;

    #[test]
    fn each_epoch_has_every_position_once_and_none_of_a_game_held_out() {
        let folder = tempfile::tempdir().unwrap();
        let (path, games, mut bytes) =
            (folder.path().join("games.viri"), random_games(200), Vec::new());
        // Each game is there twice, and its copies must not be parted.
        games.iter().chain(&games).for_each(|game| viri::encode(game, &mut bytes));
        std::fs::write(&path, bytes).unwrap();
        let mut settings = Settings::new(Architecture::plain(16).unwrap());
        (settings.batch_size, settings.validation, settings.keep) =
            (1000, 0.1, plylab_samples::Unfit::ALL.into());
        let mut data =
            Data::read(&Inputs::new([path]), &settings, folder.path(), &Watch::default()).unwrap();

        assert!((8..=35).contains(&data.held_out.len()), "{}", data.held_out.len());
        let held: HashSet<u64> =
            data.held_out.iter().map(|game| game[game.len() - 1].position.key()).collect();
        let is_held = |game: &&plylab_samples::ScoredGame| {
            held.contains(&game.samples().last().unwrap().position.key())
        };
        let trained = games.iter().chain(&games).filter(|game| !is_held(game));
        let mut expected: Vec<Record> =
            trained.flat_map(|game| game.samples()).map(|s| bullet::encode(&s)).collect();
        expected.sort_unstable();

        let steps = data.batches.steps_an_epoch();
        let mut epoch = |epoch: u64| {
            let (mut all, mut batch) = (Vec::new(), Vec::new());
            for step in epoch * steps..(epoch + 1) * steps {
                data.batches.read(step, &mut batch).unwrap();
                all.extend(&batch);
            }
            all
        };
        let epochs: [Vec<Record>; 2] = [epoch(0), epoch(1)];
        assert_ne!(epochs[0], epochs[1]);
        for mut records in epochs {
            records.sort_unstable();
            assert!(records == expected);
        }
    }
}
