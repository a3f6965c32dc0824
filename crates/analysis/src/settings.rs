//! What an analysis is asked to do, and whether a run folder can go on with that.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use plylab_formats::{Kind, Watch};
use plylab_pgn::{Filter, Reader, ScoreRules};
use plylab_players::{Entrant, Limit};
use plylab_store::{Manifest, Resume, Run, SUMMARY_FILE, Shard};
use serde_json::json;

use crate::error::Result;
use crate::judge::MAX_LOOKS;
use crate::output::TABLES;
use crate::run::run_with;
use crate::{Advice, Evals, Scale, Summary};

/// The first search of each position, unless another is asked for.
pub const DEFAULT_LIMIT: Limit = Limit::Nodes(20_000);

/// The journal holds positions, whichever games they came from and whatever is made of them. So
/// these settings may change between runs in one folder.
const FREE: [&str; 11] = [
    "inputs", "evals", "filter", "roster", "looks", "scale", "scores", "csv", "puzzles", "advice",
    "engine",
];

/// What to analyse, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Settings {
    /// PGN files, where `-` is standard input.
    pub files: Vec<PathBuf>,
    /// The engine that judges.
    pub engine: Entrant,
    /// Its first search of each position. A limit in the engine's spec overrides this.
    pub limit: Limit,
    /// How often a position is searched at most, from 1 to 3. Each search is four times the last.
    pub looks: u8,
    /// How the scores are read. By default the built-in network's are mapped, and others are not.
    pub scale: Option<Scale>,
    /// Where evaluations come from.
    pub evals: Evals,
    /// How to read embedded ones.
    pub scores: ScoreRules,
    /// Which games to analyse. If it names players, the report is about them.
    pub filter: Filter,
    /// The names of each member of a club, in place of the filter's players.
    pub roster: Vec<Vec<String>>,
    /// Whether a game that cannot be read is an error.
    pub strict: bool,
    /// Whether to write each table as CSV too.
    pub csv: bool,
    /// How many mistakes to try as puzzles, the worst first. By default all, or 20 a person with embedded evaluations.
    pub puzzles: Option<usize>,
    /// Whether the report advises the players. By default it does unless they are engines.
    pub advice: Option<Advice>,
    /// Threads to work on, or 0 for all cores.
    pub threads: usize,
    /// The part of the games to analyse, for a later [`Merge`](crate::Merge).
    pub shard: Option<Shard>,
}

impl Settings {
    /// Searches every game of `files` at the default limit.
    pub fn new(files: Vec<PathBuf>, engine: Entrant) -> Self {
        Self {
            files,
            engine,
            limit: DEFAULT_LIMIT,
            looks: MAX_LOOKS,
            scale: None,
            evals: Evals::Search,
            scores: ScoreRules::default(),
            filter: Filter::default(),
            roster: Vec::new(),
            strict: false,
            csv: false,
            puzzles: None,
            advice: None,
            threads: 0,
            shard: None,
        }
    }

    /// Analyses the games into `folder`, searching only what its journal does not hold yet.
    pub fn run(&self, folder: &Path, watch: &Watch) -> Result<Summary> {
        run_with(self, &[], folder, watch)
    }

    pub(crate) fn limit(&self) -> Limit {
        self.engine.spec().limit().unwrap_or(self.limit)
    }

    pub(crate) fn looks(&self) -> u8 {
        self.looks.clamp(1, MAX_LOOKS)
    }

    /// That of the engine's scores. With embedded evaluations, [`scale`](Self::scale) is theirs.
    pub(crate) fn engine_scale(&self) -> Scale {
        let usual = if self.engine.spec().plays_by_shipped_network() {
            Scale::Builtin
        } else {
            Scale::Factor(1.0)
        };
        self.scale.filter(|_| self.evals == Evals::Search).unwrap_or(usual)
    }

    /// The filter, with the roster's names as its players.
    pub(crate) fn whole_filter(&self) -> Filter {
        let mut filter = self.filter.clone();
        if !self.roster.is_empty() {
            filter.players = self.roster.concat();
        }
        filter
    }

    pub(crate) fn reader<'a>(&self, stop: &'a AtomicBool) -> Reader<'a> {
        Reader::new(&self.files)
            .filter(self.whole_filter())
            .strict(self.strict)
            .threads(self.threads)
            .stop(stop)
    }

    pub(crate) fn manifest(&self) -> Result<Manifest> {
        let Self { evals, filter, csv, puzzles, .. } = self;
        let settings = json!({ "evals": evals, "limit": self.limit(), "looks": self.looks(), "filter": filter, "csv": csv, "puzzles": puzzles });
        let mut manifest = Manifest::new(Kind::Analyse.name(), 0, &settings)?
            .with_engine(self.engine.spec().name(), self.engine.fingerprint());
        if !self.scores.is_default() {
            manifest.settings["scores"] = json!(self.scores);
        }
        if let Some(scale) = self.scale {
            manifest.settings["scale"] = json!(scale);
        }
        if !self.roster.is_empty() {
            manifest.settings["roster"] = json!(self.roster);
        }
        if let Some(advice) = self.advice {
            manifest.settings["advice"] = json!(advice);
        }
        if self.shard.is_some() {
            manifest.shard = self.shard;
            manifest.settings["engine"] = self.engine.spec().to_string().into();
        }
        Ok(self.files.iter().try_fold(manifest, |manifest, file| manifest.with_input(file))?)
    }

    pub(crate) fn open(&self, folder: &Path) -> Result<Run> {
        let earlier = Manifest::read(folder).ok().filter(|it| it.kind == Kind::Analyse.name());
        let had_csv = earlier.map(|earlier| earlier.settings["csv"] == true);
        let mut csv_files = TABLES.iter().map(|table| folder.join(table).with_extension("csv"));
        if self.csv
            && had_csv == Some(false)
            && let Some(path) = csv_files.find(|path| path.exists())
        {
            return Err(plylab_store::Error::NotOurs { path }.into());
        }
        let run = Run::open(
            folder,
            self.manifest()?,
            &FREE.into_iter().fold(Resume::new(), Resume::may_change),
        )?;
        if !self.csv && had_csv == Some(true) {
            // They would not match the new tables.
            csv_files.try_for_each(|path| plylab_store::remove_file(&path))?;
        }
        if self.shard.is_some() {
            // A merge takes a summary as the sign that the shard is finished.
            let _ = std::fs::remove_file(run.path(SUMMARY_FILE));
        }
        Ok(run)
    }

    /// Passes on those of a series of games that are this shard's.
    pub(crate) fn only_own<T>(
        &self,
        mut consume: impl FnMut(T) -> Result<()>,
    ) -> impl FnMut(T) -> Result<()> {
        let (shard, mut games) = (self.shard.unwrap_or(Shard::WHOLE), 0);
        move |game| {
            games += 1;
            if shard.owns(games - 1) { consume(game) } else { Ok(()) }
        }
    }
}
