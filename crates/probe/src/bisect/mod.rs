//! Finding the commit that lost Elo, by batches of games between the commits that tell most.

mod design;
mod history;
mod inquiry;
mod posterior;
mod run;
#[cfg(test)]
mod simulation;
mod summary;

use std::path::PathBuf;

use plylab_arena::{Conditions, Contest, Host, MAX_GAMES};
use plylab_formats::{Kind, bisect::short_hash};
use plylab_players::Spec;
use plylab_store::Manifest;
use serde::Serialize;

use self::history::{GOOD, History};
use crate::{Error, error::require};

/// A search for the commit that lost Elo.
#[derive(Clone, Debug, Serialize, clap::Args)]
#[non_exhaustive]
pub struct Bisect {
    /// A revision from before the loss
    #[arg(long, value_name = "REV")]
    good: String,

    /// A later revision, from after it
    #[arg(long, value_name = "REV")]
    bad: String,

    /// The repository
    #[arg(long, value_name = "DIR", default_value = ".")]
    #[serde(skip)]
    repo: PathBuf,

    /// A line for the shell that builds a commit, as `build=` in a SPEC
    #[arg(long, value_name = "COMMAND")]
    build: Option<String>,

    /// The program that the build leaves, as `bin=` in a SPEC
    #[arg(long, value_name = "PATH")]
    bin: Option<String>,

    /// Another setting of a SPEC, for every commit: option.Hash=16
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,

    /// The smallest loss to look for
    #[arg(long, value_name = "ELO", default_value_t = 5.0)]
    min_loss: f64,

    /// End when a commit, or no loss at all, has this probability
    #[arg(long, value_name = "P", default_value_t = 0.95)]
    confidence: f64,

    /// The fewest games between two choices of who plays
    #[arg(long, value_name = "N", default_value_t = 32)]
    batch: u64,

    /// Stop undecided after this many games
    #[arg(long, value_name = "N")]
    max_games: Option<u64>,

    /// The terms of play.
    #[command(flatten)]
    #[serde(flatten)]
    pub conditions: Conditions,
}

impl Bisect {
    /// Checks the settings, without reading the repository.
    pub fn check(&self) -> Result<(), Error> {
        require((1.0..=400.0).contains(&self.min_loss), "--min-loss is from 1 to 400 Elo")?;
        require((0.6..=0.9999).contains(&self.confidence), "--confidence is from 0.6 to 0.9999")?;
        for (flag, games) in [("--batch", Some(self.batch)), ("--max-games", self.max_games)] {
            let is_even = |games: u64| (2..=MAX_GAMES).contains(&games) && games.is_multiple_of(2);
            let reason = format!("{flag} is an even number from 2 to {MAX_GAMES}");
            require(games.is_none_or(is_even), reason)?;
        }
        let has_limit = self.conditions.limit.is_some();
        require(has_limit, "give a limit: --nodes, --soft-nodes, --depth, --movetime or --tc")?;
        let players = vec![self.spec("good")?, self.spec("bad")?];
        require(players[0].limit().is_none(), "give the limit as a flag, and not with --set")?;
        Ok(Contest::games(players, self.batch, self.conditions.clone()).check()?)
    }

    /// The player that is built from a commit.
    fn spec(&self, hash: &str) -> Result<Spec, Error> {
        let repo = self.repo.to_string_lossy();
        let own = [
            ("git", Some(hash)),
            ("name", Some(short_hash(hash))),
            ("repo", Some(&*repo)),
            ("build", self.build.as_deref()),
            ("bin", self.bin.as_deref()),
        ];
        let own = own.into_iter().filter_map(|(key, value)| Some(format!("{key}={}", value?)));
        let fields = own.chain(self.set.iter().cloned()).map(|field| field.replace(',', ",,"));
        let text = fields.collect::<Vec<_>>().join(",");
        text.parse().map_err(|cause| Error::Settings(format!("--set: {cause}")))
    }

    /// The hash of a revision, or the one that it was pinned to when the run was queued or begun.
    fn commit(&self, revision: &str) -> Result<String, Error> {
        let refusal =
            || Error::Settings(format!("{revision} is no commit; commit the changes first"));
        let found = self.spec(revision)?.revision()?.filter(|found| !found.modified);
        found.map(|found| found.commit).ok_or_else(refusal)
    }

    /// The commits that the two revisions stand for, as `GOOD..BAD`.
    pub fn range(&self) -> Result<String, Error> {
        Ok(format!("{}..{}", self.commit(&self.good)?, self.commit(&self.bad)?))
    }

    fn history(&self) -> Result<History, Error> {
        History::read(&self.repo, [&self.good, &self.bad], |revision| self.commit(revision))
    }

    /// Finds the mistakes in the range and the book, without building anything, and pins the
    /// two revisions.
    pub fn rehearse(&self) -> Result<(), Error> {
        self.history()?;
        Ok(self.conditions.openings.book_size(self.conditions.seed).map(drop)?)
    }

    /// Reads the history and the book, and builds the two revisions. No run folder is made.
    pub fn prepare(mut self, host: Host) -> Result<PreparedBisect, Error> {
        self.check()?;
        let history = self.history()?;
        // A run is known by its commits, however they were spelt.
        let ends = [GOOD, history.graph.bad()].map(|end| history.commits[end].hash.clone());
        [self.good, self.bad] = ends.clone();

        let Conditions { seed, openings, .. } = &self.conditions;
        let book_size = openings.book_size(*seed)?;
        let mut manifest = Manifest::new(Kind::Bisect.name(), *seed, &self)?;
        for hash in &ends {
            let entrant = self.spec(hash)?.prepare(&host.context)?;
            manifest =
                manifest.with_engine(format!("git={}", short_hash(hash)), entrant.fingerprint());
        }
        if let Some(book) = &openings.book {
            manifest = manifest.with_input(book)?;
        }
        Ok(PreparedBisect { bisect: self, history, host, manifest, book_size })
    }
}

/// A bisection that is ready to be played.
pub struct PreparedBisect {
    bisect: Bisect,
    history: History,
    host: Host,
    manifest: Manifest,
    book_size: Option<u64>,
}
