//! Where a run of games stands, from its journal alone.

use std::{fs, path::Path};

use plylab_formats::{Kind, lab::Checkpoint};
use plylab_store::{MANIFEST_FILE, Manifest, Offset, Records, journal_path, write_json};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    Contest, Error, Event, GameRecord, Progress, Summary,
    contest::{self, Standings},
    datagen::{self, Block},
    event::Reporter,
    field::Field,
    numbering::Numbering,
};

/// Where the match, SPRT, SPSA run or datagen in `folder` stands now. It takes no lock and writes
/// nothing, so the run may be going on, stopped or finished.
pub fn standing(folder: &Path) -> Result<Progress, Error> {
    let checkpoint = plylab_store::read_snapshot(folder).and_then(|snapshot| snapshot.checkpoint);
    standing_since(folder, &Manifest::read(folder)?, checkpoint.as_ref())
}

/// The same, for a caller that has read the manifest and the last checkpoint.
pub fn standing_since(
    folder: &Path,
    manifest: &Manifest,
    checkpoint: Option<&Checkpoint>,
) -> Result<Progress, Error> {
    let from_checkpoint = |count: fn(&Path, &Manifest, Option<&Checkpoint>) -> _| {
        let length = journal_path(folder, contest::JOURNAL).metadata().map_or(0, |it| it.len());
        match checkpoint.filter(|checkpoint| checkpoint.journal_bytes <= length) {
            Some(checkpoint) if checkpoint.journal_bytes == length => {
                Ok(checkpoint.progress.clone())
            }
            // A journal that has been edited no longer fits its checkpoint.
            Some(since) if let Ok(progress) = count(folder, manifest, Some(since)) => Ok(progress),
            _ => count(folder, manifest, None),
        }
    };
    match Kind::named(&manifest.kind) {
        Some(Kind::Match | Kind::Sprt) => from_checkpoint(count),
        Some(Kind::Spsa) => from_checkpoint(count_spsa),
        Some(Kind::Datagen) => {
            let blocks = records::<Block>(folder, datagen::JOURNAL, 0)?;
            let games = blocks.map(|block| block.map(|it| it.places())).sum::<Result<_, _>>()?;
            Ok(Progress::of_games(
                games,
                Numbering::new(manifest.shard, 1).games_up_to(planned(folder, manifest)?),
            ))
        }
        _ => Err(Error::Settings(format!(
            "{} was made by `{}`, which plays no games",
            folder.display(),
            manifest.kind
        ))),
    }
}

/// Fills the empty folder `copy` with the files that the match or SPRT in `folder` would leave if it
/// stopped now.
pub fn files_so_far(folder: &Path, copy: &Path) -> Result<Summary, Error> {
    let manifest = Manifest::read(folder)?;
    let (contest, field) = contest_of(folder, &manifest)?;
    write_json(&copy.join(MANIFEST_FILE), &manifest)?;
    let [journal, to] = [folder, copy].map(|folder| journal_path(folder, contest::JOURNAL));
    if journal.exists() {
        // Read here first, so that any damage is reported where it is.
        records::<serde::de::IgnoredAny>(folder, contest::JOURNAL, 0)?
            .try_for_each(|it| it.map(drop))?;
        fs::copy(journal, &to).map_err(|cause| plylab_store::Error::Write { path: to, cause })?;
    }
    contest::derive_files(copy, manifest, &contest, &field)
}

fn contest_of(folder: &Path, manifest: &Manifest) -> Result<(Contest, Field), Error> {
    let (mut contest, players) = contest::read(manifest).map_err(malformed(folder))?;
    contest.shard = manifest.shard;
    let field = Field::absent(players, contest.conditions.clone());
    Ok((contest, field))
}

/// Counts a contest's games, on top of a checkpoint if there is one.
fn count(
    folder: &Path,
    manifest: &Manifest,
    since: Option<&Checkpoint>,
) -> Result<Progress, Error> {
    let (contest, field) = contest_of(folder, manifest)?;
    let (schedule, planned) = contest.plan(field.participants.len())?;
    let (mut standings, mut silence) =
        (Standings::new(&contest, &field, &schedule, planned), |_: Event| {});
    since.inspect(|checkpoint| standings.skip_to(checkpoint));
    let mut reporter = Reporter::new(&mut silence, Vec::new());
    let start = since.map_or(0, |checkpoint| checkpoint.counted_bytes);
    for record in records::<GameRecord>(folder, contest::JOURNAL, start)? {
        let record = record?;
        if schedule.has(&record) {
            standings.add(record, &mut reporter);
        }
    }
    Ok(standings.progress())
}

fn count_spsa(
    folder: &Path,
    manifest: &Manifest,
    since: Option<&Checkpoint>,
) -> Result<Progress, Error> {
    let (counted, start) = since.map_or((0, 0), |it| (it.progress.games, it.counted_bytes));
    let mut order = plylab_stats::InOrder::starting_at(counted + 1);
    for record in records::<GameRecord>(folder, contest::JOURNAL, start)? {
        order.push(record?.number, ());
        while order.pop().is_some() {}
    }
    // Only whole pairs have moved the parameters.
    Ok(Progress::of_games((order.next_index() - 1) / 2 * 2, planned(folder, manifest)?))
}

fn planned(folder: &Path, manifest: &Manifest) -> Result<u64, plylab_store::Error> {
    u64::deserialize(&manifest.settings["games"]).map_err(malformed(folder))
}

fn malformed(folder: &Path) -> impl Fn(serde_json::Error) -> plylab_store::Error {
    |cause| plylab_store::Error::Malformed { path: folder.join(MANIFEST_FILE), cause }
}

/// A run that has only just begun has no journal yet.
fn records<T: DeserializeOwned>(
    folder: &Path,
    name: &str,
    start: u64,
) -> Result<impl Iterator<Item = Result<T, plylab_store::Error>> + use<T>, Error> {
    let path = journal_path(folder, name);
    let records = path.exists().then(|| Records::open_at(&path, Offset::at(start)));
    Ok(records.transpose()?.into_iter().flatten())
}
