//! Reading files of any format, in order.

use std::{
    fs::File,
    io::Read,
    ops::ControlFlow,
    path::{Path, PathBuf},
};

use plylab_formats::{Unit, Watch};
use plylab_pgn::{Game, Reader, ScoreCheck, ScoreRules, SideEvidence, Text};

use crate::{
    Error, Format, Sample, ScoredGame, Skipped, bullet, format::is_named_as_compressed, labelled,
    marlin, pgn, stream::Stream, text, viri,
};

/// Skipped lines and games past this many are only counted.
const MAX_WARNINGS: u64 = 100;
/// The caller is told of progress, and may stop the reading, after this many positions.
const PROGRESS_INTERVAL: u64 = 1 << 16;

/// Some files of samples.
#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Inputs {
    /// .viri, .bullet or .marlin files, or else lines of text or scored PGN; - is standard input.
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The files' format, if their extension does not say: viri, bullet or marlin.
    #[arg(long, value_name = "FORMAT")]
    pub format: Option<Format>,
    /// Stop at a line or a game that cannot be read, instead of skipping it.
    #[arg(long)]
    pub strict: bool,
    /// How to read the scores of text and PGN.
    #[command(flatten)]
    pub scores: ScoreRules,
    /// Reads on where the scores seem to be from the wrong side, for a caller that reports on that.
    #[arg(skip)]
    pub(crate) takes_any_side: bool,
}

/// What a file holds many of.
pub enum Entry {
    /// In viriformat and PGN.
    Game(ScoredGame),
    /// In the other formats.
    Position(Sample),
}

impl Entry {
    /// How many samples it has.
    #[expect(clippy::len_without_is_empty, reason = "no caller asks")]
    pub fn len(&self) -> usize {
        match self {
            Self::Game(game) => game.moves.len(),
            Self::Position(_) => 1,
        }
    }

    /// Calls `take` with each of its samples.
    #[inline]
    pub fn each<E>(&self, mut take: impl FnMut(&Sample) -> Result<(), E>) -> Result<(), E> {
        match self {
            Self::Game(game) => game.samples().try_for_each(|sample| take(&sample)),
            Self::Position(sample) => take(sample),
        }
    }
}

impl Inputs {
    /// These files, each in the format that it seems to have.
    pub fn new(files: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self {
            files: files.into_iter().map(Into::into).collect(),
            format: None,
            strict: false,
            scores: ScoreRules::default(),
            takes_any_side: false,
        }
    }

    /// The format of one of the files, unless it is text or PGN, which go by their contents.
    #[doc(hidden)]
    pub fn binary_format(&self, path: &Path) -> Result<Option<Format>, Error> {
        let inner = self.format.or_else(|| Format::of_path(&path.with_extension("")));
        if let Some(format) =
            inner.filter(|format| format.is_binary() && is_named_as_compressed(path))
        {
            return Err(Error::Compressed { file: path.display().to_string(), format });
        }
        match self.format.or_else(|| Format::of_path(path)) {
            None if path.is_file() && starts_with_record(path) => {
                Err(Error::UnnamedFormat { file: path.display().to_string() })
            }
            format => Ok(format.filter(|format| format.is_binary())),
        }
    }

    /// Calls `take` with each game or position, in order.
    #[doc(hidden)]
    pub fn read<E: From<Error>>(
        &self,
        watch: &Watch,
        mut take: impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<Skipped, E> {
        // A mistyped last name should not wait for the files before it.
        for path in self.files.iter().filter(|&path| path != Path::new("-")) {
            path.metadata()
                .map_err(|cause| Error::Read { file: path.display().to_string(), cause })?;
        }
        let (mut skipped, mut positions, mut next_report) = (Skipped::default(), 0, 0);
        let mut take = |entry: Entry| {
            positions += entry.len() as u64;
            if positions >= next_report {
                next_report = positions + PROGRESS_INTERVAL;
                watch.count(Unit::Positions, positions, None);
                if watch.is_stopped() {
                    return Err(Error::Interrupted.into());
                }
            }
            take(entry)
        };
        for path in &self.files {
            match self.binary_format(path)? {
                Some(format) => read_binary(&mut Stream::open(path, format)?, format, &mut take)?,
                None => self.read_text(path, watch, &mut skipped, &mut take)?,
            }
        }
        Ok(skipped)
    }

    pub(crate) fn check_side(
        &self,
        check: &mut ScoreCheck,
        file: &str,
        evidence: SideEvidence,
    ) -> Result<(), Error> {
        if self.takes_any_side { Ok(()) } else { Ok(check.add(file, evidence)?) }
    }

    fn read_text<E: From<Error>>(
        &self,
        path: &Path,
        watch: &Watch,
        skipped: &mut Skipped,
        take: &mut impl FnMut(Entry) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut warnings = 0;
        let mut warn = |warning: String| {
            warnings += 1;
            match warnings {
                ..MAX_WARNINGS => watch.warn(warning),
                MAX_WARNINGS => watch.warn(format_args!("{warning}; later ones are only counted")),
                _ => {}
            }
        };
        let mut text = Text::open(path).map_err(Error::from)?;
        if labelled::holds_lines(&mut text)? {
            return text::read(text, self, |line| match line {
                Ok(sample) => take(Entry::Position(sample)),
                Err(error) if self.strict => Err(error.into()),
                Err(error) => {
                    skipped.lines += 1;
                    warn(format!("{error} (line skipped)"));
                    Ok(())
                }
            });
        }
        let (name, mut check, mut doubt) = (text.name().to_owned(), ScoreCheck::default(), None);
        let decode = |game: &Game| {
            let scores = game.scores(self.scores);
            (pgn::decode(game, &scores), scores.evidence, scores.doubt(game))
        };
        let mut taken = Ok(());
        let on_game = |(game, evidence, its_doubt): (_, _, Option<String>)| {
            doubt = doubt.take().or(its_doubt);
            match (self.check_side(&mut check, &name, evidence), game) {
                (Err(error), _) => taken = Err(error.into()),
                (Ok(()), Some(game)) => taken = take(Entry::Game(game)),
                (Ok(()), None) => skipped.undecided_games += 1,
            }
            if taken.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let reader = Reader::from_text(text).strict(self.strict);
        let counts = reader.read(decode, on_game, |problem| warn(problem.to_string()));
        taken?;
        check.finish().map_err(Error::from)?;
        doubt.into_iter().for_each(|doubt| watch.warn(doubt));
        skipped.games += counts.map_err(Error::from)?.skipped;
        Ok(())
    }
}

fn read_binary<E: From<Error>>(
    stream: &mut Stream,
    format: Format,
    take: &mut impl FnMut(Entry) -> Result<(), E>,
) -> Result<(), E> {
    if format == Format::Viri {
        while let Some(game) = viri::read_game(stream)? {
            take(Entry::Game(game))?;
        }
        return Ok(());
    }
    let decode = if format == Format::Bullet { bullet::decode } else { marlin::decode };
    while let Some(record) = stream.next("position")? {
        take(Entry::Position(decode(&record).map_err(|fault| stream.refuse(fault))?))?;
    }
    Ok(())
}

/// Each binary format starts with a legal position, which no text does.
fn starts_with_record(path: &Path) -> bool {
    let mut record = [0; 32];
    File::open(path).and_then(|mut file| file.read_exact(&mut record)).is_ok()
        && (marlin::decode(&record).is_ok() || bullet::decode(&record).is_ok())
}
