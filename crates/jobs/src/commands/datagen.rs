//! `plylab datagen`.

use std::path::{Path, PathBuf};

use indicatif::{HumanBytes, HumanCount};
use plylab_arena::{Conditions, Datagen, DatagenMerge, DatagenSummary};
use plylab_formats::{Kind, Watch};
use plylab_players::Spec;
use plylab_store::Shard;

use crate::{
    Effect, Failure, Finished, Input, Job, Machine, Out, Runner, Sharing, Status,
    games::{arena_failure, relay, relay_merge, write_report},
};

/// Play an engine against itself, for positions to train on
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab datagen --games 100000 --soft-nodes 5000 --out runs/data\n\n\
    It writes games.viri, in viriformat."
)]
#[command(mut_arg("event", |flag| flag.hide(true)), mut_arg("site", |flag| flag.hide(true)))]
#[command(mut_arg("pgn_comments", |flag| flag.hide(true)))]
pub(super) struct DatagenJob {
    /// The player: `builtin`, a program or `git=REVISION`, then `,key=value` settings
    #[arg(long, value_name = "SPEC", default_value = "builtin")]
    engine: Spec,

    /// Games to play, over all shards
    #[arg(long, value_name = "N")]
    games: u64,

    /// Start each game with this many random plies, or one more [default: 8, or 4 after a book's opening]
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,

    /// Play part I of N, for `plylab merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    out: Out,

    #[command(flatten)]
    machine: Machine,

    #[command(flatten)]
    conditions: Conditions,
}

impl DatagenJob {
    fn datagen(&self) -> Result<Datagen, Failure> {
        let Conditions { event, site, pgn_comments, .. } = &self.conditions;
        if event.is_some() || site.is_some() || !pgn_comments.is_empty() {
            return Err(Failure::bad_input(
                "datagen writes no PGN, so it takes no --event, --site or --pgn-comments",
            ));
        }
        let mut datagen = Datagen::new(self.engine.clone(), self.games, self.conditions.clone());
        datagen.random_plies = self.random_plies.unwrap_or(datagen.random_plies);
        datagen.shard = self.shard;
        Ok(datagen)
    }
}

impl Job for DatagenJob {
    const COMMAND: &str = Kind::Datagen.name();
    const WRITES: &[&str] = &["games.viri"];
    const EFFECTS: &[(&str, Effect)] = &[("games", Effect::Extends)];
    const IS_JOURNALLED: bool = true;
    type Summary = DatagenSummary;

    fn reads(&self) -> Vec<Input<'_>> {
        Input::files(&self.conditions.openings.book).chain([Input::Engine(&self.engine)]).collect()
    }

    fn check(&self) -> Result<(), Failure> {
        self.datagen()?.check().map_err(Failure::bad_input)
    }

    fn sharing(&self) -> Result<Sharing, Failure> {
        Ok(match self.shard {
            Some(_) => Sharing::Whole,
            None => Sharing::Shards { is_finished: DatagenMerge::is_finished, merge },
        })
    }

    fn take_shard(&mut self, shard: Shard, cores: usize, folder: PathBuf) {
        (self.shard, self.machine.concurrency, self.out) =
            (Some(shard), Some(cores), Out::at(folder));
    }

    fn writes(&self) -> Vec<PathBuf> {
        self.out.files::<Self>().chain(self.machine.log.clone()).collect()
    }

    fn work(self, runner: &Runner) -> Result<Finished<DatagenSummary>, Failure> {
        let (host, watch) = (self.machine.host(runner)?, runner.watch());
        let prepared =
            self.datagen()?.prepare(host, &mut relay(watch)).map_err(arena_failure(watch))?;
        let folder = self.out.given_or_new(Self::COMMAND)?;
        let summary =
            prepared.run(&folder, watch.flag(), &mut relay(watch)).map_err(arena_failure(watch))?;
        let was_stopped = summary.interrupted;
        finish(summary, &folder, was_stopped, watch)
    }
}

pub(super) fn merge(shards: &[PathBuf], out: &Out, runner: &Runner) -> Result<Finished, Failure> {
    let watch = runner.watch();
    let merge = DatagenMerge::of_shards(shards).map_err(arena_failure(watch))?;
    let folder = out.given_or_new(DatagenJob::COMMAND)?;
    let summary =
        merge.run(&folder, watch.flag(), &mut relay_merge(watch)).map_err(arena_failure(watch))?;
    finish(summary, &folder, watch.is_stopped(), watch)?.into_json()
}

fn finish(
    summary: DatagenSummary,
    folder: &Path,
    was_stopped: bool,
    watch: &Watch,
) -> Result<Finished<DatagenSummary>, Failure> {
    let report = write_report(folder, was_stopped, watch)?;
    let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
    Ok(Finished::new(format!("{}{report}", text(&summary, folder)), summary).with_status(status))
}

fn text(summary: &DatagenSummary, folder: &Path) -> String {
    let percent = |games: u64| 100.0 * games as f64 / summary.games.max(1) as f64;
    let mut text = format!(
        "Games      {}: White won {:.1}%, Black won {:.1}%, and {:.1}% were drawn\n",
        HumanCount(summary.games),
        percent(summary.white_wins),
        percent(summary.black_wins),
        percent(summary.draws),
    );
    if summary.games_left_out > 0 {
        let left_out = HumanCount(summary.games_left_out);
        text += &format!("Left out   {left_out} more, which were forfeited or had no scores\n");
    }
    text += &format!(
        "Positions  {} in {} ({})\n",
        HumanCount(summary.positions),
        folder.join("games.viri").display(),
        HumanBytes(summary.bytes)
    );
    if let Some(share) = summary.search_share {
        let rate = HumanCount((summary.pace.plies as f64 / summary.pace.seconds) as u64);
        let share = 100.0 * share;
        text += &format!(
            "Speed      {rate} positions a second, with {share:.1}% of the time in search\n"
        );
    }
    text
}
