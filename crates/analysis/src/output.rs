//! The files of an analysis, written as the games go by.

use std::collections::HashSet;
use std::io::Write;

use plylab_formats::lesson::Person;
use plylab_pgn::{Filter, Game};
use plylab_rules::Color;
use plylab_stats::Mean;
use plylab_store::{AtomicFile, Packed, Run, Table};
use rayon::prelude::*;

use crate::annotate;
use crate::assess::Node;
use crate::clock;
use crate::error::Result;
use crate::judge::Judge;
use crate::lesson::{Evidence, Pupil, Slips};
use crate::moments::{Moment, MomentRow, Worst};
use crate::peers::{Form, Outing};
use crate::players::is_engine;
use crate::puzzle::{self, Candidate};
use crate::review::{Review, Totals, mean};
use crate::roster::People;
use crate::seats::{self, RecordRow, SeatRow};
use crate::tables::{self, JudgedGame, MoveRow};

/// Each is a Parquet file, and on request a CSV file too.
pub(crate) const TABLES: [&str; 4] = ["games", "moves", "seats", "moments"];

/// All that one game adds to the files, made on a worker so that the writing thread only writes.
pub(crate) struct Entry {
    pgn: String,
    game: Packed<JudgedGame>,
    moves: Packed<MoveRow<'static>>,
    /// The seats of the players that the report is about.
    seats: Vec<((SeatRow, RecordRow), Totals)>,
    shares: Vec<Share>,
    /// It has moves, and no evaluations to judge them by.
    lacks_evals: bool,
    /// How many of `seats` are engines'.
    engine_seats: usize,
}

/// What a game holds for one person or, if nobody is named, for all.
struct Share {
    /// The person's number, or 0.
    owner: usize,
    moments: Vec<Moment>,
    candidates: Vec<Candidate>,
    evidence: Option<Evidence>,
    outing: Option<Outing>,
    /// Both sides have one of the person's names.
    is_between_names: bool,
}

impl Entry {
    /// `annotator` names the engine, if the evaluations are its own.
    pub(crate) fn new(
        game: &Game,
        nodes: Vec<Node>,
        filter: &Filter,
        people: &People,
        annotator: Option<&str>,
    ) -> Self {
        let review = Review::new(game, nodes);
        let (totals, timings) = (review.totals(), clock::timings(game));
        let subjects = || Color::ALL.into_iter().filter(|&color| filter.is_subject(game, color));
        let person = |color| people.find(game.player(color));
        let seat = |color: Color| {
            let member = person(color).map(|person| &*people.names[person]);
            let totals = totals[color.index()];
            (seats::row(&review, color, &totals, &timings, member), totals)
        };
        let shares = if people.names.is_empty() {
            let (moments, candidates) =
                (Moment::all_of(&review, |_| true), Candidate::all_of(&review).collect());
            vec![Share {
                owner: 0,
                moments,
                candidates,
                evidence: None,
                outing: None,
                is_between_names: false,
            }]
        } else {
            let slips = Slips::of(game);
            let share = |color| {
                Some(Share {
                    owner: person(color)?,
                    moments: Moment::all_of(&review, |side| side == color),
                    candidates: Candidate::missed_by(&review, color).collect(),
                    evidence: Some(Evidence::new(game, color, &slips)),
                    outing: Outing::of(game, color),
                    is_between_names: person(color) == person(!color)
                        && Some(color) == subjects().next(),
                })
            };
            subjects().filter_map(share).collect()
        };
        let mut pgn = String::new();
        annotate::write(&review, annotator, &mut pgn);
        Self {
            pgn,
            game: tables::game_row(&review, &totals),
            moves: tables::move_rows(&review),
            seats: subjects().map(seat).collect(),
            shares,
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
    pub(crate) people: Vec<Person>,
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

/// What is kept for one person or, if nobody is named, for all.
struct Dossier {
    name: Option<String>,
    worst: Worst,
    shortlist: Shortlist,
    pupil: Pupil,
    form: Form,
}

pub(crate) struct Output {
    pgn: AtomicFile,
    games: Table<JudgedGame>,
    moves: Table<MoveRow<'static>>,
    seats: Table<(SeatRow, RecordRow)>,
    moments: Table<MomentRow>,
    puzzles: AtomicFile,
    dossiers: Vec<Dossier>,
    is_chosen_by_result: bool,
    pub(crate) tally: Tally,
}

impl Output {
    /// At most `max_puzzles` mistakes of each of the `people` will be tried as puzzles.
    pub(crate) fn create(
        run: &Run,
        people: &People,
        filter: &Filter,
        csv: bool,
        max_puzzles: usize,
    ) -> Result<Self> {
        let dossier = |person: usize| Dossier {
            name: people.names.get(person).cloned(),
            worst: Worst::default(),
            shortlist: Shortlist { candidates: Vec::new(), most: max_puzzles },
            pupil: Pupil::default(),
            form: Form::default(),
        };
        Ok(Self {
            pgn: AtomicFile::create(run.path("games.pgn"))?,
            games: Table::create_with_csv(run.path("games.parquet"), csv)?,
            moves: Table::create_with_csv(run.path("moves.parquet"), csv)?,
            seats: Table::create_with_csv(run.path("seats.parquet"), csv)?,
            moments: Table::create_with_csv(run.path("moments.parquet"), csv)?,
            puzzles: AtomicFile::create(run.path("puzzles.csv"))?,
            dossiers: (0..people.names.len().max(1)).map(dossier).collect(),
            is_chosen_by_result: !filter.results.is_empty() || !filter.outcomes.is_empty(),
            tally: Tally::default(),
        })
    }

    pub(crate) fn add(&mut self, entry: Entry) -> Result<()> {
        self.pgn.write_all(entry.pgn.as_bytes()).map_err(|cause| self.pgn.error(cause))?;
        self.games.extend(&entry.game)?;
        self.moves.extend(&entry.moves)?;
        entry.seats.iter().try_for_each(|(seat, _)| self.seats.push(seat))?;
        self.tally.add_game(entry.seats.iter().map(|&(_, totals)| totals));
        for share in entry.shares {
            let Dossier { worst, shortlist, pupil, form, .. } = &mut self.dossiers[share.owner];
            share.moments.into_iter().for_each(|moment| worst.offer(moment));
            shortlist.offer(share.candidates);
            share.evidence.iter().for_each(|evidence| pupil.add(evidence));
            share.outing.into_iter().for_each(|outing| form.add(outing));
            pupil.games_between_names += u64::from(share.is_between_names);
        }
        self.tally.games_without_evals += u64::from(entry.lacks_evals);
        self.tally.engine_seats += entry.engine_seats;
        Ok(())
    }

    /// Looks at the worst moments and the puzzles on `pool`, and then gives every file its name.
    /// `progress` gets the puzzles tried so far, and how many there are to try.
    pub(crate) fn finish(
        mut self,
        judge: &Judge,
        pool: &rayon::ThreadPool,
        mut progress: impl FnMut(u64, u64),
    ) -> Result<Tally> {
        const CANDIDATES_PER_THREAD: usize = 32;
        let mut candidates = Vec::new();
        for Dossier { name, worst, mut shortlist, pupil, form } in self.dossiers {
            let (strength, peers) = pool.install(|| form.rate()).unzip();
            let row = |moment: Moment| moment.row(judge, name.as_deref(), peers);
            let rows: Result<Vec<_>> =
                pool.install(|| worst.into_moments().into_par_iter().map(row).collect());
            let mut rows = rows?;
            rows.sort_by(|one, other| other.findability().total_cmp(&one.findability()));
            rows.iter().try_for_each(|row| self.moments.push(row))?;
            shortlist.trim();
            candidates.append(&mut shortlist.candidates);
            let person = name.map(|name| pupil.person(name, self.is_chosen_by_result));
            self.tally.people.extend(person.map(|person| Person { strength, ..person }));
        }
        candidates.sort_by_key(|candidate| candidate.place);
        let (mut puzzles, mut tried) = (Vec::new(), 0);
        for chunk in candidates.chunks(CANDIDATES_PER_THREAD * pool.current_num_threads()) {
            progress(tried, candidates.len() as u64);
            let found = || {
                chunk.par_iter().with_max_len(1).map(|candidate| candidate.puzzle(judge)).collect()
            };
            let found: Result<Vec<_>> = pool.install(found);
            puzzles.extend(found?.into_iter().flatten());
            tried += chunk.len() as u64;
        }
        self.tally.puzzles = puzzles.len() as u64;
        write_puzzles(&mut self.puzzles, &puzzles)
            .map_err(|cause| self.puzzles.error(cause.into()))?;

        judge.searcher.sync()?;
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
