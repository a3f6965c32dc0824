//! `levels.toml`.

mod person;
#[cfg(test)]
mod tests;
mod weights;

use std::{
    collections::BTreeMap,
    fmt::Write as _,
    fs::File,
    io::{ErrorKind, Read as _},
    ops::RangeInclusive,
    path::Path,
};

use serde::Deserialize;
use toml::Spanned;

use super::{Gauge, Levels, RATINGS, Rung, gauge::MAX_POINTS};

const VERSION: u32 = 2;
const MAX_BYTES: u64 = 16 << 20;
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
    aims: Option<Spanned<Vec<f64>>>,
    gauge: Option<Spanned<Gauge>>,
    person: Option<person::Stored>,
    network: BTreeMap<String, Spanned<String>>,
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

impl Levels {
    /// Reads a levels file. Where there is no such file, `path` may be one of [`NAMES`](Self::NAMES).
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LevelsError> {
        if let Some(levels) = Self::meant_by(path.as_ref()) {
            return Ok(Self::clone(levels));
        }
        let file = path.as_ref().display().to_string();
        let mut text = String::new();
        let read = File::open(path).and_then(|it| it.take(MAX_BYTES + 1).read_to_string(&mut text));
        let cause = match read {
            Ok(bytes) if bytes as u64 <= MAX_BYTES => return Self::from_toml(&text, &file),
            Ok(_) => format!("a levels file has at most {} MB", MAX_BYTES >> 20),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                format!(
                    "there is no such file, and the built-in levels are {}",
                    Self::NAMES.join(" and ")
                )
            }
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

    /// The text of a levels file. It rounds the weights as [`Network::round`](super::Network::round) does.
    pub fn to_toml(&self) -> String {
        let mut text = format!(
            "# Levels that err like people, written by `plylab calibrate`. See docs/levels.md.\n\
             version = {VERSION}\npool = {}\nmeasured = {:?}\nsharpness = {:?}\naims = {:?}\n",
            toml::Value::from(self.pool.as_str()),
            self.measured,
            self.sharpness,
            self.aims,
        );
        if let Some(Gauge { centre, scale, noise, spread }) = self.gauge {
            let errors = format!("noise = {noise:?}, spread = {spread:?}");
            _ = writeln!(text, "gauge = {{ centre = {centre:?}, scale = {scale:?}, {errors} }}");
        }
        text += "rungs = [\n";
        for Rung { rating, share, nodes } in &self.rungs {
            _ = writeln!(text, "    {{ rating = {rating}, share = {share:?}, nodes = {nodes} }},");
        }
        text += "]\n";
        if let Some(person) = &self.person {
            person::write(person, &mut text);
        }
        text += "\n# One row for each answer to a question, in 256ths.\n[network]\n";
        weights::write(&self.network, &mut text);
        text
    }
}

fn require<T>(holds: bool, value: &Spanned<T>, cause: impl Into<String>) -> Result<(), Flaw> {
    if holds { Ok(()) } else { Err((Some(value.span().start), cause.into())) }
}

fn parse(text: &str) -> Result<Levels, Flaw> {
    let syntax = |error: toml::de::Error| (error.span().map(|it| it.start), error.message().into());
    let check_version = |version: &Spanned<u32>| {
        let cause = format!(
            "version {} is not one that this plylab reads, 1 to {VERSION}",
            version.get_ref()
        );
        require((1..=VERSION).contains(version.get_ref()), version, cause)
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

    Ok(Levels {
        pool: stored.pool,
        measured,
        sharpness,
        rungs,
        aims: stored.aims.map_or(Ok(Vec::new()), aims)?,
        gauge: stored.gauge.map(gauge).transpose()?,
        person: stored.person.map(person::read).transpose()?,
        network: weights::read(stored.network, stored.version.into_inner())?,
    })
}

fn aims(stored: Spanned<Vec<f64>>) -> Result<Vec<f64>, Flaw> {
    let aims = stored.get_ref();
    let holds = aims.len() != 1 && aims.is_sorted() && aims.iter().all(|it| it.abs() <= MAX_POINTS);
    require(holds, &stored, "`aims` are two or more rising ratings")?;
    Ok(stored.into_inner())
}

fn gauge(stored: Spanned<Gauge>) -> Result<Gauge, Flaw> {
    let cause = format!("a gauge's numbers are above 0, and at most {MAX_POINTS}");
    require(stored.get_ref().is_sound(), &stored, cause)?;
    Ok(stored.into_inner())
}
