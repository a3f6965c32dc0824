//! Joins the shards of an analysis.
//!
//! Their journals hold every search, so the merge is the whole analysis with none left to make.

use std::path::{Path, PathBuf};

use plylab_formats::Watch;
use plylab_pgn::{Filter, ScoreRules};
use plylab_players::{Context, Limit, Spec};
use plylab_store::{MANIFEST_FILE, Manifest, Resume, SUMMARY_FILE, ShardFolder, Shards};
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::run::run_with;
use crate::{Advice, Evals, Scale, Settings, Summary};

/// The settings in a shard's manifest.
#[derive(Deserialize)]
struct Stored {
    engine: String,
    evals: Evals,
    #[serde(default)]
    scores: ScoreRules,
    limit: Limit,
    /// Release 0.1.0 took one look, and does not say so.
    looks: Option<u8>,
    scale: Option<Scale>,
    filter: Filter,
    #[serde(default)]
    roster: Vec<Vec<String>>,
    csv: bool,
    puzzles: Option<usize>,
    advice: Option<Advice>,
}

/// All the shards of one analysis, with the games and the engine that they used.
pub struct Merge {
    shards: Shards,
    settings: Settings,
}

/// Whether the shard in `folder` has been analysed to its end.
pub fn is_finished(folder: &Path) -> bool {
    folder.join(SUMMARY_FILE).exists()
}

impl Merge {
    /// Checks that `folders` are all the shards of one analysis, and finished. Nothing is written.
    pub fn of_shards(folders: &[PathBuf], context: &Context) -> Result<Self> {
        let shards = Shards::open(folders, &Resume::new().may_change("engine").may_change("csv"))?;
        let copies = shards.folders().chunk_by(|one, other| one.shard == other.shard);
        let unfinished = copies.filter(|copies| !copies.iter().any(|copy| is_finished(&copy.path)));
        let name =
            |copies: &[ShardFolder]| format!("{} in {}", copies[0].shard, copies[0].path.display());
        let unfinished: Vec<String> = unfinished.map(name).collect();
        if !unfinished.is_empty() {
            return Err(Error::Shards(format!("unfinished: shard {}", unfinished.join(", "))));
        }
        // Each names the games and the engine as its own machine has them, and any that fits will do.
        let mut found = shards.folders().iter().map(|shard| settings_of(shard, context));
        let first = found.next().ok_or(plylab_store::Error::NoShards)?;
        let settings = first.or_else(|error| found.find_map(Result::ok).ok_or(error))?;
        Ok(Self { shards, settings })
    }

    /// A warning for each shard that was given twice.
    pub fn repeats(&self) -> impl Iterator<Item = String> {
        self.shards.repeats()
    }

    /// Writes the whole analysis to `folder`.
    pub fn join(&self, folder: &Path, watch: &Watch) -> Result<Summary> {
        run_with(&self.settings, self.shards.folders(), folder, watch)
    }
}

fn settings_of(shard: &ShardFolder, context: &Context) -> Result<Settings> {
    let ShardFolder { path, manifest, .. } = shard;
    let stored = Stored::deserialize(&manifest.settings).map_err(|cause| {
        plylab_store::Error::Malformed { path: path.join(MANIFEST_FILE), cause }
    })?;
    let lacks = |cause: String| {
        Error::Shards(format!(
            "the merge needs the games and the engine of {}: {cause}",
            path.display()
        ))
    };
    let spec = stored.engine.parse::<Spec>().map_err(|error| lacks(error.to_string()))?;
    let engine = spec.prepare(context).map_err(|error| lacks(error.to_string()))?;
    let files = manifest.inputs.iter().map(|input| PathBuf::from(&input.name)).collect();
    let Stored { evals, scores, limit, looks, scale, filter, roster, csv, puzzles, advice, .. } =
        stored;
    let settings = Settings {
        evals,
        scores,
        limit,
        looks: looks.unwrap_or(1),
        scale,
        filter,
        roster,
        csv,
        puzzles,
        advice,
        ..Settings::new(files, engine)
    };

    let here = settings.manifest().map_err(|error| lacks(error.to_string()))?;
    let contents =
        |manifest: &Manifest| [manifest.engines.clone(), manifest.inputs.clone()].concat();
    match contents(&here).iter().zip(contents(manifest)).find(|(now, then)| now.hash != then.hash) {
        Some((now, _)) => Err(lacks(format!("{} has changed", now.name))),
        None => Ok(settings),
    }
}
