//! `plylab analyse`.

use std::path::{Path, PathBuf};

use indicatif::ProgressBar;
use plylab_analysis::{DEFAULT_LIMIT, Error, Evals, Event, Merge, Settings, Summary};
use plylab_players::{Context, Limit, Spec};
use plylab_report::kit::number::counted;
use plylab_store::Shard;

use crate::{
    console::Console,
    filters::{Filters, warn_of_unknown_players},
    finish::{Failure, Finished, Status},
    flags::{Out, Threads},
};

const EXAMPLES: &str = "\
Examples:
  plylab analyse my-games.pgn --player me --out runs/mine
  plylab analyse club.pgn --engine stockfish --depth 14 --csv
  plylab analyse lichess.pgn.zst --evals embedded";

/// Judge every move of your games: annotated PGN, tables, puzzles and a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// PGN files, plain, .gz or .zst; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// The judge: builtin or a UCI program, then ,key=value settings
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    engine: Spec,

    /// Where evaluations come from
    #[arg(long, value_name = "SOURCE", default_value = "search")]
    evals: Source,

    /// Try at most this many mistakes as puzzles, the worst first [default: all; 20 if embedded]
    #[arg(long, value_name = "N")]
    puzzles: Option<usize>,

    /// Write every table as CSV too
    #[arg(long)]
    csv: bool,

    /// Analyse part I of N, for `plylab merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    threads: Threads,

    #[command(flatten)]
    limit: LimitFlags,

    #[command(flatten)]
    filters: Filters,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Source {
    /// The engine searches every position
    Search,
    /// The games' own [%eval] comments
    Embedded,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "Search for each position")]
struct LimitFlags {
    #[arg(long, value_name = "N", value_parser = |text: &str| Limit::parse("nodes", text))]
    #[arg(help = format!("Nodes [default: {DEFAULT_LIMIT}]"))]
    nodes: Option<Limit>,

    /// Plies
    #[arg(long, value_name = "N", value_parser = |text: &str| Limit::parse("depth", text))]
    depth: Option<Limit>,

    /// Milliseconds
    #[arg(long, value_name = "MS", value_parser = |text: &str| Limit::parse("movetime", text))]
    movetime: Option<Limit>,

    /// As long as the engine takes for one move with this full clock, such as 60+0.6
    #[arg(long, value_name = "CLOCK", value_parser = |text: &str| Limit::parse("tc", text))]
    tc: Option<Limit>,
}

impl Args {
    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let stop = console.stop_flag();
        let settings = self.settings()?;
        let folder = self.out.folder("analyse")?;
        follow(&folder, console, |report| plylab_analysis::run(&settings, &folder, stop, report))
    }

    fn settings(&self) -> Result<Settings, Failure> {
        let filter = self.filters.filter()?;
        let engine = self.engine.prepare(&Context::default()).map_err(Failure::bad_input)?;
        let mut settings = Settings::new(self.files.clone(), engine);
        let LimitFlags { nodes, depth, movetime, tc } = self.limit;
        settings.limit = nodes.or(depth).or(movetime).or(tc).unwrap_or(DEFAULT_LIMIT);
        settings.evals = match self.evals {
            Source::Search => Evals::Search,
            Source::Embedded => Evals::Embedded,
        };
        (settings.filter, settings.strict) = (filter, self.filters.strict);
        (settings.csv, settings.puzzles) = (self.csv, self.puzzles);
        settings.threads = self.threads.count();
        settings.shard = self.shard;
        Ok(settings)
    }
}

/// Joins shards in the folder that `out` gives once they have been checked.
pub(crate) fn merge(
    shards: &[PathBuf],
    out: impl FnOnce() -> Result<PathBuf, Failure>,
    console: &Console,
) -> Result<Finished, Failure> {
    let merge = Merge::of_shards(shards, &Context::default())
        .map_err(|error| Failure::of(error.is_bad_input(), error))?;
    merge.repeats().for_each(|warning| console.warn(warning));
    let folder = out()?;
    follow(&folder, console, |report| merge.run(&folder, console.stop_flag(), report))
}

/// Shows the progress of `analyse`, and writes the report.
fn follow(
    folder: &Path,
    console: &Console,
    analyse: impl FnOnce(&mut dyn FnMut(Event)) -> Result<Summary, Error>,
) -> Result<Finished, Failure> {
    let (mut games, mut puzzles) = (None::<ProgressBar>, None::<ProgressBar>);
    let summary = analyse(&mut |event| match event {
        Event::Problem(problem) => console.note(problem),
        Event::Games { done, total } => {
            games.get_or_insert_with(|| console.progress("games", total)).set_position(done);
        }
        Event::Puzzles { done, total } => {
            games = None;
            let bar = || console.progress("mistakes tried as puzzles", Some(total));
            puzzles.get_or_insert_with(bar).set_position(done);
        }
        _ => {}
    });
    drop((games, puzzles));
    let summary = summary.map_err(|error| failure(error, folder))?;

    warn_of_unknown_players(console, &summary.counts);
    if summary.games_without_evals > 0 {
        let games = counted(summary.games_without_evals, "game");
        console.warn(format_args!("{games} without [%eval] comments could not be judged"));
    }
    let report = plylab_report::write(folder)?;
    let text = format!(
        "{}\n{}\n{}\n{}",
        summary.counts,
        work(&summary),
        report.answer,
        report.path.display()
    );
    Finished::new(text, &summary)
}

fn work(summary: &Summary) -> String {
    let Summary { engine, limit, .. } = summary;
    let (searched, puzzles) =
        (counted(summary.searched, "position"), counted(summary.puzzles, "puzzle"));
    format!("{searched} searched by {engine} at {limit}; {puzzles} found")
}

fn failure(error: Error, folder: &Path) -> Failure {
    // A folder that was made for this run and is still empty would only be clutter.
    let _ = std::fs::remove_dir(folder);
    match error {
        Error::Interrupted => Failure {
            status: Status::Interrupted,
            message: format!(
                "interrupted; to resume, repeat the command with --out {}",
                folder.display()
            ),
        },
        error => Failure::of(error.is_bad_input(), error),
    }
}
