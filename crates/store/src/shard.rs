//! A run that is split into parts, and the check that some folders are those parts.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, Manifest, Result, Resume};

const MAX_SHARDS: u32 = 100_000;
/// The most missing shards that an error lists.
const MISSING_SHOWN: usize = 12;

/// Part `I` of `N`, written `I/N`.
///
/// The shards take the units of work in turn, so unfinished ones still add up to the run's start.
///
/// ```
/// let shard: plylab_store::Shard = "2/3".parse()?;
/// assert_eq!((0..8).filter(|&unit| shard.owns(unit)).collect::<Vec<_>>(), [1, 4, 7]);
/// # Ok::<(), plylab_store::ShardError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Shard {
    index: u32,
    count: u32,
}

/// Text that is no [`Shard`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not I/N, such as 2/8, with I from 1 to N and N at most {MAX_SHARDS}")]
pub struct ShardError(String);

impl Shard {
    /// The whole run, as its only shard.
    pub const WHOLE: Self = Self { index: 1, count: 1 };

    /// Part `index` of `count`, if there is such a part.
    #[doc(hidden)]
    pub fn new(index: u32, count: u32) -> Option<Self> {
        (1..=count).contains(&index).then_some(Self { index, count })
    }

    /// Its number, from 1.
    pub fn index(self) -> u32 {
        self.index
    }

    /// How many shards the run has.
    pub fn count(self) -> u32 {
        self.count
    }

    /// Whether a unit of work, counted from 0, is this shard's.
    pub fn owns(self, unit: u64) -> bool {
        unit % u64::from(self.count) == u64::from(self.index - 1)
    }
}

impl FromStr for Shard {
    type Err = ShardError;

    fn from_str(text: &str) -> Result<Self, ShardError> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            let (index, count) = (index.parse().ok()?, count.parse().ok()?);
            ((1..=count).contains(&index) && count <= MAX_SHARDS).then_some(Self { index, count })
        };
        parse().ok_or_else(|| ShardError(text.into()))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl TryFrom<String> for Shard {
    type Error = ShardError;

    fn try_from(text: String) -> Result<Self, ShardError> {
        text.parse()
    }
}

/// The folder of one shard.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ShardFolder {
    /// Which shard it holds.
    pub shard: Shard,
    /// The folder, as it was given.
    pub path: PathBuf,
    /// Its manifest, as the whole run would have it.
    pub manifest: Manifest,
}

/// Every shard of one run, in order. There is at least one, and a shard may be there twice.
#[derive(Clone, Debug)]
pub struct Shards(Vec<ShardFolder>);

impl Shards {
    /// Reads the manifests in `folders`, which may differ only as `leeway` accepts. A folder of
    /// another run, or a missing shard, is refused.
    pub fn open(folders: &[PathBuf], leeway: &Resume) -> Result<Self> {
        let mut found = folders.iter().map(|path| read(path)).collect::<Result<Vec<_>>>()?;
        let differences = |model: &ShardFolder, other: &ShardFolder| {
            let mut differences = leeway.differences(&model.manifest, &other.manifest);
            if model.shard.count != other.shard.count {
                differences.push(format!("it is one of {} shards", other.shard.count));
            }
            differences
        };
        // The stranger may have been given first, so the model is one that the next agrees with.
        let agreeing = found.windows(2).find(|two| differences(&two[0], &two[1]).is_empty());
        let model = agreeing.map_or(found.first(), <[_]>::first).ok_or(Error::NoShards)?;
        for other in &found {
            let differences = differences(model, other);
            if !differences.is_empty() {
                let (path, model) = (other.path.clone(), model.path.clone());
                return Err(Error::ForeignShard { path, model, differences });
            }
        }

        let count = model.shard.count;
        found.sort_by_key(|folder| folder.shard.index);
        let is_missing =
            |index: &u32| found.binary_search_by_key(index, |folder| folder.shard.index).is_err();
        let missing: Vec<u32> = (1..=count).filter(is_missing).collect();
        if missing.is_empty() {
            return Ok(Self(found));
        }
        let mut names: Vec<String> =
            missing.iter().take(MISSING_SHOWN).map(|index| format!("{index}/{count}")).collect();
        if missing.len() > MISSING_SHOWN {
            names.push(format!("and {} more", missing.len() - MISSING_SHOWN));
        }
        Err(Error::MissingShards(names))
    }

    /// The folders, by shard.
    pub fn folders(&self) -> &[ShardFolder] {
        &self.0
    }

    /// A warning for each shard that is there again.
    pub fn repeats(&self) -> impl Iterator<Item = String> {
        self.0.windows(2).filter(|two| two[0].shard == two[1].shard).map(|two| {
            let [first, second] = [&two[0], &two[1]].map(|folder| folder.path.display());
            format!("{first} and {second} are both shard {}; its work counts once", two[0].shard)
        })
    }
}

fn read(path: &Path) -> Result<ShardFolder> {
    let mut manifest = Manifest::read(path)?;
    let shard = manifest.shard.take().ok_or_else(|| Error::NotAShard { path: path.to_owned() })?;
    Ok(ShardFolder { shard, path: path.to_owned(), manifest })
}
