//! The files of an analysis, written as the games go by.

use std::collections::HashSet;
use std::io::Write;

use plylab_pgn::{Filter, Game};
use plylab_rules::Color;
use plylab_stats::Mean;
use plylab_store::{AtomicFile, Run, Table};
use rayon::prelude::*;

use crate::annotate;
use crate::assess::Node;
use crate::error::Result;
use crate::explain::Reason;
use crate::moments::{Moment, MomentRow, Worst};
use crate::players::is_engine;
use crate::puzzle::{self, Candidate};
use crate::review::{Review, Totals, mean};
use crate::tables::{GameRow, MoveRow, MoveRows, SeatRow};
use plylab_judge::Searcher;

/// Each is a Parquet file, and on request a CSV file too.
pub(crate) const TABLES: [&str; 4] = ["games", "moves", "seats", "moments"];

/// All that one game adds to the files, made on a worker so that the writing thread only writes.
pub(crate) struct Entry {
    pgn: String,
    game: GameRow,
    moves: MoveRows,
    /// The seats of the players that the report is about.
    seats: Vec<(SeatRow, Totals)>,
    moments: Vec<(Reason, Moment)>,
    candidates: Vec<Candidate>,
    /// It has moves, and no evaluations to judge them by.
    lacks_evals: bool,
    /// How many of `seats` are engines'.
    engine_seats: usize,
}

impl Entry {
    /// `annotator` names the engine, if the evaluations are its own.
    pub(crate) fn new(
        game: &Game,
        nodes: Vec<Node>,
        filter: &Filter,
        annotator: Option<&str>,
    ) -> Self {
        let review = Review::new(game, nodes);
        let totals = review.totals();
        let is_subject =
            |&color: &Color| filter.players.is_empty() || filter.is_player(game.player(color));
        let subjects = || Color::ALL.into_iter().filter(is_subject);
        let seat = |color: Color| {
            (SeatRow::new(&review, color, &totals[color.index()]), totals[color.index()])
        };
        let mut pgn = String::new();
        annotate::write(&review, annotator, &mut pgn);
        Self {
            pgn,
            game: GameRow::new(&review, &totals),
            moves: MoveRows::new(&review),
            seats: subjects().map(seat).collect(),
            moments: subjects().flat_map(|color| Moment::all_of(&review, color)).collect(),
            candidates: Candidate::all_of(&review).collect(),
            lacks_evals: !game.moves.is_empty() && !review.is_judged(),
            engine_seats: subjects().filter(|&color| is_engine(game, color)).count(),
        }
    }
}

/// Sums over the games so far, and over the seats of the players that the report is about.
#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) games: u64,
    pub(crate) games_without_evals: u64,
    pub(crate) moves: u64,
    pub(crate) accuracy: Mean,
    pub(crate) acpl: Mean,
    pub(crate) inaccuracies: u64,
    pub(crate) mistakes: u64,
    pub(crate) blunders: u64,
    pub(crate) puzzles: u64,
    seats: usize,
    engine_seats: usize,
}

impl Tally {
    /// Someone who plays against engines has half the seats, and is still to be advised.
    pub(crate) fn is_of_engines(&self) -> bool {
        4 * self.engine_seats > 3 * self.seats
    }

    /// The two players of a game go wrong together, so the means take a game as one observation.
    fn add_game(&mut self, seats: impl Iterator<Item = Totals> + Clone) {
        if let Some(accuracy) = mean(seats.clone().filter_map(|seat| seat.accuracy)) {
            self.accuracy.push(accuracy);
        }
        if let Some(acpl) = mean(seats.clone().filter_map(|seat| seat.acpl)) {
            self.acpl.push(acpl);
        }
        for seat in seats {
            self.seats += 1;
            self.moves += u64::from(seat.moves);
            self.inaccuracies += u64::from(seat.inaccuracies);
            self.mistakes += u64::from(seat.mistakes);
            self.blunders += u64::from(seat.blunders);
        }
        self.games += 1;
    }
}

/// The candidates that gave away the most, each position once.
struct Shortlist {
    candidates: Vec<Candidate>,
    most: usize,
}

impl Shortlist {
    fn offer(&mut self, candidates: Vec<Candidate>) {
        self.candidates.extend(candidates);
        if self.candidates.len() / 2 > self.most {
            self.trim();
        }
    }

    fn trim(&mut self) {
        self.candidates.sort_by(|a, b| b.loss.total_cmp(&a.loss).then(a.place.cmp(&b.place)));
        let mut seen = HashSet::new();
        self.candidates.retain(|candidate| seen.insert(candidate.key()));
        self.candidates.truncate(self.most);
    }
}

pub(crate) struct Output {
    pgn: AtomicFile,
    games: Table<GameRow>,
    moves: Table<MoveRow<'static>>,
    seats: Table<SeatRow>,
    moments: Table<MomentRow>,
    puzzles: AtomicFile,
    worst: Worst,
    shortlist: Shortlist,
    pub(crate) tally: Tally,
}

impl Output {
    /// At most `max_puzzles` mistakes will be tried as puzzles.
    pub(crate) fn create(run: &Run, csv: bool, max_puzzles: usize) -> Result<Self> {
        Ok(Self {
            pgn: AtomicFile::create(run.path("games.pgn"))?,
            games: Table::create_with_csv(run.path("games.parquet"), csv)?,
            moves: Table::create_with_csv(run.path("moves.parquet"), csv)?,
            seats: Table::create_with_csv(run.path("seats.parquet"), csv)?,
            moments: Table::create_with_csv(run.path("moments.parquet"), csv)?,
            puzzles: AtomicFile::create(run.path("puzzles.csv"))?,
            worst: Worst::default(),
            shortlist: Shortlist { candidates: Vec::new(), most: max_puzzles },
            tally: Tally::default(),
        })
    }

    pub(crate) fn add(&mut self, entry: Entry) -> Result<()> {
        self.pgn.write_all(entry.pgn.as_bytes()).map_err(|cause| self.pgn.error(cause))?;
        self.games.push(&entry.game)?;
        entry.moves.write(&entry.game, &mut self.moves)?;
        entry.seats.iter().try_for_each(|(seat, _)| self.seats.push(seat))?;
        self.tally.add_game(entry.seats.iter().map(|&(_, totals)| totals));
        entry.moments.into_iter().for_each(|(reason, moment)| self.worst.offer(reason, moment));
        self.shortlist.offer(entry.candidates);
        self.tally.games_without_evals += u64::from(entry.lacks_evals);
        self.tally.engine_seats += entry.engine_seats;
        Ok(())
    }

    /// Looks at the worst moments and the puzzles on `pool`, and then gives every file its name.
    /// `progress` gets the puzzles tried so far, and how many there are to try.
    pub(crate) fn finish(
        mut self,
        searcher: &Searcher,
        pool: &rayon::ThreadPool,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Tally> {
        const CANDIDATES_PER_THREAD: usize = 32;
        let moments = self.worst.into_moments();
        let rows: Result<Vec<_>> =
            pool.install(|| moments.into_par_iter().map(|moment| moment.row(searcher)).collect());
        rows?.iter().try_for_each(|row| self.moments.push(row))?;

        self.shortlist.trim();
        let mut candidates = self.shortlist.candidates;
        candidates.sort_by_key(|candidate| candidate.place);
        let (mut puzzles, mut tried) = (Vec::new(), 0);
        for chunk in candidates.chunks(CANDIDATES_PER_THREAD * pool.current_num_threads()) {
            progress(tried, candidates.len() as u64);
            let found = || {
                chunk
                    .par_iter()
                    .with_max_len(1)
                    .map(|candidate| candidate.puzzle(searcher))
                    .collect()
            };
            let found: Result<Vec<_>> = pool.install(found);
            puzzles.extend(found?.into_iter().flatten());
            tried += chunk.len() as u64;
        }
        self.tally.puzzles = puzzles.len() as u64;
        write_puzzles(&mut self.puzzles, &puzzles)
            .map_err(|cause| self.puzzles.error(cause.into()))?;

        searcher.sync()?;
        self.pgn.commit()?;
        self.games.finish()?;
        self.moves.finish()?;
        self.seats.finish()?;
        self.moments.finish()?;
        self.puzzles.commit()?;
        Ok(self.tally)
    }
}

fn write_puzzles(file: impl Write, puzzles: &[puzzle::Puzzle]) -> csv::Result<()> {
    let mut writer = csv::WriterBuilder::new().has_headers(false).from_writer(file);
    writer.write_record(puzzle::HEADER)?;
    puzzles.iter().try_for_each(|puzzle| writer.serialize(puzzle))?;
    Ok(writer.flush()?)
}
