//! From files of any format to one file of another.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use plylab_formats::Watch;
use plylab_store::AtomicFile;
use serde::Serialize;

use crate::{
    Dropped, Entry, Error, Format, Inputs, Sample, ScoredGame, Shuffler, Skipped, Unfit,
    WhiteScore, bullet, format::is_named_as_compressed, marlin, pgn, text, viri,
};

/// What to convert, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Conversion {
    /// What is read.
    pub inputs: Inputs,
    /// What is written.
    pub format: Format,
    /// Where it is written.
    pub output: PathBuf,
    /// Whether a file that is there already may be replaced. An input never is.
    pub overwrite: bool,
    /// The rules that drop nothing. A game that stays a game keeps all its positions.
    pub keep: Vec<Unfit>,
    /// Shuffles the positions, or the games if those are written, by this seed.
    pub shuffle: Option<u64>,
    /// The megabytes that the shuffle may hold. The rest waits beside the output.
    pub memory_mb: usize,
}

/// What a conversion did.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Converted {
    /// The positions read.
    pub positions_read: u64,
    /// The positions written.
    pub positions: u64,
    /// The games written, in a format that has them.
    pub games: u64,
    /// The size of the output.
    pub bytes: u64,
    /// The positions that were unfit to train on.
    pub dropped: Dropped,
    /// The input that gave no positions.
    pub skipped: Skipped,
    /// What the output cannot say as the input did.
    pub warnings: Vec<String>,
}

/// The records that a conversion makes, and what it has to say of them.
#[derive(Default)]
struct Encoder {
    done: Converted,
    /// Positions that were given a move to carry their score, and those that have no move to be given.
    with_placeholder: u64,
    without_move: u64,
    /// Positions with no score, in a format that has no way to say so.
    unscored: u64,
    record: Vec<u8>,
}

impl Conversion {
    /// Drops what is unfit to train on, and keeps the order.
    pub fn new(inputs: Inputs, format: Format, output: impl Into<PathBuf>) -> Self {
        let (output, memory_mb) = (output.into(), Shuffler::MEMORY_MB);
        Self {
            inputs,
            format,
            output,
            overwrite: false,
            keep: Vec::new(),
            shuffle: None,
            memory_mb,
        }
    }

    fn check(&self) -> Result<(), Error> {
        let (output, partial) = (self.output.display(), AtomicFile::partial_path(&self.output));
        for path in [&self.output, &partial].into_iter().filter(|path| path.exists()) {
            // Opening a pipe to compare it would use it up.
            let is_same = |input: &PathBuf| {
                input.is_file() && same_file::is_same_file(input, path).unwrap_or(false)
            };
            let reason = match path.is_file() {
                false => "is not a file; choose another -o",
                true if self.inputs.files.iter().any(is_same) => {
                    "is one of the inputs; choose another -o"
                }
                true if self.overwrite => continue,
                true => "would be written over; choose another -o, or add --overwrite",
            };
            return Err(Error::Setting(format!("{} {reason}", path.display())));
        }
        let reason = if !(1..=Shuffler::MAX_MEMORY_MB).contains(&self.memory_mb) {
            format!("--memory is from 1 to {} MB", Shuffler::MAX_MEMORY_MB)
        } else if is_named_as_compressed(&self.output) {
            format!("{output} would not be compressed; choose another -o")
        } else if let Some(named) =
            Format::of_path(&self.output).filter(|&named| named != self.format)
        {
            format!(
                "{output} would be read as {}, not {}; choose another -o",
                named.name(),
                self.format.name()
            )
        } else {
            return Ok(());
        };
        Err(Error::Setting(reason))
    }

    /// Writes the output, whole or not at all.
    pub fn run(&self, watch: &Watch) -> Result<Converted, Error> {
        self.check()?;
        let file = AtomicFile::create(&self.output);
        let mut file = file.map_err(|error| Error::Setting(error.to_string()))?;
        let mut write = |record: &[u8]| {
            if watch.is_stopped() {
                return Err(Error::Interrupted);
            }
            Ok(file.write_all(record).map_err(|cause| file.error(cause))?)
        };
        let folder = self.output.parent().filter(|folder| *folder != Path::new(""));
        let folder = folder.unwrap_or(Path::new("."));
        let mut shuffler =
            self.shuffle.map(|seed| Shuffler::new(seed, self.memory_mb << 20, folder));
        let mut encoder = Encoder::default();
        let skipped = self.inputs.read(watch, |entry| {
            encoder.add(&entry, self, &mut |record| match &mut shuffler {
                Some(shuffler) => shuffler.push(record),
                None => write(record),
            })
        })?;
        let done = encoder.finish(skipped, self.format)?;
        shuffler.map_or(Ok(()), |shuffler| shuffler.finish(&mut write))?;
        file.commit()?;
        Ok(done)
    }
}

impl Encoder {
    fn add(
        &mut self,
        entry: &Entry,
        conversion: &Conversion,
        put: &mut impl FnMut(&[u8]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let format = conversion.format;
        self.done.positions_read += entry.len() as u64;
        if let (Entry::Game(game), true) = (entry, format.holds_games()) {
            return put(self.encode_game(game, format));
        }
        entry.each(|sample| {
            if crate::drops(sample, &conversion.keep, &mut self.done.dropped) {
                return Ok(());
            }
            if !format.holds_games() {
                return put(self.encode_position(sample, format));
            }
            let Some(game) = game_of_one_move(sample) else {
                self.without_move += 1;
                return Ok(());
            };
            self.with_placeholder += 1;
            put(self.encode_game(&game, format))
        })
    }

    fn encode_game(&mut self, game: &ScoredGame, format: Format) -> &[u8] {
        self.record.clear();
        match format {
            Format::Pgn => pgn::encode(game, &mut self.record),
            _ => viri::encode(game, &mut self.record),
        }
        self.done.games += 1;
        self.done.positions += game.moves.len() as u64;
        self.done.bytes += self.record.len() as u64;
        &self.record
    }

    fn encode_position(&mut self, sample: &Sample, format: Format) -> &[u8] {
        self.record.clear();
        match format {
            Format::Bullet => self.record.extend(bullet::encode(sample)),
            Format::Marlin => self.record.extend(marlin::encode(sample)),
            _ => text::encode(sample, &mut self.record),
        }
        self.unscored += u64::from(sample.score == WhiteScore::NONE && format.is_binary());
        self.done.positions += 1;
        self.done.bytes += self.record.len() as u64;
        &self.record
    }

    fn finish(self, skipped: Skipped, format: Format) -> Result<Converted, Error> {
        let (mut done, format) = (Converted { skipped, ..self.done }, format.name());
        if done.positions == 0 {
            return Err(Error::nothing_left(done.positions_read, &done.dropped, &skipped));
        }
        let remarks = [
            (
                self.with_placeholder,
                format!(
                    "came with no move, which {format} needs; each is a game of one placeholder move"
                ),
            ),
            (
                self.without_move,
                format!("are left out, as they have no legal move and {format} needs one"),
            ),
            (
                self.unscored,
                "have no score, and are stored with -32768, which another trainer may take for one"
                    .into(),
            ),
        ];
        let remarks = remarks.into_iter().filter(|&(count, _)| count > 0);
        done.warnings =
            remarks.map(|(count, remark)| format!("{count} positions {remark}")).collect();
        Ok(done)
    }
}

/// The move is a quiet one if there is any, so that a trainer's filter keeps the position.
fn game_of_one_move(sample: &Sample) -> Option<ScoredGame> {
    let start = sample.position;
    let mv = start.legal_moves().into_iter().min_by_key(|&mv| start.is_noisy(mv))?;
    Some(ScoredGame { start, moves: vec![(mv, sample.score)], result: sample.result })
}
