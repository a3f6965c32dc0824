//! `plylab datagen`.

use std::{
    path::{Path, PathBuf},
    sync::atomic::Ordering::Relaxed,
};

use indicatif::{HumanBytes, HumanCount};
use plylab_arena::{Datagen, DatagenMerge, DatagenSummary, Event};
use plylab_players::Spec;
use plylab_store::Shard;

use crate::{
    console::Console,
    finish::{Failure, Finished, Status},
    flags::Out,
    games::{PlayFlags, Watch},
};

/// Play an engine against itself, for positions to train on
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  plylab datagen --games 100000 --soft-nodes 5000 --out runs/data\n\n\
    It writes games.viri, in viriformat."
)]
pub(crate) struct Args {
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
    flags: PlayFlags,
}

impl Args {
    pub(super) fn datagen(&self) -> Datagen {
        let mut datagen = Datagen::new(self.engine.clone(), self.games, self.flags.conditions());
        datagen.random_plies = self.random_plies.unwrap_or(datagen.random_plies);
        datagen.shard = self.shard;
        datagen
    }

    pub(crate) fn run(self, console: &Console) -> Result<Finished, Failure> {
        let (host, mut watch) = (self.flags.host(console)?, Watch::new(console));
        let prepared = self.datagen().prepare(host, &mut |event| watch.show(event));
        let prepared = prepared.map_err(|error| watch.failure(error))?;
        let folder = self.out.folder(Datagen::KIND)?;
        let summary = prepared.run(&folder, console.stop_flag(), &mut |event| watch.show(event));
        let summary = summary.map_err(|error| watch.failure(error))?;
        finish(&summary, &folder, watch, summary.interrupted)
    }
}

/// Joins the shards in `folders`, in the folder that `out` gives once they are found to fit.
pub(crate) fn merge(
    folders: &[PathBuf],
    out: impl FnOnce() -> Result<PathBuf, Failure>,
    console: &Console,
) -> Result<Finished, Failure> {
    let (stop, mut watch) = (console.stop_flag(), Watch::new(console));
    let merge = DatagenMerge::of_shards(folders).map_err(|error| watch.failure(error))?;
    let folder = out()?;
    let summary = merge.run(&folder, stop, &mut |event| match event {
        Event::Started(progress) => watch.start(&progress),
        event => watch.show(event),
    });
    finish(&summary.map_err(|error| watch.failure(error))?, &folder, watch, stop.load(Relaxed))
}

fn finish(
    summary: &DatagenSummary,
    folder: &Path,
    watch: Watch,
    was_stopped: bool,
) -> Result<Finished, Failure> {
    let report = watch.finish(folder, was_stopped)?;
    let status = if summary.interrupted { Status::Interrupted } else { Status::Done };
    Ok(Finished::new(format!("{}{report}", text(summary, folder)), summary)?.with_status(status))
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
