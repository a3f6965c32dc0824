//! Running an engine on a suite of test positions.

mod problem;
mod tally;

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use plylab_arena::Host;
use plylab_formats::{Kind, Unit, Watch, games::Participant, lab::Snapshot, suite::SuiteSummary};
use plylab_judge::Pool;
use plylab_pgn::Text;
use plylab_players::{Capacity, Entrant, Limit, Spec};
use plylab_rules::{Move, UciMove, cpu::cores};
use plylab_store::{Journal, Manifest, Resume, Run, Table};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::problem::Problem;
use crate::{Error, epd, error::require, search};

const MAX_CONCURRENCY: usize = 1024;
/// The built-in search recurses, with a move list in each frame.
const STACK_BYTES: usize = 4 << 20;

/// An engine, and the positions to try it on.
#[derive(Clone, Debug, Serialize, clap::Args)]
#[non_exhaustive]
pub struct Suite {
    /// The positions, as EPD with `bm`, `am` or points
    #[arg(value_name = "FILE")]
    #[serde(skip)]
    pub file: PathBuf,

    /// The engine: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    #[serde(skip)]
    pub engine: Spec,

    /// For the choices of a built-in level
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[serde(skip)]
    seed: u64,

    #[command(flatten)]
    limit: Option<Limit>,
}

/// A record of the journal.
#[derive(Serialize, Deserialize)]
struct Answer {
    /// The position's place in the file, from 0.
    position: usize,
    /// In UCI's notation.
    played: String,
    depth: u32,
    nodes: u64,
    seconds: f64,
}

plylab_store::row! {
    /// One line of `positions.parquet`.
    struct PositionRow<'a> {
        id: &'a str,
        theme: Option<&'a str>,
        fen: &'a str,
        played: &'a str,
        solved: bool,
        points: Option<u32>,
        depth: u32,
        nodes: u64,
        seconds: f64,
    }
}

impl Suite {
    /// The limit that the engine gets, which it has to have.
    pub fn limit(&self) -> Result<Limit, Error> {
        let limit = self.engine.limit().or(self.limit).or(self.engine.default_limit());
        let advice = "give a limit: --nodes, --soft-nodes, --depth, --movetime or --tc";
        limit.ok_or_else(|| Error::Settings(advice.into()))
    }

    /// Reads the positions, and starts the engine once. Nothing is written.
    pub fn prepare(mut self, host: &Host) -> Result<PreparedSuite, Error> {
        let reason = format!("--concurrency is from 1 to {MAX_CONCURRENCY}");
        require((1..=MAX_CONCURRENCY).contains(&host.concurrency), reason)?;
        let limit = self.limit()?;
        self.limit = Some(limit);
        let problems = epd::read(Text::open(&self.file)?, Problem::new)?;
        let entrant = self.engine.prepare(&host.context)?;
        let manifest = Manifest::new(Kind::Suite.name(), self.seed, &self)?
            .with_engine(entrant.spec().to_string(), entrant.fingerprint())
            .with_input(&self.file)?;
        let room = Capacity::of([(&entrant, limit)]).map_or(usize::MAX, |room| room.sets);
        let concurrency = host.concurrency.min(room).min(problems.len()).max(1);
        Ok(PreparedSuite { problems, entrant, limit, manifest, concurrency })
    }
}

/// A suite that is ready to be run.
pub struct PreparedSuite {
    problems: Vec<Problem>,
    entrant: Entrant,
    limit: Limit,
    manifest: Manifest,
    concurrency: usize,
}

/// For each position, the engine's move if it has been asked.
type Answers = Vec<Option<(Move, Answer)>>;

impl PreparedSuite {
    /// Runs or resumes the suite in `folder`, and writes its files, also if it ends early.
    pub fn run(self, folder: &Path, watch: &Watch) -> Result<SuiteSummary, Error> {
        let run = Run::open(folder, self.manifest.clone(), &Resume::new())?;
        let mut answers: Answers = self.problems.iter().map(|_| None).collect();
        let mut journal = run.journal("answers", |_, answer| self.keep(answer, &mut answers))?;
        let searched = self.search(&run, &mut answers, &mut journal, watch);
        journal.sync()?;

        let (mut table, mut attempts) =
            (Table::<PositionRow>::create(run.path("positions.parquet"))?, Vec::new());
        for (problem, answer) in self.problems.iter().zip(&answers) {
            let Some((mv, Answer { played, depth, nodes, seconds, .. })) = answer else { continue };
            attempts.push((problem, *mv));
            table.push(&PositionRow {
                id: &problem.id,
                theme: problem.theme.as_deref(),
                fen: &problem.game.position().to_string(),
                played,
                solved: problem.is_solved_by(*mv),
                points: problem.points_of(*mv).map(|[won, _]| won),
                depth: *depth,
                nodes: *nodes,
                seconds: *seconds,
            })?;
        }
        table.finish()?;
        let (spec, limit) = (self.entrant.spec(), self.limit);
        let (name, effort, spec) = (spec.name().into(), spec.effort(limit), spec.to_string());
        let summary = SuiteSummary {
            engine: Participant {
                name,
                spec,
                source: self.entrant.revision().cloned(),
                limit,
                effort,
                _non_exhaustive: (),
            },
            total: tally::tally(&attempts),
            themes: tally::themes(&attempts),
            missed: tally::missed(&attempts),
            interrupted: attempts.len() < self.problems.len(),
            _non_exhaustive: (),
        };
        let (done, total) = (attempts.len() as u64, self.problems.len() as u64);
        run.publish_now(Snapshot::new(Unit::Positions, done, Some(total)));
        run.write_summary(&summary)?;
        if watch.is_stopped() { Ok(summary) } else { searched.map(|()| summary) }
    }

    /// An answer that makes no sense is searched again.
    fn keep(&self, answer: Answer, answers: &mut Answers) {
        let place = answer.position;
        if let (Some(problem), Ok(uci)) =
            (self.problems.get(place), answer.played.parse::<UciMove>())
        {
            answers[place] = uci.to_move(problem.game.position()).ok().map(|mv| (mv, answer));
        }
    }

    /// Asks about each position that has no answer yet, as the start of a new game.
    fn search(
        &self,
        run: &Run,
        answers: &mut Answers,
        journal: &mut Journal<Answer>,
        watch: &Watch,
    ) -> Result<(), Error> {
        let open: Vec<_> = (0..answers.len()).filter(|&place| answers[place].is_none()).collect();
        let threads = self.concurrency.saturating_mul(self.entrant.spec().threads());
        if self.limit.is_timed() && threads > cores() {
            watch.warn(format_args!(
                "{threads} threads outnumber the {} cores, so the engine gets less than its time \
                 buys; lower --concurrency",
                cores()
            ));
        }
        let (total, done) = (answers.len() as u64, (answers.len() - open.len()) as u64);
        let (pool, kept) = (
            Pool::new(self.entrant.clone(), self.limit, watch),
            Mutex::new((answers, journal, done)),
        );
        let ask = |&position: &usize| -> Result<(), Error> {
            let game = &self.problems[position].game;
            let mut request = search::request(game, self.limit);
            request.seed =
                Some(plylab_stats::Rng::stream(self.manifest.seed, position as u64).next_u64());
            let reply = pool.think(&request)?;
            let (played, seconds) =
                (reply.mv.to_uci(game.variant()).to_string(), reply.elapsed.as_secs_f64());
            let answer =
                Answer { position, played, depth: reply.depth, nodes: reply.nodes, seconds };
            let (answers, journal, done) =
                &mut *kept.lock().unwrap_or_else(PoisonError::into_inner);
            journal.append(&answer)?;
            answers[position] = Some((reply.mv, answer));
            *done += 1;
            watch.count(Unit::Positions, *done, Some(total));
            run.publish(|| Snapshot::new(Unit::Positions, *done, Some(total)));
            Ok(())
        };
        let workers = rayon::ThreadPoolBuilder::new().num_threads(self.concurrency);
        workers
            .stack_size(STACK_BYTES)
            .build()?
            .install(|| open.iter().par_bridge().try_for_each(ask))
    }
}
