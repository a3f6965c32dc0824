//! `levels.toml`.

use std::{
    fmt::Write as _,
    fs::File,
    io::Read as _,
    ops::{Range, RangeInclusive},
    path::Path,
};

use serde::Deserialize;
use toml::Spanned;

use super::{
    Levels, Network, RATINGS, Rung,
    inputs::{FIRST_ROWS, INPUTS},
    network::{OUTPUT, RATING, SECOND, WIDE},
};

const VERSION: u32 = 1;
/// Weights are stored as whole numbers of this unit.
const UNIT: f32 = 1.0 / 256.0;
const MAX_BYTES: u64 = 8 << 20;
const SHARPNESS: RangeInclusive<f64> = 0.1..=10.0;
const NODES: RangeInclusive<u64> = 1..=1_000_000_000;

/// A levels file that cannot be used.
#[derive(Debug, thiserror::Error)]
#[error("{file}{}: {cause}", line.map(|line| format!(":{line}")).unwrap_or_default())]
pub struct LevelsError {
    file: String,
    line: Option<usize>,
    cause: String,
}

#[derive(Deserialize)]
struct Header {
    version: Spanned<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    version: Spanned<u32>,
    pool: String,
    measured: Spanned<[u32; 2]>,
    sharpness: Spanned<[f64; 2]>,
    #[serde(default)]
    rungs: Vec<Spanned<StoredRung>>,
    network: std::collections::BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRung {
    rating: u32,
    share: f64,
    nodes: u64,
}

/// Where in the text something is wrong, and what.
type Flaw = (Option<usize>, String);

/// The name and the rows of each table of weights.
fn tables() -> impl Iterator<Item = (&'static str, Range<usize>)> {
    let inputs = INPUTS.iter().zip(FIRST_ROWS).map(|(&(name, rows), at)| (name, at..at + rows));
    let later =
        [("rating", RATING..SECOND), ("second", SECOND..OUTPUT), ("output", OUTPUT..OUTPUT + 1)];
    inputs.chain(later)
}

impl Levels {
    /// Reads a levels file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelsError> {
        let file = path.as_ref().display().to_string();
        let mut text = String::new();
        let read = File::open(path).and_then(|it| it.take(MAX_BYTES + 1).read_to_string(&mut text));
        let cause = match read {
            Ok(bytes) if bytes as u64 <= MAX_BYTES => return Self::from_toml(&text, &file),
            Ok(_) => format!("a levels file has at most {} MB", MAX_BYTES >> 20),
            Err(error) => error.to_string(),
        };
        Err(LevelsError { file, line: None, cause })
    }

    /// Reads the text of a levels file. `file` is its name in errors.
    pub fn from_toml(text: &str, file: &str) -> Result<Self, LevelsError> {
        parse(text).map_err(|(offset, cause)| {
            let line = offset.map(|end| 1 + text.bytes().take(end).filter(|&b| b == b'\n').count());
            LevelsError { file: file.into(), line, cause }
        })
    }

    /// The text of a levels file. It rounds the weights as [`Network::round`] does.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# Levels that err like people, written by `plylab calibrate`. See docs/levels.md.\n\
             version = {VERSION}\npool = {}\nmeasured = {:?}\nsharpness = {:?}\nrungs = [\n",
            toml::Value::from(self.pool.as_str()),
            self.measured,
            self.sharpness,
        );
        for Rung { rating, share, nodes } in &self.rungs {
            _ = writeln!(text, "    {{ rating = {rating}, share = {share:?}, nodes = {nodes} }},");
        }
        text += "]\n\n# One row for each answer to a question, in 256ths.\n[network]\n";
        for (name, rows) in tables() {
            _ = writeln!(text, "{name} = '''");
            for row in &self.network.rows[rows] {
                text += &row.map(|weight| units(weight).to_string()).join(" ");
                text.push('\n');
            }
            text += "'''\n";
        }
        text
    }
}

impl Network {
    /// Rounds each weight to what a file can hold.
    pub fn round(&mut self) {
        self.weights_mut().iter_mut().for_each(|weight| *weight = f32::from(units(*weight)) * UNIT);
    }
}

fn units(weight: f32) -> i16 {
    (weight / UNIT).round() as i16
}

fn require<T>(holds: bool, value: &Spanned<T>, cause: impl Into<String>) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err((Some(value.span().start), cause.into())) }
}

fn parse(text: &str) -> Result<Levels, Flaw> {
    let syntax = |error: toml::de::Error| (error.span().map(|it| it.start), error.message().into());
    let check_version = |version: &Spanned<u32>| {
        let cause =
            format!("version {} is not {VERSION}, which this plylab reads", version.get_ref());
        require(*version.get_ref() == VERSION, version, cause)
    };
    // A file of another version may have any other keys, and its version is the fault to name.
    let stored: Stored = toml::from_str(text).or_else(|error| {
        let Header { version } = toml::from_str(text).map_err(syntax)?;
        check_version(&version).and(Err(syntax(error)))
    })?;
    check_version(&stored.version)?;

    let (measured, sharpness) = (*stored.measured.get_ref(), *stored.sharpness.get_ref());
    require(
        measured[0] < measured[1] && measured[1] < *RATINGS.end(),
        &stored.measured,
        format!("`measured` is two rising ratings below {}", RATINGS.end()),
    )?;
    require(
        sharpness.iter().all(|it| SHARPNESS.contains(it)),
        &stored.sharpness,
        format!("a sharpness is from {} to {}", SHARPNESS.start(), SHARPNESS.end()),
    )?;
    let mut rungs = Vec::<Rung>::new();
    for stored in &stored.rungs {
        let &StoredRung { rating, share, nodes } = stored.get_ref();
        let below = rungs.last().map_or(measured[1], |rung| rung.rating);
        require(rating > below, stored, format!("this rung must be rated above {below}"))?;
        require((0.0..=1.0).contains(&share), stored, "a share is from 0 to 1")?;
        require(NODES.contains(&nodes), stored, format!("nodes are from 1 to {}", NODES.end()))?;
        rungs.push(Rung { rating, share, nodes });
    }

    let (mut network, mut given) = (Network::zero(), stored.network);
    for (name, rows) in tables() {
        let table =
            given.remove(name).ok_or_else(|| (None, format!("network.{name} is missing")))?;
        let weights = network.rows[rows].as_flattened_mut();
        let numbers = table.get_ref().split_ascii_whitespace().map(|word| {
            let cause = || format!("network.{name} holds {word:.20}, which is no 16-bit number");
            word.parse::<i16>().map_err(|_| (Some(table.span().start), cause()))
        });
        let numbers = numbers.collect::<Result<Vec<_>, _>>()?;
        let rows = weights.len() / WIDE;
        let cause =
            format!("network.{name} has {} numbers, not {rows} rows of {WIDE}", numbers.len());
        require(numbers.len() == weights.len(), &table, cause)?;
        weights.iter_mut().zip(numbers).for_each(|(weight, it)| *weight = f32::from(it) * UNIT);
    }
    if let Some((name, table)) = given.first_key_value() {
        require(false, table, format!("the network has no table {name:?}"))?;
    }
    Ok(Levels { pool: stored.pool, measured, sharpness, rungs, network })
}
