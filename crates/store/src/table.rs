//! Writing a table as Parquet, and as CSV on request, in bounded memory.

use std::collections::HashMap;
use std::io;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::builder::{
    BooleanBuilder, Float32Builder, Float64Builder, Int32Builder, Int64Builder, StringBuilder,
    UInt64Builder,
};
use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::{DataType, Field, Schema, SchemaRef};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::errors::ParquetError;
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;

use crate::{AtomicFile, Column, ColumnType, Error, FORMAT_VERSION, Packed, Result, Row, Value};

/// The key of the format version in a table's metadata.
const FORMAT_KEY: &str = "plylab.format";

/// Rows are gathered as Arrow arrays, and encoded this many at a time. The threads that make them
/// can run only so far ahead, and would wait for a larger batch.
const BATCH_ROWS: usize = 2048;

/// The encoded row group that is held in memory goes to the disk at either of these sizes.
const GROUP_ROWS: usize = 64 * BATCH_ROWS;
const GROUP_BYTES: usize = 16 << 20;

/// A column gives up its dictionary at this size. The names of openings fit, and ids soon do not.
const DICTIONARY_BYTES: usize = 192 << 10;

/// A table being written. Its files appear on [`finish`](Self::finish), and not at all without.
pub struct Table<R> {
    writer: Writer,
    row: PhantomData<fn(R)>,
}

impl<R: Row> Table<R> {
    /// Starts the Parquet file at `path`.
    pub fn create(path: impl Into<PathBuf>) -> Result<Self> {
        Ok(Self { writer: Writer::create(path.into(), R::COLUMNS)?, row: PhantomData })
    }

    /// Starts the Parquet file at `path` and, if `csv` is set, a `.csv` of the same rows beside it.
    ///
    /// In the CSV, text that a spreadsheet would run as a formula gets a `'` in front.
    pub fn create_with_csv(path: impl Into<PathBuf>, csv: bool) -> Result<Self> {
        let mut table = Self::create(path)?;
        if csv {
            let path = table.writer.path.with_extension("csv");
            table.writer.csv = Some(Csv::create(path, R::COLUMNS)?);
        }
        Ok(table)
    }

    /// Adds a row.
    pub fn push(&mut self, row: &R::Borrowed<'_>) -> Result<()> {
        self.writer.push(&mut R::cells(row))
    }

    /// Adds some rows.
    #[doc(hidden)]
    pub fn extend(&mut self, packed: &Packed<R>) -> Result<()> {
        let mut cells = packed.cells();
        (0..packed.rows()).try_for_each(|_| self.writer.push(&mut cells))
    }

    /// Completes the files.
    pub fn finish(self) -> Result<()> {
        self.writer.finish()
    }
}

/// The part of [`Table`] that does not depend on the row type, and so is compiled once.
struct Writer {
    path: PathBuf,
    schema: SchemaRef,
    columns: Vec<Builder>,
    batched_rows: usize,
    parquet: ArrowWriter<AtomicFile>,
    csv: Option<Csv>,
}

impl Writer {
    fn create(path: PathBuf, columns: &[Column]) -> Result<Self> {
        let version = FORMAT_VERSION.to_string();
        let (types, builders): (Vec<_>, _) = columns.iter().map(|c| Builder::new(c.kind)).unzip();
        let fields: Vec<Field> = (columns.iter().zip(types))
            .map(|(column, kind)| Field::new(column.name, kind, column.nullable))
            .collect();
        let metadata = HashMap::from([(FORMAT_KEY.to_owned(), version.clone())]);
        let schema = Arc::new(Schema::new_with_metadata(fields, metadata));
        let properties = WriterProperties::builder()
            .set_compression(Compression::SNAPPY)
            .set_dictionary_page_size_limit(DICTIONARY_BYTES)
            .set_key_value_metadata(Some(vec![KeyValue::new(FORMAT_KEY.to_owned(), version)]))
            .build();
        let file = AtomicFile::create(&path)?;
        let parquet =
            ArrowWriter::try_new(file, schema.clone(), Some(properties)).map_err(failed(&path))?;
        Ok(Self { path, schema, columns: builders, batched_rows: 0, parquet, csv: None })
    }

    /// Takes one cell for each column.
    fn push(&mut self, cells: &mut dyn Iterator<Item = Value<'_>>) -> Result<()> {
        for (column, value) in self.columns.iter_mut().zip(cells) {
            column.push(value);
            if let Some(csv) = &mut self.csv {
                csv.push(value)?;
            }
        }
        if let Some(csv) = &mut self.csv {
            csv.end_row()?;
        }
        self.batched_rows += 1;
        if self.batched_rows == BATCH_ROWS {
            self.write_batch().map_err(failed(&self.path))?;
        }
        Ok(())
    }

    fn write_batch(&mut self) -> Result<(), ParquetError> {
        self.batched_rows = 0;
        let arrays = self.columns.iter_mut().map(Builder::finish).collect();
        self.parquet.write(&RecordBatch::try_new(self.schema.clone(), arrays)?)?;
        if self.parquet.in_progress_rows() >= GROUP_ROWS
            || self.parquet.memory_size() >= GROUP_BYTES
        {
            self.parquet.flush()?;
        }
        Ok(())
    }

    fn finish(mut self) -> Result<()> {
        self.write_batch().map_err(failed(&self.path))?;
        let file = self.parquet.into_inner().map_err(failed(&self.path))?;
        file.commit()?;
        self.csv.map_or(Ok(()), Csv::finish)
    }
}

fn failed(path: &Path) -> impl Fn(ParquetError) -> Error {
    move |cause| {
        Error::writing(path)(match cause {
            ParquetError::External(cause) => io::Error::other(cause),
            cause => io::Error::other(cause),
        })
    }
}

macro_rules! builders {
    ($($variant:ident: $builder:ident),+) => {
        /// The Arrow array of one column of the batch in progress.
        enum Builder {
            $($variant($builder)),+
        }

        impl Builder {
            fn new(kind: ColumnType) -> (DataType, Self) {
                match kind {
                    $(ColumnType::$variant => (DataType::$variant, Self::$variant($builder::new()))),+
                }
            }

            fn push(&mut self, value: Value<'_>) {
                match (self, value) {
                    $(
                        (Self::$variant(array), Value::$variant(value)) => array.append_value(value),
                        (Self::$variant(array), Value::Null) => array.append_null(),
                    )+
                    _ => unreachable!("a Cell gives values of the type that it declares"),
                }
            }

            fn finish(&mut self) -> ArrayRef {
                match self {
                    $(Self::$variant(array) => Arc::new(array.finish())),+
                }
            }
        }
    };
}

builders! {
    Boolean: BooleanBuilder,
    Int32: Int32Builder,
    Int64: Int64Builder,
    UInt64: UInt64Builder,
    Float32: Float32Builder,
    Float64: Float64Builder,
    Utf8: StringBuilder
}

struct Csv {
    path: PathBuf,
    writer: csv::Writer<AtomicFile>,
}

impl Csv {
    fn create(path: PathBuf, columns: &[Column]) -> Result<Self> {
        let mut writer = csv::Writer::from_writer(AtomicFile::create(&path)?);
        writer
            .write_record(columns.iter().map(|column| column.name))
            .map_err(Error::writing(&path))?;
        Ok(Self { path, writer })
    }

    fn push(&mut self, value: Value<'_>) -> Result<()> {
        let text = match value {
            Value::Null => String::new(),
            Value::Boolean(value) => value.to_string(),
            Value::Int32(value) => value.to_string(),
            Value::Int64(value) => value.to_string(),
            Value::UInt64(value) => value.to_string(),
            Value::Float32(value) => value.to_string(),
            Value::Float64(value) => value.to_string(),
            Value::Utf8(text) if starts_a_formula(text) => format!("'{text}"),
            Value::Utf8(text) => text.to_owned(),
        };
        self.writer.write_field(text).map_err(Error::writing(&self.path))
    }

    fn end_row(&mut self) -> Result<()> {
        self.writer.write_record(None::<&[u8]>).map_err(Error::writing(&self.path))
    }

    fn finish(self) -> Result<()> {
        let file = self.writer.into_inner().map_err(|cause| cause.into_error());
        file.map_err(Error::writing(&self.path))?.commit()
    }
}

fn starts_a_formula(text: &str) -> bool {
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}
