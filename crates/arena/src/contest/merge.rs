//! Joins the journals of shards into the folder that one run would have left.
//!
//! It reads the folders alone, so it needs neither the engines nor the book.

use std::{
    collections::BTreeSet,
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    time::Instant,
};

use plylab_store::{Manifest, Shards};

use super::{
    Contest, Summary,
    ledger::Ledger,
    parts::{self, Tally},
    schedule::Schedule,
};
use crate::{
    Error, Event, Pace, Participant,
    error::require,
    event::Reporter,
    field::{Field, same_players},
    numbering::Numbering,
    team::Gatherer,
};

/// The parts of a match or an SPRT, ready to be joined.
pub struct Merge {
    pub(super) contest: Contest,
    pub(super) field: Field,
    pub(super) manifest: Manifest,
    pub(super) sources: Vec<Source>,
    pub(super) warnings: Vec<String>,
}

/// A folder to take games from. Copies of one shard follow each other, and share a name.
pub(super) struct Source {
    pub(super) name: String,
    pub(super) folder: PathBuf,
    /// Which games it should hold, if they were assigned before the run.
    pub(super) numbering: Option<Numbering>,
}

impl Merge {
    /// Checks that `folders` are all the shards of one run. Nothing is written.
    pub fn of_shards(folders: &[PathBuf]) -> Result<Self, Error> {
        let shards = Shards::open(
            folders,
            &same_players().may_change("games").may_change("anchor").may_change("anchors"),
        )?;
        // Some may have been extended, and then the others are unfinished.
        let longest = (shards.folders().iter().rev())
            .max_by_key(|folder| folder.manifest.settings["games"].as_u64())
            .ok_or(plylab_store::Error::NoShards)?;
        let (contest, participants) = read(&longest.manifest).map_err(|cause| {
            let path = longest.path.join(plylab_store::MANIFEST_FILE);
            plylab_store::Error::Malformed { path, cause }
        })?;
        let (schedule, _) = contest.plan(participants.len())?;
        let sources = shards.folders().iter().map(|folder| Source {
            name: format!("shard {}", folder.shard),
            folder: folder.path.clone(),
            numbering: Some(Numbering::new(Some(folder.shard), schedule.games_a_round())),
        });
        Ok(Self {
            field: Field::absent(participants, contest.conditions.clone()),
            manifest: longest.manifest.clone(),
            sources: sources.collect(),
            warnings: shards.repeats().collect(),
            contest,
        })
    }

    /// The contest, without its players' specs.
    pub fn contest(&self) -> &Contest {
        &self.contest
    }

    /// Adds the parts' games to the run in `folder`, and writes its files. It can be repeated as
    /// the parts grow. Games count up to the first that no part has yet.
    pub fn run(
        self,
        folder: &Path,
        stop: &AtomicBool,
        listener: &mut dyn FnMut(Event),
    ) -> Result<Summary, Error> {
        let mut reporter = Reporter::new(listener, Vec::new());
        self.warnings.iter().for_each(|warning| reporter.warn(warning.clone()));
        let (schedule, planned) = self.contest.plan(self.field.participants.len())?;
        let is_a_part = |source: &Source| is_same_folder(&source.folder, folder);
        require(!self.sources.iter().any(is_a_part), "--out must not be one of the shards")?;
        self.check_earlier_merge(folder)?;
        let manifest = self.manifest.clone();
        let mut ledger = Ledger::open(folder, manifest, &self.contest, &self.field, &mut reporter)?;
        reporter.tell(Event::Started(ledger.standings.progress()));

        let started = Instant::now();
        let (tallies, mut pace) =
            self.gather(&mut ledger, &schedule, planned, stop, &mut reporter)?;
        pace.seconds = started.elapsed().as_secs_f64();
        let parts = parts::compare(&tallies, self.field.is_timed());
        for part in &parts {
            if let Some(how) = &part.stands_out {
                reporter.warn(format!("{} stands out: {how}", part.name));
            }
        }
        if !ledger.standings.is_complete() && !stop.load(Relaxed) {
            for warning in self.unfinished(&tallies, planned) {
                reporter.warn(warning);
            }
        }
        ledger.close(pace, parts, reporter)
    }

    /// Refuses a folder with games that the shards no longer have, as after one was played again.
    fn check_earlier_merge(&self, folder: &Path) -> Result<(), Error> {
        // A cluster's tasks may each have played the same game, and they are never played again.
        let is_of_shards = self.sources.iter().all(|source| source.numbering.is_some());
        let is_same_run = |earlier: Manifest| {
            super::ledger::resume(&self.contest, folder)
                .differences(&earlier, &self.manifest)
                .is_empty()
        };
        if !is_of_shards || !Manifest::read(folder).is_ok_and(is_same_run) {
            return Ok(());
        }
        let hasher = RandomState::new();
        let each_game = |folder: &Path, take: &mut dyn FnMut((u64, u64))| {
            let mut gatherer = Gatherer::default();
            gatherer.follow(folder);
            gatherer.read(|_, game| {
                take((game.number, hasher.hash_one((game.moves, game.result))));
                Ok(())
            })
        };
        let mut unmatched = BTreeSet::new();
        each_game(folder, &mut |game| _ = unmatched.insert(game))?;
        for source in &self.sources {
            each_game(&source.folder, &mut |game| _ = unmatched.remove(&game))?;
        }
        unmatched.first().map_or(Ok(()), |&(number, _)| Err(played_again(folder, number)))
    }

    fn gather(
        &self,
        ledger: &mut Ledger,
        schedule: &Schedule,
        planned: u64,
        stop: &AtomicBool,
        reporter: &mut Reporter,
    ) -> Result<(Vec<Tally>, Pace), Error> {
        let (mut gatherer, mut tallies) = (Gatherer::default(), Vec::<Tally>::new());
        let mut tally_of = Vec::new();
        for source in &self.sources {
            gatherer.follow(&source.folder);
            if tallies.last().is_none_or(|last| last.name != source.name) {
                tallies.push(Tally::new(source.name.clone()));
            }
            tally_of.push(tallies.len() - 1);
        }
        let (mut is_seen, mut pace) = (vec![false; planned as usize + 1], Pace::default());
        let gathered = gatherer.read(|index, record| {
            if stop.load(Relaxed) {
                return Err(Error::Interrupted);
            }
            let Source { name, folder, numbering } = &self.sources[index];
            let is_its_own = numbering.is_none_or(|games| games.place(record.number).is_some());
            if !(is_its_own && record.number <= planned && schedule.has(&record)) {
                let folder = folder.display();
                reporter
                    .warn(format!("{folder} has games that are not {name}'s; they are left out"));
                return Ok(());
            }
            if std::mem::replace(&mut is_seen[record.number as usize], true) {
                return Ok(());
            }
            tallies[tally_of[index]].add(&record, !self.contest.no_pairs);
            if ledger.standings.has(record.number) {
                return Ok(());
            }
            pace.games += 1;
            pace.plies += record.thoughts.len() as u64;
            ledger.add(record, reporter)
        });
        match gathered {
            Ok(()) | Err(Error::Interrupted) => Ok((tallies, pace)),
            Err(error) => Err(error),
        }
    }

    fn unfinished(&self, tallies: &[Tally], planned: u64) -> impl Iterator<Item = String> {
        tallies.iter().filter_map(move |tally| {
            let source = self.sources.iter().find(|source| source.name == tally.name)?;
            let (has, due) = (tally.games, source.numbering?.games_up_to(planned));
            let (name, folder) = (&source.name, source.folder.display());
            (has < due)
                .then(|| format!("{name} is unfinished: {folder} has {has} of its {due} games"))
        })
    }
}

pub(crate) fn played_again(folder: &Path, game: u64) -> Error {
    Error::Settings(format!(
        "{} holds an earlier merge whose game {game} is not the shards' own: a shard has been played again since. Choose another --out",
        folder.display()
    ))
}

pub(crate) fn is_same_folder(one: &Path, other: &Path) -> bool {
    matches!((one.canonicalize(), other.canonicalize()), (Ok(one), Ok(other)) if one == other)
}

/// The opposite of [`Field::manifest`].
pub(crate) fn read(manifest: &Manifest) -> serde_json::Result<(Contest, Vec<Participant>)> {
    let mut contest: Contest = serde_json::from_value(manifest.settings.clone())?;
    contest.conditions.openings.book = manifest.inputs.first().map(|book| (&book.name).into());
    let mut players: Vec<Participant> =
        serde_json::from_value(manifest.settings["players"].clone())?;
    for (player, engine) in players.iter_mut().zip(&manifest.engines) {
        player.spec.clone_from(&engine.name);
    }
    Ok((contest, players))
}
