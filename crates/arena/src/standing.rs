//! Where a run of games stands, from its journal alone.

use std::path::Path;

use plylab_formats::Kind;
use plylab_store::{MANIFEST_FILE, Manifest, Records, journal_path};
use serde::{Deserialize, de::DeserializeOwned};

use crate::{
    Error, Event, GameRecord, Progress,
    contest::{self, Standings},
    datagen::{self, Block},
    event::Reporter,
    field::Field,
    numbering::Numbering,
};

/// Where the match, SPRT, SPSA run or datagen in `folder` stands now. It takes no lock and writes
/// nothing, so the run may be going on, stopped or finished.
pub fn standing(folder: &Path) -> Result<Progress, Error> {
    #[derive(Deserialize)]
    struct Planned {
        games: u64,
    }
    let manifest = Manifest::read(folder)?;
    let malformed =
        |cause| plylab_store::Error::Malformed { path: folder.join(MANIFEST_FILE), cause };
    let planned = || Planned::deserialize(&manifest.settings).map(|it| it.games).map_err(malformed);
    match Kind::named(&manifest.kind) {
        Some(Kind::Match | Kind::Sprt) => {
            let (mut contest, players) = contest::read(&manifest).map_err(malformed)?;
            contest.shard = manifest.shard;
            let (schedule, planned) = contest.plan(players.len())?;
            let field = Field::absent(players, contest.conditions.clone());
            let (mut standings, mut silence) =
                (Standings::new(&contest, &field, &schedule, planned), |_: Event| {});
            let mut reporter = Reporter::new(&mut silence, Vec::new());
            for record in records::<GameRecord>(folder, contest::JOURNAL)? {
                let record = record?;
                if schedule.has(&record) {
                    standings.add(record, &mut reporter);
                }
            }
            Ok(standings.progress())
        }
        Some(Kind::Spsa) => {
            let mut order = plylab_stats::InOrder::starting_at(1);
            for record in records::<GameRecord>(folder, contest::JOURNAL)? {
                order.push(record?.number, ());
                while order.pop().is_some() {}
            }
            // Only whole pairs have moved the parameters.
            Ok(Progress::of_games((order.next_index() - 1) / 2 * 2, planned()?))
        }
        Some(Kind::Datagen) => {
            let blocks = records::<Block>(folder, datagen::JOURNAL)?;
            let games = blocks.map(|block| block.map(|it| it.places())).sum::<Result<_, _>>()?;
            Ok(Progress::of_games(games, Numbering::new(manifest.shard, 1).games_up_to(planned()?)))
        }
        _ => Err(Error::Settings(format!(
            "{} was made by `{}`, which plays no games",
            folder.display(),
            manifest.kind
        ))),
    }
}

/// A run that has only just begun has no journal yet.
fn records<T: DeserializeOwned>(
    folder: &Path,
    name: &str,
) -> Result<impl Iterator<Item = Result<T, plylab_store::Error>> + use<T>, Error> {
    let path = journal_path(folder, name);
    Ok(path.exists().then(|| Records::open(&path)).transpose()?.into_iter().flatten())
}
