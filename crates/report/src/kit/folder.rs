//! A run folder as a page sees it: manifest, summary and lazy scans of its tables.

use std::path::{Path, PathBuf};

use plylab_store::{Manifest, SUMMARY_FILE};
use polars::io::HiveOptions;
use polars::prelude::{AnyValue, LazyFrame, PlRefPath, ScanArgsParquet, col};
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Error, Result};

/// A run folder, open for reading.
#[derive(Debug)]
pub struct Folder {
    path: PathBuf,
    manifest: Manifest,
    /// The way to it from the report that is being written: nothing, or a path that ends in `/`.
    pub(crate) link_prefix: String,
}

impl Folder {
    /// Reads the folder's manifest.
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            manifest: Manifest::read(path)?,
            link_prefix: String::new(),
        })
    }

    /// What the run is.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The path of a file in the folder.
    pub fn path(&self, file: &str) -> PathBuf {
        self.path.join(file)
    }

    /// The run's `summary.json`.
    pub fn summary<T: DeserializeOwned>(&self) -> Result<T> {
        self.existing(SUMMARY_FILE)?;
        Ok(plylab_store::read_summary(&self.path)?)
    }

    /// Starts a query of `TABLE.parquet`.
    pub fn scan(&self, table: &str) -> Result<LazyFrame> {
        let path = self.existing(&format!("{table}.parquet"))?;
        // The path is only a path: not a pattern, a URL, a `~`, or `key=value` partitions.
        let path = std::path::absolute(&path).unwrap_or(path);
        let options = ScanArgsParquet {
            glob: false,
            hive_options: HiveOptions::new_disabled(),
            low_memory: true,
            ..Default::default()
        };
        Ok(LazyFrame::scan_parquet(PlRefPath::try_from_path(&path)?, options)?)
    }

    /// Runs a query, streaming the table, and reads each row of the result into a struct whose
    /// fields are named after its columns. A null or a NaN needs an `Option`.
    ///
    /// This suits the few rows that a page shows: filter and aggregate in the query.
    pub fn rows<T: DeserializeOwned>(&self, query: LazyFrame) -> Result<Vec<T>> {
        let rows = collect(query).and_then(|rows| {
            let typed: serde_json::Result<_> = rows.into_iter().map(T::deserialize).collect();
            typed.map_err(|cause| cause.to_string())
        });
        rows.map_err(|cause| {
            self.damaged_table().unwrap_or(Error::Unreadable { path: self.path.clone(), cause })
        })
    }

    /// The first of its tables that cannot be read through. A query does not say which one failed.
    pub(crate) fn damaged_table(&self) -> Option<Error> {
        let files = std::fs::read_dir(&self.path).ok()?.flatten().map(|entry| entry.path());
        files.filter(|path| path.extension().is_some_and(|it| it == "parquet")).find_map(|path| {
            let table = self.scan(path.file_stem()?.to_str()?).map_err(|error| error.to_string());
            let cause =
                table.and_then(|table| collect(table.select([col("*").null_count()]))).err()?;
            Some(Error::Unreadable { path, cause })
        })
    }

    fn existing(&self, file: &str) -> Result<PathBuf> {
        let path = self.path(file);
        if path.is_file() { Ok(path) } else { Err(Error::Missing(path)) }
    }
}

fn collect(query: LazyFrame) -> Result<Vec<Value>, String> {
    let frame = query
        .collect_with_engine(polars::prelude::Engine::Streaming)
        .map_err(|cause| cause.to_string())?
        .unwrap_single();
    let mut rows = vec![Map::new(); frame.height()];
    for column in frame.columns() {
        let series = column.as_materialized_series().rechunk();
        for (row, cell) in rows.iter_mut().zip(series.iter()) {
            row.insert(column.name().to_string(), json(&cell));
        }
    }
    Ok(rows.into_iter().map(Value::Object).collect())
}

fn json(cell: &AnyValue<'_>) -> Value {
    match *cell {
        AnyValue::Null => Value::Null,
        AnyValue::Boolean(value) => value.into(),
        AnyValue::Int32(value) => value.into(),
        AnyValue::Int64(value) => value.into(),
        AnyValue::UInt32(value) => value.into(),
        AnyValue::UInt64(value) => value.into(),
        AnyValue::Float32(value) => value.into(),
        AnyValue::Float64(value) => value.into(),
        _ => cell.str_value().into(),
    }
}

#[cfg(test)]
mod tests {
    use plylab_store::{Resume, Run, Table};
    use polars::prelude::len;
    use serde::Deserialize;

    use super::*;

    plylab_store::row! {
        struct Game { ending: &'static str, plies: Option<u16> }
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct Group {
        ending: String,
        games: u64,
        plies: Option<f64>,
    }

    #[test]
    fn tables_are_queried_under_a_path_that_looks_like_a_pattern() {
        let scratch = tempfile::tempdir().unwrap();
        let path = scratch.path().join("ending=x").join("run [1] {a,b} é%20");
        let manifest = Manifest::new("test", 0, &()).unwrap();
        let run = Run::open(&path, manifest, &Resume::new()).unwrap();
        let mut table = Table::<Game>::create(run.path("games.parquet")).unwrap();
        for (ending, plies) in [("mate", Some(7)), ("time", None), ("mate", Some(10))] {
            table.push(&Game { ending, plies }).unwrap();
        }
        table.finish().unwrap();

        let folder = Folder::open(&path).unwrap();
        let query = (folder.scan("games").unwrap())
            .group_by([col("ending")])
            .agg([len().alias("games"), col("plies").mean()])
            .sort(["ending"], Default::default());
        let group = |ending: &str, games, plies| Group { ending: ending.to_owned(), games, plies };
        assert_eq!(
            folder.rows::<Group>(query).unwrap(),
            [group("mate", 2, Some(8.5)), group("time", 1, None)]
        );
        assert!(matches!(folder.scan("moves"), Err(Error::Missing(_))));
    }
}
