//! Reading the inputs. Batches are cut by their content alone, worked on in parallel, and joined in order.

use std::io::{BufRead, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use plylab_formats::{Unit, Watch};
use plylab_pgn::{Counts, Filter, Game, Reader, ScoreCheck, Scores, SideEvidence, Text};
use plylab_rules::cpu;
use plylab_samples::labelled::{LineError, holds_lines};
use plylab_samples::{Entry, Inputs, Sample};
use plylab_store::AtomicFile;
use rayon::prelude::*;

use super::Dataset;
use super::choose::{Choice, Origin};
use super::games::Record;
use super::pack::{Packing, Usage};
use crate::Removed;
use crate::evaluation::{Audit, Evaluation, Layout};
use crate::fit::{Block, Span};
use crate::{Error, Settings};

/// Batches for each thread that are held before they are worked on.
const BATCHES_PER_THREAD: usize = 4;

const MAX_LINE_BYTES: u64 = 1 << 16;
const USUAL_LINE_BYTES: usize = 80;

/// Bad lines past this many are only counted.
const MAX_LINE_WARNINGS: u64 = 100;

enum Batch {
    /// With the place of the first in all the input, from 1.
    Games(Vec<Record>, u64),
    Samples(Vec<Sample>),
    Lines {
        text: String,
        name: String,
        file: u64,
        first_line: u64,
    },
}

impl Batch {
    fn is_empty(&self) -> bool {
        match self {
            Self::Games(games, _) => games.is_empty(),
            Self::Samples(samples) => samples.is_empty(),
            Self::Lines { text, .. } => text.is_empty(),
        }
    }
}

struct Packed {
    block: Block,
    runs: Vec<(Origin, Span)>,
    scores: Vec<Option<f32>>,
    usage: Usage,
    audit: Audit,
    removed: Removed,
    with_gap: usize,
    export: String,
    /// Each line's place, and its fault.
    bad_lines: Vec<(String, LineError)>,
    /// For lines, their file and what they show of their scores' side.
    evidence: Option<(String, SideEvidence)>,
}

pub(crate) struct Loader<'a> {
    pub(crate) settings: &'a Settings,
    pub(crate) evaluation: &'a Evaluation,
    pub(crate) layout: &'a Layout,
    pub(crate) watch: &'a Watch<'a>,
}

struct Progress {
    waiting: Vec<Batch>,
    games: u64,
    data: Dataset,
    export: Option<AtomicFile>,
    lines_check: ScoreCheck,
}

impl Loader<'_> {
    pub(crate) fn load(
        &self,
        inputs: &[PathBuf],
        export: Option<AtomicFile>,
    ) -> Result<Dataset, Error> {
        let data = Dataset::new(self.evaluation.start.len(), Audit::new(self.settings));
        let mut progress = Progress {
            waiting: Vec::new(),
            games: 0,
            data,
            export,
            lines_check: ScoreCheck::default(),
        };
        // PGN files share a reader, so that its filters see them as one input.
        let mut pgn_files = Vec::new();
        for (file, path) in (0..).zip(inputs) {
            let mut alone = Inputs::new([path]);
            alone.format = self.settings.format;
            if alone.binary_format(path)?.is_some() {
                self.read_binary(&alone, &mut progress)?;
                continue;
            }
            let mut text = Text::open(path)?;
            if holds_lines(&mut text)? {
                self.read_lines(text, file, &mut progress)?;
            } else if path != Path::new("-") && path.is_file() {
                pgn_files.push(path);
            } else {
                self.read_games(Reader::from_text(text), &mut progress)?;
            }
        }
        if !pgn_files.is_empty() {
            self.read_games(Reader::new(pgn_files), &mut progress)?;
        }
        self.work(&mut progress)?;
        progress.lines_check.finish()?;
        progress.data.audit.insist(self.evaluation, self.settings)?;
        progress.export.map(AtomicFile::commit).transpose()?;
        Ok(progress.data)
    }

    fn read_games(&self, reader: Reader, progress: &mut Progress) -> Result<(), Error> {
        let (mut games, mut plies, mut failure) = (Vec::new(), 0, Ok(()));
        let (mut check, mut doubt) = (ScoreCheck::default(), None);
        let record = |game: &Game| {
            let Self { settings, .. } = self;
            let scores = if settings.uses_scores() {
                game.scores(settings.scores)
            } else {
                Scores::default()
            };
            (
                Record::new(game, &scores, settings),
                game.file.clone(),
                scores.evidence,
                scores.doubt(game),
            )
        };
        let reader = reader.filter(self.settings.filter.clone()).strict(self.settings.strict);
        let Counts { read, skipped, filtered, unknown_players, .. } =
            reader.stop(self.watch.flag()).read(
                record,
                |(record, file, evidence, its_doubt)| {
                    doubt = doubt.take().or(its_doubt);
                    failure = check.add(&file, evidence).map_err(Error::from);
                    plies += record.moves.len() + 1;
                    games.push(record);
                    if failure.is_ok() && plies >= self.evaluation.batch_size() {
                        (failure, plies) =
                            (self.queue_games(std::mem::take(&mut games), progress), 0);
                    }
                    if failure.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
                },
                |problem| self.watch.warn(problem),
            )?;
        failure?;
        check.finish()?;
        doubt.into_iter().for_each(|doubt| self.watch.warn(doubt));
        unknown_players.iter().for_each(|player| self.watch.warn(player));
        let input = &mut progress.data.input;
        input.games_read += read;
        input.games_unreadable += skipped;
        input.games_filtered += filtered;
        self.queue_games(games, progress)
    }

    fn queue_games(&self, games: Vec<Record>, progress: &mut Progress) -> Result<(), Error> {
        let first = progress.games + 1;
        progress.games += games.len() as u64;
        self.queue(Batch::Games(games, first), progress)
    }

    fn read_binary(&self, input: &Inputs, progress: &mut Progress) -> Result<(), Error> {
        let (mut games, mut samples, mut positions) = (Vec::new(), Vec::new(), 0);
        let mut has_lone_positions = false;
        input.read(&Watch::default(), |entry| {
            positions += entry.len();
            match entry {
                Entry::Game(game) => {
                    progress.data.input.games_read += 1;
                    games.push(Record::of_stored(&game));
                }
                Entry::Position(sample) => {
                    has_lone_positions = true;
                    samples.push(sample);
                }
            }
            if positions >= self.evaluation.batch_size() {
                positions = 0;
                self.queue_games(std::mem::take(&mut games), progress)?;
                self.queue(Batch::Samples(std::mem::take(&mut samples)), progress)?;
            }
            Ok::<_, Error>(())
        })?;
        let name = input.files[0].display();
        if self.settings.filter != Filter::default() {
            self.watch.warn(format_args!("{name} has no tags, so the filters do not apply to it"));
        }
        if has_lone_positions && self.settings.max_per_game.is_some() {
            self.watch
                .warn(format_args!("{name} has no games, so --max-per-game does not apply to it"));
        }
        self.queue_games(games, progress)?;
        self.queue(Batch::Samples(samples), progress)
    }

    fn read_lines(&self, mut input: Text, file: u64, progress: &mut Progress) -> Result<(), Error> {
        let name = input.name().to_owned();
        if self.settings.filter != Filter::default() || self.settings.max_per_game.is_some() {
            self.watch.warn(format_args!(
                "{name} holds labelled lines, to which filters and --max-per-game do not apply"
            ));
        }
        let size = self.evaluation.batch_size() * USUAL_LINE_BYTES;
        let mut first_line = 1;
        loop {
            let mut bytes = Vec::with_capacity(size + USUAL_LINE_BYTES);
            let unreadable = |cause| Error::Read { file: name.clone(), cause };
            input.by_ref().take(size as u64).read_to_end(&mut bytes).map_err(unreadable)?;
            let tail = input
                .by_ref()
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut bytes)
                .map_err(unreadable)?;
            let lines = memchr::memchr_iter(b'\n', &bytes).count() as u64;
            if tail as u64 == MAX_LINE_BYTES {
                let line = first_line + lines;
                return Err(Error::BadLine(format!(
                    "{name}:{line}: the line is longer than {MAX_LINE_BYTES} bytes"
                )));
            }
            if bytes.is_empty() {
                return Ok(());
            }
            let text = String::from_utf8(bytes)
                .map_err(|cause| unreadable(std::io::Error::other(cause)))?;
            self.queue(Batch::Lines { text, name: name.clone(), file, first_line }, progress)?;
            first_line += lines;
        }
    }

    fn queue(&self, batch: Batch, progress: &mut Progress) -> Result<(), Error> {
        if !batch.is_empty() {
            progress.waiting.push(batch);
        }
        let is_full = progress.waiting.len() >= BATCHES_PER_THREAD * rayon::current_num_threads();
        if is_full { self.work(progress) } else { Ok(()) }
    }

    fn work(&self, progress: &mut Progress) -> Result<(), Error> {
        let packed: Vec<_> = progress.waiting.par_drain(..).map(|batch| self.pack(batch)).collect();
        Error::if_stopped(self.watch)?;
        packed.into_iter().try_for_each(|packed| self.join(packed?, progress))?;
        self.watch.count(Unit::Positions, progress.data.input.positions, None);
        Ok(())
    }

    fn pack(&self, batch: Batch) -> Result<Packed, Error> {
        let mut choice = Choice::new(self.settings, 2 * self.evaluation.batch_size());
        let (mut bad_lines, mut evidence) = (Vec::new(), None);
        cpu::fastest(
            #[inline(always)]
            || match batch {
                Batch::Games(games, first) => {
                    for (number, game) in (first..).zip(games) {
                        choice.add_game(game, number);
                    }
                }
                Batch::Samples(samples) => choice.add_samples(&samples),
                Batch::Lines { text, name, file, first_line } => {
                    for (line, error) in choice.add_lines(&text, file) {
                        bad_lines.push((format!("{name}:{}", first_line + line as u64), error));
                    }
                    evidence = Some((name, choice.evidence));
                }
            },
        );
        let Choice { positions, runs, mut removed, export, .. } = choice;
        let audit = Audit::new(self.settings);
        let mut packing = Packing::new(&positions, self.evaluation, self.layout, audit);
        self.evaluation.trace(&positions, &mut packing, self.watch)?;
        removed.by_tracer = (positions.len() - packing.block.headers.len()) as u64;

        let mut next = 0;
        let runs = runs.into_iter().filter_map(|(origin, chosen)| {
            let start = packing.cursor(next);
            next += chosen;
            let rows = packing.cursor(next).row - start.row;
            (rows > 0).then_some((origin, Span { block: 0, start, rows, cluster: None }))
        });
        let scores = packing.kept().filter(|_| self.settings.lambda > 0.0);
        Ok(Packed {
            runs: runs.collect(),
            scores: scores.map(|chosen| chosen.score).collect(),
            with_gap: packing.kept().filter(|chosen| chosen.rating_gap.is_some()).count(),
            block: packing.block.compact(),
            usage: packing.usage,
            audit: packing.audit,
            removed,
            export,
            bad_lines,
            evidence,
        })
    }

    fn join(
        &self,
        packed: Packed,
        Progress { data, export, lines_check, .. }: &mut Progress,
    ) -> Result<(), Error> {
        if let Some((file, evidence)) = packed.evidence {
            lines_check.add(&file, evidence)?;
        }
        for (place, error) in packed.bad_lines {
            let line = format!("{place}: {error}");
            // On a scale of -1, 0, 1 or 0, 1, 2 the other lines would be read, and read wrong.
            if self.settings.strict || matches!(error, LineError::OtherScale(_)) {
                return Err(Error::BadLine(line));
            }
            data.input.bad_lines += 1;
            match data.input.bad_lines {
                ..MAX_LINE_WARNINGS => self.watch.warn(format_args!("{line} (line skipped)")),
                MAX_LINE_WARNINGS => self
                    .watch
                    .warn(format_args!("{line} (line skipped; later ones are only counted)")),
                _ => {}
            }
        }
        if let Some(file) = export {
            file.write_all(packed.export.as_bytes()).map_err(|cause| file.error(cause))?;
        }
        let block = data.blocks.len() as u32;
        for (origin, span) in packed.runs {
            data.add_run(origin, Span { block, ..span });
        }
        data.input.positions += packed.block.headers.len() as u64;
        data.input.with_rating_gap += packed.with_gap as u64;
        data.input.removed += packed.removed;
        data.usage.merge(&packed.usage);
        data.blocks.push(packed.block);
        data.scores.push(packed.scores);
        data.audit.merge(packed.audit);
        if data.audit.has_seen_enough() {
            data.audit.insist(self.evaluation, self.settings)?;
        }
        Ok(())
    }
}
