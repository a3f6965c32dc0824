//! `figures.toml`: aggregate figures of people's games, which can ship where the games cannot.

use std::{fs::File, io::Read, path::Path};

use serde::{Deserialize, Serialize};

use crate::{
    Error, Settings, Style,
    error::{Result, require},
    people::People,
};

const VERSION: u32 = 1;
const MAX_BYTES: u64 = 1 << 20;
const SHIPPED: [&str; 2] = [
    include_str!("../../../data/figures.toml"),
    include_str!("../../../data/figures-lichess.toml"),
];
const HEADER: &str =
    "# What people's games look like at each level, written by `plylab calibrate`.\n";

#[derive(Serialize, Deserialize)]
pub(crate) struct Figures {
    version: u32,
    pub(crate) pool: String,
    band: Vec<Band>,
}

#[derive(Serialize, Deserialize)]
struct Band {
    level: u32,
    #[serde(flatten)]
    style: Style,
}

impl Figures {
    pub(crate) fn of(people: &People, settings: &Settings) -> Self {
        let band = |level| Band { level, style: crate::style::of_people(people, level) };
        Self {
            version: VERSION,
            pool: people.pool_name.clone(),
            band: settings.ratings().map(band).collect(),
        }
    }

    /// The shipped ones of `pool`, or else those of chess.com.
    pub(crate) fn shipped(pool: &str) -> Result<Self> {
        let [usual, lichess] = SHIPPED.map(|text| Self::parse(text, "figures.toml"));
        lichess.ok().filter(|it| it.pool == pool).map_or(usual, Ok)
    }

    pub(crate) fn load(path: &Path) -> Result<Self> {
        let (mut text, name) = (String::new(), path.display().to_string());
        let read = File::open(path).and_then(|it| it.take(MAX_BYTES + 1).read_to_string(&mut text));
        let bytes = read.map_err(|cause| Error::Input(format!("{name}: {cause}")))?;
        require(bytes as u64 <= MAX_BYTES, format!("{name}: a figures file has at most 1 MB"))?;
        Self::parse(&text, &name)
    }

    fn parse(text: &str, name: &str) -> Result<Self> {
        let figures: Self = toml::from_str(text).map_err(|error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = 1 + before.filter(|&byte| byte == b'\n').count();
            Error::Input(format!("{name}:{line}: {}", error.message()))
        })?;
        let version = figures.version;
        require(
            version == VERSION,
            format!("{name}: version {version} is not {VERSION}, which this plylab reads"),
        )?;
        Ok(figures)
    }

    pub(crate) fn style(&self, level: u32) -> Result<&Style> {
        let band = self.band.iter().find(|band| band.level == level);
        let levels: Vec<_> = self.band.iter().map(|band| band.level).collect();
        let missing =
            || Error::Input(format!("--focus is {level}, and there are figures for {levels:?}"));
        band.map(|band| &band.style).ok_or_else(missing)
    }

    /// One line for each figure, to four decimals.
    pub(crate) fn to_toml(&self) -> String {
        let pool = toml::Value::from(self.pool.as_str());
        let mut text = format!("{HEADER}version = {VERSION}\npool = {pool}\n");
        for band in self.band.iter().filter_map(|band| toml::Table::try_from(band).ok()) {
            text += "\n[[band]]\n";
            text.extend(band.into_iter().map(|(key, it)| format!("{key} = {}\n", rounded(it))));
        }
        text
    }
}

fn rounded(value: toml::Value) -> toml::Value {
    use toml::Value::{Array, Float, Table};
    match value {
        Float(number) => Float((number * 1e4).round() / 1e4),
        Array(items) => Array(items.into_iter().map(rounded).collect()),
        Table(table) => Table(table.into_iter().map(|(key, it)| (key, rounded(it))).collect()),
        other => other,
    }
}
