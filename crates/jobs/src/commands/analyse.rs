//! `plylab analyse`.

use std::path::{Path, PathBuf};

use indicatif::HumanCount;
use plylab_analysis::{
    Advice, DEFAULT_LIMIT, Error, Evals, MAX_LOOKS, Merge, Scale, Settings, Summary,
};
use plylab_formats::{Kind, Watch};
use plylab_pgn::ScoreRules;
use plylab_players::{Limit, Spec};
use plylab_store::{Manifest, Shard};

use crate::{Effect, Failure, Finished, Input, Job, Out, Reading, Runner, Sharing, reading};

const EXAMPLES: &str = "\
Examples:
  plylab analyse my-games.pgn --player me --out runs/mine
  plylab analyse club.pgn --roster members.txt --out runs/club
  plylab analyse games.json --engine stockfish --depth 12 --csv
  plylab analyse lichess.pgn.zst --evals embedded";

/// Judge every move of your games: annotated PGN, tables, puzzles and a report
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, alias = "analyze")]
pub(super) struct AnalyseJob {
    /// The judge: builtin or a UCI program, then ,key=value settings
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    engine: Spec,

    /// Where evaluations come from
    #[arg(long, value_name = "SOURCE", default_value = "search")]
    evals: Evals,

    /// Multiply the scores by this before they become Win%, or map them as `builtin`'s are
    /// [default: builtin for the built-in network, and else 1]
    #[arg(long, value_name = "FACTOR")]
    scale: Option<Scale>,

    #[command(flatten)]
    scores: ScoreRules,

    /// A club: a line for each member, with = before each of their other names
    #[arg(long, value_name = "FILE", conflicts_with = "players")]
    roster: Option<PathBuf>,

    /// Try at most this many mistakes as puzzles, the worst first [default: all; 20 a person if embedded]
    #[arg(long, value_name = "N")]
    puzzles: Option<usize>,

    /// Whether the report says what a beginner should work on [default: unless engines played]
    #[arg(long, value_name = "WHEN")]
    advice: Option<Advice>,

    /// Write every table as CSV too
    #[arg(long)]
    csv: bool,

    /// Analyse part I of N, for `plylab merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    games: Reading,

    #[command(flatten)]
    limit: LimitFlags,

    /// Search a position up to N times, each four times as long, if a mark depends on it [default: 3]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=i64::from(MAX_LOOKS)))]
    looks: Option<u8>,
}

#[derive(clap::Args)]
#[group(multiple = false)]
#[command(next_help_heading = "First search of each position")]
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

impl Job for AnalyseJob {
    const COMMAND: &str = Kind::Analyse.name();
    const WRITES: &[&str] = &[
        "games.pgn",
        "games.parquet",
        "moves.parquet",
        "seats.parquet",
        "moments.parquet",
        "games.csv",
        "moves.csv",
        "seats.csv",
        "moments.csv",
        "puzzles.csv",
    ];
    const EFFECTS: &[(&str, Effect)] = &[
        ("files", Effect::KeepsWork),
        ("csv", Effect::KeepsWork),
        ("puzzles", Effect::KeepsWork),
        ("advice", Effect::KeepsWork),
        ("strict", Effect::KeepsWork),
        ("score-side", Effect::KeepsWork),
        ("score-unit", Effect::KeepsWork),
        ("evals", Effect::KeepsWork),
        ("scale", Effect::KeepsWork),
        ("looks", Effect::KeepsWork),
        ("roster", Effect::KeepsWork),
        ("player", Effect::KeepsWork),
        ("color", Effect::KeepsWork),
        ("outcome", Effect::KeepsWork),
        ("min-rating", Effect::KeepsWork),
        ("max-rating", Effect::KeepsWork),
        ("since", Effect::KeepsWork),
        ("until", Effect::KeepsWork),
        ("time-class", Effect::KeepsWork),
        ("result", Effect::KeepsWork),
        ("opening", Effect::KeepsWork),
        ("eco", Effect::KeepsWork),
        ("position", Effect::KeepsWork),
        ("drop-duplicates", Effect::KeepsWork),
    ];
    const IS_JOURNALLED: bool = true;
    type Summary = Summary;

    fn reads(&self) -> Vec<Input<'_>> {
        let others = Input::files(&self.roster).chain([Input::Engine(&self.engine)]);
        self.games.inputs().into_iter().chain(others).collect()
    }

    fn sharing(&self) -> Result<Sharing, Failure> {
        Ok(match (self.shard, self.evals) {
            (None, Evals::Search) => {
                Sharing::Shards { is_finished: plylab_analysis::is_finished, merge }
            }
            _ => Sharing::Whole,
        })
    }

    fn take_shard(&mut self, shard: Shard, cores: usize, folder: PathBuf) {
        (self.shard, self.out) = (Some(shard), Out::at(folder));
        self.games.threads.threads = cores.try_into().ok();
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<Summary>, Failure> {
        let Reading { files, threads, filter, strict } = self.games;
        let roster = self
            .roster
            .as_deref()
            .map(plylab_analysis::read_roster)
            .transpose()?
            .unwrap_or_default();
        let mut whole_filter = filter.clone();
        whole_filter.players.extend(roster.concat());
        reading::check(&whole_filter)?;
        let engine = self.engine.prepare(&runner.context()).map_err(runner.refusal())?;
        let mut settings = Settings::new(files, engine);
        let LimitFlags { nodes, depth, movetime, tc } = self.limit;
        let (usual_limit, usual_looks) = usual_search(self.out.folder.as_deref());
        settings.limit = nodes.or(depth).or(movetime).or(tc).unwrap_or(usual_limit);
        (settings.looks, settings.scale, settings.roster) =
            (self.looks.unwrap_or(usual_looks), self.scale, roster);
        (settings.filter, settings.strict, settings.threads) = (filter, strict, threads.count());
        (settings.evals, settings.csv, settings.puzzles, settings.shard) =
            (self.evals, self.csv, self.puzzles, self.shard);
        (settings.scores, settings.advice) = (self.scores, self.advice);
        let folder = self.out.given_or_new(Self::COMMAND)?;
        finish(settings.run(&folder, runner.watch()), &folder, runner.watch())
    }
}

/// The limit and the looks where no flag gives them. Release 0.1.0 took one look at 150,000 nodes,
/// and a folder that was begun so goes on so.
fn usual_search(folder: Option<&Path>) -> (Limit, u8) {
    const FORMER: Limit = Limit::Nodes(150_000);
    let earlier = folder.and_then(|folder| Manifest::read(folder).ok()).map(|it| it.settings);
    let is_former = |it: &serde_json::Value| {
        it["limit"] == FORMER.to_string() && it["looks"].as_u64().unwrap_or(1) == 1
    };
    if earlier.as_ref().is_some_and(is_former) { (FORMER, 1) } else { (DEFAULT_LIMIT, MAX_LOOKS) }
}

pub(super) fn merge(shards: &[PathBuf], out: &Out, runner: &Runner) -> Result<Finished, Failure> {
    let (merge, watch) = (Merge::of_shards(shards, &runner.context())?, runner.watch());
    merge.repeats().for_each(|warning| watch.warn(warning));
    let folder = out.given_or_new(AnalyseJob::COMMAND)?;
    finish(merge.join(&folder, watch), &folder, watch)?.into_json()
}

fn finish(
    ended: Result<Summary, Error>,
    folder: &Path,
    watch: &Watch,
) -> Result<Finished<Summary>, Failure> {
    let summary = ended.map_err(|error| {
        // A folder that was made for this run and is still empty would only be clutter.
        let _ = std::fs::remove_dir(folder);
        Failure::from(error).resumable_in(folder)
    })?;
    // What a member is called need not be a name in any game.
    let is_title = |name: &str| {
        summary.is_club && summary.people.iter().any(|it| it.name == name && it.games > 0)
    };
    let unknown = summary.counts.unknown_players.iter().filter(|unknown| !is_title(&unknown.name));
    for unknown in unknown {
        let is_row = summary.is_club && unknown.name.contains(',');
        let hint =
            if is_row { "; a roster has = between a member's names, and not a comma" } else { "" };
        watch.warn(format_args!("{unknown}{hint}"));
    }
    summary.people.iter().filter_map(|person| person.doubt()).for_each(|doubt| watch.warn(doubt));
    if summary.games_without_evals > 0 {
        let games = counted(summary.games_without_evals, "game");
        watch.warn(format_args!("{games} without [%eval] comments could not be judged"));
    }
    let report = plylab_report::write(folder)?;
    let Summary { counts, engine, limit, .. } = &summary;
    let (searched, puzzles) =
        (counted(summary.searched, "position"), counted(summary.puzzles, "puzzle"));
    let (answer, path) = (report.answer, report.path.display());
    let text = format!(
        "{counts}\n{searched} searched by {engine} at {limit}; {puzzles} found\n{answer}\n{path}"
    );
    Ok(Finished::new(text, summary))
}

fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count), if count == 1 { "" } else { "s" })
}
